"""A method's page: its paper, the verdicts, the audit, what we assumed, and its results."""

from collections.abc import Iterator, Sequence

from ecgrepro.claims.card import Card, Citation
from ecgrepro.claims.findings import ASSUMED, Finding
from ecgrepro.report import overview, words
from ecgrepro.report.blocks import (
    Block,
    Bullets,
    Cell,
    Folded,
    Heading,
    Page,
    Table,
    Text,
    budget_cell,
    change_cell,
    cost_cell,
    figure_cell,
    not_run,
    page_of,
)
from ecgrepro.report.claim_tables import CLAIM_HEADINGS, claim_cells, findings_table
from ecgrepro.report.details import details, search
from ecgrepro.report.entries import Entry, best, trial_marks
from ecgrepro.report.judging import Row, judgements
from ecgrepro.report.leaderboard import tuned_table
from ecgrepro.report.mistakes import mistake_blocks
from ecgrepro.report.shelf import Shelf, Subject, command

UNFOLDED = 18


def cited(citation: Citation) -> str:
    names = [author.partition(",")[0] for author in citation.authors]
    who = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
    opening = " ".join(filter(None, [who, f"({citation.year})" if citation.year else ""]))
    parts = opening, citation.title, citation.venue, citation.doi and f"doi {citation.doi}"
    return ". ".join(part.rstrip(".") if i else part for i, part in enumerate(parts) if part) + "."


def _further_protocols(shelf: Shelf, card: Card, row: Row) -> Iterator[Block]:
    """The headline's metric under the card's other readings of the paper, which get no verdict."""
    claim, name, body = row.judgement.claim, row.subject.name, []
    for protocol in card.protocols_on(row.dataset)[1:]:
        cells = [not_run(command(name, row.dataset, "paper")), Cell(), Cell()]
        if entry := shelf.under(name, protocol):
            floors = ((each.subject, each.value(claim.metric, claim.label)) for each in shelf.floors(entry))
            beside = ", ".join(f"{floor} {words.shown(claim.metric, value)}" for floor, value in floors)
            ours = figure_cell(claim.metric, entry.figure(claim.metric, claim.label))
            cells = [ours, Cell(beside or "not run", words.flaw(entry.result), tone="quiet"), budget_cell(entry)]
        body.append([Cell(protocol.name), *cells])
    yield Table(["Another reading of the paper's protocol", f"Our {claim.name}", "Floors", "Budget"], body)


def _paper(
    shelf: Shelf, subject: Subject, card: Card, rows: Sequence[Row], audit: Sequence[Finding]
) -> Iterator[Block]:
    yield Heading("Claims and verdicts")
    if rows:
        yield from (overview.table(rows), Text(overview.KEY, small=True), overview.answers(shelf, rows))
    for row in rows:
        if row.paper and row.judgement.claim.metric == "accuracy":
            balanced = words.percent(*row.paper.entry.figure("balanced_accuracy"))
            yield Text(f"Our balanced accuracy under the paper's protocol, as on equal classes: {balanced}.", True)
        yield from _further_protocols(shelf, card, row)
    claims = [claim_cells(judged) for judged in judgements(shelf, subject)]
    yield from (Heading("Every claim", 3), Table(CLAIM_HEADINGS, claims[:UNFOLDED]))
    if claims[UNFOLDED:]:
        yield Folded(f"{len(claims) - UNFOLDED} more claims", [Table(CLAIM_HEADINGS, claims[UNFOLDED:])])
    for title, items in (("What we had to assume", card.assumptions), ("Where we differ", card.deviations)):
        if items:
            yield from (Heading(title), Bullets(items))
    if audit:
        yield from (Heading("Audit"), Text(ASSUMED, small=True), findings_table(audit))


def _comparisons(shelf: Shelf, subject: Subject) -> Iterator[Block]:
    """Each variant against the headline configuration on the same examples."""
    entries = [
        entry
        for entry in shelf.of(subject.name)
        if entry.result.standing == "variant" and entry.result.protocol != "noise" and not trial_marks(entry.result)
    ]
    body = []
    for entry in entries:
        result, plain = entry.result, shelf.headline(entry)
        cells = [Cell(result.variant, "your run" * entry.yours), Cell(f"{result.dataset}, {words.step(result)}")]
        for metric in ("score", "accuracy"):
            absent = not_run(command(result.method, result.dataset, result.protocol, f"budget={result.budget}"))
            gap = change_cell(metric, entry.less(plain.counts, metric)) if plain else absent
            cells += [figure_cell(metric, entry.figure(metric)), gap]
        body.append([*cells, budget_cell(entry)])
    home = subject.card.protocols[0].dataset if subject.card and subject.card.protocols else None
    for variant in subject.spec.variants if subject.spec else ():
        if all(entry.result.variant != variant for entry in entries):
            to_run = command(
                subject.name, home or "mitbih", "paper" if home else "patient", f"method.variant={variant}"
            )
            body.append([Cell(variant), Cell(), not_run(to_run), *[Cell()] * 4])
    if body:
        yield Heading("The paper's comparisons, and other variants" if subject.card else "Variants")
        yield Text("Each difference is the variant less the headline configuration, on the same examples.", small=True)
        yield Table(["Variant", "Split", "Score", "Difference", "Accuracy", "Difference", "Budget"], body)


def _featured(shelf: Shelf, subject: Subject, rows: Sequence[Row]) -> list[Entry]:
    """The entries shown in detail: patient-wise on each dataset and under the paper's protocol, or else any one."""
    own = shelf.of(subject.name)
    datasets = sorted({entry.result.dataset for entry in own}, key=lambda name: (name != "mitbih", name))
    found = [best(shelf.usual(subject.name, dataset, "patient")) for dataset in datasets]
    found += [row.judgement.entry for row in rows]
    fallback = best([entry for entry in own if entry.result.protocol == "patient"] or own)
    return [entry for entry in found if entry] or [entry for entry in [fallback] if entry]


def _runs(entries: Sequence[Entry]) -> Table:
    body = []
    for entry in entries:
        result = entry.result
        kind = [
            result.variant,
            *["tuned"] * (result.standing == "tuned"),
            *trial_marks(result),
            "your run" * entry.yours,
        ]
        figures = (figure_cell(metric, entry.figure(metric)) for metric in ("score", "accuracy"))
        named = Cell(f"{result.dataset}, {words.step(result)}", ", ".join(filter(None, kind)))
        made = Cell(words.rerun(result), f"commit {result.commit[:9]}" if result.commit else "", tone="code")
        body.append([named, *figures, budget_cell(entry), cost_cell(entry), made])
    return Table(["Split", "Score", "Accuracy", "Budget", "Cost", "Command"], body, sortable=True)


def method_page(shelf: Shelf, subject: Subject, rows: Sequence[Row], audit: Sequence[Finding], signals: bool) -> Page:
    """With `signals` it draws the ECG of mistakes, which must not be published."""
    blocks: list[Block] = [Text(subject.spec.summary)] if subject.spec and subject.spec.summary else []
    if subject.card:
        blocks += [Text(cited(subject.card.citation), small=True), *_paper(shelf, subject, subject.card, rows, audit)]
    blocks += _comparisons(shelf, subject)
    featured, own = _featured(shelf, subject, rows), shelf.of(subject.name)
    with_curves = next((entry for entry in featured if any(fold.history for fold in entry.result.folds)), None)
    for entry in featured:
        result = entry.result
        marks = [*trial_marks(result), *["adapted"] * ("adapted" in result.marks), *["your run"] * entry.yours]
        title = f"{shelf.title(result.dataset)}: {words.step(result)}" + f" ({', '.join(marks)})" * bool(marks)
        blocks += [Heading(title), *details(entry, entry is with_curves)]
        if signals and result.protocol == "patient":
            blocks += mistake_blocks(entry.seeds[0], shelf.datasets.get(result.dataset))
    if tuned := [entry for entry in own if entry.result.standing == "tuned"]:
        blocks += [Heading("Tuning"), tuned_table(shelf, tuned)]
        shown = max(tuned, key=lambda entry: (not trial_marks(entry.result), entry.preference)).result
        if study := next((fold.study for fold in shown.folds if fold.study), None):
            fold = " in the first fold" * (len(shown.folds) > 1)
            blocks += [Text(f"The search on {shown.dataset}{fold}, seed {shown.seed}:", small=True), *search(study)]
    blocks += [Heading("Every run"), Folded(f"{len(own)} in all, with their commands", [_runs(own)])] if own else []
    return Page(page_of(subject.name), subject.title, blocks)
