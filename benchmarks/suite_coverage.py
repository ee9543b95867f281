"""How often the suite's 95% intervals hold the truth, if the published patients are taken as the whole population.

python benchmarks/suite_coverage.py [TEST_SETS]
"""

import sys

import numpy as np

from ecgrepro.config import paths
from ecgrepro.results.entries import Entry
from ecgrepro.results.format import Result
from ecgrepro.results.store import read_results
from ecgrepro.scoring.intervals import Interval, interval

TASK = "mitbih-suite"


def holds(spread: Interval | None, truth: float) -> bool:
    return spread is not None and spread[0] <= truth <= spread[1]


def coverage(result: Result, sets: int) -> tuple[float, float]:
    """The share of test sets, drawn within each database, whose interval holds the score: the suite's, and DS2's."""
    strata, score, random = result.strata, Entry.of(result).measure("score"), np.random.default_rng(0)
    assert strata is not None
    counts, home, held = result.counts, strata == 0, []
    truths = float(score(counts.sum(axis=0))), float(score(counts[home].sum(axis=0)))
    for _ in range(sets):
        drawn = counts[[random.choice(np.flatnonzero(strata == number)) for number in strata]]
        spreads = interval(score, drawn[None], strata), interval(score, drawn[None, home])
        held.append(list(map(holds, spreads, truths, strict=True)))
    suite, ds2 = np.mean(held, axis=0)
    return float(suite), float(ds2)


def main(sets: int) -> None:
    results = [each.result for each in read_results(paths.PUBLISHED)[0]]
    shares = []
    for result in results:
        if (result.task.name, result.seed, result.standing) == (TASK, 0, "headline"):
            shares.append(coverage(result, sets))
            print("{:<22} suite {:.1%}, DS2 alone {:.1%}".format(result.method, *shares[-1]), flush=True)
    print("{:<22} suite {:.1%}, DS2 alone {:.1%}".format("median", *np.median(shares, axis=0)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
