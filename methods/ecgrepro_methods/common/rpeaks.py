"""R-peak detection in up to two leads, and the stretches in which there is no ECG to read. See docs/detector.md."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ecgrepro.method import Floats, Ints, Recording, UserError
from ecgrepro_methods.common.qrs_bumps import FRAME, FRAMES_A_SECOND, RATE, SHAPE_BAND, at_rate, convolved, find_bumps
from ecgrepro_methods.common.qrs_choice import REFRACTORY, choose_beats
from ecgrepro_methods.common.readability import dead_frames, noise_beats, unreadable_frames

BLOCK, MARGIN = 600.0, 20.0
"""Seconds read at a time, to bound memory, and seconds of context on either side."""
SHORTEST = 2.0
"""Seconds. Anything shorter is unreadable."""
LOWEST_RATE = 40.0
REACH = 10
"""Samples at `RATE` on either side of a bump in which its main deflection lies."""
UNHEARD = 0.005
"""Where the first lead has less of the say than this, marks go on the second."""


def detect(recording: Recording) -> Ints:
    """The beats of a recording, as ascending sample numbers. None lies in an `unreadable` stretch.

    Args:
        recording: Beats are found in its first two leads, and marked on the first lead's main deflection.
    """
    return beats_and_unreadable(recording)[0]


def unreadable(recording: Recording) -> Ints:
    """The stretches with no readable ECG, as ascending, separate rows of [start, stop) sample numbers.

    Args:
        recording: A stretch is readable if either of its first two leads is.
    """
    return beats_and_unreadable(recording)[1]


def find_peaks(lead: Floats, fs: float) -> Ints:
    """What `detect` gives for a single lead.

    Args:
        lead: Samples in mV, of either polarity.
        fs: Their rate in Hz.
    """
    return detect(Recording(lead, fs, ("",)))


def beats_and_unreadable(recording: Recording) -> tuple[Ints, Ints]:
    """What `detect` and `unreadable` give, for the cost of one.

    Args:
        recording: Only its first two leads are read.
    """
    signal, fs = recording.signal[:, :2], float(recording.fs)
    if fs < LOWEST_RATE:
        raise UserError(
            f"Beats cannot be found at {fs:g} Hz. Check the sampling rate: {LOWEST_RATE:g} Hz is the least."
        )
    if len(signal) < round(SHORTEST * fs):
        return np.empty(0, np.int64), np.array([[0, len(signal)]] if len(signal) else [], np.int64).reshape(-1, 2)
    edges = np.linspace(0, len(signal), max(1, round(len(signal) / fs / BLOCK)) + 1).astype(np.int64)
    margin, last = round(MARGIN * fs), -np.inf
    found, stretches = [], []
    for start, stop in pairwise(edges.tolist()):
        first = max(0, start - margin)
        times, frames = _in_block(np.array(signal[first : stop + margin].T, order="C"), fs)
        beats = first + np.rint(times * fs).astype(np.int64)
        # Neighbouring blocks may place a beat on either side of their border.
        beats = beats[(beats >= max(0, start - REFRACTORY * fs, last + REFRACTORY * fs)) & (beats < stop)]
        found.append(beats)
        last = beats[-1] if len(beats) else last
        changes = np.flatnonzero(np.diff(frames, prepend=False, append=False))
        stretches.append((first + np.ceil(changes * fs / FRAMES_A_SECOND).astype(np.int64)).clip(start, stop))
    # An edge that comes twice is an empty stretch, or the joint of two.
    bounds, counts = np.unique(np.concatenate(stretches), return_counts=True)
    bounds, beats = bounds[counts % 2 == 1], np.concatenate(found)
    return beats[np.searchsorted(bounds, beats, side="right") % 2 == 0], bounds.reshape(-1, 2)


def _in_block(recorded: Floats, fs: float) -> tuple[Floats, NDArray[np.bool_]]:
    """The beats in seconds, and the unreadable frames."""
    leads = np.array([at_rate(lead, fs) for lead in recorded])
    count = int(recorded.shape[1] / fs * FRAMES_A_SECOND) + 1
    leads = np.hstack([leads, leads[:, -1:].repeat(count * FRAME - leads.shape[1], axis=1)])
    dead = np.array([dead_frames(lead, fs, count) for lead in recorded])
    shapes = np.array([convolved(lead, SHAPE_BAND) for lead in leads])
    bumps = find_bumps(leads, shapes, dead)
    chosen = choose_beats(bumps)
    if not len(chosen):
        return np.empty(0), np.ones(count, np.bool_)
    noise = noise_beats(bumps, chosen, shapes)
    at = bumps.at[chosen]
    times = _main_deflections(shapes[0], at)
    unheard = bumps.weights[0, chosen] < UNHEARD
    if unheard.any():
        times[unheard] = _main_deflections(shapes[-1], at[unheard])
    kept = _stands_alone(times, bumps.height[chosen]) & ~noise
    return times[kept], unreadable_frames(leads, dead, at, noise)


def _main_deflections(shape: Floats, at: Ints) -> Floats:
    """The time of the largest deflection near each bump, where annotators mark a beat.

    The usual polarity is favoured, so that the mark does not hop between R and S waves of like size.
    """
    waves = shape.take(at + np.arange(-REACH, REACH + 1)[:, None], mode="clip")
    if np.median(waves.max(axis=0) + waves.min(axis=0)) < 0:
        waves = -waves
    peaks = at - REACH + np.maximum(1.3 * waves, -waves).argmax(axis=0)
    before, top, after = np.abs(shape.take([peaks - 1, peaks, peaks + 1], mode="clip"))
    vertex = (after - before) / (2 * np.maximum(2 * top - before - after, 1e-9))
    return np.maximum(peaks + vertex.clip(-0.5, 0.5), 0) / RATE


def _stands_alone(times: Floats, heights: Floats) -> NDArray[np.bool_]:
    """Leave out the lesser of two marks that have moved onto one complex."""
    close = np.flatnonzero(np.diff(times) < REFRACTORY)
    alone = np.ones(len(times), np.bool_)
    alone[close + (heights[close] >= heights[close + 1])] = False
    return alone
