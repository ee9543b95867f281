"""ROC curves kept as small histograms, so that they can be checked without the predictions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecgrepro.method import Floats
from ecgrepro.scoring.metrics import ratio

QUANTILES = 40


@dataclass(frozen=True)
class Histogram:
    """Counts of one class's own examples and of the others, in bins of its probability from high to low."""

    positive: tuple[int, ...]
    negative: tuple[int, ...]

    @classmethod
    def of(cls, scores: Floats, is_positive: NDArray[np.bool_]) -> Histogram:
        """Bins end at the quantiles of both sides, so that no bin of unequal scores holds much of either."""
        sides = scores[is_positive], scores[~is_positive]
        levels = np.linspace(0, 1, QUANTILES + 1)
        edges = np.unique(np.concatenate([np.quantile(side, levels, method="lower") for side in sides if len(side)]))
        # Each edge is a bin of its own, as it may stand for many tied scores.
        bins = (np.searchsorted(edges, side, "left") + np.searchsorted(edges, side, "right") for side in sides)
        counts = np.array([np.bincount(side, minlength=2 * len(edges)) for side in bins])[:, ::-1]
        counts = counts[:, counts.any(axis=0)]
        purity = np.sign(counts[0]) - np.sign(counts[1])
        starts = np.flatnonzero(np.r_[True, (purity[1:] != purity[:-1]) | (purity[1:] == 0)])
        positive, negative = np.add.reduceat(counts, starts, axis=1).tolist()
        return cls(tuple(positive), tuple(negative))

    def curve(self) -> tuple[Floats, Floats]:
        """The false and the true positive rate."""
        false, true = (ratio(np.cumsum((0, *side)), sum(side)) for side in (self.negative, self.positive))
        return false, true

    def auc(self) -> float:
        false, true = self.curve()
        return float(np.trapezoid(true, false))
