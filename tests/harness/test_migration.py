"""What earlier releases stored opens whole, and is never changed."""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from numpy.lib.recfunctions import require_fields
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.tree._tree import Tree

import ecgrepro
from ecgrepro.results.old_models import RENAMED_CLASSES, ModelUnpickler
from ecgrepro.results.predictions import read_predictions
from ecgrepro.results.store import read_result

ROOT = Path(__file__).parents[2]
(FORMAT_1,) = (Path(__file__).parent / "format-1").iterdir()
RELEASE = "9828613"
MADE_BY_THE_RELEASE = """
import time
import numpy as np
import ecgrepro
from ecgrepro.method import cached

@cached
def early(recording):
    time.sleep(0.002)
    return (np.diff(recording.beats, prepend=0) < 0.6 * recording.fs).astype(int)

class Notebook:
    def fit(self, examples, labels, context):
        pass

    def predict_proba(self, examples):
        return np.eye(5)[examples.gather(early)]

assert "release" in ecgrepro.__file__
settings = ecgrepro.Settings(device="cpu", tracking=False)
for method in (Notebook(), "goa_cnn", "cwt_cnn", "hnn", "de_chazal", "reference", "resnet", "multilayer_adaboost"):
    ecgrepro.evaluate(method, "synthetic", "patient", budget="smoke", settings=settings)
ecgrepro.evaluate("majority", "synthetic", ["beatwise", "patient_cv", "leak_control", "detected"], settings=settings)
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def keeps_all_of(written, result):
    migrated = json.loads(json.dumps(asdict(result)))
    migrated["digests"].pop("scoring")
    for trial in (trial for fold in migrated["folds"] if fold["study"] for trial in fold["study"]["trials"]):
        assert (trial.pop("finished"), trial.pop("crashed")) == ("", False)
    migrated["config"]["method"].pop("object", None)
    return {key: migrated[key] for key in written} == written | {"format": 2}


def test_format_1_keeps_every_key_and_figure():
    result = read_result(FORMAT_1)
    assert keeps_all_of(json.loads((FORMAT_1 / "result.json").read_text()), result)
    assert (result.method_version, result.task.official, result.task_details.patient_wise) == (1, False, True)
    assert result.recomputed().score == pytest.approx(result.metrics.score)


@pytest.mark.parametrize(
    ("typed", "changes"),
    [("", ["split"]), ("dataset.path=/x", ["split"]), ("'dataset.groups={test:[100]}'", ["dataset.groups"])],
)
def test_format_1_on_other_records_is_no_official_result(tmp_path, typed, changes):
    written = json.loads((FORMAT_1 / "result.json").read_text()) | {"dataset": "mitbih", "marks": []}
    (tmp_path / "result.json").write_text(json.dumps(written | {"command": f"python bench.py dataset=mitbih {typed}"}))
    result = read_result(tmp_path)
    assert (result.task.official, result.task_details.changes) == (False, changes)


@pytest.mark.parametrize("change", [{"protocol": "unheard of"}, {"config": {}}, {"protocol": "noise"}, {"format": 3}])
def test_what_cannot_be_migrated_is_named(tmp_path, change):
    (tmp_path / "result.json").write_text(json.dumps(json.loads((FORMAT_1 / "result.json").read_text()) | change))
    with pytest.raises(ecgrepro.UserError, match=r"result\.json is (damaged|in format 3)"):
        read_result(tmp_path)


@pytest.mark.parametrize(("module", "name"), RENAMED_CLASSES)
def test_a_renamed_class_is_found(module, name):
    saved = pickle.GLOBAL + f"{module}\n{name}\n".encode() + pickle.STOP
    assert ModelUnpickler(io.BytesIO(saved)).load().__name__ == RENAMED_CLASSES[module, name]


class AsBeforeCategoricalTrees(pickle.Pickler):
    """Writes trees and forests as scikit-learn 1.9 does."""

    NAMES = (
        "left_child right_child feature threshold impurity n_node_samples weighted_n_node_samples missing_go_to_left"
    )
    NODE = np.dtype(list(zip(NAMES.split(), ["i8", "i8", "i8", "f8", "f8", "i8", "f8", "u1"], strict=True)), align=True)

    def reducer_override(self, value):
        if isinstance(value, Tree):
            _, arguments, state = value.__reduce__()
            return Tree, arguments[:3], state | {"nodes": require_fields(state["nodes"], self.NODE)}
        if not isinstance(value, type) and hasattr(value, "is_categorical_"):
            build, arguments, state, *_ = value.__reduce_ex__(4)
            return build, arguments, {k: v for k, v in state.items() if "categorical" not in k and k != "_preprocessor"}
        return NotImplemented


@pytest.mark.parametrize("pickler", [AsBeforeCategoricalTrees, pickle.Pickler])
@pytest.mark.parametrize("kind", [RandomForestClassifier, GradientBoostingClassifier, AdaBoostClassifier])
def test_trees_of_either_scikit_learn_answer_as_they_did(kind, pickler):
    x, labels = np.random.default_rng(0).random((120, 4)), np.arange(60) % 3
    model = kind(n_estimators=5, random_state=0).fit(x[:60], labels)
    pickler(saved := io.BytesIO()).dump(model)
    opened = ModelUnpickler(io.BytesIO(saved.getvalue())).load()
    assert np.array_equal(opened.predict_proba(x), model.predict_proba(x))


def _in_history(commit):
    command = ["git", "-C", ROOT, "cat-file", "-e", commit]
    return shutil.which("git") and subprocess.run(command, capture_output=True).returncode == 0


# No fitted model is committed, so the release itself makes them. A shallow clone does not hold it.
if _in_history(RELEASE):

    def test_an_output_folder_of_the_first_release_opens_whole(cli, tmp_path, synthetic, settings):
        archive = [
            "git",
            "-C",
            ROOT,
            "archive",
            "-o",
            tmp_path / "release.zip",
            RELEASE,
            "benchmarks",
            "methods",
            "conf",
        ]
        subprocess.run(archive, check=True)
        shutil.unpack_archive("release.zip", "release")
        code = os.pathsep.join(str(tmp_path / "release" / each) for each in ("benchmarks", "methods"))
        subprocess.run([sys.executable, "-c", MADE_BY_THE_RELEASE], env=os.environ | {"PYTHONPATH": code}, check=True)
        before = contents(settings.results)

        results = ecgrepro.load_results()
        assert len(results) == 13
        for result in results:
            assert keeps_all_of(json.loads(before[settings.results / result.id / "result.json"]), result)
        assert "13 of yours" in cli("report")[1]
        assert cli("track")[0] == 0 and len(list(Path("runs/tracked").glob("*/*"))) == 13
        for result in (each for each in results if each.budget == "smoke"):
            stored = read_predictions(settings.results / result.id)
            stored = stored[stored["record"] == stored["record"][0]].set_index("sample").filter(regex="^p_")
            recording = synthetic.select(result.folds[0].test_records[:1]).recordings[0]
            table = ecgrepro.predict(result, recording, save=False).table.set_index("sample")
            assert table.loc[stored.index, stored.columns].to_numpy() == pytest.approx(stored.to_numpy(), abs=2e-6)
        assert cli("method=majority dataset=synthetic floors=false")[0] == 0
        assert before.items() <= contents(settings.results).items()
