"""The machine: its device, threads and memory, and what a result records of it."""

import os
import platform
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

lazy import psutil
lazy import torch
lazy from joblib import cpu_count
lazy from threadpoolctl import threadpool_limits

from ecgrepro.config.paths import HOME
from ecgrepro.config.settings import Settings
from ecgrepro.digests import digest
from ecgrepro.errors import UserError

PACKAGES = ("ecgrepro", "numpy", "scipy", "scikit-learn", "torch", "pytorch-lightning", "numba", "wfdb", "optuna")


@cache
def device(wanted: str) -> str:
    """`cpu` or a CUDA device. torch is slow to import, so it is asked only where there is an NVIDIA driver."""
    if wanted == "cpu" or (wanted == "auto" and not shutil.which("nvidia-smi")):
        return "cpu"
    devices = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if wanted == "auto":
        return "cuda" if devices else "cpu"
    if wanted not in devices and not (wanted == "cuda" and devices):
        raise UserError(f"device={wanted} is not available here. Use one of: {', '.join(['auto', 'cpu', *devices])}.")
    return wanted


def threads(settings: Settings) -> int:
    """Threads for each of the `jobs`, so that together they fill the cores that this process may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    total = settings.threads or min(cpu_count(), int(asked) * settings.job_count if asked.isdigit() else cpu_count())
    return max(1, total // settings.job_count)


@contextmanager
def limited(count: int) -> Iterator[None]:
    """Hold every numerical library that is loaded to `count` threads."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(count)
    with threadpool_limits(count):
        yield


@contextmanager
def peak_memory() -> Iterator[list[int]]:
    """A one-item list with the most resident bytes seen while the block runs."""
    process, done = psutil.Process(), threading.Event()
    peak = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.1):
            peak[0] = max(peak[0], process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def _cpu_kind() -> str | None:
    """A digest of the processor's model and instructions, as cloud machines give unlike processors one name."""
    with suppress(OSError):
        first = Path("/proc/cpuinfo").read_text().partition("\n\n")[0].splitlines()
        return digest([line for line in first if line.startswith(("cpu family", "model", "flags", "Features"))])[:12]
    return None


def hardware(device: str, threads: int) -> dict[str, Any]:
    cpu = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        cpu = next(line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    torch = sys.modules.get("torch")
    gpu = torch.cuda.get_device_name(device) if device != "cpu" and torch and torch.cuda.is_initialized() else None
    return {"system": platform.system(), "cpu": cpu, "cpu_kind": _cpu_kind(), "threads": threads, "gpu": gpu}


@cache
def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for name in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


@cache
def commit() -> str | None:
    """The checkout's commit, with `-dirty` if its code or configs differ from it; None outside a checkout."""
    if not (HOME / ".git").exists() or not shutil.which("git"):
        return None

    def git(*arguments: str) -> str:
        return subprocess.run(["git", "-C", HOME, *arguments], capture_output=True, text=True).stdout.strip()

    changed = git("--no-optional-locks", "status", "--porcelain", "benchmarks/ecgrepro", "methods", "conf")
    return git("rev-parse", "HEAD") + ("-dirty" if changed else "")
