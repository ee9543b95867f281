"""95% intervals over examples and seeds, for figures that are set beside a paper's on the same people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
lazy from scipy.special import stdtrit

from ecgrepro.method import Floats, Ints
from ecgrepro.scoring.intervals import RESAMPLES, Interval
from ecgrepro.scoring.metrics import Statistic
from ecgrepro.scoring.quantities import Quantity
from ecgrepro.scoring.roc import Histogram


@lru_cache(maxsize=32)
def _redrawn(*rows: tuple[float, ...]) -> Floats:
    """Confusion matrices that other examples could have given. A paper's many claims share them.

    Each class gets half a hit and half a miss (Jeffreys's prior), so that none of 7 found is not a certainty.
    """
    matrix, hits = np.array(rows), np.eye(len(rows))
    prior = np.where(hits, 0.5, 0.5 / max(len(hits) - 1, 1)) * matrix.any(axis=1, keepdims=True)
    # RandomState's stream is frozen for good, so an interval can be verified under any later numpy.
    return np.random.RandomState(0).gamma(matrix + prior, size=(RESAMPLES, *matrix.shape))


@dataclass(frozen=True, eq=False)
class SeedValues:
    """A figure for each seed, and how far another draw of examples could move their mean."""

    values: Floats
    below: float
    above: float

    @classmethod
    def of_counts(cls, measure: Statistic, matrices: Ints) -> SeedValues:
        """From a confusion matrix for each seed. Seeds share their examples, so they count as one test set."""
        mean = matrices.mean(axis=0)
        draws = measure(_redrawn(*map(tuple, mean.tolist())))
        draws, centre = draws[np.isfinite(draws)], float(measure(mean))
        low, high = np.quantile(draws, [0.025, 0.975]) if len(draws) else (centre, centre)
        return cls(measure(matrices), max(centre - low, 0), max(high - centre, 0))

    @classmethod
    def of_curves(cls, quantity: Quantity, rocs: Sequence[Mapping[str, Histogram]]) -> SeedValues:
        """From each seed's ROC curves, with Hanley and McNeil's (1982) error for the least certain class."""
        errors = [_auc_error(curve) for name, curve in rocs[0].items() if quantity.label in (None, name)]
        reach = 1.96 * max(errors, default=0)
        return cls(np.array([quantity.of_curves(roc) for roc in rocs]), reach, reach)

    def less(self, other: SeedValues) -> SeedValues:
        """The difference, seed by seed.

        Counts do not say which examples both got wrong. Taking their mistakes as independent errs on the wide side.
        """
        below, above = np.hypot(self.below, other.above), np.hypot(self.above, other.below)
        return SeedValues(self.values - other.values, float(below), float(above))

    def interval(self) -> Interval:
        """Student's t over the seeds and the error from the examples, added as independent errors are."""
        mean, seeds, reach = self.values.mean(), len(self.values), 0.0
        if seeds > 1:
            reach = stdtrit(seeds - 1, 0.975) * self.values.std(ddof=1) / np.sqrt(seeds)
        return float(mean - np.hypot(self.below, reach)), float(mean + np.hypot(self.above, reach))


def _auc_error(curve: Histogram) -> float:
    area, own, others = curve.auc(), sum(curve.positive), sum(curve.negative)
    pairs = (own - 1) * (area / (2 - area) - area**2) + (others - 1) * (2 * area**2 / (1 + area) - area**2)
    return float(np.sqrt(max(area * (1 - area) + pairs, 0) / max(own * others, 1)))
