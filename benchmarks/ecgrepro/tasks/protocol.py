"""The contract of a protocol: it turns a dataset into folds, may alter the test signals, and says how it leaks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from ecgrepro.config import catalog
from ecgrepro.config.budget_spec import BudgetSpec
from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.config.schema import Strict
from ecgrepro.data.dataset import Dataset, Selection
from ecgrepro.errors import PluginError, UserError
from ecgrepro.method import Kind
from ecgrepro.modules import imported
from ecgrepro.tasks.databases import TestedDatabase
from ecgrepro.tasks.folds import Fold, Leak, guarded
from ecgrepro.tasks.paper_split import PaperSplit
from ecgrepro.tasks.scorers import Scorer
from ecgrepro.tasks.splits import within

PaperSplits = Callable[[str | None], list[PaperSplit]]
"""The splits of the dataset in a named method's card, or for `None` in that of the method being run."""


@dataclass(frozen=True)
class Request:
    """What a protocol is asked to divide."""

    dataset: Dataset
    budget: BudgetSpec
    cache: Path | None = None
    """Where the decoded signals of further databases are kept."""
    paper_splits: PaperSplits = lambda card: []


@dataclass(frozen=True)
class Split:
    """The folds of one result.

    Args:
        folds: their predictions are pooled.
        condition: a name for this one among a protocol's several results, such as `em 6 dB`.
        setting: the same as plain values, which the result keeps.
        shares: the most that a fold's sides may share: `nothing`, `patients` or `examples`.
        alter: turns a fold's test set into what the model is given.
        alteration: a digest of what `alter` does. By default, that of the protocol's options and code.
        paper_split: the same split as a paper's card would describe it, if one can.
        title: how tables call it, if not by the protocol's title.
        databases: those of a test set that joins several. Intervals resample the patients within each.
    """

    folds: tuple[Fold, ...]
    condition: str = ""
    setting: dict[str, Any] = field(default_factory=dict)
    shares: Leak = "nothing"
    alter: Callable[[Selection], Selection] | None = None
    alteration: str = ""
    paper_split: PaperSplit | None = None
    title: str = ""
    databases: tuple[TestedDatabase, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Protocol(Strict):
    """A way to test. A subclass is a frozen dataclass of its options, and defines `make_folds` or `splits`.

    Args:
        name: that of its YAML file; by default that of its class.
        target: the import path of the class, in a YAML file.
        summary: one line for `list`.
        kinds: what it can divide: `beat`, `strip` or both.
    """

    name: str = ""
    target: str = ""
    summary: str = ""
    kinds: tuple[Kind, ...] = ("beat", "strip")

    version: ClassVar[int] = 1
    """That of its custom tasks. Raise it when the same folds come to mean something else."""
    shares: ClassVar[Leak] = "nothing"
    """The most that the sides of a fold may share. More is refused, and whatever is shared marks the result."""
    ignores_patients: ClassVar[bool] = False
    """Whether its results are marked as leaking even where no shared patient can be seen."""
    ranked: ClassVar[bool] = True
    """Whether its tasks have leaderboards."""
    patient_wise: ClassVar[bool] = False
    """Whether it tests unseen patients of the dataset itself, as they are. Only then can a search run inside it."""
    builds_on: ClassVar[str | None] = None
    """The protocol whose run has to be made first."""
    refits: ClassVar[bool] = True
    """Whether it fits models of its own, rather than testing that of the run it builds on."""
    paired: ClassVar[bool] = False
    """Whether the result also counts what the run it builds on answered on the same examples."""
    floors: ClassVar[bool] = True
    """Whether a run brings the floors with it."""
    own_sides: ClassVar[bool] = False
    """Whether it decides the sides by itself, and so cannot honour `split=FILE`."""
    needs_model: ClassVar[bool] = False
    """Whether predictions made elsewhere cannot stand in for a run."""
    condition_keys: ClassVar[tuple[str, ...]] = ()
    """The options that only pick among its conditions, and so do not change the task of any one."""
    scorer: ClassVar[Scorer] = Scorer()

    def __post_init__(self) -> None:
        if not self.name:
            object.__setattr__(self, "name", type(self).__name__)

    @property
    def title(self) -> str:
        """How tables call it."""
        return self.name

    def make_folds(self, dataset: Dataset) -> Sequence[Fold]:
        """The folds of a protocol that gives one result. They must not vary from call to call.

        Args:
            dataset: all that may be used. Under `develop=true` it holds only the training records.
        """
        raise NotImplementedError("a protocol must define `make_folds` or `splits`")

    def splits(self, request: Request) -> Sequence[Split]:
        """One split for each result. By default `make_folds`, cut to the budget's size.

        Args:
            request: the dataset and the budget.
        """
        folds = (guarded(fold, self.shares) for fold in self.make_folds(request.dataset))
        return [Split(tuple(within(fold, request.budget) for fold in folds), shares=self.shares)]

    def refusal(self, dataset: DatasetSpec, paper_splits: PaperSplits) -> str | None:
        """Why it cannot run, where that is known before any data is read.

        Args:
            dataset: the dataset's YAML file.
            paper_splits: looks up the splits in a method's card.
        """
        if dataset.kind not in self.kinds:
            return f"protocol={self.name} needs {self.kinds[0]}s, and {dataset.name} has {dataset.kind}s. See `list`."
        if dataset.split and self.own_sides:
            return f"protocol={self.name} makes its own split. For split=FILE use patient, patient_cv or provided."
        return None

    def lent_by(self, method: str) -> Protocol:
        """The protocol that gives a floor the same splits as this one gave to a method.

        Args:
            method: that method's name.
        """
        return self

    def condition(self, split: Split) -> str:
        """The name of one of its results.

        Args:
            split: that result's.
        """
        return split.condition


def from_values(name: str, values: dict[str, Any]) -> Protocol:
    """The protocol that a composed config describes."""
    if not isinstance(values.get("target"), str):
        raise UserError(f"protocol={name} needs `target:`, the import path of its class.")
    kind = imported(values["target"])
    if not (isinstance(kind, type) and issubclass(kind, Protocol)):
        raise PluginError(f"{values['target']} is not a subclass of ecgrepro.Protocol.")
    return catalog.typed(kind, "protocol", name, values)


def load_protocol(name: str, **options: Any) -> Protocol:
    """A protocol of `list`, to give to `evaluate`.

    Args:
        name: as in `protocol=NAME`.
        **options: as in `protocol.KEY=VALUE`.
    """
    return from_values(name, catalog.content("protocol", name) | options)
