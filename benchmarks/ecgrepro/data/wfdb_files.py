"""Reading WFDB records: signals in mV with the leads in a fixed order, and annotations."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import wfdb

from ecgrepro.config.dataset_spec import BEAT_SYMBOLS, OTHER_SYMBOLS, DatasetSpec
from ecgrepro.data.amplitude import agreed_scale, voltages
from ecgrepro.data.leads import Wanted, choose_leads, lead_order
from ecgrepro.data.sampling import side_by_side
from ecgrepro.errors import UserError, some
from ecgrepro.method import Recording

DEFAULT_GAIN = 200  # What a gain of 0 in a header means.


@contextmanager
def reading(what: object, form: str = "WFDB") -> Iterator[None]:
    """Name the file when a library cannot read it; what it raises depends on the damage."""
    try:
        yield
    except FileNotFoundError as error:
        raise UserError(f"{error.filename or what} is missing.") from None
    except UserError, MemoryError:
        raise
    except Exception as error:
        raise UserError(f"{what} is damaged, or is not in {form} format: {error}") from None


def _check_sums(path: Path, data: Any) -> None:
    """The 16-bit sums in the header are the only check on a copy that has no checksum list."""
    for values, channel in zip(data.signals.values, data.metadata.channels, strict=True):
        stored, scale = channel.storage, channel.logical
        plain = stored is not None and stored.samples_per_frame == 1 and stored.format in ("16", "80", "212")
        if plain and stored.checksum and not np.isnan(values).any():
            total = np.rint(values * (scale.adc_gain or DEFAULT_GAIN)).sum(dtype=np.int64)
            total += (scale.baseline or 0) * len(values)
            if (total - stored.checksum) % 2**16:
                raise UserError(f"{path.parent / stored.file_name} is damaged: it fails the checksum in its header.")


def read_header(path: Path) -> tuple[Any, Sequence[Any]]:
    """The header of the record at `path` (no suffix), and its channels. A multi-segment record's first lists them."""
    with reading(f"{path}.hea"):
        header = described = wfdb.read_header(f"{path}.hea")
        if isinstance(header, wfdb.MultiSegmentHeader):
            first = next(each.name for each in header.segments if each.name != "~")
            described = wfdb.read_header(path.parent / f"{first}.hea")
    if isinstance(described, wfdb.MultiSegmentHeader):
        raise UserError(f"{path}.hea has a segment that itself has segments, which WFDB does not allow.")
    if not described.signals:
        raise UserError(f"{path}.hea lists no signals.")
    return header, described.signals


def lead_places(path: Path, channels: Sequence[Any], wanted: Wanted, key: str, all_leads: bool = False) -> list[int]:
    """Which channels to read, in order."""
    names = [channel.name or "" for channel in channels]
    if all_leads and not wanted:
        places = lead_order([name or f"lead {number}" for number, name in enumerate(names, 1)])
    else:
        places = choose_leads(path, names, wanted, key)
    return voltages(path, places, names, [channel.units for channel in channels])


def read_channels(path: Path, places: list[int], units: str | None = None) -> Recording:
    """Some channels in mV, with every sample that the first has in a frame."""
    with reading(f"{path} (its header or signal file)"):
        data = wfdb.read_record(f"{path}.hea", layout="expanded", resolution=32, channels=places)
        _check_sums(path, data)
    channels = data.metadata.signals
    names = tuple(channel.name or f"lead {place + 1}" for channel, place in zip(channels, places, strict=True))
    scales = [agreed_scale(path, name, each.units or "mV", units) for name, each in zip(names, channels, strict=True)]
    fs = float(data.metadata.fs * data.signals.samples_per_frame[0])
    return Recording(side_by_side(data.signals.values, scales), fs, names)


def read_signal(path: Path, lead: Wanted = None, all_leads: bool = False) -> tuple[Recording, tuple[str, ...]]:
    """The ECG leads of a database's record at `path` (no suffix), and its header's comments."""
    header, channels = read_header(path)
    recording = read_channels(path, lead_places(path, channels, lead, "dataset.lead", all_leads))
    return recording, tuple(comment.strip() for comment in header.comments or ())


def _require_end_mark(path: Path) -> None:
    """An annotation file ends in a word of zeros. wfdb reads one that was cut short without complaint."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - 2))
        if size % 2 or file.read() != bytes(2):
            raise UserError(f"{path} is cut short, or is not a WFDB annotation file: it has no end mark.")


def read_marks(path: Path, annotator: str, fs: float) -> tuple[np.ndarray, np.ndarray]:
    """The sample numbers, at `fs`, and the symbols of an annotation file, in time order."""
    with reading(f"{path}.{annotator}"):
        _require_end_mark(Path(f"{path}.{annotator}"))
        marks = wfdb.read_annotations(path, annotator=annotator)
    samples = np.rint(marks.sample * (fs / (marks.fs or fs))).astype(np.int64)
    order = np.argsort(samples, kind="stable")
    return samples[order], np.array(marks.symbol, str)[order]


def header_comment(path: Path, comments: Sequence[str], start: str) -> str:
    for comment in comments:
        if found := re.match(rf"{start}\W+(.+)", comment, re.IGNORECASE):
            return found[1].strip()
    raise UserError(f"{path}.hea has no '# {start}' line.")


def read_beats(spec: DatasetSpec, path: Path, recording: Recording) -> tuple[np.ndarray, np.ndarray]:
    """The annotations of the record at `path`, unless they hold an unknown symbol or overrun the signal."""
    samples, symbols = read_marks(path, spec.annotator, recording.fs)
    mapped = (symbols for labels in spec.all_label_sets.values() for symbols in labels.classes.values())
    if strange := sorted(set(symbols.tolist()) - BEAT_SYMBOLS.union(OTHER_SYMBOLS, *mapped)):
        raise UserError(
            f"{path}.{spec.annotator} has the unknown beat symbol {some(map(repr, strange))}. Relabel those "
            "beats, or give the symbol a class in the dataset's label_sets."
        )
    if late := np.count_nonzero(samples[np.isin(symbols, list(BEAT_SYMBOLS))] > len(recording.signal)):
        raise UserError(f"{path}.{spec.annotator} has {late} beat(s) past the end of the signal.")
    return samples, symbols


def read_rate(path: Path) -> float:
    with reading(f"{path}.hea"):
        return float(wfdb.read_header(path).fs)
