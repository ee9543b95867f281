"""Where a training step of the three costliest methods spends its time, on one core and in single precision.

The inputs are random, which changes no time. Arithmetic is counted as torch counts it, padding included.
"""

import time
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode

from ecgrepro.config import catalog
from ecgrepro.modules import imported
from ecgrepro_methods.common.heartbeats import LENGTH
from ecgrepro_methods.common.networks import keep_freed_memory
from ecgrepro_methods.common.training_settings import Training
from ecgrepro_methods.common.training_step import Step
from ecgrepro_methods.inception_adaboost.model import SAMPLES

CLASSES = 5


class ConvolutionClock(TorchDispatchMode):
    """torch's profiler would do, but its own allocations slow the other operations severalfold."""

    seconds = 0.0

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        started = time.process_time()
        value = operation(*args, **(kwargs or {}))
        if "convolution" in str(operation):
            self.seconds += time.process_time() - started
        return value


def seconds_each(call: Callable[[], object], repeats: int) -> float:
    started = time.process_time()
    for _ in range(repeats):
        call()
    return (time.process_time() - started) / repeats


def profile(name: str, samples: int, repeats: int) -> None:
    method = catalog.method(name)
    params = method.resolved("beat", "standard")
    network, rows = imported(method.target)(**params).build(CLASSES), torch.arange(params["batch_size"])
    step = Step(network, [torch.rand(len(rows), samples)], rows % CLASSES, Training(epochs=1))
    with FlopCounterMode(display=False) as counter:
        step(rows)
    whole = seconds_each(lambda: step(rows), repeats)
    with ConvolutionClock() as clock:
        seconds_each(lambda: step(rows), repeats)
    convolving = clock.seconds / repeats
    rate = counter.get_total_flops() / convolving / 1e9
    print(f"{name:<20}{1000 * whole:6.0f} ms a step, {convolving / whole:.0%} in convolutions at {rate:.0f} GFLOP/s")


if __name__ == "__main__":
    torch.set_num_threads(1)
    keep_freed_memory()
    square = torch.rand(1024, 1024)
    print(f"a large matrix product: {2 * 1024**3 / seconds_each(lambda: square @ square, 20) / 1e9:.0f} GFLOP/s")
    profile("resnet", LENGTH, 20)
    profile("wavenet", LENGTH, 20)
    profile("inception_adaboost", SAMPLES, 2)
