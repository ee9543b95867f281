"""An entry is one identity with all of its seeds. Its figures are means over them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ecgrepro.method import Ints
from ecgrepro.results.format import Result
from ecgrepro.results.identity import ground, object_digest
from ecgrepro.results.reruns import Rerun
from ecgrepro.results.store import StoredResult
from ecgrepro.scoring.comparisons import estimate
from ecgrepro.scoring.intervals import Interval, difference_interval, interval
from ecgrepro.scoring.metrics import Statistic, present, statistic
from ecgrepro.scoring.quantities import Quantity
from ecgrepro.scoring.sampling_error import SeedValues
from ecgrepro.scoring.summary import defined

DOMINANT = {"mitbih": "232"}  # It holds three quarters of the S beats in DS2.
Figure = tuple[float | None, Interval | None]
"""A value, which may be undefined, and its interval if it has one."""


@dataclass(frozen=True, eq=False)
class Entry:
    seeds: tuple[StoredResult, ...]

    @classmethod
    def of(cls, result: Result) -> Entry:
        return cls((StoredResult(result),))

    @property
    def result(self) -> Result:
        """That of the lowest seed, which stands for the entry where seeds cannot be averaged."""
        return self.seeds[0].result

    @property
    def seed_numbers(self) -> list[int]:
        return [each.result.seed for each in self.seeds]

    @property
    def yours(self) -> bool:
        return any(each.yours for each in self.seeds)

    @property
    def reruns(self) -> list[Rerun]:
        """Of the seeds that have been run a second time."""
        return [each.rerun for each in self.seeds if each.rerun]

    @property
    def subject(self) -> str:
        """Whose page it is on. Predictions made elsewhere never join a method of the same name."""
        name, mark = self.result.method, " (self-reported)"
        return name.removesuffix(mark) + mark if self.result.standing == "self-reported" else name

    @property
    def competitor(self) -> tuple[str, str]:
        """What has one row on a leaderboard: a method, or one object of a class."""
        return self.subject, object_digest(self.result)

    @property
    def ground(self) -> Hashable:
        return ground(self.result)

    @cached_property
    def counts(self) -> Ints:
        """Seeds by patients by classes by classes."""
        return np.stack([each.result.counts for each in self.seeds])

    @cached_property
    def control_counts(self) -> Ints | None:
        """The same for its paired control, if every seed has one."""
        controls = [counts for each in self.seeds if (counts := each.result.control_counts) is not None]
        return np.stack(controls) if len(controls) == len(self.seeds) else None

    def measure(self, metric: str, label: str | None = None) -> Statistic:
        result = self.result
        return statistic(metric, result.classes, result.scored, label, result.task_details.averaged)

    def value(self, metric: str, label: str | None = None) -> float | None:
        """The mean over seeds; None where it is undefined."""
        if label is not None and label not in self.result.classes:
            return None
        if metric != "auc":
            return defined(estimate(self.measure(metric, label), self.counts))
        results = [each.result for each in self.seeds]
        areas = [(r.roc[label].auc() if label in r.roc else None) if label else r.metrics.auc for r in results]
        return defined(np.array(areas, float).mean())

    def figure(self, metric: str, label: str | None = None) -> Figure:
        """A value and its interval. AUC has none: its histograms are not kept by patient."""
        if (metric, label) not in self._figures:
            value = self.value(metric, label)
            if value is None or metric == "auc":
                spread = None
            elif len(self.seeds) == 1 and metric in ("score", "accuracy"):
                spread = getattr(self.result.metrics, f"{metric}_interval")
            else:
                spread = interval(self.measure(metric, label), self.counts, self.result.strata)
            self._figures[metric, label] = value, spread
        return self._figures[metric, label]

    @cached_property
    def _figures(self) -> dict[tuple[str, str | None], Figure]:
        return {}

    def with_training(self) -> Entry | None:
        """Only the seeds whose training set was scored, if any was."""
        seeds = tuple(each for each in self.seeds if each.result.training)
        return Entry(seeds) if seeds else None

    @cached_property
    def _quantities(self) -> dict[tuple[Quantity, bool], SeedValues | None]:
        return {}

    def _seed_values(self, quantity: Quantity, training: bool = False) -> SeedValues | None:
        if (quantity, training) not in self._quantities:
            self._quantities[quantity, training] = self._measure_seeds(quantity, training)
        return self._quantities[quantity, training]

    def _measure_seeds(self, quantity: Quantity, training: bool) -> SeedValues | None:
        result, results = self.result, [each.result for each in self.seeds]
        sides = [each.training for each in results if each.training] if training else results
        if not sides or quantity.label not in (None, *result.classes):
            return None
        if quantity.metric == "auc":
            found = SeedValues.of_curves(quantity, [side.roc for side in sides])
        else:
            matrices = np.array([side.confusion for side in sides])
            measure = quantity.of_counts(result.classes, result.scored, present(result.classes, matrices[0]))
            found = SeedValues.of_counts(measure, matrices)
        return found if np.isfinite(found.values).all() else None

    def mean_of(self, quantity: Quantity) -> float | None:
        return self.over_examples(quantity)[0]

    def over_examples(self, quantity: Quantity, training: bool = False) -> Figure:
        """The mean over seeds, with an interval over examples and seeds: for the same people as a paper tested."""
        if (found := self._seed_values(quantity, training)) is None:
            return None, None
        low, high = found.interval()
        return float(found.values.mean()), (max(low, -1.0 if quantity.metric == "kappa" else 0.0), min(high, 1.0))

    def over_patients(self, quantity: Quantity, averaged: Sequence[str] | None = None) -> Figure:
        """The mean over seeds, with an interval over patients and seeds. `averaged` narrows a mean over classes."""
        if quantity.metric == "auc" or quantity.label not in (None, *self.result.classes):
            return self.mean_of(quantity), None
        if (value := self.mean_over(quantity, averaged)) is None:
            return None, None
        return value, interval(self._measure(quantity, averaged), self.counts, self.result.strata)

    def mean_over(self, quantity: Quantity, averaged: Sequence[str] | None) -> float | None:
        """The figure of `over_patients`, without the cost of its interval."""
        return defined(estimate(self._measure(quantity, averaged), self.counts))

    def _measure(self, quantity: Quantity, averaged: Sequence[str] | None) -> Statistic:
        classes = self.result.classes
        return quantity.of_counts(classes, self.result.scored, averaged or present(classes, self.counts[0].sum(axis=0)))

    def paired_difference(self, other: Entry, quantity: Quantity) -> Figure:
        """This less an entry with the same examples and seeds, with an interval over both."""
        ours, theirs = self._seed_values(quantity), other._seed_values(quantity)
        if ours is None or theirs is None:
            return None, None
        difference = ours.less(theirs)
        return float(difference.values.mean()), difference.interval()

    def _less(self, counts: Ints, metric: str) -> Figure:
        measure = self.measure(metric)
        value = defined(estimate(measure, self.counts) - estimate(measure, counts))
        return value, difference_interval(measure, self.counts, counts, self.result.strata)

    def less(self, other: Entry, metric: str = "score") -> Figure:
        """The paired difference from another entry on the same patients."""
        return self._less(other.counts, metric)

    def less_control(self, metric: str) -> Figure:
        """The paired difference from what the `patient` model answered on the same examples."""
        return (None, None) if self.control_counts is None else self._less(self.control_counts, metric)

    def ec57(self, kind: str, name: str) -> float | None:
        """A `gross` or an `average` figure of EC57."""
        figures = [(each.result.metrics.ec57 or {}).get(kind, {}).get(name) for each in self.seeds]
        return defined(np.array(figures, float).mean())

    def without_dominant(self) -> tuple[str, float | None] | None:
        """The one record that dominates a class of its dataset, and the score without it."""
        result, record = self.result, DOMINANT.get(self.result.dataset)
        if record not in result.patients or len(result.patients) < 2 or not result.task_details.patient_wise:
            return None
        counts = self.counts[:, [name != record for name in result.patients]]
        scored = [name for name in result.scored if name in present(result.classes, counts[0].sum(axis=0))]
        return str(record), defined(estimate(statistic("score", result.classes, scored), counts))

    def with_seeds_of(self, other: Entry) -> Entry:
        """Only the seeds that `other` has too, if it shares any."""
        seeds = tuple(each for each in self.seeds if each.result.seed in other.seed_numbers)
        return Entry(seeds) if 0 < len(seeds) < len(self.seeds) else self


def clear_sign(difference: Figure) -> int:
    """1 or -1 if the whole interval of a difference is on one side of zero, and otherwise 0."""
    low, high = difference[1] or (0, 0)
    return int(low > 0) - int(high < 0)
