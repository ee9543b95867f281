"""Small statistics that the feature groups share."""

import numpy as np

from ecgrepro.method import Floats

Named = dict[str, float | np.floating]
TINY = 1e-6


def quantile(values: Floats, share: float) -> float:
    """The nearest order statistic: far quicker than `np.quantile` on a few dozen values."""
    return float(np.sort(values)[round(share * (len(values) - 1))])


def median(values: Floats) -> float:
    return quantile(values, 0.5)


def spread(values: Floats) -> float:
    """The median absolute deviation."""
    return median(np.abs(values - median(values)))


def quantiles(name: str, values: Floats, *percents: int) -> Named:
    ordered = np.sort(values)
    return {f"{name}_{percent}%": ordered[round(percent / 100 * (len(values) - 1))] for percent in percents}


def moments(name: str, values: Floats, weights: Floats | None = None) -> Named:
    """Skewness and kurtosis, of a sample or of a density on a grid."""
    shares = np.full(len(values), 1 / len(values)) if weights is None else weights / (weights.sum() + TINY)
    centred = values - shares @ values
    squares = centred * centred
    variance = shares @ squares + TINY**2
    return {
        f"{name}_skewness": float(shares @ (squares * centred) / variance**1.5),
        f"{name}_kurtosis": float(shares @ (squares * squares) / variance**2),
    }


def likeness(rows: Floats, template: Floats) -> Floats:
    """The correlation of each row with a template; 0 where either is flat."""
    rows, template = rows - rows.mean(axis=1, keepdims=True), template - template.mean()
    return rows @ template / (np.sqrt(np.einsum("ij,ij->i", rows, rows) * (template @ template)) + TINY**2)
