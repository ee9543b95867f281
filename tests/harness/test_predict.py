"""`predict`: unreadable stretches, the summary, folders, and the model that is used when none is named."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wfdb
from matplotlib.colors import to_rgb
from matplotlib.image import imread

import ecgrepro
import fabricate
from ecgrepro import Recording, prediction_api
from ecgrepro.config import catalog
from ecgrepro.data.synthetic import generate
from ecgrepro.inference import defaults, stored_results
from ecgrepro.inference.gaps import closed_up, find_beats
from ecgrepro.inference.summary import summarise_labels
from ecgrepro.report.recording_plot import UNREADABLE

FS = 250
RECORD = next(generate("beat", 1, 60))


@pytest.fixture(scope="module")
def model(tmp_path_factory, synthetic):
    settings = ecgrepro.Settings(tmp_path_factory.mktemp("runs"), tracking=False)
    return settings.results / ecgrepro.evaluate("nearest_neighbor", synthetic, budget="smoke", settings=settings)[0].id


def save_csv(path, signal):
    pd.DataFrame(signal, columns=["II", "V1"]).round(3).to_csv(path, index=False)


def spoilt(fault):
    signal, stretch = RECORD.signal.copy(), slice(20 * FS, 32 * FS)
    time = np.arange(12 * FS)[:, None] / FS
    noise = np.random.default_rng(0).normal(0, 0.3, (12 * FS, 2))
    signal[stretch] = {"missing": np.nan, "off": 0.0, "hum": np.sin(2 * np.pi * 50 * time), "noise": noise}[fault]
    return signal


@pytest.mark.parametrize("fault", ["missing", "off", "hum", "noise"])
def test_an_unreadable_stretch_has_no_labels_and_is_no_pause(model, fault):
    labelled = ecgrepro.predict(model, Recording(spoilt(fault), FS, RECORD.leads), save=False)
    ((start, stop),) = labelled.summary.unreadable
    assert start == pytest.approx(20, abs=3) and stop == pytest.approx(32, abs=3)
    assert not labelled.table["seconds"].between(start, stop).any()
    assert len(labelled.table) >= np.sum((RECORD.samples < 17 * FS) | (RECORD.samples > 35 * FS))
    assert "pause" not in labelled.summary.events_by_kind()


def test_the_unreadable_is_printed_drawn_and_written(cli, model):
    save_csv("ecg.csv", spoilt("missing"))
    status, out, _ = cli(f"predict model={model} record=ecg.csv fs=250")
    folder = Path("runs/predictions/ecg")
    summary, marks = json.loads((folder / "ecg.json").read_text()), wfdb.read_annotations(folder / "ecg.pred")
    assert status == 0 and f"Unreadable: {summary['unreadable_seconds']:.1f} s" in out and "on annotated beats" in out
    quality = np.array(marks.symbol) == "~"
    assert (marks.sample[quality] / FS).tolist() == summary["unreadable"][0]
    assert marks.subtype[quality].tolist() == [-1, 0]
    assert np.isclose(imread(folder / "ecg.png")[..., :3], to_rgb(UNREADABLE), atol=0.01).all(axis=2).mean() > 0.02


def test_a_recording_with_no_heart_gets_no_beats(cli, model):
    save_csv("noise.csv", np.random.default_rng(1).normal(0, 0.2, (30 * FS, 2)))
    status, out, _ = cli(f"predict model={model} record=noise.csv fs=250")
    assert status == 0 and "0 beat(s)" in out and "30.0 s (100.0%)" in out
    assert pd.read_csv("runs/predictions/noise/noise.csv").empty


def test_a_strip_of_noise_still_gets_a_prediction(settings):
    (result,) = ecgrepro.evaluate("majority", "synthetic_strips", settings=settings)
    noise = Recording(np.random.default_rng(1).normal(0, 0.2, 30 * FS), FS, ("I",))
    labelled = ecgrepro.predict(result, noise, settings=settings)
    assert len(labelled.table) == 1 and labelled.summary.unreadable_share == 1


def test_a_model_sees_no_long_or_short_interval_at_a_gap():
    beats = np.arange(100, 15_000, 200)
    signal = np.exp(-0.5 * ((np.arange(15_000) % 200 - 100) / 3.0) ** 2)
    for start in range(2000, 14_000, 1730):
        signal[start : start + start // 10] = np.nan
    recording = Recording(signal, FS, ("II",))
    found, unreadable = find_beats(recording)
    assert len(unreadable) == len(recording.bridged) and set(found) < set(beats)
    given = closed_up(recording, found, unreadable)
    assert set(np.diff(given.beats)) == {200}
    np.testing.assert_allclose(given.signal[given.beats], 1, atol=1e-6)


def test_the_summary_counts_what_was_planted():
    labels = "NNVVNNVVVVNSSNNSVN" + "V" + "V" + "N" * 3700
    times = np.arange(len(labels)) + 2.0 * (np.arange(len(labels)) >= 14) + 10.0 * (np.arange(len(labels)) >= 19)
    table = pd.DataFrame({"sample": (50 * times).astype(int), "seconds": times, "predicted": list(labels)})
    recording = Recording(np.zeros(50 * 3800), 50, ("II",))
    summary = summarise_labels(recording, table, np.array([[21 * 50, 30 * 50]]), catalog.dataset("mitbih"))
    events = [(each.kind, each.start, each.beats) for each in summary.events]
    assert events == [("V couplet", 2, 2), ("V run", 6, 4), ("S couplet", 11, 2), ("pause", 13, 0)]
    assert (summary.heart_rate.mean, summary.heart_rate.slowest, summary.unreadable_seconds) == (60, 48, 9)
    first, second = summary.hours
    assert (first.beats, first.counts, first.unreadable_seconds) == (3588, {"S": 3, "V": 9}, 9)
    assert first.burden["V"] == 9 / 3588 and (second.beats, second.burden) == (132, {"S": 0, "V": 0})


def test_one_bad_file_in_a_folder_is_named_and_the_rest_are_labelled(cli, model):
    Path("ward/night").mkdir(parents=True)
    save_csv("ward/a.csv", RECORD.signal)
    save_csv("ward/night/a.csv", RECORD.signal[:5000])
    for name in ("b.edf", "scan.pdf", "README.txt"):
        Path("ward", name).write_text("not a recording")
    line = f"predict model={model} record=ward fs=250 output=ward"
    status, out, err = cli(line)
    assert status == 1 and "1 of 3 recording(s) could not be labelled: b.edf" in err and "scan.pdf" in err
    assert sorted(path.name for path in Path("ward/predictions").iterdir()) == ["a", "a-2"]
    assert out.count("not for diagnosis") == 1
    Path("ward/b.edf").unlink()
    status, out, _ = cli(line)
    assert status == 0 and out.count("beat(s)") == 2


def test_with_no_model_the_default_is_fitted_once_and_kept(cli, data_dir, monkeypatch):
    quick = replace(defaults.predict_defaults(), method="majority")
    for module in (prediction_api, stored_results):
        monkeypatch.setattr(module, "predict_defaults", lambda: quick)
    assert cli("predict record=absent.csv fs=250")[0] == 1 and not Path("runs").exists()
    save_csv("ecg.csv", RECORD.signal)
    status, out, err = cli("predict record=ecg.csv fs=250 tracking=false")
    assert status == 0 and "first fitted on mitbih" in err and "detected beats (EC57)" in out
    monkeypatch.setenv("ECGREPRO_DATA", "nowhere")
    monkeypatch.setattr(ecgrepro.api, "evaluate", None)
    status, _, err = cli("predict record=ecg.csv fs=250")
    assert status == 0 and "fitted" not in err and "Using your majority result on mitbih-patient" in err


@pytest.mark.parametrize(
    ("changes", "used"),
    [({}, True), ({"budget": "smoke"}, False), ({"method_version": 0}, False), ({"standing": "variant"}, False)],
)
def test_only_todays_reference_on_the_official_task_is_the_default(settings, changes, used):
    made = replace(fabricate.result("reference"), id="reference-mitbih-patient-0", **changes)
    fabricate.write_result(made, settings.results / made.id)
    assert stored_results.default_result(settings) is None
    (settings.results / made.id / "model.pkl").touch()
    assert (stored_results.default_result(settings) is not None) == used
