"""Multi-class AdaBoost: SAMME and SAMME.R (Zhu et al. 2009) over shallow trees."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ecgrepro.method import Floats, Ints, UserError, progress
from ecgrepro_methods.common.boosting_trees import Binned, grow, total_votes

TOTAL_WEIGHT = 2.0**60
DEEPEST = 10


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Fitted trees, one a row. Their votes add up to log-probabilities, but for a constant."""

    feature: Ints
    """The column that each inner node tests, shaped (trees, 2**depth - 1), with the nodes in heap order."""
    threshold: Floats
    """Shaped like `feature`. A value above it goes right; it is infinite where a node does not split."""
    votes: Floats
    """Trees by leaves by classes."""
    seen: Ints
    """The classes that occurred in training."""
    width: int
    """The number of feature columns in training."""
    errors: Floats
    """Each tree's error under the weights that it was grown on."""

    def __len__(self) -> int:
        return len(self.votes)

    def decision_function(self, features: Floats) -> Floats:
        """The votes for each class; minus infinity for a class that training lacked.

        Args:
            features: Finite values, shaped (examples, width), with the columns used in training.

        Returns:
            Votes summed over the trees, shaped (examples, classes).
        """
        features = _checked(features)
        if features.shape[1] != self.width:
            raise UserError(f"The booster was fitted on {self.width} features, not {features.shape[1]}. Pass the same.")
        totals = total_votes(features, self.feature, self.threshold, self.votes)
        return np.where(np.isin(np.arange(totals.shape[1]), self.seen), totals, -np.inf)

    def predict_proba(self, features: Floats) -> Floats:
        """The softmax of the votes, shaped (examples, classes); 0 for a class that training lacked.

        Args:
            features: Finite values, shaped (examples, width), with the columns used in training.
        """
        return softmax(self.decision_function(features), axis=1)


@dataclass(frozen=True)
class AdaBoost:
    """The booster's settings. Fitting uses no randomness, and gives the same trees for any number of threads."""

    rounds: int = 200
    """The most trees to grow, one a round."""
    depth: int = 2
    """The levels of splits in each tree, from 1 to `DEEPEST`."""
    learning_rate: float = 1.0
    """The positive factor that scales each tree's votes; see `damped` for a rate above 1."""
    algorithm: str = "samme"
    """`samme`: a tree votes for one class. `samme.r`: it votes its leaf's log-probabilities, which suits two
    classes; on several that overlap, its accuracy falls as rounds are added, at any rate."""
    damped: bool = True
    """Steadies a rate above 1, which overshoots. The rate is drawn towards 1 in the rounds where it would diverge, and
    no weight sinks below a hundredth of the mean (scikit-learn's floor, otherwise used, is machine epsilon)."""

    def __post_init__(self) -> None:
        if self.algorithm not in ("samme", "samme.r"):
            raise UserError(f"Unknown boosting algorithm '{self.algorithm}'. Choose samme or samme.r.")
        if self.rounds < 1 or not 1 <= self.depth <= DEEPEST or not 0 < self.learning_rate < np.inf:
            raise UserError(f"Boosting needs rounds >= 1, a depth of 1 to {DEEPEST} and a positive rate; got {self}.")

    def fit(
        self, features: Floats, labels: Ints, classes: int, weights: Floats | None = None, threads: int = 1
    ) -> Ensemble:
        """Boost on `labels` in `range(classes)`. It stops early at a perfect tree, or one no better than chance.

        Args:
            features: Finite values, shaped (examples, features).
            labels: The class index of each example, shaped (examples,).
            classes: The number of classes, counting any that `labels` lacks.
            weights: Non-negative starting weights, shaped (examples,); 0 drops an example, and `None` weighs all alike.
            threads: The number of threads that count the feature histograms.

        Returns:
            The fitted trees.
        """
        weights = np.ones(len(labels)) if weights is None else np.asarray(weights, np.float64)
        if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
            raise UserError("Boosting needs at least one example, and finite weights that are not negative or all 0.")
        rows = np.flatnonzero(weights)
        rows = rows[np.argsort(labels[rows], kind="stable")]  # One class's histograms at a time stay in the cache.
        seen, labels = np.unique(labels[rows], return_inverse=True)
        binned, log_weights = Binned.of(_checked(features)[rows]), np.log(weights[rows])
        floor = 0.01 / len(rows) if self.damped and self.learning_rate > 1 else np.finfo(float).eps
        grown = []
        with ThreadPoolExecutor(threads) as pool:
            for _ in progress(range(self.rounds), "boosting"):
                shares = softmax(log_weights)
                np.maximum(log_weights, log_weights.max() + np.log(floor / shares.max()), out=log_weights)
                whole = (np.maximum(shares, floor) * TOTAL_WEIGHT).astype(np.int64)
                tree = grow(binned, labels, whole, len(seen), self.depth, pool.map if threads > 1 else map)
                error = float(np.sort(tree.mass, axis=1)[:, :-1].sum())
                votes = self._votes(tree.mass, error, len(rows))
                votes *= self._step(tree.mass, votes)
                grown.append((tree.feature, tree.threshold, votes, error))
                if error == 0 or error >= 1 - 1 / len(seen) - 1e-12:
                    break
                for leaf, members in enumerate(tree.leaf_rows):
                    log_weights[members] -= votes[leaf].take(labels.take(members))
        feature, threshold, seen_votes, errors = map(np.array, zip(*grown, strict=True))
        all_votes = np.zeros((*seen_votes.shape[:2], classes))
        all_votes[..., seen] = seen_votes
        return Ensemble(feature, threshold, all_votes, seen, features.shape[1], errors)

    def _votes(self, mass: Floats, error: float, rows: int) -> Floats:
        """Each leaf's votes, centred on 0, that minimise the exponential loss (Zhu's algorithms 2 and 4)."""
        classes = mass.shape[1]
        if self.algorithm == "samme.r":
            votes = np.log(mass + 1 / rows)  # Smoothed as by Schapire and Singer 1999, to bound a pure leaf's vote.
        else:
            odds = (1 - error) / (error or 0.5 / rows) * max(classes - 1, 1)
            votes = np.log(odds) * np.eye(classes)[mass.argmax(axis=1)]
        return votes - votes.mean(axis=1, keepdims=True)

    def _step(self, mass: Floats, votes: Floats) -> float:
        """The learning rate, drawn towards 1 until it lowers the loss by at least half as much as a rate of 1 does."""

        def gain(step: float) -> float:
            return 1 - (mass * np.exp(np.minimum(-step * votes, 500))).sum()

        step = self.learning_rate
        while self.damped and step > 1.01 and gain(step) < gain(1) / 2:
            step = (1 + step) / 2
        return step


def _checked(features: Floats) -> Floats:
    features = np.ascontiguousarray(features, np.float32)
    if features.ndim != 2 or not features.shape[1] or not np.isfinite(features).all():
        raise UserError("Boosting needs a table of finite features, one row an example. Replace NaN and infinity.")
    return features
