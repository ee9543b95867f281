"""A linear discriminant fitted by weighted likelihood, so that the large classes do not own the covariance."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from ecgrepro.method import Floats, Ints

RIDGE = 1e-8
"""Keeps the covariance invertible where a feature is constant, as the mean RR is within one recording."""


@dataclass(frozen=True, eq=False)
class Discriminant:
    weights: Floats
    biases: Floats

    @classmethod
    def fit(cls, x: Floats, labels: Ints, priors: Floats, cap: float) -> Discriminant:
        """No class counts for more than `cap` examples. One that is absent from `labels` is never predicted."""
        counts = np.bincount(labels, minlength=len(priors))
        means = np.eye(len(priors))[labels].T @ x / counts.clip(1)[:, None]
        spread = x - means[labels]
        covariance = np.cov(spread.T, ddof=0, aweights=np.minimum(cap / counts[labels], 1))
        weights = np.linalg.solve(covariance + RIDGE * np.eye(len(covariance)), means.T)
        return cls(weights, np.where(counts, np.log(priors) - (means * weights.T).sum(axis=1) / 2, -np.inf))

    def log_posterior(self, x: Floats) -> Floats:
        return log_softmax(x @ self.weights + self.biases, axis=1)
