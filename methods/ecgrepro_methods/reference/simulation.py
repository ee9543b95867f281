"""Lay the waves of training patients out in rhythms that those patients never had."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ecgrepro.method import Floats, Ints
from ecgrepro_methods.common.filters import bandpass
from ecgrepro_methods.reference.episodes import RATE, Episode, around
from ecgrepro_methods.reference.rhythms import FLUTTER_CYCLE, Origin, rhythm, spells

CLASSES = ("N", "S", "V", "F")
N, S, V, F = range(4)
CLASS_OF_ORIGIN = np.array([N, S, V, N, N, F, V, N])
WITHOUT_SINUS_NODE = (Origin.FIBRILLATION, Origin.FLUTTER)
LAGS = np.arange(round(-0.32 * RATE), round(0.56 * RATE)) / RATE
FEWEST_NORMAL = 8


@dataclass(frozen=True, eq=False)
class DonorWaves:
    """One patient's beats, taken apart. Each array is beats by leads by `LAGS`, scaled to the normal QRS."""

    p: Floats
    normal: Floats
    """QRS and T."""
    ventricular: Floats
    cycle: float
    """The usual seconds between beats."""

    @property
    def lends_ventricular(self) -> bool:
        return len(self.ventricular) >= 3


def _ramp(start: Floats | float, stop: Floats | float) -> Floats:
    """0 at `start` and 1 at `stop`, over `LAGS`."""
    return np.sin(np.pi / 2 * np.clip((LAGS - start) / (stop - start), 0, 1), dtype=np.float32) ** 2


def take_apart(episode: Episode) -> DonorWaves | None:
    """The waves of beats that their neighbours leave room for, if there are enough normal ones."""
    gaps = np.diff(episode.times, prepend=-np.inf, append=np.inf)[:, None, None].clip(0.3, 2)
    before, after, labels = gaps[:-1], gaps[1:], episode.labels
    roomy = np.minimum(before, after).ravel() > 0.9 * np.median(gaps)
    normal, ventricular = np.flatnonzero((labels == N) & roomy), np.flatnonzero(labels == V)
    if len(normal) < FEWEST_NORMAL:
        return None
    leads = np.stack([bandpass(lead, episode.fs, 0.5, None) for lead in episode.leads])
    beats = around(leads, episode.fs, episode.times, LAGS)
    beats -= beats[..., (LAGS > -0.1) & (LAGS < -0.07)].mean(axis=2, keepdims=True)
    beats /= np.median(np.ptp(beats[normal], axis=2), axis=0)[:, None] + 0.1
    start, stop = np.maximum(-0.32, -0.42 * before), np.clip(after - 0.2, 0.25, 0.55)
    onset, ending = _ramp(-0.1, -0.07), _ramp(stop, stop - 0.1)
    p = beats * _ramp(start, start + 0.05) * (1 - onset)
    qrst, ectopic = beats * onset * ending, beats * _ramp(-0.14, -0.09) * ending
    return DonorWaves(p[normal], qrst[normal], ectopic[ventricular], float(np.median(gaps)))


def _at(waves: Floats, lags: Floats) -> Floats:
    places = ((lags - LAGS[0]) * RATE).clip(0, len(LAGS) - 1.001)
    left = places.astype(np.int64)
    beyond = (places - left).astype(np.float32)
    return waves[..., left] * (1 - beyond) + waves[..., left + 1] * beyond


def _stretch(waves: Floats, factor: float, delay: float = 0) -> Floats:
    """The waves, `factor` times as long and `delay` seconds later."""
    return _at(waves, (LAGS - delay) / factor)


def _in_turn(waves: Floats, count: int, rng: np.random.Generator) -> Floats:
    """`count` beats in their own order, so that they breathe and drift as they did."""
    return waves[(rng.integers(len(waves)) + np.arange(count)) % len(waves)]


def _from_elsewhere(waves: Floats, rng: np.random.Generator) -> Floats:
    """The waves as from another site: turned, resized and stretched."""
    turn = np.diag(rng.choice([-1, 1], 2) * rng.lognormal(-0.1, 0.35, 2)) + rng.normal(0, 0.3, (2, 2))
    return _stretch(turn @ waves, rng.uniform(0.85, 1.15))


def _another_heart(donor: DonorWaves, intervals: Floats, rng: np.random.Generator) -> DonorWaves:
    """The donor with another P wave, PR interval, QRS width and T wave, and a QT interval that suits the rate."""
    sinus = donor.p.mean(axis=0)
    size = rng.lognormal(0, 0.4, (2, 1))
    p = _in_turn(donor.p, len(intervals), rng) - sinus + size * _stretch(sinus, 1, rng.normal(-0.005, 0.02))
    width = rng.lognormal(0.05, 0.18)
    qt = np.clip((np.median(intervals) / donor.cycle) ** 0.4 * rng.lognormal(0, 0.1), 0.65, 1.3)
    lags = np.interp(LAGS, np.array([-width, 0.06 * width, 0.06 * width + qt]), [-1, 0.06, 1.06])
    t_size = 1 + (rng.lognormal(0, 0.45, (2, 1)) - 1) * _ramp(0.06, 0.14)
    normal = _at(_in_turn(donor.normal, len(intervals), rng), lags) * t_size * _ramp(0.55, 0.5)
    return replace(donor, p=p, normal=normal)


def _p_waves(
    host: DonorWaves, lender: DonorWaves, intervals: Floats, origins: Ints, rng: np.random.Generator
) -> Floats:
    """Each keeps the noise of a real one; only the mean wave is exchanged."""
    count = len(origins)
    p, sinus = _in_turn(host.p, count, rng), host.p.mean(axis=0)

    def change() -> Floats:
        wave = sinus * rng.uniform(-0.8, 1.1, (2, 1)) + rng.uniform(0, 0.8) * _from_elsewhere(lender.p.mean(0), rng)
        return min(1, rng.uniform(0.15, 1.7)) * (_stretch(wave, 1, rng.uniform(-0.03, 0.04)) - sinus)

    second = rng.random(count) < rng.choice([0, 0.3])
    for site in (second, ~second):
        p[site & (origins == Origin.ATRIAL)] += change()
    if rng.random() < 0.12:  # The pacemaker wanders, and nothing comes early.
        p[(spells(count, 15, rng) == 1) & (origins == Origin.SINUS)] += change()
    if rng.random() < 0.3 and (from_node := origins == Origin.SINUS).any():  # It moves as the rate changes.
        slowness = np.log(intervals[from_node] / np.median(intervals[from_node]))
        p[from_node] += np.tanh(slowness / rng.uniform(0.1, 0.4))[:, None, None] * change() / 2
    ventricular = origins == Origin.VENTRICULAR
    overtaken = ventricular & ((intervals < 0.9 * np.median(intervals)) | np.roll(ventricular, 1))
    p[ventricular & ~overtaken] += _stretch(sinus, 1, rng.uniform(0.02, 0.1)) - sinus
    p[overtaken | np.isin(origins, (*WITHOUT_SINUS_NODE, Origin.ESCAPE, Origin.VENTRICULAR_ESCAPE))] -= sinus
    # The slow end of the beat before can look like a small, steady P wave.
    p[np.isin(origins, WITHOUT_SINUS_NODE)] += rng.uniform(0, 0.4) * _from_elsewhere(sinus, rng)
    return p


def _conducted(
    host: DonorWaves, lender: DonorWaves, intervals: Floats, origins: Ints, rng: np.random.Generator
) -> Floats:
    """The host's QRS and T, as an early arrival, breathing, posture and a blocked bundle branch change them."""
    count = len(origins)
    qrst = _in_turn(host.normal, count, rng)
    early = np.log(np.percentile(intervals, 75) / intervals).clip(0, 0.7)
    causes = [early * rng.lognormal(-1.3, 0.6), rng.normal(0, rng.uniform(0, 0.12), count)]
    if rng.random() < 0.15:
        causes.append(0.35 * spells(count, 100, rng))
    turns = np.eye(2) + sum(cause[:, None, None] * rng.normal(0, 0.8, (2, 2)) for cause in causes)
    qrst = turns.astype(np.float32) @ qrst
    if rng.random() < 0.25:
        if rng.random() < 0.5:  # The block comes and goes, and the P wave and the rhythm carry on.
            length = np.exp(rng.uniform(1.5, 5))
            blocked = (spells(count, length, rng) == 1) & ~np.isin(origins, WITHOUT_SINUS_NODE)
        else:
            blocked = np.isin(origins, (Origin.ATRIAL, *WITHOUT_SINUS_NODE)) & (rng.random(count) < early)
        other = _from_elsewhere(_in_turn(lender.normal, blocked.sum(), rng), rng)
        qrst[blocked] += rng.uniform(0.2, 0.85) * (other - qrst[blocked])
    return qrst


def _widened(normal: Floats, rng: np.random.Generator) -> Floats:
    """A normal QRS as if it spread slowly, with a T wave that points the other way."""
    qrs = _stretch(normal * _ramp(0.1, 0.06), rng.uniform(1.3, 2), rng.normal(0, 0.01))
    t = np.exp(-(((LAGS - rng.uniform(0.22, 0.32)) / rng.uniform(0.06, 0.1)) ** 2))
    return qrs - rng.uniform(0.4, 1.1) * qrs.sum(axis=2).mean(axis=0)[:, None] * t / t.sum()


def _ectopic(host: DonorWaves, patients: Sequence[DonorWaves], count: int, rng: np.random.Generator) -> Floats:
    """`count` ventricular complexes from one site: the host's own, a borrowed one or a made one."""
    kind = rng.random()
    if kind < 0.2 and len(host.ventricular):
        return _in_turn(host.ventricular, count, rng)
    if kind > 0.75:
        normal = patients[int(rng.integers(len(patients)))].normal
        return _from_elsewhere(_widened(_in_turn(normal, count, rng), rng), rng)
    sources = [each.ventricular for each in patients if each.lends_ventricular]
    return _from_elsewhere(_in_turn(sources[rng.integers(len(sources))], count, rng), rng)


def simulate(patients: Sequence[DonorWaves], count: int, rng: np.random.Generator) -> Episode:
    """One patient's normal beats in a random rhythm, with ectopic waves that others lend."""
    host, lender = (patients[index] for index in rng.integers(len(patients), size=2))
    intervals, origins = rhythm(count, rng)
    host = _another_heart(host, intervals, rng)
    labels = CLASS_OF_ORIGIN[origins]
    p, qrst = (make(host, lender, intervals, origins, rng) for make in (_p_waves, _conducted))
    if rng.random() < 0.1:  # The electrodes are moved: every wave changes, and the rhythm carries on.
        moved = np.arange(count) > rng.integers(count)
        for waves, make in ((p, _p_waves), (qrst, _conducted)):
            waves[moved] = make(lender, host, intervals, origins, rng)[moved]
    second = rng.random(count) < rng.choice([0, 0.3])
    for site in (second & (labels >= V), ~second & (labels >= V)):
        if not site.any():
            continue
        share = np.where(labels[site] == V, 1, rng.uniform(0.25, 0.65, site.sum()))[:, None, None]
        turns = np.eye(2) + rng.normal(0, rng.choice([0, 0.45], p=[0.75, 0.25]), (site.sum(), 2, 2))  # Multiform.
        qrst[site] += share * (turns @ _ectopic(host, patients, int(site.sum()), rng) - qrst[site])

    samples = np.round((1 + np.cumsum(intervals)) * RATE).astype(np.int64)
    places = (samples[:, None] + np.round(LAGS * RATE).astype(np.int64)).ravel()
    size = samples[-1] + round(RATE)
    leads: Floats = np.array([np.bincount(places, lead.ravel(), size) for lead in (p + qrst).swapaxes(0, 1)], float)
    leads += _atrial_waves(size, samples, origins, rng) + rng.normal(0, 0.004, leads.shape)
    return Episode(leads, RATE, samples / RATE, labels)


def _atrial_waves(size: int, samples: Ints, origins: Ints, rng: np.random.Generator) -> Floats:
    """The waves of fibrillation, which drift, or of flutter, which keep step with the beats."""
    during = np.isin(origins, WITHOUT_SINUS_NODE)
    if not during.any():
        return np.zeros((2, size))
    if Origin.FLUTTER in origins:
        waves_between = np.round(np.diff(samples, prepend=0) / RATE / FLUTTER_CYCLE)
        turns, height = np.interp(np.arange(size), samples, np.cumsum(waves_between)), 0.04
    else:
        turns, height = np.cumsum(rng.normal(rng.uniform(4, 8), rng.uniform(2, 15), size)) / RATE, 0.018
    phase = 2 * np.pi * (turns + rng.random((2, 1)))
    waves = rng.lognormal(np.log(height), 0.8, (2, 1)) * (np.sin(phase) + rng.uniform(-0.5, 0.5) * np.sin(2 * phase))
    return waves * np.interp(np.arange(size), samples, during)
