"""How a database is described in `conf/dataset/`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ecgrepro.config.schema import Strict
from ecgrepro.errors import UserError, some, unknown
from ecgrepro.method import Kind


@dataclass(frozen=True)
class LabelSet(Strict):
    classes: dict[str, tuple[str, ...]]
    """Each class, with the symbols that count as it."""
    scored: tuple[str, ...] | None = None
    """The classes whose F1 is averaged into `score`; all of them if absent."""
    file: str | None = None
    """A headerless `record,label` table, where labels are kept apart from the records."""

    def __post_init__(self) -> None:
        if strange := set(self.scored or ()) - set(self.classes):
            raise UserError(f"`scored` names {some(sorted(strange))}, and the classes are {', '.join(self.classes)}.")


# The mapping of the inter-patient literature. EC57 itself counts the escape beats e, j and n as S.
AAMI = LabelSet(
    {"N": tuple("NLRejBn"), "S": tuple("AaJS"), "V": tuple("VEr"), "F": ("F",), "Q": tuple("/fQ")},
    scored=("N", "S", "V"),
)
BEAT_SYMBOLS = frozenset(symbol for symbols in AAMI.classes.values() for symbol in symbols)
# WFDB's marks for rhythm, signal quality, waves and comments.
OTHER_SYMBOLS = frozenset("+~!\"x|[]sT*D=p^tu()@'`")


@dataclass(frozen=True)
class DatasetSpec(Strict):
    name: str
    title: str
    kind: Kind
    reader: str
    """The name of a built-in reader, or the import path of a subclass of `ecgrepro.Reader`."""
    grouping: Literal["patient", "record", "none"]
    """What the database tells of its people: who is who, only that each record is one person's, or nothing."""
    licence: str = ""
    citation: str = ""
    path: str | None = None
    """A copy that the user has unzipped."""
    folder: str | None = None
    """Its place under `ECGREPRO_DATA`, and under `mirror`."""
    mirror: str | None = None
    """Where to download it from, instead of `ECGREPRO_MIRROR` or PhysioNet."""
    downloads: dict[str, str | None] = field(default_factory=dict)
    """Files and their SHA-256, for a database that publishes no `SHA256SUMS.txt`."""
    count: int | None = None
    """The number of records in a complete copy."""
    records: tuple[str, ...] | None = None
    """Read only these."""
    annotator: str = "atr"
    lead: str | tuple[str, ...] | None = None
    """The channel of each WFDB record to read, or several; by default those whose names say that they are an ECG."""
    all_leads: bool = False
    """Whether every channel in volts is known to be an ECG lead, whatever its name."""
    patient_from: Literal["name", "header", "folder", "table"] = "name"
    same_patient: tuple[tuple[str, ...], ...] = ()
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Named sets of records. `train` and `test` fix the `patient` split, and `cv` limits `patient_cv`."""
    group_files: dict[str, str] = field(default_factory=dict)
    """Groups that a label file lists."""
    labels: str | None = None
    """The label set in use; the first if absent."""
    classes: tuple[str, ...] | None = None
    """Keep only the examples of these."""
    split: str | None = None
    """A `record,split` table that replaces its own split. It is typed as `split=`."""
    train_on: tuple[str, ...] = ()
    """Other datasets, all of which join every training set. It is typed as `train_on=`."""
    shares_patients_with: tuple[str, ...] = ()
    """Other datasets that hold some of the same people, under other names."""
    label_sets: dict[str, LabelSet] = field(default_factory=dict)
    """Besides `aami`, which comes first in every beat database."""

    def __post_init__(self) -> None:
        if not self.all_label_sets:
            raise UserError(f"{self.name} has strips, so its YAML file must give label_sets.")

    @property
    def database(self) -> str:
        """What the names of its records and patients are unique within. Every copy of a public database is one."""
        if self.folder is None and self.path is not None:
            return f"{self.name} in {Path(self.path).expanduser().resolve()}"
        return self.folder or self.name

    def shares_people_with(self, other: DatasetSpec) -> bool:
        """Whether two different databases are known to hold some of the same people.

        Args:
            other: the second one.
        """
        return self.name in other.shares_patients_with or other.name in self.shares_patients_with

    @property
    def needs_path(self) -> bool:
        """Whether users must bring their own copy."""
        return self.folder is None and self.reader != "synthetic"

    @property
    def all_label_sets(self) -> dict[str, LabelSet]:
        return ({"aami": AAMI} if self.kind == "beat" else {}) | self.label_sets

    @property
    def default_labels(self) -> str:
        return next(iter(self.all_label_sets))

    @property
    def label_name(self) -> str:
        return self.labels or self.default_labels

    @property
    def label_set(self) -> LabelSet:
        if self.label_name not in self.all_label_sets:
            raise unknown(f"label set for {self.name}", self.label_name, self.all_label_sets)
        return self.all_label_sets[self.label_name]
