"""A task's roster: who is tested on how many examples, and who is on which side. It is checked without the data."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cache

from ecgrepro.config import paths
from ecgrepro.config.schema import Strict, parse
from ecgrepro.digests import digest
from ecgrepro.scoring.metrics import NO_BEAT
from ecgrepro.tasks.databases import TestedDatabase
from ecgrepro.tasks.official import TaskId

ROSTERS_FILE = paths.CONF / "task" / "rosters.json"
Sides = tuple[Sequence[str], Sequence[str], int]
"""A fold's training records, its test records, and its number of training examples."""


@dataclass(frozen=True)
class Roster(Strict):
    """Totals that can say what is wrong, and digests for what they would miss."""

    patients: int
    examples: dict[str, int]
    """By true class. False detections are left out: they depend on the detector."""
    counts: str
    """A digest of the patients in order, each with its examples by class."""
    train_records: tuple[int, ...]
    test_records: tuple[int, ...]
    train_examples: tuple[int, ...]
    """All three are by fold."""
    sides: str
    """A digest of the records on each side of each fold."""
    shared: tuple[int, int, int]
    """The test patients, records and examples that are also trained on."""
    leaking: bool
    databases: str = ""
    """For a test set that joins several, a digest of each one's patients and hours."""

    @classmethod
    def of(
        cls,
        classes: Sequence[str],
        matrices: Mapping[str, Sequence[Sequence[int]]],
        folds: Sequence[Sides],
        shared: tuple[int, int, int],
        leaking: bool,
        databases: Sequence[TestedDatabase] = (),
    ) -> Roster:
        """From each patient's confusion matrix, of which only the truth counts."""
        real = {name: row for row, name in enumerate(classes) if name != NO_BEAT}
        counts = {patient: [sum(matrix[row]) for row in real.values()] for patient, matrix in matrices.items()}
        return cls(
            patients=len(counts),
            examples=dict(zip(real, map(sum, zip(*counts.values(), strict=True)), strict=True)),
            counts=digest(list(counts.items()))[:32],
            train_records=tuple(len(train) for train, _, _ in folds),
            test_records=tuple(len(test) for _, test, _ in folds),
            train_examples=tuple(examples for _, _, examples in folds),
            sides=digest([(sorted(train), sorted(test)) for train, test, _ in folds])[:32],
            shared=shared,
            leaking=leaking,
            databases=digest([astuple(each) for each in databases])[:32] if databases else "",
        )

    def differences(self, wanted: Roster) -> Iterator[str]:
        """How it departs from the roster that it should be, the plainest first."""
        totals = {
            "test patients": ([self.patients], [wanted.patients]),
            **{f"test examples of {name}": ([self.examples.get(name, 0)], [n]) for name, n in wanted.examples.items()},
            "training records": (self.train_records, wanted.train_records),
            "test records": (self.test_records, wanted.test_records),
            "training examples": (self.train_examples, wanted.train_examples),
            "patients, records and examples on both sides": (self.shared, wanted.shared),
        }
        for name, (own, right) in totals.items():
            if own != right:
                yield f"it has {_listed(own)} {name}, not {_listed(right)}"
        if self.counts != wanted.counts and (self.patients, self.examples) == (wanted.patients, wanted.examples):
            yield "its totals are right, but its patients' names, order or own numbers of examples are not"
        same_sizes = (self.train_records, self.test_records) == (wanted.train_records, wanted.test_records)
        if self.sides != wanted.sides and same_sizes:
            yield "it has other records on the sides of its folds"
        if self.databases != wanted.databases:
            yield "its databases have other patients or lengths"
        if self.leaking != wanted.leaking:
            yield "it lacks the mark `leaking`" if wanted.leaking else "it has the mark `leaking`"


def _listed(numbers: Sequence[int]) -> str:
    return " / ".join(f"{number:,}" for number in numbers) or "no"


def roster_key(task: TaskId) -> str:
    return f"{task.name} {task.version}"


@cache
def official_rosters() -> dict[str, Roster]:
    """That of each version of each official task, by `roster_key`."""
    return parse(dict[str, Roster], json.loads(ROSTERS_FILE.read_bytes()), ROSTERS_FILE)
