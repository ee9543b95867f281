"""Paired comparisons of entries that were tested on the same patients, with Holm's correction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import stdtr

from ecgrepro.method import Floats, Ints
from ecgrepro.scoring.intervals import RESAMPLES, fewest_patients, resample
from ecgrepro.scoring.metrics import Statistic

LEVEL = 0.05


def estimate(statistic: Statistic, entry: Ints) -> float:
    """The statistic over all of an entry's patients, averaged over its seeds."""
    return float(statistic(entry.sum(axis=1)).mean())


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment of a family of p-values."""
    order, adjusted = np.argsort(p, kind="stable"), np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted


@dataclass(frozen=True)
class Comparison:
    difference: Floats
    """Row less column."""
    p: Floats
    """Two-sided, and adjusted for all the pairs."""

    def beats(self, row: int, column: int) -> bool:
        return bool(self.p[row, column] < LEVEL and self.difference[row, column] > 0)

    def ranks(self) -> list[tuple[int, int]]:
        """The best and the worst rank that each entry could hold: it shares those between with its ties."""
        wins = (self.p < LEVEL) & (self.difference > 0)
        return list(zip((1 + wins.sum(axis=0)).tolist(), (len(wins) - wins.sum(axis=1)).tolist(), strict=True))


def compare(statistic: Statistic, entries: Sequence[Ints], strata: Ints | None = None) -> Comparison:
    """Every pair of entries, by Student's t on the difference over its standard error among the same resamples.

    Counting resamples instead could give no p-value small enough for Holm's correction over fifty pairs.
    """
    patients, values = fewest_patients(entries[0], strata), np.array([estimate(statistic, entry) for entry in entries])
    difference, p = values[:, None] - values, np.ones((len(entries), len(entries)))
    draws = np.array(resample(statistic, *entries, strata=strata))
    draws = draws[:, np.isfinite(draws[np.isfinite(values)]).all(axis=0)]
    if patients > 1 and len(entries) > 1 and draws.shape[1] > RESAMPLES // 10:
        covariance, pairs = np.cov(draws), np.triu_indices(len(entries), 1)
        variance = (np.diag(covariance)[:, None] + np.diag(covariance) - 2 * covariance)[pairs]
        error = np.sqrt(np.maximum(variance * patients / (patients - 1), 1e-18))
        p[pairs] = holm(np.nan_to_num(2 * stdtr(patients - 1, -np.abs(difference[pairs]) / error), nan=1))
    return Comparison(difference, np.minimum(p, p.T))
