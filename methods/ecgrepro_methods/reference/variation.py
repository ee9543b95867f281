"""The same beats as other electrodes, another heart rate, a noisier day and a detector might give them."""

from dataclasses import replace

import numpy as np
from scipy import signal

from ecgrepro.method import Floats, Ints
from ecgrepro_methods.reference.episodes import UNKNOWN, Episode, around

REFRACTORY = 0.2
"""The fewest seconds between a detector's marks."""


def varied(episode: Episode, no_beat: int, rng: np.random.Generator) -> Episode:
    """A random variation, with as many marks. Those that fall on artefacts get the label `no_beat`."""
    leads, speed = episode.leads, np.exp(rng.normal(0, 0.09))
    sizes = np.median(np.ptp(around(leads, episode.fs, episode.times, np.linspace(-0.06, 0.06, 13)), axis=2), axis=0)
    leads = leads / (sizes[:, None] + 0.1)
    if rng.random() < 0.5:
        leads = (np.eye(2) + rng.normal(0, 0.6, (2, 2))) @ leads
    if rng.random() < 0.2:
        leads = _turned(leads, episode.fs, rng)
    artefacts: Floats = np.empty(0)
    if rng.random() < 0.35:
        jolts, artefacts = _jolts(leads.shape[1], episode.fs, rng)
        leads = leads + jolts
    lone = rng.random()
    if lone > 0.92:  # An electrode comes off, for a while or for good.
        start, stop = (rng.uniform([-0.5, 0.5], [0.5, 1.5]).clip(0, 1) * leads.shape[1]).astype(int)
        leads[rng.integers(2), start:stop] = 0
    if rng.random() < 0.6:
        leads = leads + np.stack([_noise(leads.shape[1], episode.fs, rng) for _ in leads])
    if lone < 0.2:
        leads = leads[[rng.integers(2)] * 2]
    times: Floats = episode.times + rng.normal(0, rng.uniform(0, 0.012), len(episode))
    labels = episode.labels
    if rng.random() < 0.3:
        times, labels = _with_false_marks(times, labels, artefacts, no_beat)
    if rng.random() < 0.15 and (labels != UNKNOWN).sum() > 20:
        times, labels = _misdetected(times, labels, rng)
    return replace(episode, leads=leads.astype(np.float32), fs=episode.fs * speed, times=times / speed, labels=labels)


def _turned(leads: Floats, fs: float, rng: np.random.Generator) -> Floats:
    """A few sudden changes of axis and size, as when the wearer turns over."""
    pieces = np.split(leads, np.sort(rng.integers(leads.shape[1], size=rng.integers(1, 5))), axis=1)
    reach = rng.uniform(0.15, 0.6)
    level = np.median(leads[:, :: round(fs / 10)], axis=1, keepdims=True)
    return np.hstack([(np.eye(2) + rng.normal(0, reach, (2, 2))) @ (piece - level) for piece in pieces])


def _jolt(fs: float, rng: np.random.Generator) -> Floats:
    """A burst, a spike, or the jump of an electrode that then settles."""
    kind = rng.random()
    if kind < 0.2:
        seconds = np.arange(round(fs)) / fs
        return 2 * (np.exp(-seconds / rng.uniform(0.06, 0.25)) - np.exp(-seconds / rng.uniform(0.005, 0.04)))
    length = round(fs * (rng.uniform(0.02, 0.15) if kind < 0.4 else rng.lognormal(-0.5, 0.9))) + 3
    knots = np.r_[0, rng.standard_normal(1 + round(length / fs * rng.uniform(2, 25))), 0]
    return np.interp(np.linspace(0, len(knots) - 1, length), np.arange(len(knots)), knots)


def _jolts(size: int, fs: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Brief artefacts, mostly in one lead at a time, and the seconds at which they are large enough to be detected."""
    total, level = np.zeros((2, size)), rng.uniform(0.1, 0.7)
    for start in rng.integers(size, size=1 + round(size / fs * rng.uniform(0, 0.2))):
        jolt = _jolt(fs, rng)[: size - start] * level * rng.lognormal(0, 0.5) * rng.choice([-1, 1])
        gains = np.array([1, rng.choice([0, 0, rng.normal()])])
        total[:, start : start + len(jolt)] += np.outer(rng.permutation(gains), jolt)
    steepness = np.abs(total - np.roll(total, round(0.04 * fs), axis=1)).max(axis=0)
    return total, signal.find_peaks(steepness, height=0.5, distance=2 * REFRACTORY * fs)[0] / fs


def _with_false_marks(times: Floats, labels: Ints, artefacts: Floats, no_beat: int) -> tuple[Floats, Ints]:
    """Mark the artefacts that lie clear of the beats, and drop as many marks from the end."""
    false = artefacts[np.abs(artefacts[:, None] - times).min(axis=1) > REFRACTORY]
    order = np.argsort(np.r_[times, false])[: len(times)]
    return np.r_[times, false][order], np.r_[labels, np.full(len(false), no_beat)][order]


def _noise(size: int, fs: float, rng: np.random.Generator) -> Floats:
    """Muscle noise and electrode motion, each in bursts, for a lead whose QRS spans 1."""
    total = np.zeros(size)
    knots = np.linspace(0, size, max(2, round(size / fs / rng.uniform(1, 8))))
    for memory, level in ((0.3, 0.015), (rng.uniform(0.85, 0.99), 0.03)):
        bursts = np.interp(np.arange(size), knots, rng.lognormal(0, rng.uniform(0.2, 1), len(knots)))
        coloured = signal.lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.standard_normal(size))
        total += level * rng.lognormal(0.15, 0.8) * bursts * coloured
    return total


def _misdetected(times: Floats, labels: Ints, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Move a few marks from their beats to places where there is none."""
    moved = rng.choice(len(times), 3, replace=False)
    times, labels = times.copy(), labels.copy()
    times[moved], labels[moved] = rng.choice(times[:-1] + np.diff(times) / 2, 3, replace=False), UNKNOWN
    order = np.argsort(times)
    return times[order], labels[order]
