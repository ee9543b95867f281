"""Whether any confusion matrix gives a set of figures. A bound on a ratio of counts is linear in the counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import LinearConstraint, milp

from ecgrepro.claims import conventions
from ecgrepro.claims.card import Claim
from ecgrepro.claims.conventions import EVERY_ERROR, MEAN_SENSITIVITY, ONE_AGAINST_REST, FusionRule
from ecgrepro.method import Floats
from ecgrepro.scoring.intervals import Interval
from ecgrepro.scoring.metrics import BY_CLASS, ratio

Bound = tuple[Claim, Interval]
Row = tuple[Floats, float, float]


def is_linear(claim: Claim) -> bool:
    if claim.label:
        return claim.metric in (*BY_CLASS, "accuracy")
    return claim.metric == "accuracy" and claim.average is None


@dataclass(frozen=True)
class Convention:
    """How a paper counts: which errors it excuses, and what it calls accuracy."""

    rule: FusionRule = EVERY_ERROR
    accuracy: str = ""
    """The kind of mean that it is, if it is not the share of right answers."""
    over: tuple[str, ...] = ()
    """The classes of that mean."""

    def words(self, classes: Sequence[str]) -> str:
        parts = [f"under {self.rule.name}"] if self.rule.name else []
        if self.accuracy:
            parts.append(f"if accuracy is {self.accuracy}{conventions.over_words(self.over, classes)}")
        return ", and ".join(parts)


PLAIN = Convention()


@dataclass(frozen=True)
class HeldOut:
    """What is known of the examples that the figures were measured on."""

    classes: tuple[str, ...]
    counts: tuple[int, ...] | None = None
    size: int | None = None
    stated: bool = True
    """False for counts that we derived: a random split of the paper's own would differ a little."""

    def conventions(self, claims: Sequence[Claim]) -> Iterator[Convention]:
        """Those that can be put to the test, the plainest first. Some means are linear only at known counts."""
        rules = conventions.fusion_rules(self.classes, claims)
        yield from map(Convention, rules)
        if not any(claim.metric == "accuracy" and not claim.label for claim in claims):
            return
        means = [ONE_AGAINST_REST]
        if self.counts:
            means += [conventions.WEIGHTED_ONE_AGAINST_REST, MEAN_SENSITIVITY]
        for over in conventions.averaged_sets(self.classes):
            yield from (Convention(rule, mean, over) for mean in means for rule in rules)

    def _of_class(self, metric: str, label: str, rule: FusionRule) -> tuple[Floats, Floats]:
        """The figure's numerator and denominator, as weights on the cells."""
        own, every = np.eye(len(self.classes))[self.classes.index(label)], np.ones(len(self.classes))
        hits, truths, rest = np.outer(own, own), np.outer(own, every), np.outer(1 - own, 1 - own)
        false = np.outer(1 - own, own) * (1 - rule.cells(self.classes))
        return {
            "sensitivity": (hits, truths),
            "ppv": (hits, hits + false),
            "f1": (hits, (truths + hits + false) / 2),
            "specificity": (rest, rest + false),
            "accuracy": (hits + rest, truths + rest + false),
        }[metric]

    def _right(self, convention: Convention, excused: Floats) -> Floats:
        """The weights that give the accuracy times the number of examples, if `excused` cells count as right."""
        if not convention.accuracy:
            return np.eye(len(self.classes)) + excused
        chosen = np.isin(self.classes, convention.over).astype(float)
        counts = np.array(self.counts or chosen, float)
        if convention.accuracy == MEAN_SENSITIVITY:
            return np.diag(np.nan_to_num(ratio(chosen * counts.sum(), counts))) / chosen.sum()
        weights = chosen if convention.accuracy == ONE_AGAINST_REST else chosen * counts
        weights = weights / max(weights.sum(), 1)
        return 1 - (weights[:, None] + weights * (1 - excused)) * (1 - np.eye(len(self.classes)))

    def _rows(self, claim: Claim, interval: Interval, convention: Convention) -> Iterator[Row]:
        low, high = interval
        if claim.label:
            most, bottom = self._of_class(claim.metric, claim.label, convention.rule)
            least = most
        else:  # Leaving errors out gives an accuracy between counting them as wrong and counting them as right.
            excused = convention.rule.cells(self.classes)
            most, least = self._right(convention, excused), self._right(convention, 0 * excused)
            bottom = np.ones_like(excused)
        yield most - low * bottom, 0, np.inf
        yield least - high * bottom, -np.inf, 0
        if low > 0:  # A printed zero may stand for a figure that is undefined.
            yield bottom, 0.5, np.inf

    def allows(self, bounds: Sequence[Bound], convention: Convention = PLAIN, whole: bool = False) -> bool:
        """Whether some matrix has every figure within its bounds; if `whole`, one of whole numbers."""
        size = len(self.classes)
        rows = [row for claim, interval in bounds for row in self._rows(claim, interval, convention)]
        for own, count in zip(np.eye(size), self.counts or (), strict=False):
            slack = 0 if self.stated else 3 * count**0.5 + 0.01 * count
            rows.append((np.outer(own, np.ones(size)), count - slack, count + slack))
        if self.size and not self.counts:
            rows.append((np.ones((size, size)), self.size, self.size))
        if not rows:
            return True
        weights, lows, highs = zip(*rows, strict=True)
        whole = whole and self.stated and bool(self.counts or self.size)
        constraint = LinearConstraint(np.reshape(weights, (len(rows), -1)), lows, highs)
        found = milp(np.zeros(size**2), constraints=constraint, integrality=int(whole), options={"node_limit": 200})
        return bool(found.status != 2)  # Only a proof that there is none counts against the paper.

    def fitting(self, bounds: Sequence[Bound], whole: bool = False) -> Convention | None:
        """The plainest convention under which the figures fit."""
        candidates = self.conventions([claim for claim, _ in bounds])
        return next((each for each in candidates if self.allows(bounds, each, whole)), None)

    def limit(self, claim: Claim, given: Sequence[Bound]) -> tuple[str, float] | None:
        """The nearest that a figure can come to the claim beside the `given` ones: `at least` or `at most` a value."""
        above, below = (self.allows([*given, (claim, side)]) for side in ((claim.value, 1), (0, claim.value)))
        if above == below:
            return None
        near, far = claim.value, float(above)
        for _ in range(14):
            middle = (near + far) / 2
            reached = self.allows([*given, (claim, (0, middle) if above else (middle, 1))])
            near, far = (near, middle) if reached else (middle, far)
        return ("at least", np.floor(near * 1000) / 1000) if above else ("at most", np.ceil(near * 1000) / 1000)
