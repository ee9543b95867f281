"""All the entries and methods that a report is about, and the ways to find one."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ecgrepro.config import catalog, paths
from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.config.method_spec import MethodSpec
from ecgrepro.errors import UserError
from ecgrepro.results.differences import FloorComparison
from ecgrepro.results.entries import Entry
from ecgrepro.results.identity import trial_marks
from ecgrepro.results.published_plugins import read_plugin
from ecgrepro.results.ranking import Board, best, best_of_each, make_boards
from ecgrepro.results.seeds import into_entries
from ecgrepro.results.store import StoredResult, read_results
from ecgrepro.tasks.official import official_tasks
from ecgrepro.tasks.paper_split import PaperSplit

ROLES = ("published", "calibration", "reference", "other", "floor")


@dataclass(frozen=True)
class Subject:
    """A method, which may have results but no config here, or the reverse."""

    name: str
    title: str
    role: str
    spec: MethodSpec | None = None
    card_file: Path | None = None
    """Where the card would be, for a plugin that is known only by what was published of it."""


class ResultIndex:
    def __init__(
        self,
        stored: Iterable[StoredResult],
        problems: Iterable[str] = (),
        plugins: bool = True,
        unrun_methods: bool = True,
    ) -> None:
        """Without `plugins` it knows only the built-in configs, so that it is the same wherever it is made.

        Without `unrun_methods` it knows only the methods that have results.
        """
        self._unrun_methods = unrun_methods
        self.entries, self.problems, self._plugins = into_entries(stored), list(problems), plugins
        self._of: dict[str, list[Entry]] = defaultdict(list)
        self._under: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._floors: dict[Hashable, list[Entry]] = defaultdict(list)
        self._floor_comparisons: dict[Entry, list[FloorComparison]] = {}
        for entry in self.entries:
            self._of[entry.subject].append(entry)
            self._under[entry.subject, entry.result.protocol].append(entry)
            if entry.result.role == "floor" and entry.result.standing == "headline":
                self._floors[entry.ground].append(entry)

    @classmethod
    def with_published(cls, output: Path, published: Path, pattern: str = "[!.]*") -> ResultIndex:
        """The published results and those of an output folder."""
        ours, problems = read_results(published, pattern=pattern)
        yours, more = read_results(output / "results", yours=True, pattern=pattern)
        return cls(ours + yours, problems + more)

    def _names(self, group: str) -> list[str]:
        return [name for name, path in paths.files(group).items() if self._plugins or paths.CONF in path.parents]

    @cached_property
    def datasets(self) -> dict[str, DatasetSpec]:
        found = {}
        for name in self._names("dataset"):
            try:
                found[name] = catalog.dataset(name)
            except UserError as error:
                self.problems.append(str(error))
        return found

    def _published_plugins(self) -> Iterator[Subject]:
        seeds = ((entry.subject, each) for entry in self.entries for each in entry.seeds)
        for name, results in dict.fromkeys((name, each.folder.parent) for name, each in seeds if not each.yours):
            try:
                if plugin := read_plugin(results, name):
                    yield Subject(name, plugin.spec.title or name, plugin.spec.role, plugin.spec, plugin.card_file)
            except UserError as error:
                self.problems.append(str(error))

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        found = {}
        for entry in self.entries:
            title = entry.result.title + entry.subject.removeprefix(entry.result.method)
            found[entry.subject] = Subject(entry.subject, title, entry.result.role)
        found |= {subject.name: subject for subject in self._published_plugins()}
        for name in self._names("method"):
            try:
                spec = catalog.method(name)
            except UserError as error:
                self.problems.append(str(error))
                continue
            if name in found or (self._unrun_methods and spec.role != "other"):
                found[name] = Subject(name, spec.title or name, spec.role, spec)
        return dict(sorted(found.items(), key=lambda item: (ROLES.index(item[1].role), item[0])))

    @cached_property
    def boards(self) -> list[Board]:
        return make_boards(self.entries)

    @property
    def headline_board(self) -> Board | None:
        """The suite's, or else the first of an official task on new patients."""
        official = (board for board in self.boards if board.entries[0].result.task.official)
        return next((board for board in official if board.tests_new_patients), None)

    def placings(self, subject: str) -> list[tuple[Board, Entry]]:
        """A method's entries on the leaderboards, in the boards' order."""
        return [(board, entry) for board in self.boards for entry in board.entries if entry.subject == subject]

    def protocol_summary(self, name: str) -> str:
        return str(catalog.content("protocol", name).get("summary", "")) if name in self._names("protocol") else ""

    def title(self, dataset: str) -> str:
        return self.datasets[dataset].title if dataset in self.datasets else dataset

    def superseded(self, entry: Entry) -> str | None:
        """Which newer version has superseded the entry, if one has."""
        result, spec = entry.result, self.subjects[entry.subject].spec
        newest = max(spec.version if spec else 0, *(each.result.method_version for each in self.of(entry.subject)))
        if result.method_version < newest:
            return f"version {newest} of {result.method}"
        if result.task.official and result.task.version < (current := max(official_tasks()[result.task.name].versions)):
            return f"version {current} of the task {result.task.name}"
        return None

    def caveat(self, entry: Entry) -> str:
        """What the method's file remarks on the entry's version."""
        spec = self.subjects[entry.subject].spec
        return spec.caveats.get(entry.result.method_version, "") if spec else ""

    def of(self, subject: str, protocol: str | None = None) -> list[Entry]:
        """A method's entries, or those under one protocol."""
        return self._under.get((subject, protocol), []) if protocol else self._of.get(subject, [])

    def full(self, subject: str, protocol: str | None = None, variant: str = "") -> Iterator[Entry]:
        """Those that are full-size and untuned."""
        standing = "variant" if variant else "headline"
        for entry in self.of(subject, protocol):
            if (entry.result.standing, entry.result.variant) == (standing, variant) and not trial_marks(entry.result):
                yield entry

    def usual(self, subject: str, protocol: str, dataset: str | None = None, variant: str = "") -> list[Entry]:
        """Those whose task was not changed: the official one wherever there is one."""
        entries = (each for each in self.full(subject, protocol, variant) if not each.result.task_details.changes)
        return [each for each in entries if dataset in (None, each.result.dataset)]

    def under(self, subject: str, split: PaperSplit, variant: str = "") -> Entry | None:
        """The method's entry on a paper's split, by whichever protocol it was run."""
        return best(self.all_under(subject, split, variant))

    def all_under(self, subject: str, split: PaperSplit, variant: str = "") -> list[Entry]:
        """Those of every version and budget."""
        spec = self.datasets.get(split.dataset)
        wanted = split.canonical(spec.default_labels if spec else None)
        entries = self.full(subject, variant=variant)
        return [each for each in entries if each.result.task_details.paper_split == wanted]

    def one_of_each(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entry that stands for each method, in the methods' order."""
        order = list(self.subjects)
        return sorted(best_of_each(entries), key=lambda entry: order.index(entry.subject))

    def floors(self, entry: Entry) -> list[Entry]:
        """The floors on the very same examples."""
        return sorted(best_of_each(self._floors.get(entry.ground, [])), key=lambda each: each.subject)

    def same_model(self, entry: Entry, others: Iterable[Entry]) -> list[Entry]:
        """Those of the same method or object, version and budget."""

        def model(each: Entry) -> Hashable:
            return each.competitor, each.result.method_version, each.result.budget

        return [each for each in others if model(each) == model(entry)]

    def headline(self, entry: Entry) -> Entry | None:
        """The headline configuration on the same examples, at the same version and budget."""
        same = (each for each in self.same_model(entry, self.of(entry.subject)) if each.ground == entry.ground)
        return best(each for each in same if each.result.standing == "headline")

    def base(self, entry: Entry, protocol: str) -> Entry | None:
        """The entry under `protocol` whose models a stress test reused."""
        result = entry.result
        same = self.same_model(entry, self.usual(entry.subject, protocol, result.dataset, result.variant))
        return best(each for each in same if each.result.folds[0].train_records == result.folds[0].train_records)

    def floor_comparisons(self, entry: Entry) -> list[FloorComparison]:
        """The entry's score less that of each other floor on the same examples."""
        if entry not in self._floor_comparisons:
            floors = (floor for floor in self.floors(entry) if floor.subject != entry.subject)
            self._floor_comparisons[entry] = [FloorComparison(floor, entry.less(floor)) for floor in floors]
        return self._floor_comparisons[entry]

    def against_floors(self, entry: Entry) -> dict[str, str]:
        """`beats`, `ties with` or `loses to`, by the name of each floor."""
        return {each.floor.subject: each.outcome for each in self.floor_comparisons(entry)}
