"""Draw each beat, fine-tune Inception-v3 on the pictures, and boost trees on its features (Figure 2, section 4.3)."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor, nn

from ecgrepro.method import Context, Examples, Floats, Ints, UserError
from ecgrepro_methods.common.beats import filtered_beats
from ecgrepro_methods.common.boosting import AdaBoost
from ecgrepro_methods.common.networks import outputs, seeded
from ecgrepro_methods.common.strips import as_beats, as_training_beats, pooled
from ecgrepro_methods.common.training import Training, rarity, train
from ecgrepro_methods.inception_adaboost.drawing import draw
from ecgrepro_methods.inception_adaboost.inception import FEATURES, SMALLEST_PICTURE
from ecgrepro_methods.inception_adaboost.weights import pretrained

SAMPLES = 256
DENSE = 128
HEADS = ("adaboost", "softmax")


class Pictures(nn.Module):
    """Draw beats as three equal channels, moved from [0, 1] to the [-1, 1] that the ImageNet weights expect."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def forward(self, beats: Tensor) -> Tensor:
        grey = draw(beats, self.size).mul_(2).sub_(1)
        return grey[:, None].expand(-1, 3, -1, -1).contiguous(memory_format=torch.channels_last)


@dataclass(kw_only=True, eq=False)
class InceptionAdaBoost:
    """`tuning_beats` and `boosting_beats` cap each stage's random sample; `None` means every training beat."""

    before: float
    after: float
    size: int
    weights: str | None
    tuning_beats: int | None
    epochs: int
    batch_size: int
    lr: float
    balance: float
    head: str
    boosting_beats: int | None
    drop_misfits: bool
    rounds: int
    depth: int
    boosting_rate: float
    algorithm: str
    beats_per_strip: int

    def __post_init__(self) -> None:
        if self.size < SMALLEST_PICTURE:
            raise UserError(f"size is {self.size}, too small for Inception-v3. Give {SMALLEST_PICTURE} or more.")
        if self.head not in HEADS:
            raise UserError(f"There is no head {self.head!r}. Choose from {', '.join(HEADS)}.")
        self.training = Training(
            self.epochs, self.batch_size, self.lr, schedule="cosine", bfloat16=True, autotune=False
        )
        self.booster = AdaBoost(self.rounds, self.depth, self.boosting_rate, self.algorithm)

    def build(self, classes: int) -> nn.Sequential:
        """The pretrained network, Dense(128, ReLU) and a dense output (end of section 5)."""
        layers = Pictures(self.size), pretrained(self.weights), nn.Linear(FEATURES, DENSE), nn.ReLU()
        network = nn.Sequential(*layers, nn.Linear(DENSE, classes))
        return network.to(memory_format=torch.channels_last)

    def fit(self, examples: Examples, labels: Ints, context: Context) -> None:
        self.device = context.device
        with seeded(context.seed):
            self.network = self.build(len(context.classes))
        examples, labels, context = as_training_beats(examples, labels, context, self.beats_per_strip)
        beats = self._windows(examples)
        shuffled = np.random.default_rng(context.seed).permutation(len(labels))

        rows = shuffled[: self.tuning_beats]
        settings = replace(self.training, class_weights=rarity(labels[rows], len(context.classes), self.balance))
        train(self.network, [beats[rows]], labels[rows], context, settings)
        context.notes["tuning_beats"] = len(rows)

        if self.head == "adaboost":
            rows = shuffled[::-1][: self.boosting_beats]  # First the beats that the network has not seen, if any.
            self._boost(self._run(self.network[:-1], beats[rows]), labels[rows], context)

    def _boost(self, features: Floats, labels: Ints, context: Context) -> None:
        """At the paper's rate, a few beats that no tree can place take all the weight; so they can be left out."""
        agreed = outputs(self.network[-1], [features]).argmax(axis=1) == labels
        kept = agreed if self.drop_misfits and agreed.any() else np.ones_like(agreed)
        self.trees = self.booster.fit(features[kept], labels[kept], len(context.classes), threads=context.threads)
        context.notes.update(boosting_beats=int(kept.sum()), misfits_dropped=int((~kept).sum()))

    def predict_proba(self, examples: Examples) -> Floats:
        examples, owner = as_beats(examples)
        beats = self._windows(examples)
        if self.head == "softmax":
            scores = self._run(self.network, beats)
        else:  # The mean vote, since the sum of thousands would round every probability to 0 or 1.
            scores = self.trees.decision_function(self._run(self.network[:-1], beats)) / len(self.trees)
        return pooled(softmax(scores.astype(np.float64), axis=1), owner)

    def _windows(self, examples: Examples) -> Floats:
        return examples.gather(filtered_beats, self.before, self.after, SAMPLES)

    def _run(self, layers: nn.Module, beats: Floats) -> Floats:
        return np.nan_to_num(outputs(layers, [beats], self.device, self.batch_size, bfloat16=True))
