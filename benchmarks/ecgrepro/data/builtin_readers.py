"""The readers that a dataset's YAML file can name by a word. wfdb and pandas are imported only to decode."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.data import download
from ecgrepro.data.dataset import Record
from ecgrepro.data.leads import Wanted
from ecgrepro.data.reader import Annotations, Reader
from ecgrepro.data.record_lists import CHALLENGE_FOLDERS, label_file, record_name, record_names
from ecgrepro.data.synthetic import generate
from ecgrepro.errors import PluginError, UserError, unknown
from ecgrepro.method import Floats, Ints, Recording, progress
from ecgrepro.modules import imported
lazy from ecgrepro.data.heartbeat_rows import read_rows
lazy from ecgrepro.data.wfdb_files import header_comment, read_beats, read_marks, read_rate, read_signal

ROW_FILES = {"train": "mitbih_train.csv", "test": "mitbih_test.csv"}
Marks = tuple[Ints, np.ndarray]


def _whole_strip(label: str) -> Marks:
    return np.zeros(1, np.int64), np.array([label])


@lru_cache(maxsize=24)
def _first_lead(path: Path, lead: Wanted, all_leads: bool) -> tuple[Floats, float, str]:
    recording = read_signal(path, lead, all_leads)[0]
    return recording.lead(), recording.fs, recording.leads[0]


@lru_cache(maxsize=4)
def _annotations(root: Path, names: tuple[str, ...], annotator: str) -> dict[str, Annotations]:
    rates = {name: read_rate(root / name) for name in names}
    return {name: (fs, *read_marks(root / name, annotator, fs)) for name, fs in rates.items()}


class WfdbReader(Reader):
    """WFDB records as strips, whose labels are in a file of their own."""

    def locate(self, spec: DatasetSpec) -> Path:
        root = download.locate(spec)
        return next((root / name for name in CHALLENGE_FOLDERS if (root / name).is_dir()), root)

    def suffixes(self, spec: DatasetSpec) -> list[str]:
        return ["hea"]

    def marks(self, spec: DatasetSpec, path: Path, recording: Recording, comments: Sequence[str]) -> Marks:
        return _whole_strip("")

    def read(self, spec: DatasetSpec, root: Path) -> Iterator[Record]:
        names, needed = record_names(spec, root), self.suffixes(spec)
        download.require([root / f"{name}.{suffix}" for name in names for suffix in needed], spec)
        sums = download.checksums(root)
        listed = [root / file for name in names for end in (*needed, "dat", "xyz") if (file := f"{name}.{end}") in sums]
        download.require(listed, spec)
        download.verify(root, listed, sums)
        for file in progress(names, f"reading {spec.name}"):
            name = record_name(spec, file)
            path, patient = root / file, name
            recording, comments = read_signal(path, spec.lead, spec.all_leads)
            if spec.patient_from == "header":
                patient = f"patient {header_comment(path, comments, 'patient').split()[0]}"
            elif spec.patient_from == "folder":
                patient = path.parent.name
            marks = self.marks(spec, path, recording, comments)
            yield Record(name, patient, recording.signal, recording.fs, recording.leads, *marks)

    def annotations(self, spec: DatasetSpec, root: Path) -> dict[str, Annotations] | None:
        if spec.label_set.file is None:
            return None
        return {name: (1.0, *_whole_strip(label)) for name, label in label_file(spec, spec.label_set.file).items()}

    def first_lead(self, spec: DatasetSpec, root: Path, name: str) -> tuple[Floats, float]:
        return self._first_lead(spec, root, name)[:2]

    def first_lead_name(self, spec: DatasetSpec, root: Path, name: str) -> str:
        return self._first_lead(spec, root, name)[2]

    def _first_lead(self, spec: DatasetSpec, root: Path, name: str) -> tuple[Floats, float, str]:
        if not (root / f"{name}.hea").exists():
            name = next((file for file in record_names(spec, root) if record_name(spec, file) == name), name)
        return _first_lead(root / name, spec.lead, spec.all_leads)


class AnnotatedWfdbReader(WfdbReader):
    """WFDB records with an annotation file of beats."""

    def locate(self, spec: DatasetSpec) -> Path:
        return download.locate(spec)

    def suffixes(self, spec: DatasetSpec) -> list[str]:
        return ["hea", spec.annotator]

    def marks(self, spec: DatasetSpec, path: Path, recording: Recording, comments: Sequence[str]) -> Marks:
        return read_beats(spec, path, recording)

    def annotations(self, spec: DatasetSpec, root: Path) -> dict[str, Annotations] | None:
        if spec.patient_from == "header":
            return None
        return _annotations(root, tuple(record_names(spec, root)), spec.annotator)


class DiagnosedWfdbReader(WfdbReader):
    """WFDB records as strips, labelled by their header's reason for admission."""

    def locate(self, spec: DatasetSpec) -> Path:
        return download.locate(spec)

    def marks(self, spec: DatasetSpec, path: Path, recording: Recording, comments: Sequence[str]) -> Marks:
        return _whole_strip(header_comment(path, comments, "Reason for admission"))


class HeartbeatRowsReader(Reader):
    """The two heartbeat CSVs, whose rows are strips."""

    def read(self, spec: DatasetSpec, root: Path) -> Iterator[Record]:
        download.require([root / name for name in ROW_FILES.values()], spec)
        for side, name in ROW_FILES.items():
            yield from read_rows(root / name, side)

    def groups(self, records: Sequence[Record]) -> dict[str, tuple[str, ...]]:
        return {side: tuple(each.name for each in records if each.name.startswith(side)) for side in ROW_FILES}


class SyntheticReader(Reader):
    """Generated signals, which have no files."""

    synthetic = True

    def locate(self, spec: DatasetSpec) -> Path:
        return Path()

    def read(self, spec: DatasetSpec, root: Path) -> Iterator[Record]:
        return generate(spec.kind, spec.count or 1)

    def first_lead(self, spec: DatasetSpec, root: Path, name: str) -> tuple[Floats, float] | None:
        return next(((each.signal[:, 0], each.fs) for each in self.read(spec, root) if each.name == name), None)


READERS: dict[str, type[Reader]] = {
    "annotated": AnnotatedWfdbReader,
    "diagnosis": DiagnosedWfdbReader,
    "challenge": WfdbReader,
    "rows": HeartbeatRowsReader,
    "synthetic": SyntheticReader,
}


def reader_of(spec: DatasetSpec) -> Reader:
    if spec.reader in READERS:
        if spec.lead and not issubclass(READERS[spec.reader], WfdbReader):
            raise UserError(f"{spec.name} has no channels to choose from. Leave out dataset.lead.")
        return READERS[spec.reader]()
    if spec.reader.isidentifier():
        raise unknown(f"reader for {spec.name}", spec.reader, READERS)
    kind = imported(spec.reader)
    if not (isinstance(kind, type) and issubclass(kind, Reader)):
        raise PluginError(f"{spec.reader} is not a subclass of ecgrepro.Reader.")
    return kind()
