"""Writes that survive a kill or a full disk, locks that die with their process, and walking a folder."""

import io
import os
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
lazy from filelock import FileLock, Timeout


@contextmanager
def atomic(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """Open a file for writing so that it appears whole or not at all.

    Args:
        path: the file. Its folder is made if need be.
        durable: wait for the disk, so that the file is whole after a power cut too.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_array(path: Path, array: NDArray[Any]) -> None:
    """Through memory, because numpy's own writer does not say that the disk is full."""
    content = io.BytesIO()
    np.save(content, array)
    with atomic(path) as file:
        file.write(content.getbuffer())


def write_text(path: Path, text: str) -> None:
    with atomic(path) as file:
        file.write(text.encode())


@contextmanager
def locked(path: Path, doing: str | None = None) -> Iterator[None]:
    """Hold the lock file `path`; if another process has it, say what that one is `doing` and wait."""
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if doing:
            print(f"Waiting for another process that is {doing}.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def walk(root: Path) -> Iterator[str]:
    """Every file under a folder, through symbolic links too, apart from hidden folders and ecgrepro's own output."""
    visited = set()
    for folder, subfolders, files in os.walk(root, followlinks=True):
        visited.add(os.path.realpath(folder))
        paths = (Path(folder, name) for name in sorted(subfolders) if not name.startswith((".", "__pycache__")))
        subfolders[:] = [
            path.name for path in paths if os.path.realpath(path) not in visited and not (path / "locks").is_dir()
        ]
        yield from (f"{folder}/{name}" for name in sorted(files))  # Text, as pathlib doubles the time of a large walk.


def states(files: Iterable[str]) -> list[tuple[str, int, int, int]]:
    """Each file's name, size and times: enough to tell that it has changed. One that has vanished is left out."""
    found = []
    for file in files:
        with suppress(FileNotFoundError):
            status = os.stat(file)  # noqa: PTH116
            found.append((file, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return found
