"""From a dataset's description to its labelled records."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ecgrepro.data import download
from ecgrepro.data.dataset import Dataset, Record, Stored, remembered
from ecgrepro.data.patients import with_patients
from ecgrepro.data.spec import DatasetSpec
from ecgrepro.data.synthetic import generate
from ecgrepro.data.tables import match_records, read_table, read_text
from ecgrepro.digests import digest, source_digest
from ecgrepro.errors import UserError, some
from ecgrepro.files import atomic, locked
from ecgrepro.method import progress

ROW_FILES = {"train": "mitbih_train.csv", "test": "mitbih_test.csv"}
CHALLENGE_FOLDER = "training2017"


def load(spec: DatasetSpec, cache: Path | None = None) -> Dataset:
    """Read a database. With a `cache` folder its signals are decoded once, then mapped from there."""
    if spec.reader == "synthetic":
        root, records = None, tuple(generate(spec.kind, spec.count or 1))
    else:
        root = download.locate(spec)
        records = _records(spec, root, cache)
    groups = dict(spec.groups)
    if spec.reader == "rows":
        groups = {side: tuple(each.name for each in records if each.name.startswith(side)) for side in ROW_FILES}
    dataset = with_patients(Dataset(spec, records, groups), root)
    marks = {
        "synthetic": spec.reader == "synthetic",
        "record-wise": dataset.spec.grouping != "patient",
        "subset": spec.records is not None,
    }
    return relabelled(replace(dataset, marks=tuple(mark for mark, holds in marks.items() if holds)), spec.labels)


@remembered
def relabelled(dataset: Dataset, labels: str | None) -> Dataset:
    """The same records under another label set; `None` is the default one."""
    spec = replace(dataset.spec, labels=labels)
    if spec.label_set.file is None:
        return dataset if spec.label_name == dataset.spec.label_name else replace(dataset, spec=spec, kept=None)
    symbols = label_file(spec, spec.label_set.file)
    known = {symbol for members in spec.label_set.classes.values() for symbol in members}
    if wrong := [record.name for record in dataset.records if symbols.get(record.name) not in known]:
        raise UserError(f"{spec.label_set.file} has no valid label for {len(wrong)} record(s): {some(wrong)}.")
    records = tuple(replace(record, symbols=np.array([symbols[record.name]])) for record in dataset.records)
    return replace(dataset, spec=spec, records=records, kept=None)


def label_file(spec: DatasetSpec, name: str) -> dict[str, str]:
    """The labels in one of the database's `record,label` files, by record."""
    root = download.locate(spec)
    if root.name == CHALLENGE_FOLDER and not (root / name).exists():
        root = root.parent
    download.require([root / name], spec)
    download.verify(root, [root / name], {file: sha for file, sha in spec.downloads.items() if sha})
    columns = read_table(root / name, ["record", "label"], headerless=True).columns
    return {record.rsplit("/")[-1]: label for record, label in zip(columns["record"], columns["label"], strict=True)}


def group(dataset: Dataset, name: str) -> tuple[str, ...]:
    """The records of a named group, which a label file may list."""
    if name in dataset.spec.group_files:
        dataset = replace(dataset, groups={name: tuple(label_file(dataset.spec, dataset.spec.group_files[name]))})
    return dataset.group(name)


def record_names(spec: DatasetSpec, root: Path) -> list[str]:
    if (root / "RECORDS").is_file():
        download.verify(root, [root / "RECORDS"], download.checksums(root))
        names = [line.strip() for line in read_text(root / "RECORDS").splitlines() if line.strip()]
    else:
        names = sorted(path.relative_to(root).as_posix()[:-4] for path in root.rglob("[!.]*.hea"))
    if spec.records is not None:
        return [found or name for name, found in zip(spec.records, match_records(spec.records, names), strict=True)]
    if not names:
        raise UserError(f"{root} holds no WFDB records (.hea files).")
    if spec.count not in (None, len(names)):
        raise UserError(
            f"{root} holds {len(names):,} records, but {spec.title} has {spec.count:,}. Complete the copy and its "
            "RECORDS file, or name a part with 'dataset.records=[A,B]'."
        )
    return names


def _records(spec: DatasetSpec, root: Path, cache: Path | None) -> tuple[Record, ...]:
    if spec.reader == "challenge" and (root / CHALLENGE_FOLDER).is_dir():
        root /= CHALLENGE_FOLDER

    def decode() -> Iterator[Record]:
        if spec.reader == "rows":
            from ecgrepro.data.heartbeat_rows import read_rows

            download.require([root / name for name in ROW_FILES.values()], spec)
            for side, name in ROW_FILES.items():
                yield from read_rows(root / name, side)
            return
        from ecgrepro.data.wfdb_files import read_record

        names = record_names(spec, root)
        needed = ["hea", spec.annotator] if spec.reader == "annotated" else ["hea"]
        download.require([root / f"{name}.{suffix}" for name in names for suffix in needed], spec)
        sums = download.checksums(root)
        listed = [root / file for name in names for end in (*needed, "dat", "xyz") if (file := f"{name}.{end}") in sums]
        download.require(listed, spec)
        download.verify(root, listed, sums)
        for name in progress(names, f"reading {spec.name}"):
            yield read_record(spec, root / name, name)

    if cache is None:
        return tuple(decode())
    place = cache / "signals" / f"{spec.name}-{digest(str(root), repr(replace(spec, labels=None)))[:12]}"
    return _stored(place, digest(_file_states(root), source_digest(__name__))[:16], decode)


def _file_states(root: Path) -> list[tuple[str, int, int, int]]:
    """Enough of each file to tell that it has changed, and must be checked and decoded again."""
    states = []
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if not (Path(folder, name) / "locks").is_dir()]  # Our own output.
        for name in files:
            with suppress(FileNotFoundError):
                status = os.stat(f"{folder}/{name}")  # noqa: PTH116 - pathlib doubles the time for 17,000 files.
                states.append((f"{folder}/{name}", status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return sorted(states)


def _stored(folder: Path, version: str, decode: Callable[[], Iterable[Record]]) -> tuple[Record, ...]:
    signals, index = folder.resolve() / f"{version}.f32", folder / f"{version}.pickle"
    with locked(folder.with_suffix(".lock"), "reading the database"):
        if not (signals.exists() and index.exists()):
            for outdated in folder.glob("*"):
                outdated.unlink()
            records = []
            with atomic(signals) as file:
                for record in decode():
                    records.append(replace(record, source=Stored(Path(), file.tell() // 4, record.signal.shape)))
                    file.write(np.ascontiguousarray(record.signal).data)
            with atomic(index) as file:
                pickle.dump(records, file)
        records = pickle.loads(index.read_bytes())
    return tuple(replace(record, source=replace(record.source, path=signals)) for record in records)
