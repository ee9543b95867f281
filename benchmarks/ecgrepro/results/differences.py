"""Differences between two entries: two runs of one method on the same seeds, and a method against a floor."""

from dataclasses import dataclass
from typing import Literal

from ecgrepro.results.entries import Entry, Figure, clear_sign

Outcome = Literal["beats", "ties with", "loses to"]
OUTCOMES: dict[int, Outcome] = {1: "beats", 0: "ties with", -1: "loses to"}


@dataclass(frozen=True)
class SeedPair:
    """Two entries, each cut to the seeds that both have. If they share none, they are whole."""

    first: Entry
    second: Entry

    @classmethod
    def of(cls, first: Entry, second: Entry) -> SeedPair:
        return cls(first.with_seeds_of(second), second.with_seeds_of(first))

    @property
    def seeds(self) -> list[int]:
        """Those that both sides have."""
        return [seed for seed in self.first.seed_numbers if seed in self.second.seed_numbers]

    def difference(self, metric: str = "score") -> Figure:
        """The first less the second, with its interval over patients and seeds."""
        return self.first.less(self.second, metric)

    def change(self, metric: str = "score") -> float | None:
        """The same, without the cost of an interval."""
        first, second = self.first.value(metric), self.second.value(metric)
        return None if first is None or second is None else first - second


@dataclass(frozen=True)
class FloorComparison:
    """A planned comparison of scores, which no other entry has a part in."""

    floor: Entry
    difference: Figure

    @property
    def outcome(self) -> Outcome:
        return OUTCOMES[clear_sign(self.difference)]
