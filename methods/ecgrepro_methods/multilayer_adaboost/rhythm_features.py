"""The feature groups that read RR intervals alone (sections 3.4.2 to 3.4.6)."""

import numpy as np
from scipy import signal

from ecgrepro.method import Floats
from ecgrepro_methods.multilayer_adaboost.measures import TINY, Named, median, moments, quantiles, spread

LORENZ_BIN_S = 0.04


def af_features(rr: Floats) -> Named:
    """Section 3.4.2. The counts are shares of the points, since records differ in length."""
    steps, counts = np.diff(rr), lorenz_counts(rr)
    entropy = sample_entropy(rr, 1, 0.03)
    return {name: count / (len(rr) - 2) for name, count in counts.items()} | {
        "af_evidence_count": counts["af_evidence"],
        "sample_entropy": sample_entropy(rr, 2, float(0.2 * rr.std())),
        "cosen": entropy + np.log(2 * 0.03 / rr.mean()),
        "relative_entropy": sample_entropy(rr, 1, 0.06 * median(rr)),
        "cv_rr": rr.std() / rr.mean(),
        "cv_drr": steps.std() / rr.mean(),
    }


def lorenz_counts(rr: Floats) -> Named:
    """Evidence from the plot of each change in RR against the one before (Sarkar et al. 2008).

    Sinus rhythm stays at the origin, and fibrillation scatters over many bins. Premature beats hit the same few bins
    again and again, on the axes and in the two quadrants where the change reverses its sign.
    """
    bins = np.rint(np.diff(rr) / LORENZ_BIN_S).astype(np.int64).clip(-15, 15)
    cells, points = np.unique((bins[:-1] + 15) * 31 + bins[1:] + 15, return_counts=True)
    x, y = cells // 31 - 15, cells % 31 - 15
    away, repeats = (x != 0) | (y != 0), points - 1
    on_axis = np.minimum(np.abs(x), np.abs(y)) <= 1
    origin, irregularity = points[~away].sum(), away.sum()
    pac = repeats[away] @ np.where(on_axis | (x * y < 0), 1, -1)[away]
    lopsided = np.sign(x) * points * ~on_axis
    return {
        "origin": origin,
        "irregularity": irregularity,
        "pac": pac,
        "density": repeats[~on_axis].sum(),
        "anisotropy": abs(lopsided[x * y > 0].sum()) + abs(lopsided[x * y < 0].sum()),
        "af_evidence": irregularity - origin - 2 * pac,
    }


def sample_entropy(series: Floats, length: int, tolerance: float) -> float:
    """Richman and Moorman 2000, on at most 1,000 values. Where nothing matches, half a match keeps it finite."""
    close = np.abs(series[:1000, None] - series[:1000]) <= tolerance
    count = len(close) - length
    alike = np.logical_and.reduce([close[k : k + count, k : k + count] for k in range(length)])
    shorter, longer = alike.sum() - count, (alike & close[length:, length:]).sum() - count
    return float(np.log((shorter or count * (count - 1)) / max(longer, 1)))


def hrv_features(rr: Floats) -> Named:
    """Section 3.4.3."""
    steps = np.diff(rr)
    sizes, rmssd = np.abs(steps), np.sqrt(np.mean(steps**2))
    named = {"sdnn": rr.std(), "sdsd": steps.std(), "rmssd": rmssd, "relative_rmssd": rmssd / rr.mean()}
    for ms in (20, 50):
        count = np.count_nonzero(sizes > ms / 1000)
        named |= {f"nn{ms}": count, f"pnn{ms}": count / len(sizes)}
    return named


def rr_statistics(rr: Floats) -> Named:
    """Section 3.4.4."""
    steps, usual = np.diff(rr), median(rr)
    return {
        "mean": rr.mean(),
        "variance": rr.var(),
        "range": np.ptp(rr),
        "spread": spread(rr) / usual,
        **quantiles("rr", rr, 0, 10, 50, 90, 100),
        **quantiles("relative_rr", rr / usual, 0, 10, 90, 100),
        **quantiles("drr", steps / usual, 0, 100),
        **quantiles("drr_size", np.abs(steps) / usual, 25, 50, 75, 90),
        **moments("rr", rr),
        **moments("drr", steps),
    }


def poincare_features(rr: Floats) -> Named:
    """Section 3.4.5: how well one interval foretells the next."""
    steps, centred = np.diff(rr), rr - rr.mean()
    across, along = steps.std() / np.sqrt(2), (rr[1:] + rr[:-1]).std() / np.sqrt(2)
    return {
        "sd1": across,
        "sd2": along,
        "sd_ratio": across / (along + TINY),
        "stepping": np.hypot(steps[1:], steps[:-1]).mean() / rr.mean(),
        "turning": np.mean(steps[1:] * steps[:-1] < 0),
        **{f"lag{lag}": centred[lag:] @ centred[:-lag] / (centred @ centred + TINY) for lag in (1, 2, 3)},
    }


def density_features(rr: Floats) -> Named:
    """Section 3.4.6: the shape and the peaks of Gaussian kernel estimates for RR and its changes."""
    named: Named = {}
    for name, values in (("rr", rr), ("drr", np.diff(rr))):
        width = max(1.4826 * spread(values) * (4 / (3 * len(values))) ** 0.2, 0.01)
        grid = np.linspace(values.min() - 3 * width, values.max() + 3 * width, 100)
        density = np.exp(-0.5 * ((grid[:, None] - values) / width) ** 2).mean(axis=1) / width
        peaks = grid[signal.find_peaks(density)[0]]
        gaps = np.diff(peaks) if len(peaks) > 1 else np.zeros(1)
        named |= moments(name, grid, density)
        named |= {f"{name}_peaks": len(peaks), f"{name}_height": density.max()}
        named |= quantiles(f"{name}_peak_gap", gaps, 0, 100)
    return named
