"""Real noise from the MIT-BIH Noise Stress Test Database, added to test recordings."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Literal

import numpy as np
lazy from scipy.signal import resample_poly

from ecgrepro.config.dataset_spec import DatasetSpec, LabelSet
from ecgrepro.data.dataset import Record, Selection
from ecgrepro.data.load import load
from ecgrepro.digests import digest
from ecgrepro.method import Floats, Recording
from ecgrepro.tasks.draws import number
from ecgrepro.tasks.protocol import Request, Split
from ecgrepro.tasks.protocols.patient import StressTest

NOISES = {"bw": "baseline wander", "ma": "muscle", "em": "electrode motion"}
MEASUREMENTS = 300
"""`nst` measures this many beats of a signal, and this many seconds of a noise."""
SUPRAVENTRICULAR = list("NLRBAaJSejn")
NOISE_DATABASE = DatasetSpec(
    "nstdb",
    "MIT-BIH Noise Stress Test Database",
    kind="strip",
    reader="challenge",
    grouping="record",
    folder="nstdb/1.0.0",
    records=("bw", "em", "ma"),
    all_leads=True,
    label_sets={"unlabelled": LabelSet({})},
)


def _trimmed_mean(measurements: Floats) -> Floats:
    """For each lead, the mean of the first measurements without the largest and the smallest 5%."""
    ordered = np.sort(measurements[:MEASUREMENTS], axis=0)
    cut = len(ordered) // 20
    return ordered[cut : len(ordered) - cut].mean(axis=0)


def signal_power(record: Record, recording: Recording) -> Floats:
    """For each lead A^2 / 8, as in WFDB's `nst`: A is the height within 50 ms of a supraventricular beat."""
    beats = record.samples[np.isin(record.symbols, SUPRAVENTRICULAR)]
    if not len(beats):
        beats = recording.beats
    reach = round(0.05 * record.fs)
    around = np.clip(beats[:MEASUREMENTS, None] + np.arange(-reach, reach + 1), 0, len(record.signal) - 1)
    return _trimmed_mean(np.ptp(record.signal[around], axis=1)) ** 2 / 8


def noise_power(noise: Record) -> Floats:
    """For each channel, as in `nst`: the square of its RMS about each second's own mean."""
    second = round(noise.fs)
    whole = noise.signal[: min(len(noise.signal) // second, MEASUREMENTS) * second]
    return _trimmed_mean(whole.reshape(-1, second, whole.shape[1]).std(axis=1)) ** 2


def gains(record: Record, recording: Recording, noise: Record, snr_db: float) -> Floats:
    """What each lead's channel of noise is multiplied by."""
    power = noise_power(noise)[np.arange(len(record.leads)) % len(noise.leads)]
    return np.sqrt(signal_power(record, recording) / power / 10 ** (snr_db / 10))


@lru_cache(maxsize=3)
def _at_rate(noise: Record, fs: float) -> Floats:
    ratio = Fraction(fs / noise.fs).limit_denominator(1000)
    return resample_poly(noise.signal, ratio.numerator, ratio.denominator, padtype="line")


def noisy_signal(record: Record, recording: Recording, noise: Record, snr_db: float) -> Floats:
    """The signal plus a stretch of noise, fixed by the record's name, at the gains that `nst` would give it."""
    source = _at_rate(noise, record.fs)
    rows = number(record.name, "noise") % len(source) + np.arange(len(record.signal))
    added = source[:, np.arange(len(record.leads)) % source.shape[1]].take(rows, axis=0, mode="wrap").T.copy()
    added -= added.mean(axis=1, keepdims=True)
    added *= gains(record, recording, noise, snr_db)[:, None]
    return record.signal + added.T


def with_noise(test: Selection, noise: Record, snr_db: float) -> Selection:
    """The same examples, on noisy signals."""
    pairs = zip(test.records, test.recordings, strict=True)
    noisy = {each: replace(each, source=noisy_signal(each, recording, noise, snr_db)) for each, recording in pairs}
    records = tuple(noisy.get(record, record) for record in test.dataset.records)
    return Selection(replace(test.dataset, records=records), test.rows)


@dataclass(frozen=True, kw_only=True)
class Noise(StressTest):
    name: str = "noise"
    noises: tuple[Literal["bw", "ma", "em"], ...] = ()
    snr_db: tuple[float, ...] = ()
    path: str | None = None

    version = 2
    needs_model = True
    condition_keys = ("noises", "snr_db")

    def splits(self, request: Request) -> list[Split]:
        database = load(replace(NOISE_DATABASE, path=self.path), request.cache)
        pairs = zip(database.records, database.examples.recordings, strict=True)
        noises = {record.name: (record, recording.signal_digest) for record, recording in pairs}
        return [
            Split(
                (self.base_fold(request),),
                condition=f"{name} {snr_db:g} dB",
                setting={"noise": name, "snr_db": snr_db},
                alter=partial(with_noise, noise=noises[name][0], snr_db=snr_db),
                alteration=digest(noises[name][1], snr_db, self.version),
            )
            for name in self.noises
            for snr_db in self.snr_db
        ]
