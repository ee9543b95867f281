"""The four feature sets: wavelet (DWT), correlation (CC), statistical (ST) and fiducial (F)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pywt
from numpy.lib.stride_tricks import sliding_window_view

from ecgrepro.method import Floats, Ints, Recording, cached
from ecgrepro_methods.common.beats import local_mean, rr_intervals, sample_at, windows
from ecgrepro_methods.common.waves import delineate
from ecgrepro_methods.hnn.filters import denoise

BEFORE_S, AFTER_S, SIZE = 0.3, 0.5, 160
"""A beat's window: 200 Hz, with R at sample 60."""
P_WAVE, QRS, T_WAVE = slice(0, 46), slice(46, 80), slice(80, SIZE)
MAX_SHIFT = 8
LAGS = (2, 4, 8, 16, 32, 48)
TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Beats:
    """The beats of one denoised lead."""

    lead: Floats
    fs: float
    peaks: Ints
    shapes: Floats
    previous_rr: Floats
    next_rr: Floats

    @classmethod
    def of(cls, recording: Recording, filter: str, index: int) -> Beats:
        lead, fs = denoise(recording.lead(index), recording.fs, filter)
        peaks = np.round(recording.beats * fs / recording.fs).astype(np.int64)
        return cls(lead, fs, peaks, windows(lead, fs, peaks, BEFORE_S, AFTER_S, SIZE), *rr_intervals(recording))


def _unit(rows: Floats) -> Floats:
    centered = rows - rows.mean(axis=-1, keepdims=True)
    return centered / (np.linalg.norm(centered, axis=-1, keepdims=True) + TINY)


def correlation(rows: Floats, others: Floats) -> Floats:
    """Normalised cross-correlation at lag 0 along the last axis; 0 where either side is flat."""
    return (_unit(rows) * _unit(others)).sum(axis=-1)


def _rhythm(beats: Beats) -> Floats:
    """The lags to both neighbours against the local mean, and that mean against the recording's, as logarithms."""
    local = local_mean(beats.previous_rr)
    ratios = np.c_[beats.previous_rr / local, beats.next_rr / local, local / np.median(beats.previous_rr)]
    return np.log(ratios).clip(-1.5, 1.5)


def wavelet(beats: Beats) -> Floats:
    """A four-level Daubechies-4 transform (Eq. 18-23), less the finest details, which lie above 50 Hz."""
    return np.hstack(pywt.wavedec(beats.shapes, "db4", mode="periodization", level=4)[:-1])


def correlations(beats: Beats) -> Floats:
    """Cross-correlation with the recording's median beat, and autocorrelation within and between beats."""
    shapes, template = beats.shapes, np.median(beats.shapes, axis=0)
    shifted = sliding_window_view(template, SIZE - 2 * MAX_SHIFT)[:: MAX_SHIFT // 2]
    cross = _unit(shapes[:, MAX_SHIFT:-MAX_SHIFT]) @ _unit(shifted).T
    by_wave = [correlation(shapes[:, wave], template[wave]) for wave in (P_WAVE, QRS, T_WAVE)]
    gains = [np.log((shapes[:, wave].std(axis=1) + 0.01) / (template[wave].std() + 0.01)) for wave in (QRS, T_WAVE)]
    unit = _unit(shapes)
    within = [(unit[:, lag:] * unit[:, :-lag]).sum(axis=1) for lag in LAGS]
    between = np.r_[1, (unit[1:] * unit[:-1]).sum(axis=1), 1]
    return np.column_stack([cross, *by_wave, *gains, *within, between[:-1], between[1:], _rhythm(beats)])


def statistics(beats: Beats) -> Floats:
    """Mean, deviation, RMS, minimum, median, maximum, IQR, mean step, skewness, kurtosis and crossings of the mean."""
    shapes = beats.shapes
    low, first, median, third, high = np.quantile(shapes, [0, 0.25, 0.5, 0.75, 1], axis=1)
    mean, deviation, z = shapes.mean(axis=1), shapes.std(axis=1), _unit(shapes) * SIZE**0.5
    step, crossings = np.abs(np.diff(shapes)).mean(axis=1), np.diff(z > 0).sum(axis=1)
    skewness, kurtosis = (z * z * z).mean(axis=1), np.square(z * z).mean(axis=1)
    rms = np.hypot(mean, deviation)
    return np.c_[mean, deviation, rms, low, median, high, third - first, step, skewness, kurtosis, crossings]


def fiducials(beats: Beats) -> Floats:
    """The amplitudes of P, Q, R, S and T; ten peaks, onsets and offsets timed from R; four of rhythm."""
    waves = delineate(beats.lead, beats.fs, beats.peaks)
    amplitudes = sample_at(beats.lead, np.c_[waves.p, waves.q, waves.r, waves.s, waves.t]) - waves.level[:, None]
    before = np.c_[waves.p_on, waves.p, waves.p_off, waves.qrs_on, waves.q]
    after = np.c_[waves.s, waves.qrs_off, waves.t_on, waves.t, waves.t_off]
    times = (np.c_[before, after] - waves.r[:, None]) / beats.fs
    return np.c_[amplitudes, times, beats.previous_rr.clip(max=3), _rhythm(beats)]


SETS: dict[str, Callable[[Beats], Floats]] = {"dwt": wavelet, "cc": correlations, "st": statistics, "f": fiducials}


@cached
def describe(recording: Recording, filter: str, name: str, leads: int) -> Floats:
    """One of `SETS` for every beat, lead after lead. The last lead stands in for any that the recording lacks."""
    present = min(leads, len(recording.leads))
    described = [SETS[name](Beats.of(recording, filter, index)) for index in range(present)]
    return np.hstack(described + described[-1:] * (leads - present), dtype=np.float32)


@cached
def beat_shapes(recording: Recording, filter: str) -> Floats:
    """The first lead's windows at 100 Hz, for cleaning."""
    return Beats.of(recording, filter, 0).shapes[:, ::2]


@dataclass(frozen=True, eq=False)
class Projection:
    """Standardisation and PCA of one feature set, scaled to unit total variance so that fused sets weigh alike."""

    mean: Floats
    axes: Floats

    @classmethod
    def fit(cls, x: Floats, components: int) -> Projection:
        mean, scale = x.mean(axis=0, dtype=np.float64), x.std(axis=0, dtype=np.float64).clip(1e-3)
        standard = (x - mean) / scale
        variances, axes = np.linalg.eigh(standard.T @ standard / len(x))
        total = max(variances[-components:].sum(), 1)
        return cls(mean, axes[:, ::-1][:, :components] / scale[:, None] / np.sqrt(total))

    def __call__(self, x: Floats) -> Floats:
        return ((x - self.mean) @ self.axes).astype(np.float32)
