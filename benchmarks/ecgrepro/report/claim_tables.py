"""Claims, comparisons and audit findings as tables."""

from collections.abc import Sequence
from dataclasses import replace

from ecgrepro.claims.findings import AuditFinding
from ecgrepro.claims.judgements import Judgement
from ecgrepro.claims.paper_comparisons import ComparisonJudgement
from ecgrepro.report import formatting
from ecgrepro.report.blocks import Cell, Table
from ecgrepro.report.cells import change_cell, entry_marks, figure_cell, not_run, shared_seeds, size_marks
from ecgrepro.report.glossary import class_terms
from ecgrepro.results.differences import SeedPair
from ecgrepro.results.entries import Entry
from ecgrepro.results.result_index import ResultIndex

TONES = {"reproduced": "good", "close": "good", "falls short under our assumptions": "bad", "inconclusive": "open"}
TONES |= {"explained without a model": "bad", "holds": "good", "reversed": "bad", "no clear difference": "open"}
TONES |= {"fine": "good", "impossible": "bad", "leak": "bad", "unusual": "open"}


def verdict_cell(verdict: str, reason: str) -> Cell:
    return Cell(verdict, reason, tone=f"badge {TONES.get(verdict, 'plain')}")


def full_reason(judged: Judgement) -> str:
    """The reason, then the split's flaws wherever they bear on the verdict."""
    if judged.verdict == "not comparable" or judged.claim.on_training:
        return judged.reason
    return f"{judged.reason} {formatting.caveats(judged, said=judged.reason)}".strip()


def run_marks(index: ResultIndex, judged: Judgement, entry: Entry) -> list[str]:
    """Where a paper states no sizes, no run is a reduced one."""
    sizes = [mark for mark in size_marks(entry) if not (mark == "reduced" and judged.sizes_assumed)]
    return [*entry_marks(index, entry), *sizes]


def _claim_cells(index: ResultIndex, judged: Judgement) -> list[Cell]:
    claim, verdict = judged.claim, verdict_cell(judged.verdict, judged.reason)
    side = "in validation" if claim.measured_on == "validation" else ""
    about = "; ".join(filter(None, [side, claim.variant, claim.dataset, claim.setting, claim.where, claim.note]))
    name = claim.quantity_name if claim.comparable else claim.name
    cells = [Cell(name, about, tone="prose"), Cell(claim.printed, sort=claim.value)]
    if judged.entry is None:
        return [*cells, not_run(judged.command), verdict]
    ours = replace(figure_cell(claim.metric, judged.figure), marks=run_marks(index, judged, judged.entry))
    return [*cells, ours, verdict]


def claims_table(index: ResultIndex, judgements: Sequence[Judgement]) -> Table:
    rows = [_claim_cells(index, judged) for judged in judgements]
    terms = class_terms(judged.claim.label for judged in judgements if judged.claim.label)
    caption = "Our figures are on the paper's split, with intervals over examples and seeds."
    return Table(["Figure", "Claimed", "Ours", "Verdict"], rows, caption, terms=terms)


def comparisons_table(index: ResultIndex, judgements: Sequence[ComparisonJudgement]) -> Table:
    body = []
    for judged in judgements:
        comparison = judged.comparison
        difference = not_run(judged.command) if judged.command else Cell()
        if judged.entries:
            marks = dict.fromkeys(mark for entry in judged.entries for mark in entry_marks(index, entry))
            difference = change_cell(comparison.metric, (judged.difference[0], None))
            difference = replace(difference, note=shared_seeds(SeedPair(*judged.entries)), marks=list(marks))
        said = Cell(comparison.says, comparison.where, tone="prose")
        body.append([said, difference, verdict_cell(judged.verdict, judged.reason)])
    terms = class_terms(judged.comparison.label for judged in judgements if judged.comparison.label)
    return Table(["The paper says", "Our difference", "Verdict"], body, terms=terms)


def findings_table(findings: Sequence[AuditFinding]) -> Table:
    body = [
        [
            Cell(each.level, tone=f"badge {TONES.get(each.level, 'plain')}"),
            Cell(each.check),
            Cell(each.text, tone="prose"),
        ]
        for each in findings
    ]
    return Table(["Outcome", "Check", "Finding"], body)
