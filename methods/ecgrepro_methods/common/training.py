"""Train any network: the entry point of the one training loop."""

import numpy as np
from torch import nn

from ecgrepro.method import Context, Ints
from ecgrepro_methods.common.networks import Inputs, tensors
from ecgrepro_methods.common.training_settings import Training
lazy from ecgrepro_methods.common.training_loop import Loop


def rarity(labels: Ints, classes: int, power: float) -> tuple[float, ...]:
    """A weight for each class: 1 over its share, to the `power`, so that 1 evens the classes out.

    Args:
        labels: The class index of each example, shaped (examples,).
        classes: The number of classes; one that `labels` lacks gets a weight of 1.
        power: The exponent; 0 gives every class a weight of 1.
    """
    counts = np.bincount(labels, minlength=classes).tolist()
    return tuple((len(labels) / count) ** power if count else 1.0 for count in counts)


def train(
    network: nn.Module, inputs: Inputs, labels: Ints, context: Context, settings: Training, quiet: bool = False
) -> None:
    """Fit `network`, which maps the inputs to one logit a class, in place. It ends on the CPU, in evaluation mode.

    A rerun resumes from the last epoch in `context.checkpoints`. A `quiet` fit keeps no curves or checkpoints and shows
    no progress. On a GPU the step is recorded once and replayed, so `forward` must not branch on a tensor's values,
    copy from the CPU, or draw random numbers except through torch.

    Args:
        network: The model to fit, starting from its current weights.
        inputs: One array or tensor for each argument of `forward`, each shaped (examples, ...).
        labels: The class index of each example, shaped (examples,).
        context: Gives the seed, device, threads and checkpoint folder, and receives the curves and notes.
        settings: The epochs, batch size, optimiser and other training settings.
        quiet: Whether to go without curves, checkpoints and the progress bar.

    Raises:
        DivergenceError: At the end of an epoch whose loss is NaN or infinite.
    """
    Loop(network, tensors(inputs), labels, context, settings, quiet).run()
