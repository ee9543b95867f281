"""Any torch module or LightningModule on beat windows."""

import inspect
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
import torch

from ecgrepro.method import Context, Examples, Floats, Ints, UserError
from ecgrepro_methods.adapters.building import built, class_weights, maker, nested
from ecgrepro_methods.adapters.lightning_modules import defines, lightning_package
from ecgrepro_methods.adapters.parts import BEATS_PER_STRIP, Window
from ecgrepro_methods.common.networks import outputs, probabilities, seeded, tensors
from ecgrepro_methods.common.strips import as_beats, as_training_beats, pooled
from ecgrepro_methods.common.training import Training, train
from ecgrepro_methods.common.training_settings import OPTIMIZERS
lazy from ecgrepro_methods.adapters.lightning_fit import LightningFit
lazy from ecgrepro_methods.adapters.supervised import Supervised

SETTINGS = tuple(each.name for each in fields(Training))
PARTS = ("loss", "scheduler", "augment", "callbacks", "trainer", "validation_folds")
"""Parameters that need a Trainer. A module whose constructor names one is given it, and sees to it itself."""
VALIDATION_FOLDS = 5
ADAPT_EPOCHS, ADAPT_LR, ADAPT_BATCH_SIZE = 3, 0.001, 32


class Network:
    """`module` is the import path of a class that maps (batch, 1, size) to one logit for each class.

    A LightningModule takes its own steps in a Trainer. A plain module is trained by the built-in networks' loop, or in
    a Trainer if it has any of `PARTS`. Keywords that name a field of `Training` or one of `PARTS` set the training, and
    the module is given the rest. With `rr`, `forward` has a second argument, (batch, 4).
    """

    # These also serve the saved models that lack them.
    adapt_epochs, adapt_lr = ADAPT_EPOCHS, ADAPT_LR
    parts: Mapping[str, Any] = frozendict()
    own_steps = False

    def __init__(
        self,
        module: str,
        before: float = 0.25,
        after: float = 0.45,
        size: int = 128,
        rr: bool = False,
        epochs: int = 10,
        adapt_epochs: int = ADAPT_EPOCHS,
        adapt_lr: float = ADAPT_LR,
        **keywords: Any,
    ) -> None:
        if not (adapt_epochs > 0 and adapt_lr > 0):
            raise UserError(f"adapt_epochs is {adapt_epochs} and adapt_lr is {adapt_lr}. Give numbers above 0.")
        self.module, self.window = module, Window(before, after, size, rr)
        self.training, self.keywords = Training(epochs), nested(keywords)
        self.adapt_epochs, self.adapt_lr = adapt_epochs, adapt_lr

    def fit(self, examples: Examples, labels: Ints, context: Context) -> None:
        beats, labels, context = as_training_beats(examples, labels, context, BEATS_PER_STRIP)
        inputs = self._inputs(beats)
        with seeded(context.seed):
            self._build(labels, context)
            self._require_logits(inputs, len(context.classes))
        if self.own_steps or self.parts:
            fit = self._lightning_fit(inputs, labels, context, self.training)
            fit.train(*self._split(fit.module, beats, context), (self.module, self.keywords, self.training))
        else:
            train(self.network.train(), inputs, labels, context, self.training)
        self.device = context.device

    def adapt(self, examples: Examples, labels: Ints, context: Context) -> None:
        """Fine-tune on a few labelled beats of one recording, with the loss and optimiser of `fit`."""
        beats, labels, context = as_training_beats(examples, labels, context, BEATS_PER_STRIP)
        if len(beats):
            settings = replace(self.training, epochs=self.adapt_epochs, lr=self.adapt_lr, batch_size=ADAPT_BATCH_SIZE)
            self._lightning_fit(self._inputs(beats), labels, context, settings).fine_tune()

    def predict_proba(self, examples: Examples) -> Floats:
        beats, owner = as_beats(examples)
        return pooled(probabilities(self.network, self._inputs(beats), self.device), owner)

    def _inputs(self, beats: Examples) -> list[Floats]:
        shapes, *timing = self.window.inputs(beats)
        return [shapes[:, None], *timing]

    def _build(self, labels: Ints, context: Context) -> None:
        """Share the keywords out between the module, `training` and `parts`."""
        build = maker("module", self.module)
        takes = inspect.signature(build.func).parameters
        parts = {key: value for key, value in self.keywords.items() if key in PARTS and key not in takes}
        settings = {key: value for key, value in self.keywords.items() if key in SETTINGS}
        own = {key: value for key, value in self.keywords.items() if key not in parts | settings}
        parts = {key: value for key, value in parts.items() if value is not None}
        if settings.get("class_weights") is not None:
            settings["class_weights"] = class_weights(settings["class_weights"], labels, context.classes)

        offered: dict[str, Any] = {"classes": len(context.classes), "size": self.window.size}
        if lightning_package(build.func) or not inspect.isclass(build.func):
            offered |= {"epochs": self.training.epochs, "batch_size": self.training.batch_size} | settings
        if offered.get("class_weights"):
            offered["class_weights"] = torch.tensor(offered["class_weights"])
        wanted = {key: value for key, value in offered.items() if key in takes}
        if lightning_package(build.func) and any(each.kind is each.VAR_KEYWORD for each in takes.values()):
            wanted |= {key: offered[key] for key in settings if key != "batch_size"}
        self.network = build(**built(wanted | own))

        self.own_steps = defines(self.network, "training_step") or defines(self.network, "configure_optimizers")
        if self.own_steps:
            given = settings.keys() | (parts.keys() & {"loss", "scheduler"})
            if unused := sorted(given - wanted.keys() - {"batch_size"}):
                raise UserError(
                    f"{self.module} has its own steps and optimisers, and its constructor takes no {unused[0]}. Give "
                    "it that argument, or remove the parameter."
                )
            settings = {key: value for key, value in settings.items() if key == "batch_size"}
        elif _names_optimizer(settings):
            parts["optimizer"] = settings.pop("optimizer")
        self.training, self.parts = Training(self.training.epochs, **settings), parts

    def _require_logits(self, inputs: list[Floats], classes: int) -> None:
        if not list(self.network.parameters()):
            raise UserError(f"{self.module} has no weights. Make its layers in its constructor.")
        modes = {layer: layer.training for layer in self.network.modules()}
        shape = outputs(self.network, [each[:2] for each in inputs], batch_size=2).shape[1:]
        for layer, mode in modes.items():
            layer.training = mode
        if shape != (classes,):
            raise UserError(
                f"{self.module} gives an output of shape {shape} for each beat, and there are {classes} "
                "classes. Give its constructor an argument `classes`, and return one logit for each."
            )

    def _lightning_fit(self, inputs: list[Floats], labels: Ints, context: Context, settings: Training) -> LightningFit:
        parts = dict(self.parts)
        module = self.network if self.own_steps else Supervised(self.network, settings, parts, context.device)
        return LightningFit(module, tensors([*inputs, labels.astype(np.int64)]), settings, parts, context)

    def _split(self, module: Any, beats: Examples, context: Context) -> tuple[Ints, Ints | None]:
        """The rows to train on and to validate on. None are held out from a module that has no use for them."""
        able = defines(module, "validation_step")
        wanted = able if self.own_steps else bool(self.parts.get("callbacks")) or module.waits_for_plateau
        folds = self.parts.get("validation_folds", VALIDATION_FOLDS if wanted else 0)
        if folds == 0:
            return np.arange(len(beats)), None
        if not isinstance(folds, int) or folds < 2:
            raise UserError(f"validation_folds is {folds!r}. Give a whole number of 2 or more, or 0 for no validation.")
        if not able:
            raise UserError(f"validation_folds is set, but {self.module} has no validation_step. Give it one.")
        rows, validation = context.inner_splits(folds)[0]
        if not (len(rows) and len(validation)):
            raise UserError("There are too few examples to hold some out. Give more, or set validation_folds to 0.")
        patients = beats.patients
        context.notes.update(
            validation_beats=len(validation),
            validation_patients=len(np.unique(patients[validation])),
            validation_patient_wise=not np.isin(patients[validation], patients[rows]).any(),
        )
        return rows, validation


def _names_optimizer(settings: dict[str, Any]) -> bool:
    """Whether `optimizer` is an import path, and not one of the built-in loop's."""
    value = settings.get("optimizer", OPTIMIZERS[0])
    if isinstance(value, dict) and (twice := sorted(value.keys() & settings.keys())):
        raise UserError(f"{twice[0]} is given both on its own and inside optimizer. Keep one of them.")
    return not isinstance(value, str) or "." in value or ":" in value
