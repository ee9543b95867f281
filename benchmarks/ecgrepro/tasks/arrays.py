"""A task's folds as arrays and torch datasets, for a user's own training code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd
lazy import torch
lazy from torch.utils.data import TensorDataset

from ecgrepro.data.dataset import Selection
from ecgrepro.errors import UserError
from ecgrepro.method import Examples, Floats, Ints, Recording
from ecgrepro.modules import imported
from ecgrepro.tasks.folds import Fold
from ecgrepro.tasks.splits import inner_splits
from ecgrepro.tasks.task import Task

Describe = Callable[[Recording], NDArray[Any]]
BEAT_WINDOWS = "ecgrepro_methods.common.beats.filtered_beats"


def _padded_strip(recording: Recording, length: int) -> Floats:
    """The first lead, cut or padded with zeros to `length` samples."""
    lead = recording.lead()[:length]
    return np.pad(lead, (0, length - len(lead)))[None]


def usual_features(tasks: Sequence[Task]) -> Describe:
    if tasks[0].dataset.spec.kind == "beat":
        return imported(BEAT_WINDOWS)
    datasets = {side.dataset for task in tasks for fold in task.folds for side in fold.sides}
    records = [record for dataset in datasets for record in dataset.records]
    if len({record.fs for record in records}) > 1:
        raise UserError("The strips have different sampling rates. Give features= a function that resamples them.")
    return partial(_padded_strip, length=max(len(record.signal) for record in records))


@dataclass(frozen=True)
class Arrays:
    """One side of a fold. Row `i` of every array is the same example."""

    selection: Selection
    describe: Describe

    def __len__(self) -> int:
        return len(self.selection)

    @cached_property
    def X(self) -> NDArray[Any]:  # scikit-learn's name.
        return self.examples.gather(self.describe)

    @property
    def y(self) -> Ints:
        """Indices into the fold's `classes`."""
        return self.selection.labels

    @property
    def patients(self) -> NDArray[np.str_]:
        """The `groups` for scikit-learn's splitters."""
        return self.selection.patients

    @property
    def examples(self) -> Examples:
        """As a method is given them, with their whole recordings."""
        return self.selection.examples

    def torch(self) -> TensorDataset:
        """Pairs of input and label. A row of `X` that is one-dimensional gets a channel in front, as `Conv1d` wants."""
        inputs = torch.tensor(self.X, dtype=torch.float32)
        return TensorDataset(inputs[:, None] if inputs.ndim == 2 else inputs, torch.tensor(self.y))

    def answers(self, predicted: Any) -> pd.DataFrame:
        """The table that `ecgrepro.score` takes.

        Args:
            predicted: for each example a class's index or name, or a row of probabilities.
        """
        classes, predicted = np.array(self.selection.dataset.classes), np.asarray(predicted)
        if predicted.shape not in ((len(self),), (len(self), len(classes))):
            raise UserError(
                f"Give {len(self):,} answers, or rows of {len(classes)} probabilities; not {predicted.shape}."
            )
        table = pd.DataFrame({"record": self.selection.names, "sample": self.selection.samples})
        if predicted.ndim == 2:
            table[[f"p_{name}" for name in classes]] = predicted
            predicted = predicted.argmax(axis=1)
        if predicted.dtype.kind in "iu":
            if not np.isin(predicted, range(len(classes))).all():
                raise UserError(f"An answer's index must be from 0 to {len(classes) - 1}.")
            predicted = classes[predicted]
        return table.assign(predicted=predicted)


@dataclass(frozen=True)
class ArrayFold:
    classes: Sequence[str]
    condition: str
    """Which of the protocol's results it belongs to, if there are several."""
    train: Arrays
    test: Arrays
    adaptation: Arrays | None
    """Under `adaptation`, the labelled start of each test recording."""
    by_patient: bool

    @classmethod
    def of(cls, fold: Fold, condition: str, describe: Describe) -> ArrayFold:
        train, test = Arrays(fold.train, describe), Arrays(fold.test, describe)
        adaptation = None if fold.adaptation is None else Arrays(fold.adaptation, describe)
        return cls(fold.train.dataset.classes, condition, train, test, adaptation, fold.by_patient)

    def inner_splits(self, count: int = 5) -> list[tuple[Ints, Ints]]:
        """(train, validation) pairs of rows of `train`, for `cv=` or `Subset`. They are patient-wise if the fold is.

        Args:
            count: the most pairs to give.
        """
        return inner_splits(self.train.selection, self.by_patient, count)
