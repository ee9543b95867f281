"""A metric exactly as a paper takes it: with its kind of average, its mix of classes and what it leaves uncounted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ecgrepro.method import Floats
from ecgrepro.scoring.metrics import BY_CLASS, Statistic, defined_mean, ratio, statistic
from ecgrepro.scoring.roc import Histogram


def against_rest(matrix: NDArray[Any]) -> Floats:
    """A two-by-two matrix for each class, with that class first."""
    hits, truths, answers = np.diagonal(matrix, axis1=-2, axis2=-1), matrix.sum(axis=-1), matrix.sum(axis=-2)
    others = truths.sum(axis=-1, keepdims=True) - truths - answers + hits
    return np.stack([hits, truths - hits, answers - hits, others], axis=-1).reshape(*hits.shape, 2, 2)


@dataclass(frozen=True)
class Quantity:
    metric: str
    label: str | None = None
    average: Literal["macro", "weighted", "micro"] | None = None
    """Over the classes, each against the rest. Without it accuracy is the plain share, and the others are macro."""
    equal_classes: bool = False
    not_counted: tuple[str, ...] = ()
    """Examples of these classes are left out where they were given `label`."""

    @property
    def is_mean_of_classes(self) -> bool:
        """Whether it is the plain mean of one figure for each class."""
        if self.label or self.average not in (None, "macro"):
            return False
        if self.metric == "accuracy":
            return self.average == "macro"
        return self.metric in ("macro_f1", "balanced_accuracy", *BY_CLASS)

    def of_counts(self, classes: Sequence[str], scored: Sequence[str], averaged: Sequence[str]) -> Statistic:
        """The function from confusion matrices to it. Averages are over the classes `averaged`."""
        usual = statistic(self.metric, classes, scored, self.label, averaged)
        columns = [classes.index(name) for name in averaged]
        counted = np.ones((len(classes), len(classes)))
        if self.label:
            counted[[name in self.not_counted for name in classes], classes.index(self.label)] = 0

        def measure(matrix: NDArray[Any]) -> Floats:
            if self.equal_classes:
                matrix = np.nan_to_num(ratio(matrix, matrix.sum(axis=-1, keepdims=True)))
            matrix = matrix * counted
            if self.label or self.average is None or self.metric not in ("accuracy", *BY_CLASS):
                return usual(matrix)
            return self._averaged(against_rest(matrix)[..., columns, :, :])

        return measure

    def _averaged(self, pairs: Floats) -> Floats:
        if self.average == "micro":
            pairs = pairs.sum(axis=-3, keepdims=True)
        values = statistic(self.metric, ("own", "rest"), (), "own")(pairs)
        if self.average != "weighted":
            return defined_mean(values)
        support = pairs[..., 0, :].sum(axis=-1)
        return ratio(np.nansum(values * support, axis=-1), support.sum(axis=-1))

    def of_curves(self, roc: Mapping[str, Histogram]) -> float:
        """The AUC. Curves are kept class by class, which gives neither a micro average nor another mix of classes."""
        curves = [curve for name, curve in roc.items() if self.label in (None, name)]
        if not curves or self.average == "micro" or self.equal_classes:
            return float("nan")
        weights = [sum(curve.positive) for curve in curves] if self.average == "weighted" else None
        return float(np.average([curve.auc() for curve in curves], weights=weights))
