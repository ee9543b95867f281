"""The Lightning side of `training.train`: epochs, curves and resuming."""

import logging
import math
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytorch_lightning as lightning
import torch
from torch import Tensor, nn

from ecgrepro.method import Context, Ints, atomic, progress
from ecgrepro_methods.common.networks import fingerprint, has_bfloat16, keep_freed_memory, require_finite, seeded
from ecgrepro_methods.common.training_settings import Training
from ecgrepro_methods.common.training_step import Replayed, Step

WORTH_TUNING_STEPS = 100
"""A shorter fit would not win back the time spent on choosing kernels and recording a graph."""
STEPS_AT_ONCE = 16
"""Lightning's bookkeeping for one call costs a tenth of a small network's step, so each call takes several."""


@contextmanager
def contained() -> Iterator[Callable[[], None]]:
    """Keep Lightning off the console and the process's state. Yields a function that takes the signals back from it.

    Left alone, it turns SIGTERM into a successful exit, and Ctrl-C into an exit that ignores later ones.
    """
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    disabled, benchmark = logging.root.manager.disable, torch.backends.cudnn.benchmark
    deterministic = torch.are_deterministic_algorithms_enabled()

    def restore_signals() -> None:
        for number, handler in handlers.items():
            if handler is not None and threading.current_thread() is threading.main_thread():
                signal.signal(number, handler)

    logging.disable(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="pytorch_lightning|lightning")
            yield restore_signals
    except SystemExit as stop:
        if isinstance(stop.__context__, KeyboardInterrupt):
            raise stop.__context__ from None
        raise
    finally:
        restore_signals()
        logging.disable(disabled)
        torch.backends.cudnn.benchmark = benchmark
        if torch.are_deterministic_algorithms_enabled() != deterministic:
            torch.use_deterministic_algorithms(deterministic)


def placement(device: str, package: ModuleType = lightning) -> dict[str, Any]:
    """The options that keep a Trainer of Lightning's `package` in one process, whatever Slurm's variables say."""
    place = torch.device(device)
    return {
        "accelerator": place.type,
        "devices": [place.index or 0] if place.type == "cuda" else 1,
        "plugins": [import_module(f"{package.__name__}.plugins.environments").LightningEnvironment()],
    }


class Loop(lightning.LightningModule):
    """Lightning counts the steps; the examples stay on the device, where each step picks its own rows."""

    def __init__(
        self, network: nn.Module, inputs: list[Tensor], labels: Ints, context: Context, settings: Training, quiet: bool
    ) -> None:
        super().__init__()
        self.automatic_optimization = False
        self.network, self.inputs, self.labels = network, inputs, labels
        self.context, self.settings, self.quiet = context, settings, quiet
        self.batch_size = max(2, min(settings.batch_size, len(labels)))  # Batch norm needs two.
        self.steps = math.ceil(len(labels) / self.batch_size)
        self.tuned = self.steps * settings.epochs >= WORTH_TUNING_STEPS
        self.curves: list[dict[str, float]] = []
        """One entry for each finished epoch."""
        self.moments: dict[int, Any] = {}
        self.checkpoint = None if quiet or context.checkpoints is None else self._checkpoint_in(context.checkpoints)

    def _checkpoint_in(self, folder: Path) -> Path:
        """A file named after all that decides this fit, so that one folder serves several networks."""
        settings = self.network, self.settings, self.context.seed, self.context.device
        arrays = *self.network.state_dict().values(), *self.inputs, self.labels
        return folder / f"network-{fingerprint(settings, arrays)}.pt"

    def run(self) -> None:
        torch.set_num_threads(self.context.threads)
        keep_freed_memory()
        if self.settings.bfloat16:
            self.context.notes["bfloat16"] = has_bfloat16(torch.device(self.context.device))
        if self.checkpoint and self.checkpoint.exists():
            saved = torch.load(self.checkpoint, "cpu", weights_only=True)
            self.network.load_state_dict(saved["weights"])
            self.curves, self.moments = saved["curves"], saved["moments"]
            self._log_curves()
        if epochs := self.settings.epochs - len(self.curves):
            self._fit(epochs)
        self.network.cpu().eval()

    def _fit(self, epochs: int) -> None:
        steps = range(epochs * self.steps)
        self.ticks = iter(steps if self.quiet else progress(steps, "training"))
        try:
            with contained() as self.restore_signals, seeded(self.context.seed):
                lightning.Trainer(
                    **placement(self.context.device),
                    max_epochs=epochs,
                    benchmark=self.tuned and self.settings.autotune,
                    barebones=True,
                ).fit(self, range(0, self.steps, STEPS_AT_ONCE))
        finally:
            # Lightning's reference cycles would hold the bar, the examples and the graph until a collection.
            for name in ("ticks", "inputs", "step", "take_step", "batches", "moments"):
                vars(self).pop(name, None)

    def configure_optimizers(self) -> None:
        """`Step` owns the optimiser, so that it can be part of a CUDA graph."""

    def on_train_start(self) -> None:
        self.restore_signals()
        self.step = Step(self.network, self.inputs, torch.tensor(self.labels, dtype=torch.int64), self.settings)
        if self.moments:
            self.step.optimizer.load_state_dict(self.step.optimizer.state_dict() | {"state": self.moments})
        self.take_step = Replayed(self.step) if self.device.type == "cuda" and self.tuned else self.step

    def on_train_epoch_start(self) -> None:
        """Each epoch has a seed of its own, so a resumed fit draws what an unbroken one would."""
        random = np.random.default_rng([self.context.seed, len(self.curves)])
        torch.manual_seed(int(random.integers(2**62)))
        order = random.permutation(len(self.labels))
        batches = np.resize(order, (self.steps, self.batch_size))  # The last wraps round.
        self.batches = torch.from_numpy(batches).to(self.device)
        self.step.totals.zero_()
        self.network.train()

    def training_step(self, first: int) -> None:
        for index in range(first, min(first + STEPS_AT_ONCE, self.steps)):
            self.step.set_rate(self.settings.rate(len(self.curves) + (index + 0.5) / self.steps))
            self.take_step(self.batches[index])
            next(self.ticks)

    def on_train_epoch_end(self) -> None:
        loss, accuracy = (self.step.totals / self.steps).tolist()
        require_finite("the loss", loss, len(self.curves) + 1)
        self.curves.append({"loss": loss, "accuracy": accuracy})
        self._log_curves()
        if self.checkpoint:
            state = {"weights": self.network.state_dict(), "curves": self.curves}
            with atomic(self.checkpoint) as file:
                torch.save(state | {"moments": self.step.optimizer.state_dict()["state"]}, file)

    def _log_curves(self) -> None:
        for epoch, point in enumerate([] if self.quiet else self.curves, 1):
            self.context.log(epoch, **point)
