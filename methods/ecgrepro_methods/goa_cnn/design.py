"""What the swarm chooses: a mask over the features, and the network's settings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ecgrepro.method import Floats
from ecgrepro_methods.goa_cnn.features import FEATURES

BOUND = 100.0  # The box of Saremi's test functions. In a unit box the swarm's forces would all be near zero.
SETTINGS: dict[str, Sequence[float]] = {
    "filters": (8, 16, 24),
    "kernel": (3, 5, 7),
    "hidden": (64, 128, 256),
    "dropout": (0.0, 0.1, 0.2, 0.3, 0.4),
    "lr": (0.001, 0.0015, 0.002, 0.003, 0.005, 0.007, 0.01),
}
DIMENSIONS = len(FEATURES) + len(SETTINGS)


@dataclass(frozen=True)
class Design:
    features: tuple[str, ...]
    filters: int
    kernel: int
    hidden: int
    dropout: float
    lr: float

    @classmethod
    def at(cls, position: Floats) -> Design:
        """A feature is kept unless its coordinate is negative; a setting's options share its axis equally."""
        mask, shares = position[: len(FEATURES)], (position[len(FEATURES) :] / BOUND + 1) / 2
        filters, kernel, hidden, dropout, lr = (
            options[min(int(share * len(options)), len(options) - 1)]
            for options, share in zip(SETTINGS.values(), shares, strict=True)
        )
        features = tuple(name for name, place in zip(FEATURES, mask, strict=True) if place >= 0)
        return cls(features, int(filters), int(kernel), int(hidden), dropout, lr)


START = np.r_[np.full(len(FEATURES), BOUND / 5), np.zeros(len(SETTINGS))]
"""Every feature and the middle of each setting: the first grasshopper, and the design used without a search."""
