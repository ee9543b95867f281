"""One-against-one RBF support vector machines, trained on a weighted sample and asked by matrix products."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import expit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ecgrepro.method import Floats, Ints

BLOCK = 64
"""Beats whose kernel values are held at once. Many more fall out of the cache."""
LEAST_EXPONENT = -50.0
"""A kernel value below e to this counts for nothing, and much smaller ones slow the processor down."""


def weighted_sample(labels: Ints, most: int | None, seed: int) -> tuple[Ints, Floats]:
    """Rows for up to `most` examples of each class, and weights that add up to the number of examples in each.

    With every row kept, those are the paper's class weights. Rows are taken at even steps from a random start, so
    each recording keeps its share of a class.
    """
    random = np.random.default_rng(seed)
    rows, weights = [], []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        count = min(most or len(members), len(members))
        rows.append(members[(np.arange(count) * len(members) + random.integers(len(members))) // count])
        weights.append(np.full(count, len(labels) / count))
    return np.concatenate(rows), np.concatenate(weights)


@dataclass(frozen=True, eq=False)
class PairwiseSvm:
    """A machine for each pair of classes, on standardised features."""

    scaler: StandardScaler
    gamma: float
    vectors: Floats
    """The support vectors of all the machines."""
    coefficients: Floats
    """Support vectors by pairs."""
    intercepts: Floats
    pairs: Ints
    """The two classes of each machine, counted among those that it was trained on."""

    @classmethod
    def fit(cls, features: Floats, labels: Ints, rows: Ints, weights: Floats, c: float, gamma: float) -> PairwiseSvm:
        """Standardise by all of `features`, and train on `rows`. `gamma` is divided by the number of features."""
        scaler = StandardScaler().fit(features)
        gamma /= features.shape[1]
        svm = SVC(C=c, gamma=gamma, cache_size=500).fit(scaler.transform(features[rows]), labels[rows], weights)
        pairs = np.array(list(combinations(range(len(svm.classes_)), 2)))
        owner = np.repeat(np.arange(len(svm.classes_)), svm.n_support_)
        columns = [(owner == a) * svm.dual_coef_[b - 1] + (owner == b) * svm.dual_coef_[a] for a, b in pairs]
        sign = -1 if len(pairs) == 1 else 1  # With two classes, scikit-learn makes the second the positive one.
        coefficients = sign * np.column_stack(columns).astype(np.float32)
        return cls(scaler, gamma, svm.support_vectors_.astype(np.float32), coefficients, sign * svm.intercept_, pairs)

    def decisions(self, features: Floats) -> Floats:
        """Examples by pairs; above 0 favours the pair's first class. It equals `SVC.decision_function`, sooner."""
        points = self.scaler.transform(features)
        # The product of these two is -gamma times each squared distance.
        left = np.c_[points, (points**2).sum(axis=1), np.ones(len(points))].astype(np.float32)
        right = np.c_[2 * self.vectors, -np.ones(len(self.vectors)), -(self.vectors**2).sum(axis=1)]
        right = np.ascontiguousarray(self.gamma * right.T, np.float32)
        sums = np.empty((len(points), len(self.pairs)))
        for start in range(0, len(points), BLOCK):
            kernel = left[start : start + BLOCK] @ right
            np.exp(kernel.clip(LEAST_EXPONENT, 0, out=kernel), out=kernel)
            sums[start : start + BLOCK] = kernel @ self.coefficients
        return sums + self.intercepts

    def votes(self, features: Floats) -> Floats:
        """Examples by classes. Each machine splits one vote between its two classes, by the logistic function."""
        decisions = self.decisions(features)
        first, second = np.eye(self.pairs.max() + 1)[self.pairs.T]
        return expit(decisions) @ first + expit(-decisions) @ second
