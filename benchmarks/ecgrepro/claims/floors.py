"""A paper's headline beside two plain rules: the commonest class, and the nearest example."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ecgrepro.claims import conventions
from ecgrepro.claims.card import Claim
from ecgrepro.claims.feasible_matrices import HeldOut
from ecgrepro.claims.findings import AuditFinding, Level, shown
from ecgrepro.data.dataset import Selection
from ecgrepro.method import Floats, Ints
from ecgrepro.results.entries import Entry
from ecgrepro.scoring.metrics import confusion, present, ratio
from ecgrepro.tasks.draws import ranks
from ecgrepro.tasks.folds import Fold

CHECK, NEAREST = "floors", "nearest_neighbor"
CLEAR_LEAD = 0.01
MOST_PAIRS = 3.5e9
"""Of a training and a test example, in one audit: about 16 s on one core."""
LEAST_SAMPLE = 2000
Classify = Callable[[Selection, Selection], Ints]
"""Fits the nearest-neighbour method on the first examples, and gives its labels for the second."""


@dataclass(frozen=True, eq=False)
class Floor:
    """What the nearest neighbour answers under one split."""

    split: str
    classes: tuple[str, ...]
    matrix: Floats
    sampled: bool = False
    """Whether it is an estimate from part of the test set."""

    @classmethod
    def stored(cls, entry: Entry, split: str) -> Floor:
        return cls(split, tuple(entry.result.classes), entry.counts[0].sum(axis=0))

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(round(count) for count in self.matrix.sum(axis=1).tolist())


def _distinct(selection: Selection) -> Selection:
    """A copy of an example changes no nearest neighbour's label, and gets the answer of its original."""
    return Selection(selection.dataset, np.unique(selection.rows))


def _matrix(fold: Fold, classify: Classify, share: float, least: int) -> tuple[Floats, bool]:
    """The fold's matrix from a `share` of each class, but `least` examples of it; and whether any were left out."""
    size, test = len(fold.test.dataset.classes), _distinct(fold.test)
    quotas = np.maximum(np.ceil(share * np.bincount(test.labels)), least)
    asked = test[ranks(test, test.labels, "floor") < quotas[test.labels]]
    answers = classify(_distinct(fold.train), asked)
    copies = fold.test[np.isin(fold.test.rows, asked.rows)]
    matrix = confusion(copies.labels, answers[np.searchsorted(asked.rows, copies.rows)], size)
    return _at(matrix, np.bincount(fold.test.labels, minlength=size).tolist()), len(asked) < len(test)


def compute_floors(splits: dict[str, list[Fold]], classify: Classify) -> list[Floor]:
    """The floor of each named split. If all together would take too long, the large classes are sampled."""
    pairs = sum(len(_distinct(fold.train)) * len(_distinct(fold.test)) for each in splits.values() for fold in each)
    floors = []
    for name, folds in splits.items():
        found = [_matrix(fold, classify, MOST_PAIRS / pairs, LEAST_SAMPLE // len(folds)) for fold in folds]
        matrices, sampled = zip(*found, strict=True)
        floors.append(Floor(name, folds[0].test.dataset.classes, np.sum(matrices, axis=0), any(sampled)))
    return floors


def _at(matrix: Floats | Ints, counts: Sequence[int]) -> Floats:
    """The same rates of error at another mix of classes."""
    return matrix * np.nan_to_num(ratio(np.array(counts), matrix.sum(axis=1)))[:, None]


def figure(claim: Claim, matrix: Floats | Ints, classes: Sequence[str], scored: Sequence[str]) -> float:
    """What a matrix gives in the claim's place. An average of no stated kind is macro, the lowest as a rule."""
    cells = matrix.astype(float)
    if claim.label and claim.metric == "accuracy":
        return float(conventions.per_class(claim.metric, cells, classes)[classes.index(claim.label)])
    return float(claim.quantity.of_counts(classes, scored, present(classes, cells))(cells))


def _name(claim: Claim) -> str:
    """A floor's figure is a test figure, however we read the claim."""
    return replace(claim, read_as=None).quantity_name


def _beside(claim: Claim, value: float) -> tuple[Level, str]:
    if not claim.comparable:
        return "note", f"The paper gives {claim.printed}, which may not be of the same classes or data."
    lead = claim.value - value
    side = f"is {100 * lead:.2f} points above it" if lead > 0 else "does not beat it"
    return "fine" if lead > CLEAR_LEAD else "unusual", f"The paper's {claim.printed} {side}."


def _majority(claim: Claim, test: HeldOut, scored: Sequence[str], counts: Sequence[int]) -> Iterator[AuditFinding]:
    most = int(np.argmax(counts))
    value = figure(claim, np.outer(counts, np.arange(len(counts)) == most), test.classes, scored)
    if claim.label is None or claim.metric in ("f1", "accuracy"):  # One class's sensitivity alone is trivially 0 or 1.
        level, verdict = _beside(claim, value)
        text = f"The majority floor (always answering {test.classes[most]}) has {_name(claim)} {shown(claim, value)}."
        yield AuditFinding(level, CHECK, f"{text} {verdict}")


def _nearest(claim: Claim, test: HeldOut, scored: Sequence[str], floor: Floor) -> tuple[float, str]:
    """Its figure at the paper's class mix, where that is stated and is not ours, and the words for it."""
    matrix, remark = floor.matrix, ""
    if test.counts and test.stated:
        shares = np.divide(test.counts, sum(test.counts)) - np.divide(floor.counts, sum(floor.counts))
        if np.abs(shares).max() > CLEAR_LEAD:
            matrix, remark = _at(matrix, test.counts), ", weighted to the paper's class mix"
    value = figure(claim, matrix, test.classes, scored)
    amount = f"about {shown(claim, value, 3)}" if floor.sampled else shown(claim, value)
    return value, f"{amount} under {floor.split}{remark}"


def check_floors(
    claim: Claim, test: HeldOut, scored: Sequence[str], floors: Sequence[Floor], remedy: str
) -> Iterator[AuditFinding]:
    """Set the headline beside both floors.

    Args:
        claim: the headline.
        test: the paper's test set, or ours in its place.
        scored: the classes of `score`.
        floors: one for the paper's split, or one for each that it may have used.
        remedy: what to say if there is none.
    """
    floors = [floor for floor in floors if floor.classes == test.classes]
    if counts := test.counts or next((floor.counts for floor in floors), None):
        yield from _majority(claim, test, scored, counts)
    found = [(floor, *_nearest(claim, test, scored, floor)) for floor in floors]
    found = [(floor, value, text) for floor, value, text in found if not np.isnan(value)]
    if not found:
        absent = "nearest-neighbour floor" if counts else "floor, which needs `test_counts` or the data"
        yield AuditFinding("not checked", CHECK, f"The headline was set beside no {absent}. {remedy}".strip())
        return
    text = f"The nearest-neighbour floor (copying the label of the most similar training example) has {_name(claim)}"
    text += f" {'; '.join(words for *_, words in found)}."
    if any(floor.sampled for floor in floors):
        text += " The large classes were sampled for speed."
    beaten = [floor.split for floor, value, _ in found if claim.value - value > CLEAR_LEAD]
    level, verdict = _beside(claim, max(value for _, value, _ in found))
    if beaten and level == "unusual":
        level, verdict = "note", f"The paper's {claim.printed} leads by over a point only under {' or '.join(beaten)}."
    elif len(found) > 1:
        verdict = f"The paper's {claim.printed} leads {'each' if beaten else 'none'} of them by over a point."
    yield AuditFinding(level, CHECK, f"{text} {verdict}")
