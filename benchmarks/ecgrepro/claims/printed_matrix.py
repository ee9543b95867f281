"""A paper's own confusion matrix: every figure that it gives, and the printed ones that disagree with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ecgrepro.claims import conventions
from ecgrepro.claims.card import Claim
from ecgrepro.claims.conventions import Reading, loosely_rounded, rounded
from ecgrepro.claims.findings import CONVENTION, MATRIX, AuditFinding, Level, listed, placed, sentence, shown
from ecgrepro.method import Floats
from ecgrepro.scoring import metrics
from ecgrepro.scoring.intervals import Interval

COLUMNS = ("sensitivity", "ppv", "f1", "specificity", "accuracy")


@dataclass(frozen=True)
class Recomputed:
    """The figures of a matrix. An undefined one is NaN."""

    accuracy: float
    kappa: float
    rows: list[tuple[str, int, list[float]]]
    """Each class and each kind of average, with its number of examples and a figure for each of `COLUMNS`."""


@dataclass(frozen=True, eq=False)
class PrintedMatrix:
    classes: tuple[str, ...]
    cells: Floats
    """Rows are truth."""

    @property
    def counts(self) -> dict[str, int]:
        return {name: int(count) for name, count in zip(self.classes, self.cells.sum(axis=1), strict=True)}

    @property
    def accuracy(self) -> float:
        return float(metrics.accuracy(self.cells))

    @property
    def turned(self) -> PrintedMatrix:
        return PrintedMatrix(self.classes, self.cells.T)

    def recomputed(self) -> Recomputed:
        rows: list[tuple[str, int, list[float]]] = []
        for rule in (conventions.EVERY_ERROR, conventions.AAMI_RULE):
            table = np.transpose([conventions.per_class(each, self.cells, self.classes, rule) for each in COLUMNS])
            excused = (self.cells * rule.cells(self.classes)).sum(axis=0)
            for (name, count), figures, changed in zip(self.counts.items(), table, excused, strict=True):
                if not rule.name:
                    rows.append((name, count, figures.tolist()))
                elif changed:
                    rows.append((f"{name}, by AAMI's rule", count, figures.tolist()))
        for kind in ("macro", "weighted", "micro"):
            means = [conventions.average(each, kind, self.cells, self.classes, self.classes) for each in COLUMNS]
            rows.append((f"{kind} average", int(self.cells.sum()), means))
        return Recomputed(self.accuracy, float(metrics.kappa(self.cells)), rows)

    def readings(self, claim: Claim) -> list[Reading]:
        return conventions.readings(claim, self.cells, self.classes)

    def fitting(self, claim: Claim, span: Callable[[Claim], Interval] = loosely_rounded) -> list[Reading]:
        low, high = span(claim)
        return [each for each in self.readings(claim) if low <= each.value <= high]


def _gives(claim: Claim, matrix: PrintedMatrix) -> str:
    """What the matrix gives in the claim's place: plainly, and under the convention that comes nearest."""
    readings, digits = matrix.readings(claim), max(claim.decimals, 4)
    nearest = min(readings, key=lambda each: np.nan_to_num(abs(each.value - claim.value), nan=9))
    both = dict.fromkeys([readings[0], nearest])
    return ", or ".join(f"{shown(claim, each.value, digits)} {_as(each)}".strip() for each in both)


def _as(reading: Reading) -> str:
    if not reading.convention or reading.convention.startswith("under "):
        return reading.convention
    return f"as {reading.convention}"


def _conventions(claims: Sequence[Claim], matrix: PrintedMatrix) -> Iterator[AuditFinding]:
    """Name what each figure is, where that is not the textbook's. Of several that fit, the paper's usual one."""
    fitting = {claim: matrix.fitting(claim, rounded) for claim in claims}
    names = [each.convention for readings in fitting.values() for each in readings]
    groups: dict[str, list[Claim]] = {}
    for claim, readings in fitting.items():
        if readings[0].convention:
            groups.setdefault(_as(max(readings, key=lambda each: names.count(each.convention))), []).append(claim)
    for words, alike in groups.items():
        text = f"The matrix gives {listed(alike)} {words}."
        for claim in alike:
            if not (plain := matrix.readings(claim)[0]).convention:
                text += f" Counted plainly, {claim.name} is {shown(claim, plain.value)}."
        yield AuditFinding("note", CONVENTION, text)


def check_matrix(claims: Sequence[Claim], matrix: PrintedMatrix, averaged: bool) -> Iterator[AuditFinding]:
    """Set each printed figure beside the matrix.

    Args:
        claims: the figures of the same predictions, with no AUC.
        matrix: the paper's.
        averaged: whether the figures may be means over folds or runs, which a pooled matrix need not give.
    """
    wrong = [claim for claim in claims if not matrix.fitting(claim)]
    turned = matrix.turned
    swapped = [claim for claim in wrong if turned.fitting(claim)]
    # One figure can fit the turned matrix by chance, so more must fit it than fit the matrix as it is.
    if swapped and sum(not turned.fitting(claim) for claim in claims) < len(wrong):
        text = f"The matrix gives {listed(swapped)} only if its rows are the answers and its columns the truth."
        yield AuditFinding("unusual", MATRIX, f"{text} Otherwise, sensitivity and precision have changed places.")
        wrong = [claim for claim in wrong if claim not in swapped]
    level: Level = "unusual" if averaged else "impossible"
    for claim in wrong:
        text = f"{sentence(claim.name)} is printed as {placed(claim)}, but the matrix gives {_gives(claim, matrix)}."
        if averaged:
            text += " A mean over folds or runs can differ from the figure of one matrix."
        yield AuditFinding(level, MATRIX, text)
    exact = [claim for claim in claims if matrix.fitting(claim, rounded)]
    if near := [claim for claim in claims if claim not in exact and matrix.fitting(claim)]:
        text = f"The matrix gives {listed(near)} in all but the last digit, as when digits are cut off."
        yield AuditFinding("note", "rounding", text)
    yield from _conventions(exact, matrix)
    if agreeing := len(exact) + len(near):
        yield AuditFinding("fine", MATRIX, f"Of {len(claims)} printed figure(s), {agreeing} agree with the matrix.")
