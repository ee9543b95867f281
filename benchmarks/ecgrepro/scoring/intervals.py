"""95% intervals from resampling patients, and seeds too where there are several.

`strata` numbers each patient's database. Given it, every resample has as many patients of each as the test set has.
"""

from functools import cache, lru_cache

import numpy as np
lazy from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ecgrepro.method import Floats, Ints
from ecgrepro.scoring.metrics import Statistic

RESAMPLES = 2000
Interval = tuple[float, float]


@lru_cache(maxsize=16)
def _weights(*strata: tuple[int, ...]) -> Floats:
    """How often each resample draws each kind of patient, given each database's number of copies of each kind."""
    # RandomState's stream is frozen for good, so an interval can be verified under any later numpy.
    random = np.random.RandomState(0)
    draws = [random.multinomial(sum(copies), np.divide(copies, sum(copies)), RESAMPLES) for copies in strata]
    return np.hstack(draws).astype(float)


def _over_seeds(values: Floats, place: int) -> Floats:
    """The mean of each resample's own draw of seeds. Entries in different places draw independently."""
    if values.shape[1] == 1:
        return values[:, 0]
    drawn = np.random.RandomState(1 + place).randint(values.shape[1], size=values.shape, dtype=np.int64)
    return np.take_along_axis(values, drawn, 1).mean(axis=1)


def _members(patients: int, strata: Ints | None) -> list[Ints]:
    if strata is None:
        return [np.arange(patients)]
    return [np.flatnonzero(strata == number) for number in np.unique(strata)]


def fewest_patients(entry: Ints, strata: Ints | None) -> int:
    """The size of the smallest database. It sets the degrees of freedom, since it may hold most of the variance."""
    return min(map(len, _members(entry.shape[1], strata)))


def resample(statistic: Statistic, *entries: Ints, strata: Ints | None = None) -> list[Floats]:
    """The statistic of each entry (seeds by patients by classes by classes) on the same resamples of patients."""
    joined = np.concatenate(entries).swapaxes(0, 1).reshape(entries[0].shape[1], -1)
    # Patients with equal counts are drawn as one, which makes thousands of one-strip patients cheap.
    # Big-endian bytes sort as the numbers do, and several times faster than `unique(axis=0)`.
    rows = np.ascontiguousarray(joined, ">u8").view(f"V{8 * joined.shape[1]}").ravel()
    first, copies = [], []
    for members in _members(len(rows), strata):
        _, kinds, counts = np.unique(rows[members], return_index=True, return_counts=True)
        first += members[kinds].tolist()
        copies.append(tuple(counts.tolist()))
    weights, values = _weights(*copies), []
    for place, entry in enumerate(entries):
        matrices = weights @ entry[:, first].swapaxes(0, 1).reshape(len(first), -1).astype(float)
        values.append(_over_seeds(statistic(matrices.reshape(RESAMPLES, -1, *entry.shape[2:])), place))
    return values


@cache
def tail(patients: int) -> float:
    """The share of resamples left out at each end: Hesterberg's (2015) expanded percentile interval.

    Resampling few patients understates their spread as a z interval does, so this reaches as far as Student's t.
    """
    return round(float(ndtr(np.sqrt(patients / (patients - 1)) * stdtrit(patients - 1, 0.025))), 6)


def bounds(values: Floats, patients: int) -> Interval | None:
    """The interval that resampled values give; undefined for one patient."""
    defined = values[np.isfinite(values)]
    if patients < 2 or not len(defined):
        return None
    low, high = np.quantile(defined, [tail(patients), 1 - tail(patients)])
    return float(low), float(high)


def interval(statistic: Statistic, entry: Ints, strata: Ints | None = None) -> Interval | None:
    return bounds(resample(statistic, entry, strata=strata)[0], fewest_patients(entry, strata))


def difference_interval(statistic: Statistic, first: Ints, second: Ints, strata: Ints | None = None) -> Interval | None:
    """The interval of the paired difference, `first` less `second`."""
    return bounds(np.subtract(*resample(statistic, first, second, strata=strata)), fewest_patients(first, strata))


def difference_p(statistic: Statistic, first: Ints, second: Ints, strata: Ints | None = None) -> tuple[float, bool]:
    """The two-sided p-value that goes with `difference_interval`: the level at which that would just reach zero.

    Also whether it is only an upper bound, because no resample reached zero.
    """
    draws, patients = np.subtract(*resample(statistic, first, second, strata=strata)), fewest_patients(first, strata)
    draws = draws[np.isfinite(draws)]
    beyond = min(int((draws <= 0).sum()), int((draws >= 0).sum()))
    share = min(max(beyond, 1) / len(draws), 0.5)
    return float(2 * stdtr(patients - 1, ndtri(share) * np.sqrt((patients - 1) / patients))), beyond == 0
