"""INCART and the European ST-T Database from their real headers and annotations, and CinC 2017 as wget leaves it."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ecgrepro
from ecgrepro import UserError, load_dataset
from ecgrepro.config import catalog
from ecgrepro.data.builtin_readers import reader_of
from ecgrepro.data.dataset import Record
from ecgrepro.data.labels_only import load_labels
from ecgrepro.data.load import group
from ecgrepro.data.wfdb_files import read_marks
from ecgrepro.method import Recording
from ecgrepro.tasks import splits

EARLY_BEATS = ["I04", "I17", "I35", "I44", "I57", "I72", "I74"]


def with_stand_ins(source, names):
    """A copy of some records, with spikes at the beats for signals. Of each header only the checksums are changed."""
    folder = Path("copy")
    folder.mkdir()
    for name in names:
        shutil.copyfile(source / f"{name}.atr", folder / f"{name}.atr")
        lines = [line.split(" ") for line in (source / f"{name}.hea").read_text().splitlines()]
        leads, fs, length = map(int, lines[0][1:4])
        for words in lines[1 : 1 + leads]:
            words[6] = "0"
        (folder / f"{name}.hea").write_text("".join(" ".join(words) + "\n" for words in lines))
        signal = np.zeros((length, leads), "<i2")
        beats = read_marks(source / name, "atr", fs)[0]
        signal[np.clip(beats[:, None] + np.arange(-4, 5), 0, length - 1)] = int(lines[1][2])
        if lines[1][1] == "212":
            first, second = signal.T
            signal = np.column_stack([first & 255, first >> 8 | second >> 8 << 4, second & 255]).astype(np.uint8)
        signal.tofile(folder / f"{name}.dat")
    return folder


def test_all_of_incart(data_dir, monkeypatch):
    """Its 830 MB of signals would be slow to write, so here they alone are left out."""

    def flat(path, *_):
        comments = [line[1:].strip() for line in Path(f"{path}.hea").read_text().splitlines() if line[:1] == "#"]
        return Recording(np.full((462_600, 1), int(path.name[1:]), np.float32), 257, ("II",)), comments

    monkeypatch.setattr("ecgrepro.data.builtin_readers.read_signal", flat)
    spec = catalog.dataset("incart")
    records = [
        Record(each.name, each.patient, each.signal[:1], each.fs, each.leads, each.samples, each.symbols)
        for each in reader_of(spec).read(spec, data_dir / spec.folder)
    ]
    incart = ecgrepro.Dataset(spec, tuple(records))
    assert (len(records), len({each.patient for each in records})) == (75, 32)
    # By symbol: N 150,410, R 3,174, j 92, n 32, B 1; A 1,944, S 16; V 20,013; F 219; Q 6.
    assert np.bincount(incart.labels).tolist() == [153_709, 1_960, 20_013, 219, 6]
    assert [each.name for each in records if each.samples[0] < 0] == EARLY_BEATS
    tested = Counter(patient for fold in splits.patient_cv(incart) for patient in set(fold.test.patients))
    assert (len(tested), max(tested.values())) == (32, 1)


def test_incart_is_run_and_its_own_template_scored(data_dir, settings):
    names = ["I03", "I04", "I17", "I35"]
    incart = load_dataset("incart", path=with_stand_ins(data_dir / "incartdb/1.0.0", names), records=names)
    assert [each.patient for each in incart.records] == ["patient 2", "patient 2", "patient 8", "patient 16"]
    assert (incart.records[0].fs, incart.records[0].leads[:2]) == (257, ("II", "V1"))
    assert incart.records[0].signal.max() == pytest.approx(1)
    ecgrepro.write_template("rows.csv", incart, "patient_cv", settings=settings)
    rows = pd.read_csv("rows.csv").assign(predicted="N")
    assert (rows["sample"] < 0).sum() == 3
    scored = ecgrepro.score(rows, incart, "patient_cv", name="All N", settings=settings)
    (majority,) = ecgrepro.evaluate("majority", incart, "patient_cv", settings=settings)
    (nearest,) = ecgrepro.evaluate("nearest_neighbor", incart, "patient_cv", settings=settings)
    assert scored.patients == majority.patients
    assert np.sum(nearest.confusion) == len(incart.labels)


def test_all_of_edb(data_dir):
    edb = load_labels(catalog.dataset("edb"))
    assert len(edb.records) == 90
    assert len({each.patient for each in edb.records}) == 78  # The 79 subjects, with a disputed pair joined.
    assert np.bincount(edb.labels).tolist() == [784_638, 1_095, 4_467, 354, 11]
    assert len(edb.labels) == 790_565
    assert any({"e0118", "e0119", "e0121", "e0122"} <= set(fold.test.names) for fold in splits.patient_cv(edb))


def test_edb_is_read_from_its_own_headers(data_dir):
    names = ["e0103", "e0118", "e0119"]
    edb = load_dataset("edb", path=with_stand_ins(data_dir / "edb/1.0.0", names), records=names)
    assert (edb.records[0].fs, edb.records[0].leads, len(edb.records[0].signal)) == (250, ("MLIII", "V4"), 1_800_000)
    assert edb.records[0].patient != edb.records[1].patient == edb.records[2].patient
    assert np.array_equal(edb.labels, load_labels(catalog.dataset("edb", records=names)).labels)


@pytest.mark.parametrize("listing", [None, "A00/\nA01/\n", "A00/A00001\nA00/A00004\nA01/A01000\n"])
@pytest.mark.parametrize(("named", "labels_in"), [("", ""), ("", "training"), ("training", "training")])
def test_cinc2017_as_wget_leaves_it(data_dir, listing, named, labels_in):
    source, root, names = data_dir / "challenge-2017/1.0.0", Path("1.0.0"), ["A00001", "A00004", "A01000"]
    for name in names:
        (root / "training" / name[:3]).mkdir(parents=True, exist_ok=True)
        (root / "training" / name[:3] / "index.html").write_text("<html>")
        for path in source.glob(f"training2017/{name}.*"):
            shutil.copyfile(path, root / "training" / name[:3] / path.name)
    shutil.copytree(source / "validation", root / "validation", copy_function=shutil.copyfile)
    if listing:
        (root / "training/RECORDS").write_text(listing)
    rows = "".join(f"{row[:3]}/{row}" for row in (source / "REFERENCE-v3.csv").read_text().splitlines(keepends=True))
    (root / labels_in / "REFERENCE-v3.csv").write_text(rows)

    spec = catalog.dataset("cinc2017", path=str(root / named), count=3)
    wget, zipped = load_dataset(spec), load_dataset("cinc2017", records=names)
    assert wget.select().data_digest == zipped.select().data_digest
    assert wget.select().split_digest == zipped.select().split_digest
    assert group(wget, "validation") == group(zipped, "validation")
    assert load_dataset(spec, records=["A01000"]).names.tolist() == ["A01000"]
    reader = reader_of(spec)
    assert np.array_equal(reader.first_lead(spec, reader.locate(spec), "A01000")[0], zipped.records[2].signal[:, 0])
    (root / labels_in / "REFERENCE-v3.csv").write_text(rows.replace(",N", ",O", 1))
    with pytest.raises(UserError, match="Damaged"):
        load_dataset(spec)
