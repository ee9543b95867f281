"""Joining claims to results: each claim's verdict, and each paper's row from claimed to patient-wise."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ecgrepro.claims import evidence, grounds
from ecgrepro.claims.card import Card, Claim, card_of, read_card
from ecgrepro.claims.verdicts import Verdict, judge, nearness, shown
from ecgrepro.config import paths
from ecgrepro.errors import UserError
from ecgrepro.results.entries import Entry, Figure
from ecgrepro.results.provenance import command_of
from ecgrepro.results.ranking import best
from ecgrepro.results.result_index import ResultIndex, Subject
from ecgrepro.scoring.comparisons import estimate
from ecgrepro.scoring.metrics import BY_CLASS
from ecgrepro.scoring.summary import defined
from ecgrepro.tasks.protocols.beatwise import Beatwise
from ecgrepro.tasks.protocols.patient import Patient

NO_MODEL = (
    "With no classifier at all, one version of the dataset's labels scored against another gives the claimed "
    "figure, as the audit shows."
)


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    verdict: Verdict
    finding: str
    """Why it has that verdict."""
    basis: tuple[str, ...] = ()
    """Sentences on what the verdict rests on."""
    entry: Entry | None = None
    figure: Figure = (None, None)
    command: str = ""
    split_assumed: bool = False
    sizes_assumed: bool = False

    @property
    def reason(self) -> str:
        return " ".join([self.finding, *self.basis])

    @property
    def difference(self) -> float | None:
        """Ours less the claim. Figures of different things are never subtracted."""
        return self.figure[0] - self.claim.value if self.figure[0] is not None and self.claim.comparable else None

    @property
    def error_rates(self) -> tuple[float, float] | None:
        """Ours and the claim's, for an accuracy. Near 100% a point is a large share of the errors."""
        if self.claim.metric != "accuracy" or self.figure[0] is None or not self.claim.comparable:
            return None
        return 1 - self.figure[0], 1 - self.claim.value


def cards_of(index: ResultIndex) -> dict[str, Card]:
    """The card of each method that has one. One that cannot be read is added to the index's problems."""
    cards = {}
    for name, subject in index.subjects.items():
        try:
            if subject.card_file:
                if subject.card_file.is_file():
                    cards[name] = read_card(subject.card_file)
            elif card := subject.spec and card_of(subject.spec):
                cards[name] = card
        except UserError as error:
            index.problems.append(str(error))
    return cards


def _needs_no_model(name: str, card: Card, claim: Claim, entry: Entry) -> bool:
    """Whether a published audit got the figure from the label files. It tries the method's own test figures."""
    if not card.protocols or card.dataset_of(claim) != card.protocols[0].dataset:
        return False
    if claim.variant or claim.measured_on != "test" or claim.metric == "auc":
        return False
    # A reports folder goes by its own audits alone, so that it verifies anywhere. A user's run goes by ours.
    folders = (each.folder.parent for each in entry.seeds if each.folder.name and not each.yours)
    try:
        observed = evidence.recalled(card, evidence.read_kept(next(folders, paths.PUBLISHED)).get(name))
    except UserError:  # The audit reports a damaged file.
        return False
    found = observed.findings if observed else []
    return any((each.check, each.level) == ("label files", "unusual") for each in found)


def _by_the_rules(card: Card, claim: Claim, entry: Entry, figure: Figure) -> tuple[Verdict, str]:
    """Where the kind of average is not stated, a claim falls short only if it does under the weighted one too."""
    verdict, finding = judge(claim, *figure, grounds.meets_paper(card, entry))
    unstated = claim.metric in (*BY_CLASS, "auc") and not claim.label and not claim.average
    if unstated and verdict == "falls short under our assumptions":
        weighted = entry.over_examples(replace(claim.quantity, average="weighted"), claim.on_training)[0]
        if weighted is not None and nearness(claim, weighted):
            other = f"Weighted by support it is {shown(claim.metric, weighted)}, and the kind of average is not stated."
            return "inconclusive", f"{finding} {other}"
    return verdict, finding


def _order_remark(claim: Claim, entry: Entry) -> str:
    """For an entry whose examples were sorted by class: that they were, and its figure when they are not."""
    result = entry.result
    remark = f"It is judged under the paper's protocol, in which {result.task_details.order_leak}."
    controls = entry.control_counts
    if controls is None or claim.on_training or claim.metric == "auc" or claim.label not in (None, *result.classes):
        return remark
    measure = claim.quantity.of_counts(result.classes, result.scored, result.task_details.averaged)
    if (value := defined(estimate(measure, controls))) is None:
        return remark
    return f"{remark} On the same examples in their true order, the same model gives {shown(claim.metric, value)}."


def _basis(card: Card, claim: Claim, entry: Entry) -> Iterator[str]:
    if entry.result.task_details.sorted_by_class:
        yield _order_remark(claim, entry)
    if claim.because:
        yield claim.because
    if claim.not_counted:
        yield f"As in the paper, {' and '.join(claim.not_counted)} examples called {claim.label} are not counted."
    if claim.measured_on == "validation" and not claim.on_training:
        yield "The paper's figure is for its validation set, and ours for our test set."
    yield grounds.seeds_remark(entry)
    if not card.states_sizes:
        yield "The paper's text states no sizes, so the model's are ours."


def judge_entry(name: str, card: Card, claim: Claim, entry: Entry | None, absent: str = "") -> Judgement:
    """The verdict on a claim of the method `name`, given its entry, or else the sentence that says why it has none."""
    figure = entry.over_examples(claim.quantity, claim.on_training) if entry else (None, None)
    basis = tuple(_basis(card, claim, entry)) if entry else tuple(filter(None, [claim.because]))
    verdict: Verdict
    if not claim.comparable:
        verdict, basis = "not comparable", ()
        finding = claim.because or card.not_comparable or "The paper does not say what its classes or data are."
    elif entry is None:
        verdict, finding = "not run", absent
    elif _needs_no_model(name, card, claim, entry):
        verdict, finding = "explained without a model", NO_MODEL
        if figure[0] is not None:
            finding += f" Our {claim.quantity_name} is {shown(claim.metric, figure[0])}."
    else:
        verdict, finding = _by_the_rules(card, claim, entry, figure)
    assumed, command = grounds.is_assumed(card, card.dataset_of(claim) or ""), command_of(entry) if entry else ""
    return Judgement(claim, verdict, finding, basis, entry, figure, command, assumed, not card.states_sizes)


def judgement(index: ResultIndex, name: str, card: Card, claim: Claim) -> Judgement:
    dataset = card.dataset_of(claim) or "DATASET"
    entries = index.all_under(name, grounds.split_of(card, dataset), claim.variant or "")
    if entries:
        absent = "Our stored result was made without scoring its training set."
    elif grounds.needs_own_copy(index, dataset):
        absent = f"We lack the data: {index.title(dataset)} cannot be downloaded, so the command needs your own copy."
    else:
        absent = f"{f'The variant {claim.variant}' if claim.variant else 'It'} has not been run on the paper's split."
    if claim.on_training:
        entries = [scored for entry in entries if (scored := entry.with_training())]
    judged = judge_entry(name, card, claim, grounds.weightiest(card, entries), absent)
    return (
        judged if judged.entry else replace(judged, command=grounds.to_run(index, name, card, dataset, claim.variant))
    )


def judgements(index: ResultIndex, name: str, card: Card) -> list[Judgement]:
    """Every claim of a method's paper, the headline first."""
    claims = sorted(card.claims, key=lambda claim: not claim.headline)
    return [judgement(index, name, card, claim) for claim in claims]


@dataclass(frozen=True)
class Measurement:
    """The headline's quantity on one split's test set, with the floors on the same examples."""

    entry: Entry
    figure: Figure
    floors: dict[str, float | None]
    classes: tuple[str, ...] | None = None
    """The paper's classes, where the figure is a mean over those alone and the split has more."""
    plain: float | None = None
    """The figure at the test set's own mix of classes, where the claim is for another."""


@dataclass(frozen=True)
class PaperRow:
    """One paper, from its headline claim to unseen patients."""

    subject: Subject
    dataset: str
    judgement: Judgement
    paper: Measurement | None
    patient: Measurement | None

    @property
    def same_classes(self) -> bool:
        if self.paper is None or self.patient is None:
            return True
        first, second = self.paper.entry.result, self.patient.entry.result
        return (first.labels, first.classes) == (second.labels, second.classes)


def _measured(index: ResultIndex, claim: Claim, entry: Entry, figure: Figure) -> Measurement:
    floors = {floor.subject: floor.mean_of(claim.quantity) for floor in index.floors(entry)}
    plain = entry.mean_of(replace(claim.quantity, equal_classes=False)) if claim.mix == "equal" else None
    return Measurement(entry, figure, floors, plain=plain)


def _on_new_patients(index: ResultIndex, claim: Claim, entry: Entry, classes: tuple[str, ...] | None) -> Measurement:
    """A mean over the paper's `classes` stays over those, so that a class that it left out weighs nothing."""
    quantity = claim.quantity
    if not (quantity.is_mean_of_classes and classes and set(classes) < set(entry.result.classes)):
        return _measured(index, claim, entry, entry.over_patients(quantity))
    floors = {floor.subject: floor.mean_over(quantity, classes) for floor in index.floors(entry)}
    return Measurement(entry, entry.over_patients(quantity, classes), floors, classes)


def _row(index: ResultIndex, name: str, card: Card, judged: Judgement) -> PaperRow:
    claim, dataset = judged.claim, card.dataset_of(judged.claim) or "DATASET"
    split, paper, patient = grounds.split_of(card, dataset), None, None
    if entry := judged.entry or grounds.weightiest(card, index.all_under(name, split, claim.variant or "")):
        paper = _measured(index, claim, entry, entry.over_examples(claim.quantity))
    if entry := best(index.usual(name, Patient.name, dataset)):
        patient = _on_new_patients(index, claim, entry, split.classes)
    return PaperRow(index.subjects[name], dataset, judged, paper, patient)


@dataclass(frozen=True)
class OtherSplit:
    """The headline's quantity on a split that gets no verdict."""

    name: str
    measured: Measurement | None
    command: str = ""


def other_splits(index: ResultIndex, card: Card, row: PaperRow) -> Iterator[OtherSplit]:
    """The card's other readings of its paper, and the plain beat-wise split if that was run and is none of them."""
    name, claim = row.subject.name, row.judgement.claim
    shown_already = [row.paper.entry if row.paper else None]

    def measured(entry: Entry) -> Measurement:
        return _measured(index, claim, entry, entry.over_examples(claim.quantity))

    for split in card.protocols_on(row.dataset)[1:]:
        entry = index.under(name, split)
        shown_already.append(entry)
        to_run = grounds.to_run(index, name, card, row.dataset, None)
        title = f"Another reading of the paper's split: {split.name}"
        yield OtherSplit(title, measured(entry) if entry else None, to_run)
    entry = best(index.usual(name, Beatwise.name, row.dataset))
    if entry and all(each is None or each.ground != entry.ground for each in shown_already):
        yield OtherSplit("Plain beat-wise split", measured(entry))


def paper_rows(index: ResultIndex, cards: Mapping[str, Card]) -> Iterator[PaperRow]:
    for name, card in cards.items():
        for place, claim in enumerate(each for each in card.claims if each.headline):
            judged = judgement(index, name, card, claim)
            if not place or judged.entry:  # A further dataset gets a row once it has been run.
                yield _row(index, name, card, judged)
