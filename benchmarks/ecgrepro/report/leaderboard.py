"""The front page: the overview, a leaderboard for each split, and the results that stand apart."""

from collections.abc import Iterator, Sequence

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
    method_cell,
    not_run,
    value_cell,
)
from ecgrepro.report.claim_tables import CLAIM_HEADINGS, claim_cells
from ecgrepro.report.entries import Entry, trial_marks
from ecgrepro.report.judging import Row, judgements
from ecgrepro.report.shelf import Board, Shelf, command
from ecgrepro.scoring.comparisons import LEVEL

PAIRS = 16
LEAD = "What each paper prints, what our re-implementation scores on the paper's split, and on unseen patients."
RANKS = (
    "A rank of 2-5 is a tie: one entry is clearly better, and this one could hold any place from second to fifth. "
    "Ranks come from paired comparisons of scores on the same resampled patients, at 5% after Holm's correction. "
    "With few and unequal patients, intervals and comparisons are somewhat too sure: docs/verdicts.md says by how much."
)


def _board_table(shelf: Shelf, board: Board, caption: str, complete: bool) -> Table:
    """With `complete`, the methods that were not run are listed too."""
    result, dominant = board.entries[0].result, board.entries[0].without_dominant()
    classes = result.scored if len(result.scored) < 6 else []
    headings = ["Rank", "Method", "Score", *([f"Score without record {dominant[0]}"] if dominant else []), "Accuracy"]
    headings += [*(f"F1 {name}" for name in classes), "Budget", "Cost"]
    body = []
    for place, (entry, (first, last)) in enumerate(zip(board.entries, board.comparison.ranks(), strict=True)):
        without = entry.without_dominant()
        body.append(
            [
                Cell(f"{first}" if first == last else f"{first}-{last}", "tied" * (first != last), place),
                method_cell(shelf.subjects[entry.subject], entry),
                figure_cell("score", entry.figure("score"), bar=True),
                *([value_cell("score", without[1])] if without else []),
                figure_cell("accuracy", entry.figure("accuracy")),
                *(value_cell("f1", entry.value("f1", name)) for name in classes),
                budget_cell(entry),
                cost_cell(entry),
            ]
        )
    spec, present = shelf.datasets.get(result.dataset), {entry.subject for entry in board.entries}
    for subject in shelf.subjects.values() if complete and spec and spec.folder else ():
        if spec and subject.spec and spec.kind in subject.spec.kinds and subject.name not in present:
            absent = not_run(command(subject.name, result.dataset, result.protocol))
            body.append([Cell(), method_cell(subject), absent, *[Cell()] * (len(headings) - 3)])
    return Table(headings, body, caption, sortable=True)


def _pairs(shelf: Shelf, board: Board) -> Folded:
    subjects, comparison = [shelf.subjects[entry.subject] for entry in board.entries], board.comparison

    def cell(row: int, column: int) -> Cell:
        p, gap = comparison.p[row, column], comparison.difference[row, column]
        note = "tie" if p >= LEVEL else "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        return Cell(words.change("score", None if gap != gap else gap), note, tone="quiet" * bool(p >= LEVEL))

    body = [
        [method_cell(subject), *(cell(i, j) if j > i else Cell() for j in range(1, len(subjects)))]
        for i, subject in enumerate(subjects[:-1])
    ]
    table = Table(["Score of row less column", *(subject.title for subject in subjects[1:])], body)
    return Folded("Every paired comparison", [table])


def _boards(shelf: Shelf) -> Iterator[Block]:
    seen = set()
    for board in shelf.boards.values():
        result = board.entries[0].result
        spec, key = shelf.datasets.get(result.dataset), (result.dataset, result.protocol, result.labels)
        usual = spec is None or result.labels == spec.label_name
        title = f"{shelf.title(result.dataset)}: {words.step(result)}" + f", labels {result.labels}" * (not usual)
        title += f" (other data, {result.digests.data[:6]}-{result.digests.split[:6]})" * (key in seen)
        about = f"{sum(result.metrics.examples.values()):,} test examples of {len(result.patients):,} "
        about += f"distinct {words.people(result)}. The score is the mean F1 of {words.scored(result)}."
        if result.protocol == "patient_cv":
            about += (
                f" The folds include the {words.people(result)} on which settings were chosen, so expect some optimism."
            )
        yield Heading(title, 3)
        yield Text(about + f" Leaking: {words.flaw(result)}." * bool(words.flaw(result)), small=True)
        yield _board_table(shelf, board, title, usual and key not in seen and result.protocol.startswith("patient"))
        if 1 < len(board.entries) <= PAIRS:
            yield _pairs(shelf, board)
        seen.add(key)


def _calibration(shelf: Shelf) -> Iterator[Block]:
    subjects = [subject for subject in shelf.subjects.values() if subject.role == "calibration"]
    if body := [[method_cell(each), *claim_cells(judged)] for each in subjects for judged in judgements(shelf, each)]:
        yield Heading("Calibration")
        yield Text(
            "Does this harness make everything look bad? These papers already tested on other records than they "
            "trained on, so a faithful re-implementation should land near their figures."
        )
        yield Table(["Method", *CLAIM_HEADINGS], body)


def _about(entry: Entry) -> Cell:
    return Cell(f"{entry.result.dataset}, {words.step(entry.result)}", entry.result.variant)


def tuned_table(shelf: Shelf, entries: Sequence[Entry]) -> Table:
    body = []
    for entry in entries:
        result, plain = entry.result, shelf.headline(entry)
        studies = [(fold.study, fold.notes.get("evaluations", 0)) for fold in result.folds if fold.study]
        trials = sum(len(study.trials) for study, _ in studies)
        evaluations = sum(study.evaluations + own for study, own in studies)
        beside = [not_run(command(result.method, result.dataset, result.protocol, f"budget={result.budget}")), Cell()]
        if plain:
            beside = [figure_cell("score", plain.figure("score")), change_cell("score", entry.less(plain.counts))]
        named = method_cell(shelf.subjects[entry.subject], entry), _about(entry)
        effort = Cell(f"{trials} trials", f"{evaluations:,} evaluations"), budget_cell(entry), cost_cell(entry)
        body.append([*named, figure_cell("score", entry.figure("score")), *beside, *effort])
    return Table(["Method", "Split", "Tuned score", "Untuned", "Tuned less untuned", "Search", "Budget", "Cost"], body)


def _apart(shelf: Shelf, entries: Sequence[Entry]) -> Table:
    body = []
    for entry in entries:
        floors = ", ".join(f"{each.subject} {words.decimal(each.value('score'))}" for each in shelf.floors(entry))
        standing = [entry.result.standing] * (entry.result.standing != "headline")
        body.append(
            [
                method_cell(shelf.subjects[entry.subject], entry),
                _about(entry),
                *(figure_cell(metric, entry.figure(metric)) for metric in ("score", "accuracy")),
                Cell(floors or "not run", tone="quiet"),
                Cell(", ".join(trial_marks(entry.result) + standing), words.flaw(entry.result)),
            ]
        )
    return Table(["Method", "Split", "Score", "Accuracy", "Floors' scores", "Kind"], body, sortable=True)


def front_page(shelf: Shelf, rows: Sequence[Row]) -> Page:
    blocks: list[Block] = [Text(LEAD), overview.chart(rows), Text(overview.KEY, small=True)]
    if shelf.problems:
        blocks += [Heading("Could not be read"), Bullets(shelf.problems)]
    blocks += [Heading("Leaderboards"), Text(RANKS if shelf.boards else "No full-size result has been stored yet.")]
    blocks += [*_boards(shelf), Heading("Verdicts"), overview.table(rows)]
    blocks += [
        Heading("What leakage buys, and what is left", 3),
        Text(
            "The patient-wise model is compared with one that trained on as many beats, some of them from half of "
            "each test record. Both are scored on the other half, so the difference is due to leakage alone.",
            small=True,
        ),
        overview.answers(shelf, rows),
        *_calibration(shelf),
    ]
    full = [entry for entry in shelf.entries if not trial_marks(entry.result)]
    if tuned := [entry for entry in full if entry.result.standing == "tuned"]:
        text = "Searched inside the training patients, then tested once. Not ranked."
        blocks += [Heading("Tuned"), Text(text), tuned_table(shelf, tuned)]
    if told := [entry for entry in full if entry.result.standing == "self-reported"]:
        text = "Predictions made elsewhere and scored here. We did not see how they were made, so they are not ranked."
        blocks += [Heading("Self-reported"), Text(text), _apart(shelf, told)]
    if trials := [entry for entry in shelf.entries if trial_marks(entry.result)]:
        text = "Smoke, synthetic, development and subset runs. They get neither a rank nor a verdict."
        blocks += [Heading("Trial runs"), Text(text), _apart(shelf, trials)]
    return Page("index", "Claimed, reproduced, patient-wise", blocks)
