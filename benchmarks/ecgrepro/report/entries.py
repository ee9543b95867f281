"""An entry is one configuration on one split, with all of its seeds."""

import json
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ecgrepro.method import Ints
from ecgrepro.protocols.spec import PaperProtocol
from ecgrepro.runs.result import Result
from ecgrepro.schema import parse
from ecgrepro.scoring.comparisons import estimate
from ecgrepro.scoring.intervals import Interval, difference_interval, interval
from ecgrepro.scoring.metrics import Statistic, statistic
from ecgrepro.scoring.summary import defined

BUDGETS = ("smoke", "standard", "paper")
TRIALS = ("synthetic", "development", "subset")
DOMINANT = {"mitbih": "232"}  # It holds three quarters of the S beats in DS2.
Figure = tuple[float | None, Interval | None]


@dataclass(frozen=True)
class Stored:
    result: Result
    folder: Path = Path()
    yours: bool = False


def trial_marks(result: Result) -> list[str]:
    """Why a result is only a trial run, which gets neither a rank nor a verdict."""
    return ["smoke"] * (result.budget == "smoke") + [mark for mark in result.marks if mark in TRIALS]


def configuration(result: Result) -> Hashable:
    """What was run, whatever the seed."""
    what = result.method, result.standing, result.variant, result.budget, json.dumps(result.config.get("tune"))
    return *what, result.dataset, result.labels, result.protocol, result.condition, tuple(result.marks)


def normal(protocol: PaperProtocol) -> PaperProtocol:
    """Without what does not change the split."""
    return replace(protocol, name="main", shares_examples=False)


@dataclass(frozen=True, eq=False)
class Entry:
    seeds: tuple[Stored, ...]

    @classmethod
    def of(cls, result: Result) -> "Entry":
        return cls((Stored(result),))

    @property
    def result(self) -> Result:
        """That of the lowest seed, which stands for the entry where seeds cannot be averaged."""
        return self.seeds[0].result

    @property
    def yours(self) -> bool:
        return any(each.yours for each in self.seeds)

    @property
    def subject(self) -> str:
        """Whose page it is on. Predictions made elsewhere never join a method of the same name."""
        name, mark = self.result.method, " (self-reported)"
        return name.removesuffix(mark) + mark if self.result.standing == "self-reported" else name

    @property
    def ground(self) -> Hashable:
        """Entries compare only where this agrees."""
        result = self.result
        return result.digests.data, result.digests.split, tuple(result.classes), tuple(result.scored)

    @property
    def preference(self) -> tuple[int, str]:
        """The largest budget stands for a method, and then the newest run."""
        budget = self.result.budget
        return BUDGETS.index(budget) if budget in BUDGETS else 0, max(each.result.finished for each in self.seeds)

    @cached_property
    def counts(self) -> Ints:
        """Seeds by patients by classes by classes."""
        return np.stack([each.result.counts for each in self.seeds])

    @cached_property
    def split(self) -> PaperProtocol | None:
        """The paper's protocol that it ran under, if it can be one."""
        result, protocol = self.result, self.result.config.get("protocol", {})
        if result.protocol == "paper":
            named = result.condition.removeprefix(protocol.get("card") or "").strip()
            found = [each for each in protocol.get("splits", []) if not named or each.get("name") == named]
            return normal(parse(PaperProtocol, found[0], result.id)) if found else None
        if result.protocol == "beatwise":
            return PaperProtocol(result.dataset, "beatwise", labels=result.labels)
        if result.protocol == "provided":
            return PaperProtocol(result.dataset, "provided", labels=result.labels)
        return None

    def measure(self, metric: str, label: str | None = None) -> Statistic:
        return statistic(metric, self.result.classes, self.result.scored, label)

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
                spread = interval(self.measure(metric, label), self.counts)
            self._figures[metric, label] = value, spread
        return self._figures[metric, label]

    @cached_property
    def _figures(self) -> dict[tuple[str, str | None], Figure]:
        return {}

    def less(self, other: Ints, metric: str = "score") -> Figure:
        """The paired difference from other counts on the same patients."""
        measure = self.measure(metric)
        value = defined(estimate(measure, self.counts) - estimate(measure, other))
        return value, difference_interval(measure, self.counts, other)

    def without_dominant(self) -> tuple[str, float | None] | None:
        """The one record that dominates a class of its dataset, and the score without it."""
        result, record = self.result, DOMINANT.get(self.result.dataset)
        if record not in result.patients or len(result.patients) < 2 or not result.protocol.startswith("patient"):
            return None
        others = [name != record for name in result.patients]
        return str(record), defined(estimate(self.measure("score"), self.counts[:, others]))

    def with_seeds_of(self, other: "Entry") -> "Entry":
        """Only the seeds that `other` has too, if it shares any."""
        wanted = {each.result.seed for each in other.seeds}
        seeds = tuple(each for each in self.seeds if each.result.seed in wanted)
        return Entry(seeds) if 0 < len(seeds) < len(self.seeds) else self


def _averages_with(newest: Stored, other: Stored) -> bool:
    """Seeds must share their parameters. A user may be editing a method, so theirs must share their source too."""
    same_source = newest.result.digests.source == other.result.digests.source
    same_params = newest.result.config.get("method") == other.result.config.get("method")
    return same_params and (same_source or not (newest.yours or other.yours))


def group(stored: Iterable[Stored]) -> list[Entry]:
    """The newest result of each seed, if it can be averaged with the newest of all."""
    groups: dict[Hashable, list[Stored]] = {}
    for each in sorted(stored, key=lambda each: (each.result.finished, not each.yours, each.result.id)):
        key = configuration(each.result), Entry((each,)).ground, tuple(each.result.patients)
        groups.setdefault(key, []).append(each)
    entries = []
    for same in groups.values():
        seeds = {each.result.seed: each for each in same if _averages_with(same[-1], each)}
        entries.append(Entry(tuple(seeds[seed] for seed in sorted(seeds))))
    return sorted(entries, key=lambda entry: (repr(configuration(entry.result)), repr(entry.ground)))


def best(entries: Iterable[Entry]) -> Entry | None:
    return max(entries, key=lambda entry: entry.preference, default=None)


def best_of_each(entries: Iterable[Entry]) -> Sequence[Entry]:
    """One entry for each method."""
    return list({entry.subject: entry for entry in sorted(entries, key=lambda entry: entry.preference)}.values())
