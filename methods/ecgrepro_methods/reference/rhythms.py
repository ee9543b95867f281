"""Random heart rhythms, as a textbook describes them: when each beat comes, and where it starts."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy import ndimage, signal

from ecgrepro.method import Floats, Ints


class Origin(IntEnum):
    SINUS = 0
    ATRIAL = 1
    VENTRICULAR = 2
    FIBRILLATION = 3
    """Conducted from fibrillating atria; the databases label such beats normal."""
    ESCAPE = 4
    """From the junction, after a pause; normal too."""
    FUSION = 5
    """A ventricular beat so late that it meets the conducted one."""
    VENTRICULAR_ESCAPE = 6
    FLUTTER = 7
    """Conducted from fluttering atria; normal too."""


FLUTTER_CYCLE = 0.22


@dataclass(frozen=True)
class Focus:
    """A site that fires ahead of the sinus node."""

    origin: Origin
    chance: float
    """Of firing after any one sinus beat."""
    period: int
    """2 in bigeminy, 3 in trigeminy; 0 if it fires at random."""
    run: float
    """The mean number of beats in a row."""
    coupling: float
    """Seconds after the beat before."""
    pace: float
    """The interval within a run, as a share of the coupling."""
    scatter: float
    compensated: float
    """The chance that the sinus node is not reset, so that the pause makes up for the early beat."""


def _between(rng: np.random.Generator, low: float, high: float) -> float:
    """Uniform in the logarithm."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _focus(origin: Origin, cycle: float, rng: np.random.Generator) -> Focus:
    atrial = origin == Origin.ATRIAL
    runs = [1, rng.uniform(1, 4), _between(rng, 4, 60)]
    run = float(rng.choice(runs, p=[0.5, 0.27, 0.23] if atrial else [0.64, 0.23, 0.13]))
    if atrial and cycle > 1.3 and rng.random() < 0.5:  # A failing sinus node leaves the atria to faster sites.
        run, chance = rng.uniform(1.5, 6), rng.uniform(0.3, 1)
    else:
        chance = _between(rng, 0.01, 0.5) / run**0.7
    share = rng.uniform(0.52, 0.92 if run < 4 else 0.78) if atrial else rng.uniform(0.5, 0.95)
    return Focus(
        origin,
        chance,
        period=int(rng.choice([0, 2, 3, 4], p=[0.7, 0.15, 0.1, 0.05])) if run < 4 else 0,
        run=run,
        coupling=max(0.32, share * min(cycle, rng.uniform(0.9, 1.3))),
        pace=rng.uniform(0.75, 1.1),
        scatter=_between(rng, 0.02, 0.13) if run < 4 else _between(rng, 0.01, 0.08),
        compensated=rng.uniform(0, 0.4) if atrial else rng.uniform(0.6, 1),
    )


def _wander(count: int, memory: float, rng: np.random.Generator) -> Floats:
    """Noise of unit variance that forgets its past at the rate of 1 - `memory` a beat."""
    return signal.lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.standard_normal(count), zi=[rng.normal()])[0]


def _breathing(count: int, rng: np.random.Generator) -> Floats:
    """Breaths of uneven depth. The heart slows more abruptly than it quickens."""
    phase = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(rng.uniform(0.5, 2), 0.3, count))
    depth = _between(rng, 0.005, 0.13) * np.exp(rng.uniform(0, 0.4) * _wander(count, 0.9, rng))
    return depth * (np.sin(phase) + rng.uniform(0, 0.45) * np.sin(2 * phase - rng.uniform(0, 1.5)))


def _arousals(count: int, rng: np.random.Generator) -> Floats:
    """The heart quickens over several beats, and then slows, often at once and beyond its former rate."""
    total = np.zeros(count)
    for start in np.flatnonzero(rng.random(count) < _between(rng, 0.003, 0.04)):
        rise, hold, fall = rng.uniform(3, 10), rng.uniform(0, 10), _between(rng, 1, 12)
        beats = start + np.cumsum([0, rise, hold, fall, rng.uniform(1, 6)])
        total += rng.uniform(0.3, 1) * np.interp(np.arange(count), beats, [0, -1, -1, rng.uniform(0, 0.6), 0])
    return total.clip(-1.2) * rng.uniform(0, 0.35)


def _sinus_cycles(cycle: float, count: int, rng: np.random.Generator) -> Floats:
    """Slow drift, arousals, breathing, sudden slowings and scatter; the last three grow as the heart slows."""
    slow = _wander(count, 0.98, rng) * rng.uniform(0.01, 0.1) + _arousals(count, rng)
    slowings = (rng.random(count) < 0.03) * rng.random(count) * rng.choice([0, 0.3], p=[0.7, 0.3])
    quick = _breathing(count, rng) + signal.lfilter([1], [1, -0.5], slowings)
    quick += rng.normal(0, _between(rng, 0.005, 0.04), count)
    return cycle * np.exp(slow + np.minimum(cycle * np.exp(slow), 1.3) * quick)


def _fibrillation(count: int, rng: np.random.Generator) -> Floats:
    """From slow to very fast, but never as regular as an atrial tachycardia."""
    shortest, wait = rng.uniform(0.22, 0.34), _between(rng, 0.15, 0.9)
    scatter = min(0.55, rng.uniform(0.12, 0.3) * (1 + shortest / wait)) * _wander(count, rng.uniform(-0.1, 0.3), rng)
    return shortest + wait * np.exp(scatter + 0.1 * _wander(count, 0.95, rng))


def _flutter(count: int, rng: np.random.Generator) -> Floats:
    """Every second, third or fourth wave is conducted."""
    waves = rng.choice([2, 3, 4], count, p=rng.dirichlet([2, 2, 2]))
    return waves * FLUTTER_CYCLE * rng.uniform(0.88, 1.12) * rng.lognormal(0, rng.uniform(0.02, 0.08), count)


def spells(count: int, length: float, rng: np.random.Generator) -> Ints:
    """A state that switches between 0 and 1 about every `length` beats."""
    return (rng.integers(2) + np.cumsum(rng.random(count) < 1 / length)) % 2


def _background(cycle: float, count: int, rng: np.random.Generator) -> tuple[list[float], list[int]]:
    """The interval and origin that each beat has unless a focus fires first."""
    cycles, base = _sinus_cycles(cycle, count, rng), np.full(count, Origin.SINUS)
    if rng.random() < 0.12:  # Blocked P waves and sinus pauses, which the junction may end.
        paused = rng.random(count) < _between(rng, 0.005, 0.2)
        cycles[paused] *= rng.uniform(1.4, 2.1) * rng.lognormal(0, 0.05, paused.sum())
        base[paused] = rng.choice([Origin.SINUS, Origin.ESCAPE, Origin.VENTRICULAR_ESCAPE], p=[0.65, 0.25, 0.1])
    elif rng.random() < 0.1:  # A slower pacemaker takes over for a while.
        slowed = spells(count, _between(rng, 15, 150), rng) & spells(count, 60, rng) == 1
        cycles[slowed] *= rng.uniform(1.05, 1.4)
        base[slowed] = rng.choice([Origin.ESCAPE, Origin.VENTRICULAR_ESCAPE], p=[0.55, 0.45])
    if rng.random() < 0.28:
        during = np.ones(count, bool) if rng.random() < 0.7 else spells(count, 100, rng) == 1
        origin, draw = (Origin.FLUTTER, _flutter) if rng.random() < 0.15 else (Origin.FIBRILLATION, _fibrillation)
        cycles[during], base[during] = draw(count, rng)[during], origin
    return cycles.tolist(), base.tolist()


def rhythm(count: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """The interval before each of `count` beats, and its `Origin`."""
    cycle = _between(rng, 0.48, 1.25) if rng.random() < 0.85 else rng.uniform(1.25, 2.2)
    cycles, base = _background(cycle, count, rng)
    sites = ((Origin.ATRIAL, 0.65), (Origin.ATRIAL, 0.25), (Origin.VENTRICULAR, 0.65))
    foci = [_focus(origin, cycle, rng) for origin, chance in sites if rng.random() < chance]
    patterned, escapes = spells(count, 30, rng), rng.random(count) < rng.choice([0, rng.random()], p=[0.85, 0.15])
    recoveries = (1 + _between(rng, 0.02, 0.4)) * rng.lognormal(0, _between(rng, 0.02, 0.12), count)
    fusing = rng.random(count) < rng.choice([0, _between(rng, 0.1, 0.6)], p=[0.75, 0.25])

    # An atrial beat is known as one only if it comes sooner than the sinus node might have fired.
    sinus = np.where(np.equal(base, Origin.SINUS), cycles, np.inf)
    latest_atrial = 0.93 * ndimage.minimum_filter1d(sinus, 5)

    beats: list[tuple[float, int]] = []
    since = 0
    while (at := len(beats)) < count:
        due = [
            focus
            for focus in foci
            if since
            and (base[at] == Origin.SINUS or focus.origin == Origin.VENTRICULAR)
            and (since >= focus.period - 1 if focus.period and patterned[at] else rng.random() < focus.chance)
        ]
        if not due:
            beats.append((cycles[at], base[at]))
            since += 1
            continue
        focus = due[rng.integers(len(due))]
        if focus.origin == Origin.VENTRICULAR and base[at] == Origin.SINUS and fusing[at]:
            beats.append((cycles[at] * rng.uniform(0.92, 1), Origin.FUSION))
            since = 0
            continue
        run = focus.coupling * rng.lognormal(0, focus.scatter, rng.geometric(1 / focus.run))
        run[1:] *= focus.pace
        if base[at] == Origin.SINUS:
            run = np.minimum(run, latest_atrial[at] if focus.origin == Origin.ATRIAL else cycles[at])
        pause = cycles[at] * recoveries[at]
        if len(run) == 1 and base[at] == Origin.SINUS and rng.random() < focus.compensated:
            interpolated = focus.origin == Origin.VENTRICULAR and cycles[at] - run[0] > 0.4 and rng.random() < 0.5
            pause = (1.08 if interpolated else 2) * cycles[at] - run[0]
        beats += [
            *((interval, focus.origin) for interval in run),
            (pause, Origin.ESCAPE if escapes[at] and pause > 1 else base[at]),
        ]
        since = 1
    intervals, origins = np.array(beats[:count]).T
    return intervals.clip(0.27, 4), origins.astype(np.int64)
