"""Labelled records, and the unlabelled examples that methods see of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache, wraps
from pathlib import Path
from typing import Any, Concatenate

import numpy as np
from numpy.typing import NDArray

from ecgrepro.config.dataset_spec import BEAT_SYMBOLS, DatasetSpec
from ecgrepro.digests import digest
from ecgrepro.errors import UserError, some, unknown
from ecgrepro.method import Examples, Floats, Ints, Recording


@lru_cache(maxsize=8)
def _mapped(path: Path) -> Floats:
    return np.asarray(np.memmap(path, np.float32, "r"))


@dataclass(frozen=True)
class MappedSignal:
    """A signal in a memory-mapped file, which workers share rather than copy."""

    path: Path
    start: int
    shape: tuple[int, ...]

    def open(self) -> Floats:
        return _mapped(self.path)[self.start : self.start + self.shape[0] * self.shape[1]].reshape(self.shape)


@dataclass(frozen=True, eq=False)
class Record:
    """A recording with its name and annotations. Methods never see one.

    Args:
        name: unique within its database.
        patient: the same for all the records of one person; the record's name if that is not known.
        source: the signal, as samples by leads in mV, with the lead most like II first.
        fs: the sampling rate in Hz.
        leads: the name of each lead.
        samples: the position of every annotation, beat or not, ascending. A strip has one, at 0.
        symbols: each annotation's symbol, which the dataset's label set maps to a class.
    """

    name: str
    patient: str
    source: Floats | MappedSignal
    fs: float
    leads: tuple[str, ...]
    samples: Ints
    symbols: NDArray[np.str_]

    @property
    def signal(self) -> Floats:
        return self.source.open() if isinstance(self.source, MappedSignal) else self.source


@dataclass(frozen=True, eq=False)
class Dataset:
    """Records under one label set. Row `i` of `examples`, `labels` and `samples` is one beat or strip."""

    spec: DatasetSpec
    records: tuple[Record, ...] = field(repr=False)
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    kept: tuple[str, ...] | None = None
    """Only these classes give examples."""
    marks: tuple[str, ...] = ()
    """What every result on this data must say, such as `synthetic`."""
    folds: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    """The test records of each fold, where the user's table numbers them."""

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def classes(self) -> tuple[str, ...]:
        return self.kept or tuple(self.spec.label_set.classes)

    @property
    def scored(self) -> tuple[str, ...]:
        return tuple(name for name in self.spec.label_set.scored or () if name in self.classes) or self.classes

    @cached_property
    def _table(self) -> tuple[Examples, Ints, Ints]:
        symbols = self.spec.label_set.classes
        codes = dict.fromkeys(BEAT_SYMBOLS.union(*symbols.values()), -1)
        codes |= {symbol: code for code, name in enumerate(self.classes) for symbol in symbols[name]}
        recordings, labels, samples = [], [], []
        for record in self.records:
            coded = np.array([codes.get(symbol, -2) for symbol in record.symbols.tolist()], np.int64)
            counted = coded > -2 if self.spec.kind == "beat" else slice(None)
            beats = record.samples[counted if self.spec.kind == "beat" else slice(0)]
            recordings.append(Recording(record.signal, record.fs, record.leads, beats, digest(record.patient)[:16]))
            labels.append(coded[counted])
            samples.append(record.samples[counted])
        every = Examples.of(self.spec.kind, recordings)
        rows = np.concatenate(labels) >= 0
        examples = replace(every, recording=every.recording[rows], beat=every.beat[rows])
        return examples, np.concatenate(labels)[rows], np.concatenate(samples)[rows]

    @property
    def examples(self) -> Examples:
        """Their `recordings` are in the order of `records`."""
        return self._table[0]

    @property
    def labels(self) -> Ints:
        return self._table[1]

    @property
    def samples(self) -> Ints:
        return self._table[2]

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}

    @cached_property
    def names(self) -> NDArray[np.str_]:
        return np.array([record.name for record in self.records])

    def group(self, name: str) -> tuple[str, ...]:
        """The records of a group that this copy holds.

        Args:
            name: `all`, or one of the dataset's `groups`.
        """
        if name == "all":
            return tuple(self.names.tolist())
        if name not in self.groups:
            raise unknown(f"record group of {self.spec.name}", name, ["all", *self.groups])
        return tuple(np.intersect1d(self.names, self.groups[name]).tolist())

    def select(self, records: Iterable[str] | None = None) -> Selection:
        """Some of the examples, as one side of a fold.

        Args:
            records: the names of their records; all of them if absent.
        """
        wanted = np.ones(len(self.records), bool) if records is None else np.isin(self.names, list(records))
        return Selection(self, np.flatnonzero(wanted[self.examples.recording]))

    def keeping(self, classes: tuple[str, ...] | None) -> Dataset:
        """The dataset without the examples of other classes. Their beats stay in the recordings.

        Args:
            classes: those to keep; all of them if absent.
        """
        if absent := set(classes or ()) - set(self.classes):
            raise UserError(f"{self.spec.name} has no class {some(sorted(absent))}; it has {', '.join(self.classes)}.")
        return replace(self, kept=classes) if classes else self


def remembered[**P, T](derive: Callable[Concatenate[Dataset, P], T]) -> Callable[Concatenate[Dataset, P], T]:
    """Keep what `derive` makes of a dataset for as long as that lives, so that many plans hash its signals once."""

    @wraps(derive)
    def wrapper(dataset: Dataset, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = derive, repr((args, kwargs))
        if key not in dataset._derived:
            dataset._derived[key] = derive(dataset, *args, **kwargs)
        return dataset._derived[key]

    return wrapper


@dataclass(frozen=True, eq=False)
class Selection:
    """Some rows of a dataset: one side of a split."""

    dataset: Dataset
    rows: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: NDArray[Any]) -> Selection:
        return Selection(self.dataset, self.rows[rows])

    @property
    def examples(self) -> Examples:
        return self.dataset.examples[self.rows]

    @property
    def labels(self) -> Ints:
        return self.dataset.labels[self.rows]

    @property
    def samples(self) -> Ints:
        return self.dataset.samples[self.rows]

    @property
    def owners(self) -> Ints:
        """For each example, its index in `dataset.records`."""
        return self.dataset.examples.recording[self.rows]

    @property
    def names(self) -> NDArray[np.str_]:
        """For each example, its record's name."""
        return self.dataset.names[self.owners]

    @property
    def patients(self) -> NDArray[np.str_]:
        """For each example, its patient's name."""
        return np.array([record.patient for record in self.dataset.records])[self.owners]

    @property
    def records(self) -> list[Record]:
        return [self.dataset.records[index] for index in np.unique(self.owners)]

    @property
    def recordings(self) -> list[Recording]:
        return [self.dataset.examples.recordings[index] for index in np.unique(self.owners)]

    @cached_property
    def split_digest(self) -> str:
        """Which examples these are."""
        counts = np.unique(self.owners, return_counts=True)[1]
        return digest([(record.name, record.patient) for record in self.records], counts.data, self.samples.data)

    @cached_property
    def data_digest(self) -> str:
        """What they hold: signals, beat positions and labels."""
        held = [(each.signal_digest, each.fs, each.leads, digest(each.beats.data)) for each in self.recordings]
        return digest(held, self.dataset.classes, self.labels.data)
