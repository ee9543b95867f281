"""All the entries and methods that a report is about, and the ways to find one."""

import re
import shlex
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ecgrepro.claims.card import Card
from ecgrepro.data.spec import DatasetSpec
from ecgrepro.errors import UserError
from ecgrepro.protocols.spec import PaperProtocol
from ecgrepro.report.entries import Entry, Stored, best, best_of_each, group, normal, trial_marks
from ecgrepro.runs import catalog
from ecgrepro.runs.result import RESULT_FILE, Result, read_result
from ecgrepro.runs.spec import MethodSpec
from ecgrepro.scoring.comparisons import Comparison, compare

ROLES = ("published", "calibration", "reference", "other", "floor")
RANKED = ("patient", "patient_cv", "beatwise", "provided")


@dataclass(frozen=True)
class Subject:
    """A method, which may have results but no config here, or the reverse."""

    name: str
    title: str
    role: str
    spec: MethodSpec | None = None
    card: Card | None = None


@dataclass(frozen=True, eq=False)
class Board:
    """The headline entries on one split of one dataset, the best score first."""

    entries: tuple[Entry, ...]

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.entries[0].measure("score"), [entry.counts for entry in self.entries])


def command(method: str, dataset: str, protocol: str, *more: str) -> str:
    return shlex.join(["python", "bench.py", f"method={method}", f"dataset={dataset}", f"protocol={protocol}", *more])


def damage(result: Result) -> str | None:
    """How the parts of a result contradict each other, if they do."""
    counts = result.counts
    total = counts.sum(axis=0)
    if counts.dtype.kind != "i" or counts.min() < 0 or total.tolist() != result.confusion:
        return "confusion is not the sum of the patients' counts"
    for name, histogram in result.roc.items():
        own = total[result.classes.index(name)].sum() if name in result.classes else None
        sums = sum(histogram.positive), sum(histogram.positive) + sum(histogram.negative)
        if sums != (own, total.sum()) or len(histogram.positive) != len(histogram.negative):
            return f"roc.{name} does not count the test examples"
    control = list((result.control or {}).values())
    if control and not np.array_equal(np.sum(control, axis=-1), counts.sum(axis=-1)):
        return "control does not count the same examples"
    if result.protocol == "noise" and not re.fullmatch(r"(bw|ma|em) -?[\d.]+(e[-+]\d+)? dB", result.condition):
        return f"'{result.condition}' is not a noise and its level"
    try:
        Entry.of(result).split  # noqa: B018 - reading it parses the config.
    except (UserError, AttributeError, TypeError):
        return "config.protocol does not describe a split"
    return None


def read_stored(folder: Path, yours: bool = False, pattern: str = "[!.]*") -> tuple[list[Stored], list[str]]:
    """Every result under a `results` folder, and a message for each that cannot be read."""
    stored, problems = [], []
    for each in sorted(path for path in folder.glob(pattern) if path.is_dir()):
        try:
            if reason := damage(result := read_result(each)):
                raise UserError(f"{each / RESULT_FILE} is damaged: {reason}.")
            stored.append(Stored(result, each, yours))
        except (UserError, OSError) as error:
            problems.append(str(error))
    return stored, problems


class Shelf:
    def __init__(self, stored: Iterable[Stored], problems: Iterable[str] = (), plugins: bool = True) -> None:
        """Without `plugins` it knows only the built-in configs, so that it is the same wherever it is made."""
        self.entries, self.problems, self._plugins = group(stored), list(problems), plugins
        self.datasets = {name: catalog.dataset(name) for name in self._names("dataset")}
        self._of: dict[str, list[Entry]] = defaultdict(list)
        self._floors: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            self._of[entry.subject].append(entry)
            if entry.result.role == "floor" and entry.result.standing == "headline":
                self._floors[entry.ground].append(entry)

    def _names(self, kind: str) -> list[str]:
        return [name for name, path in catalog.files(kind).items() if self._plugins or catalog.CONF in path.parents]

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        found = {}
        for entry in self.entries:
            result = entry.result
            found[entry.subject] = Subject(
                entry.subject, result.title + entry.subject[len(result.method) :], result.role
            )
        for name in self._names("method"):
            try:
                spec = catalog.method(name)
                if name in found or spec.role != "other":
                    found[name] = Subject(name, spec.title or name, spec.role, spec, spec.card())
            except UserError as error:
                self.problems.append(str(error))
        return dict(sorted(found.items(), key=lambda item: (ROLES.index(item[1].role), item[0])))

    def title(self, dataset: str) -> str:
        return self.datasets[dataset].title if dataset in self.datasets else dataset

    def of(self, subject: str) -> list[Entry]:
        return self._of.get(subject, [])

    def full(self, subject: str, protocol: str | None = None, variant: str = "") -> Iterator[Entry]:
        """A method's full-size, untuned entries."""
        for entry in self.of(subject):
            result = entry.result
            untuned = result.standing == ("variant" if variant else "headline") and result.variant == variant
            if untuned and protocol in (None, result.protocol) and not trial_marks(result):
                yield entry

    def usual(self, subject: str, dataset: str, protocol: str, variant: str = "") -> list[Entry]:
        """Those on a dataset under its default labels."""
        spec = self.datasets.get(dataset)
        entries = (each for each in self.full(subject, protocol, variant) if each.result.dataset == dataset)
        return [each for each in entries if spec is None or each.result.labels == spec.label_name]

    def under(self, subject: str, protocol: PaperProtocol, variant: str = "") -> Entry | None:
        """The method's entry under a paper's protocol, by whichever name it was run."""
        spec: DatasetSpec | None = self.datasets.get(protocol.dataset)

        def spelled(each: PaperProtocol) -> PaperProtocol:
            return replace(normal(each), labels=each.labels or (spec.label_name if spec else None))

        entries = self.full(subject, variant=variant)
        return best(each for each in entries if each.split and spelled(each.split) == spelled(protocol))

    def one_of_each(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entry that stands for each method, in the methods' order."""
        order = list(self.subjects)
        return sorted(best_of_each(entries), key=lambda entry: order.index(entry.subject))

    def floors(self, entry: Entry) -> list[Entry]:
        """The floors on the very same examples."""
        return sorted(best_of_each(self._floors.get(entry.ground, [])), key=lambda each: each.subject)

    def headline(self, entry: Entry) -> Entry | None:
        """The headline configuration on the same examples, at the same budget."""
        same = (each for each in self.of(entry.subject) if each.ground == entry.ground)
        found = best(e for e in same if (e.result.standing, e.result.budget) == ("headline", entry.result.budget))
        return found and found.with_seeds_of(entry)

    def base(self, entry: Entry) -> Entry | None:
        """The `patient` entry whose models a stress test reused."""
        result = entry.result
        same = self.full(entry.subject, "patient", result.variant)
        wanted = result.dataset, result.labels, result.budget
        found = best(each for each in same if (each.result.dataset, each.result.labels, each.result.budget) == wanted)
        return found and found.with_seeds_of(entry)

    @cached_property
    def boards(self) -> dict[Hashable, Board]:
        grounds: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            result = entry.result
            if result.standing == "headline" and result.protocol in RANKED and not trial_marks(result):
                grounds[entry.ground].append(entry)

        def by_score(entry: Entry) -> tuple[float, str]:
            score = entry.value("score")
            return float("inf") if score is None else -round(score, 9), entry.subject

        def place(board: Board) -> tuple[object, ...]:
            result = board.entries[0].result
            return result.dataset != "mitbih", result.dataset, RANKED.index(result.protocol), -len(board.entries)

        boards = (Board(tuple(sorted(best_of_each(each), key=by_score))) for each in grounds.values())
        return {board.entries[0].ground: board for board in sorted(boards, key=place)}
