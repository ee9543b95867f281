"""A database's decoded signals in one file, which every run and worker maps."""

import pickle
import uuid
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
lazy from filelock import FileLock, Timeout

from ecgrepro.caching.sealed import large_checksum, read_sealed, write_sealed
from ecgrepro.caching.source import harness_digest, source_of
from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.data.dataset import MappedSignal, Record
from ecgrepro.digests import digest
from ecgrepro.files import atomic, locked, states, walk

_PROCESS = uuid.uuid4().hex[:12]
_leases: dict[Path, Any] = {}
"""The locks that this process holds, on the signals that it uses."""


def _lock_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")


def _folders(spec: DatasetSpec, root: Path) -> list[Path]:
    """The database's folder, and any hidden or outside one that the name of a record leads to."""
    listed = (root / "RECORDS").read_text(errors="replace").splitlines() if (root / "RECORDS").is_file() else []
    outside = (name.strip() for name in (*listed, *(spec.records or ())) if name.startswith(("/", ".")) or "/." in name)
    return [root, *sorted({(root / name).parent for name in outside})]


def _version(spec: DatasetSpec, root: Path) -> str:
    files = states(file for folder in _folders(spec, root) for file in walk(folder))
    plugin = source_of([spec.reader]).digest if "." in spec.reader or ":" in spec.reader else ""
    return digest(files, harness_digest("data", "method.py", "config/dataset_spec.py"), plugin)[:16]


def _lease(signals: Path) -> None:
    """Keep others from deleting the signals for as long as this process lives, since its workers open them later."""
    path = signals.with_suffix(f".{_PROCESS}.lease")
    if path not in _leases:
        _leases[path] = FileLock(path, thread_local=False)
        _leases[path].acquire()


def _is_held(lease: Path) -> bool:
    if lease in _leases:
        return True
    try:
        with FileLock(lease, blocking=False):
            return False
    except Timeout:
        return True


def _delete_unused(folder: Path, kept: Collection[Path] = ()) -> None:
    spared = set(kept)
    for lease in filter(_is_held, list(folder.glob("*.lease"))):
        spared |= {lease, lease.with_suffix("").with_suffix(".f32")}
    for path in set(folder.glob("*")) - spared:
        with suppress(OSError):  # Windows keeps a file that is mapped.
            path.unlink()


def _stored(index: Path) -> tuple[Path, list[Any]] | None:
    """The file of signals and its records, unless either file is absent or damaged."""
    if (content := read_sealed(index)) is None:
        return None
    name, checksum, records = pickle.loads(content)
    signals = index.with_name(name)
    return (signals, records) if large_checksum(signals) == checksum else None


def _store(index: Path, decoded: Iterable[Record]) -> tuple[Path, list[Any]]:
    """Under a new name, since a process may still have a damaged file mapped under the old one."""
    signals, records = index.with_name(f"{uuid.uuid4().hex}.f32"), []
    with atomic(signals) as file:
        for record in decoded:
            records.append(replace(record, source=MappedSignal(Path(), file.tell() // 4, record.signal.shape)))
            file.write(np.ascontiguousarray(record.signal).data)
    write_sealed(index, pickle.dumps((signals.name, large_checksum(signals), records)))
    return signals, records


def mapped(spec: DatasetSpec, root: Path, cache: Path, decode: Callable[[], Iterable[Record]]) -> tuple[Record, ...]:
    """The records of `decode()`, which is called only if a file, the code that reads it or the cache has changed."""
    # What is applied after decoding must not cost another copy of the signals.
    decoded = replace(spec, labels=None, classes=None, split=None, train_on=(), groups={}, same_patient=())
    folder = (cache / "signals" / f"{spec.name}-{digest(str(root), repr(decoded))[:12]}").resolve()
    index = folder / f"{_version(spec, root)}.pickle"
    with locked(_lock_of(folder), "reading the database"):
        if (stored := _stored(index)) is None:
            _delete_unused(folder)
            stored = _store(index, decode())
        signals, records = stored
        _lease(signals)
        _delete_unused(folder, kept=(index, signals))
    return tuple(replace(record, source=replace(record.source, path=signals)) for record in records)


def clear(cache: Path) -> None:
    """Delete all decoded signals but those that another process is using."""
    for folder in (cache / "signals").resolve().glob("*/"):
        with locked(_lock_of(folder), "reading the database"):
            for lease in [path for path in _leases if path.parent == folder]:
                _leases.pop(lease).release()
            _delete_unused(folder)
