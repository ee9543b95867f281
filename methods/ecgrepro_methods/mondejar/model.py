"""Support vector machines for each descriptor, whose votes are multiplied."""

from dataclasses import dataclass

import numpy as np

from ecgrepro.method import Context, Examples, Floats, Ints, UserError, progress
from ecgrepro_methods.mondejar.features import COLUMNS, describe
from ecgrepro_methods.mondejar.svm import PairwiseSvm, weighted_sample


@dataclass(eq=False)
class Mondejar:
    """Mondejar-Guerra et al. 2019. conf/method/mondejar.yaml explains the parameters."""

    descriptors: list[str]
    ensemble: bool
    c: float
    gamma: float
    per_class: int | None
    smallest_class: int

    def __post_init__(self) -> None:
        if isinstance(self.descriptors, str) or not self.descriptors or set(self.descriptors) - set(COLUMNS):
            raise UserError(f"mondejar's descriptors are {self.descriptors}. List some of {', '.join(COLUMNS)}.")
        for name in ("c", "gamma", "smallest_class", *(() if self.per_class is None else ("per_class",))):
            if not getattr(self, name) > 0:
                raise UserError(f"mondejar's {name} is {getattr(self, name)}. Give a number above 0.")

    def fit(self, examples: Examples, labels: Ints, context: Context) -> None:
        counts = np.bincount(labels, minlength=len(context.classes))
        self.learned = counts >= min(self.smallest_class, int(counts.max()))
        kept = self.learned[labels]
        features, labels = examples.gather(describe)[kept], labels[kept]
        rows, weights = weighted_sample(labels, self.per_class, context.seed)
        groups = self._groups() if self.learned.sum() > 1 else []
        self.members = [
            (columns, PairwiseSvm.fit(features[:, columns], labels, rows, weights, self.c, self.gamma))
            for columns in progress(groups, "training")
        ]
        context.notes["support_vectors"] = [len(svm.vectors) for _, svm in self.members]

    def predict_proba(self, examples: Examples) -> Floats:
        """The product of the members' votes, scaled to add up to 1. It ranks the classes, and is not calibrated."""
        features = examples.gather(describe)
        product = np.tile(self.learned.astype(np.float64), (len(examples), 1))
        for columns, svm in progress(self.members, "predicting"):
            product[:, self.learned] *= svm.votes(features[:, columns])
        return product / product.sum(axis=1, keepdims=True)

    def _groups(self) -> list[list[int]]:
        """The columns that each member sees."""
        groups = [list(COLUMNS[name]) for name in self.descriptors]
        return groups if self.ensemble else [[column for group in groups for column in group]]
