"""A task: one fixed question, made of a dataset, a protocol's split of it, and a scorer."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

from ecgrepro.caching.source import source_of
from ecgrepro.caching.values import inspect
from ecgrepro.config import catalog, paths
from ecgrepro.config.budget_spec import BudgetSpec
from ecgrepro.config.overrides import Edit, spelled
from ecgrepro.data.dataset import Dataset
from ecgrepro.digests import digest
from ecgrepro.errors import PluginError, UserError, blaming
from ecgrepro.tasks.folds import Fold, guarded
from ecgrepro.tasks.official import Placement, Question, identify
from ecgrepro.tasks.order import arranged
from ecgrepro.tasks.protocol import Protocol, Request, Split, load_protocol
from ecgrepro.tasks.train_on import with_further_training

# They describe the data or say where they are, so the digests alone tell whether the task is the same.
NEUTRAL_KEYS = {"title", "summary", "licence", "citation", "path", "folder", "mirror", "downloads"}
TOP_LEVEL_KEYS = ("split", "train_on")


@dataclass(frozen=True)
class Task:
    dataset: Dataset
    protocol: Protocol
    budget: BudgetSpec
    split: Split
    base: Task | None = None
    """That of the run which this one builds on."""

    @property
    def folds(self) -> tuple[Fold, ...]:
        return self.split.folds

    @property
    def condition(self) -> str:
        return self.protocol.condition(self.split)

    @property
    def title(self) -> str:
        return self.split.title or self.protocol.title

    @property
    def reuses_model(self) -> bool:
        """Whether the model of the run that it builds on is tested, and none is fitted."""
        if self.base is None:
            return False
        own, base = self.folds[0].train, self.base.folds[0].train
        same = len(self.folds) == 1 and (own.split_digest, own.data_digest) == (base.split_digest, base.data_digest)
        return same or not self.protocol.refits

    @property
    def tested(self) -> Dataset:
        """The dataset whose labels are scored."""
        return self.folds[0].test.dataset

    def altered_folds(self) -> list[Fold]:
        """The folds as a model is given them."""
        alter = self.split.alter
        with blaming(f"protocol={self.protocol.name}", "altering the test signals"):
            return [arranged(replace(fold, test=alter(fold.test))) if alter else fold for fold in self.folds]

    @cached_property
    def edits(self) -> list[Edit]:
        """How its dataset, protocol and budget differ from their files."""
        spec, protocol, edits = self.dataset.spec, self.protocol, []
        if spec.name in paths.files("dataset"):
            default = catalog.dataset(spec.name)
            if default.patient_from == "table":  # Its patients.csv decides.
                default = replace(default, grouping=spec.grouping)
            edits.append(Edit.between("dataset", spec, default))
        if protocol.name in paths.files("protocol"):
            edits.append(Edit.between("protocol", protocol, load_protocol(protocol.name)))
        return [*edits, Edit.between("budget", self.budget, catalog.budget(self.budget.name))]

    @cached_property
    def overrides(self) -> dict[str, str]:
        """By dotted key, the overrides that ask for this task again."""
        words = {key: word for edit in self.edits for key, word in edit.overrides().items()}
        for name in TOP_LEVEL_KEYS:
            if words.pop(f"dataset.{name}", None):
                words[name] = f"{name}={spelled(getattr(self.dataset.spec, name))}"
        return words

    @cached_property
    def question(self) -> Question:
        spec, paper_split = self.dataset.spec, self.split.paper_split
        data = [[side.data_digest for side in fold.sides] for fold in self.folds]
        return Question(
            dataset=spec.name,
            labels=self.tested.spec.label_name,
            protocol=self.protocol.name,
            condition=self.split.condition,
            paper_split=paper_split and paper_split.canonical(spec.default_labels),
            classes=self.tested.classes,
            scored=self.tested.scored,
            scorer=self.protocol.scorer.name,
            record_wise="record-wise" in (*self.dataset.marks, *self.tested.marks),
            data=digest(data, self.split.alteration),
            split=digest([[side.split_digest for side in fold.sides] for fold in self.folds]),
        )

    @cached_property
    def placement(self) -> Placement:
        picking = {f"protocol.{key}" for key in self.protocol.condition_keys}
        keys = [key for key in self.overrides if NEUTRAL_KEYS.isdisjoint(key.split(".")[1:2]) and key not in picking]
        if "development" in self.dataset.marks:
            keys.append("develop")
        if self.budget.name == "smoke":
            keys.append("budget")
        keys += self.base.placement.changes if self.base else []
        return identify(self.question, list(dict.fromkeys(keys)), self.protocol.version)

    @property
    def marks(self) -> list[str]:
        marks = [*self.dataset.marks, *self.tested.marks, *self.folds[0].train.dataset.marks]
        if any(key.startswith("budget.") for key in self.placement.changes):
            marks.append("subset")
        return [mark for mark in dict.fromkeys(marks) if not (mark == "subset" and self.placement.task.official)]

    @property
    def shared(self) -> tuple[int, int, int]:
        """How many test patients, records and examples are also trained on, summed over the folds."""
        return (
            sum(len(fold.shared_patients) for fold in self.folds),
            sum(len(fold.shared_records) for fold in self.folds),
            sum(fold.shared_examples for fold in self.folds),
        )

    @property
    def sorted_by_class(self) -> bool:
        return any(fold.sorted_by_class for fold in self.folds)

    @property
    def leaks(self) -> bool:
        shared = any(fold.shared_patients or fold.shared_records for fold in self.folds)
        return shared or self.sorted_by_class or self.protocol.ignores_patients or self.tested.spec.grouping == "none"


def _alteration(protocol: Protocol, split: Split) -> str:
    options = {each.name: getattr(protocol, each.name) for each in fields(protocol) if each.name != "summary"}
    found = inspect((type(protocol), options, split.condition))
    return digest(found.state, found.code, source_of([type(protocol).__module__], found.modules, found.paths).digest)


def _checked(protocol: Protocol, split: Split, dataset: Dataset, base: Task | None) -> Split:
    """No protocol can leave out these guards."""
    if not split.folds:
        raise PluginError(f"protocol={protocol.name} gave no folds.")
    split = replace(split, folds=tuple(arranged(fold) for fold in split.folds))
    own = {record.name for record in dataset.records}
    for fold in split.folds:
        guarded(fold, split.shares)
        if base and not protocol.refits:  # It is the base's model that is tested, whatever the fold says.
            guarded(Fold(base.folds[0].train, fold.test), split.shares)
        if "development" in dataset.marks:
            same_database = fold.test.dataset.spec.database == dataset.spec.database
            if not (same_database and own.issuperset(record.name for record in fold.test.records)):
                raise UserError(
                    f"develop=true keeps to the training records, and protocol={protocol.name} tests on others, of "
                    f"{fold.test.dataset.spec.name}. Develop with protocol=patient_cv, or leave out develop=true."
                )
    if split.alter and not split.alteration:
        return replace(split, alteration=_alteration(protocol, split))
    return split


def make_tasks(protocol: Protocol, request: Request) -> list[Task]:
    """One task for each result that the protocol gives."""
    base = make_tasks(load_protocol(protocol.builds_on), request)[0] if protocol.builds_on else None
    tasks = []
    with blaming(f"protocol={protocol.name}", "making its folds"):
        for split in protocol.splits(request):
            if request.dataset.spec.train_on:
                split = replace(split, folds=tuple(with_further_training(fold, request) for fold in split.folds))
            checked = _checked(protocol, split, request.dataset, base)
            tasks.append(Task(request.dataset, protocol, request.budget, checked, base))
    if not tasks:
        raise UserError(f"protocol={protocol.name} has nothing to run. Check its options.")
    return tasks
