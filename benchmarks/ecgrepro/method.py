"""The plugin contract: all that a method sees of the harness."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Concatenate, Literal, Protocol

import numpy as np
from numpy.typing import NDArray
lazy from tqdm import tqdm

from ecgrepro.caching import features
from ecgrepro.digests import digest
from ecgrepro.errors import UserError
from ecgrepro.files import atomic

__all__ = [
    "Context",
    "Examples",
    "Floats",
    "Ints",
    "Kind",
    "Method",
    "Recording",
    "UserError",
    "atomic",
    "cached",
    "progress",
]

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Kind = Literal["beat", "strip"]


@dataclass(frozen=True, eq=False)
class Recording:
    """One unlabelled ECG. Its arrays are read-only."""

    signal: Floats
    """Samples by leads, in mV, the dataset's preferred lead first. Missing samples are bridged by straight lines."""
    fs: float
    leads: tuple[str, ...]
    beats: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The sample number of each beat, ascending. A strip has none."""
    patient: str = ""
    """An opaque key that the recordings of one person share."""
    bridged: tuple[tuple[int, int], ...] = field(default=(), init=False, repr=False)
    """For `predict`: the [start, stop) ranges that the first lead lacked when this object was made."""

    def __post_init__(self) -> None:
        signal = np.asarray(self.signal, np.float32).reshape(len(self.signal), len(self.leads))
        if not np.isfinite(signal).all():
            edges = np.flatnonzero(np.diff(~np.isfinite(signal[:, 0]), prepend=False, append=False)).tolist()
            object.__setattr__(self, "bridged", tuple(zip(edges[::2], edges[1::2], strict=True)))
            signal = np.stack([_bridged(lead) for lead in signal.T], axis=1)
        for name, array in (("signal", signal), ("beats", np.asarray(self.beats, np.int64).view())):
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    def lead(self, index: int = 0) -> Floats:
        """A writable copy of one lead; the last lead stands in for any that the recording lacks.

        Args:
            index: the lead's place in `leads`.
        """
        return self.signal[:, min(index, len(self.leads) - 1)].copy()

    @functools.cached_property
    def signal_digest(self) -> str:
        return digest(np.ascontiguousarray(self.signal).data)


def _bridged(lead: Floats) -> Floats:
    known = np.flatnonzero(np.isfinite(lead))
    if not len(known):
        return np.zeros_like(lead)
    return np.interp(np.arange(len(lead)), known, lead[known]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Examples:
    """Beats or strips to fit on or to predict. Example `i` is beat `beat[i]` of `recordings[recording[i]]`."""

    kind: Kind
    recordings: tuple[Recording, ...]
    recording: Ints
    beat: Ints
    """An index into the recording's `beats`; 0 for a strip."""

    @classmethod
    def of(cls, kind: Kind, recordings: Iterable[Recording]) -> Examples:
        """All the examples of some recordings.

        Args:
            kind: `beat` for every beat, or `strip` for each recording as a whole.
            recordings: in the order that the examples are to have.
        """
        recordings = tuple(recordings)
        counts = np.array([len(each.beats) if kind == "beat" else 1 for each in recordings], np.int64)
        owner = np.repeat(np.arange(len(recordings)), counts)
        return cls(kind, recordings, owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner])

    def __len__(self) -> int:
        return len(self.recording)

    def __getitem__(self, rows: NDArray[Any] | slice) -> Examples:
        """The examples at `rows`, holding only the recordings that they lie in."""
        used, owner = np.unique(self.recording[rows], return_inverse=True)
        return replace(self, recordings=tuple(self.recordings[i] for i in used), recording=owner, beat=self.beat[rows])

    @property
    def patients(self) -> Ints:
        """For each example, a number that is the same within one patient."""
        return np.unique([each.patient for each in self.recordings], return_inverse=True)[1][self.recording]

    def by_recording(self) -> Iterator[tuple[Recording, Ints]]:
        """Each recording, with the rows of its examples."""
        order = np.argsort(self.recording, kind="stable")
        used, starts = np.unique(self.recording[order], return_index=True)
        for index, rows in zip(used, np.split(order, starts[1:]), strict=False):
            yield self.recordings[index], rows

    def runs(self) -> list[Ints]:
        """The rows that a sequence model may read one after another: those of each recording, in time order.

        Where a protocol has sorted the examples by class, and is marked as leaking for it, all are one run.
        """
        rows, next_recording = np.arange(len(self)), np.diff(self.recording)
        if (next_recording < 0).any() or (np.diff(self.beat)[next_recording == 0] < 0).any():
            return [rows]
        return np.split(rows, np.flatnonzero(next_recording) + 1)

    def gather[**P](
        self, describe: Callable[Concatenate[Recording, P], NDArray[Any]], *args: P.args, **kwargs: P.kwargs
    ) -> NDArray[Any]:
        """One row for each example.

        Args:
            describe: called once for each recording; it gives a row for every beat, or one row for a strip.
            *args: passed to `describe`, after the recording.
            **kwargs: passed to `describe`.
        """
        gathered = np.empty(0)
        for recording, rows in progress(self.by_recording(), "features", len(self.recordings)):
            described = describe(recording, *args, **kwargs)
            if not len(gathered):
                gathered = np.empty((len(self), *described.shape[1:]), described.dtype)
            gathered[rows] = described[self.beat[rows]]
        return gathered


@dataclass(frozen=True, eq=False)
class Context:
    """What `fit` may know besides its examples. Do not keep it on the fitted model."""

    classes: tuple[str, ...]
    """Labels index into these, and so do the columns of `predict_proba`. Some may be absent from training."""
    inner_splits: Callable[[int], list[tuple[Ints, Ints]]]
    """`inner_splits(k)`: from one to `k` (train, validation) pairs of rows, patient-wise if the outer split is."""
    seed: int = 0
    device: str = "cpu"
    threads: int = 1
    checkpoints: Path | None = None
    """A folder that outlives an interrupted fit, to resume from."""
    history: dict[str, dict[int, float]] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    """JSON values to keep in the result. `evaluations` counts the candidates that a search inside `fit` scored."""

    def log(self, step: int, **metrics: float) -> None:
        """Add a point to the named training curves.

        Args:
            step: the point's place along the curves, such as the epoch; a whole number.
            **metrics: each curve's value there. NaN or an infinity leaves a gap.
        """
        if not float(step).is_integer():
            raise ValueError(f"context.log takes a whole number as its step, not {step}")
        for name, value in metrics.items():
            self.history.setdefault(name, {})[int(step)] = float(value)


class Method(Protocol):
    """A classifier. Its constructor takes the `params` of its YAML file; once fitted it must pickle."""

    def fit(self, examples: Examples, labels: Ints, context: Context) -> None:
        """Learn everything that is learned.

        Args:
            examples: the training beats or strips.
            labels: for each example, an index into `context.classes`.
            context: the classes, seed, device and inner splits, and where to log.
        """

    def predict_proba(self, examples: Examples) -> Floats:
        """One row for each example and one column for each class, summing to 1.

        Args:
            examples: the beats or strips to label.
        """
        ...


def _through_cache(
    wrapper: Any, describe: Callable[..., NDArray[Any]], recording: Recording, args: Any, kwargs: Any
) -> NDArray[Any]:
    """Saved models of notebook classes refer to this function by name."""

    def inputs() -> object:
        return recording.signal_digest.encode(), recording.fs, repr(recording.leads), recording.beats, args, kwargs

    return features.fetch(wrapper, inputs, lambda: describe(recording, *args, **kwargs))


def cached[**P, T](
    describe: Callable[Concatenate[Recording, P], NDArray[Any]],
) -> Callable[Concatenate[Recording, P], NDArray[Any]]:
    """Reuse a function's array across folds, trials and seeds, until its code or what it captures changes.

    Args:
        describe: a function of a recording and plain arguments, which uses no labels.
    """

    @functools.wraps(describe)
    def wrapper(recording: Recording, /, *args: P.args, **kwargs: P.kwargs) -> NDArray[Any]:
        return _through_cache(wrapper, describe, recording, args, kwargs)

    return wrapper


def progress[T](items: Iterable[T], doing: str, total: int | None = None) -> Iterable[T]:
    """Show a bar once a loop has taken a while: live on a terminal, every half minute in a log.

    Args:
        items: what to loop over.
        doing: the bar's label.
        total: the number of items, if they have no `len`.
    """
    pause = 0.5 if sys.stderr.isatty() else 30.0
    return tqdm(items, doing, total, leave=False, delay=2 * pause if pause < 1 else pause, mininterval=pause)
