"""Beats in the form of the "ECG Heartbeat Categorization" files (Kachuee et al. 2018), and a classifier of them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from torch import nn

from ecgrepro.method import Context, Examples, Floats, Ints, Recording, UserError
from ecgrepro_methods.common.beats import rr_intervals, sample_at
from ecgrepro_methods.common.filters import resample
from ecgrepro_methods.common.networks import probabilities, seeded
from ecgrepro_methods.common.strips import as_beats, as_training_beats, pooled
from ecgrepro_methods.common.training import Training, rarity, train

FS = 125
LENGTH = 187
WINDOW = 10 * FS
INTERVALS = 1.2
FLAT_MV = 0.001


def _from_peaks(recording: Recording) -> tuple[Floats, Floats, Floats]:
    """The first lead at 125 Hz, the R peaks' positions in it, and the 187 samples that start at each."""
    lead = resample(recording.lead(), recording.fs, FS)
    peaks = np.clip(recording.beats * FS / recording.fs, 0, len(lead) - 1)
    return lead, peaks, sample_at(lead, peaks[:, None] + np.arange(LENGTH))


def _within(intervals: Floats) -> NDArray[np.bool_]:
    return np.arange(LENGTH) < np.maximum(np.round(INTERVALS * FS * intervals[:, None]), 1)


def _scaled(beats: Floats, low: Floats, high: Floats) -> Floats:
    return np.clip((beats - low[:, None]) / np.maximum(high - low, FLAT_MV)[:, None], 0, 1)


def cut_by_window(recording: Recording) -> Floats:
    """As Kachuee describes: a beat lasts 1.2 median RR intervals of its 10 s window, which is scaled to [0, 1]."""
    lead, peaks, beats = _from_peaks(recording)
    window, starts = (peaks // WINDOW).astype(int), np.arange(0, len(lead), WINDOW)
    low, high = (extreme.reduceat(lead, starts)[window] for extreme in (np.minimum, np.maximum))
    _, firsts, owner = np.unique(window, return_index=True, return_inverse=True)
    medians = np.array([np.median(each) for each in np.split(rr_intervals(recording)[1], firsts[1:])])
    return _scaled(beats, low, high) * _within(medians[owner])


def cut_by_beat(recording: Recording) -> Floats:
    """As the files' rows look: a beat lasts 1.2 times the interval to the next, and spans [0, 1] by itself."""
    beats, kept = _from_peaks(recording)[2], _within(rr_intervals(recording)[1])
    low, high = beats.min(1, where=kept, initial=np.inf), beats.max(1, where=kept, initial=-np.inf)
    return _scaled(beats, low, high) * kept


CUTS = {"window": cut_by_window, "beat": cut_by_beat}


def _already_cut(examples: Examples) -> bool:
    return examples.kind == "strip" and all((each.fs, len(each.signal)) == (FS, LENGTH) for each in examples.recordings)


def _inputs(examples: Examples, cut: str) -> tuple[Floats, Ints]:
    """The network's rows, and the example that each belongs to. Rows of the files themselves pass unchanged."""
    if _already_cut(examples):
        return examples.gather(lambda strip: strip.lead()[None]), np.arange(len(examples))
    beats, owner = as_beats(examples)
    return beats.gather(CUTS[cut]), owner


@dataclass(kw_only=True, eq=False)
class HeartbeatClassifier(ABC):
    """Cut beats, and train the network that a subclass builds. A strip gets the mean answer of its beats."""

    cut: str
    epochs: int
    batch_size: int
    lr: float
    optimizer: str
    activation: str
    cpu_bfloat16: bool
    """Train in mixed precision on a CPU that has it. Training on a GPU, and all prediction, is in single precision."""
    beats_per_strip: int
    strip_balance: float
    """How far rare classes are favoured before a strip's beats are averaged, which would otherwise drown them."""

    def __post_init__(self) -> None:
        if self.cut not in CUTS:
            raise UserError(f"There is no cut {self.cut!r}. Choose from {', '.join(CUTS)}.")
        self.training = Training(self.epochs, self.batch_size, self.lr, self.optimizer, schedule="cosine")

    @abstractmethod
    def build(self, classes: int) -> nn.Module:
        """An untrained network from (batch, 187) to one logit a class."""

    def fit(self, examples: Examples, labels: Ints, context: Context) -> None:
        with seeded(context.seed):
            self.network = self.build(len(context.classes))
        self.favour = np.ones(len(context.classes))
        if examples.kind == "strip" and not _already_cut(examples):
            examples, labels, context = as_training_beats(examples, labels, context, self.beats_per_strip)
            self.favour = np.array(rarity(labels, len(context.classes), self.strip_balance))
        settings = replace(self.training, bfloat16=self.cpu_bfloat16 and context.device == "cpu")
        train(self.network, [_inputs(examples, self.cut)[0]], labels, context, settings)
        self.device = context.device
        context.notes["parameters"] = sum(each.numel() for each in self.network.parameters())

    def predict_proba(self, examples: Examples) -> Floats:
        beats, owner = _inputs(examples, self.cut)
        favoured = probabilities(self.network, [beats], self.device) * self.favour
        return pooled(favoured / favoured.sum(axis=1, keepdims=True), owner)
