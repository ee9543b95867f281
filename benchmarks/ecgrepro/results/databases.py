"""An entry's figures on each database of a suite, and its false alarms."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ecgrepro.method import Floats
from ecgrepro.results.entries import Entry, Figure
from ecgrepro.scoring.comparisons import estimate
from ecgrepro.scoring.intervals import interval
from ecgrepro.scoring.metrics import present, statistic
from ecgrepro.scoring.summary import defined
from ecgrepro.tasks.databases import TestedDatabase

NORMAL, ALARMS = "N", ("S", "V")


@dataclass(frozen=True)
class DatabaseFigures:
    """Means over seeds."""

    database: TestedDatabase
    examples: int
    score: Figure
    accuracy: Figure
    false_alarms_per_hour: float | None


def _false_alarms(entry: Entry) -> Floats:
    """Each patient's normal beats that were called S or V, as a mean over seeds. NaN without a class N."""
    classes = entry.result.classes
    if NORMAL not in classes:
        return np.full(entry.counts.shape[1], np.nan)
    alarms = [classes.index(name) for name in ALARMS if name in classes]
    return entry.counts[:, :, classes.index(NORMAL), alarms].sum(axis=2).mean(axis=0)


def false_alarms_per_hour(entry: Entry) -> float | None:
    """Normal beats called S or V in an hour of recording. Only a suite keeps its recordings' length."""
    hours = sum(each.hours for each in entry.result.task_details.databases)
    return defined(_false_alarms(entry).sum() / hours) if hours else None


@lru_cache(maxsize=64)
def by_database(entry: Entry) -> tuple[DatabaseFigures, ...]:
    """The `patient` test set's first. Empty for a task of one database."""
    result, figures = entry.result, []
    for database in result.task_details.databases:
        own = np.isin(list(result.patients), database.patients)
        counts = entry.counts[:, own]
        scored = [name for name in result.scored if name in present(result.classes, counts[0].sum(axis=0))]
        measures = (statistic(metric, result.classes, scored) for metric in ("score", "accuracy"))
        score, accuracy = ((defined(estimate(each, counts)), interval(each, counts)) for each in measures)
        alarms = defined(_false_alarms(entry)[own].sum() / database.hours) if database.hours else None
        figures.append(DatabaseFigures(database, int(counts[0].sum()), score, accuracy, alarms))
    return tuple(figures)
