"""What is reused, what is averaged, and what is superseded."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import wfdb

from ecgrepro import evaluate, load_dataset, load_results
from ecgrepro.caching import features
from ecgrepro.caching.source import source_of
from ecgrepro.caching.syntax import parsed
from ecgrepro.config import paths
from ecgrepro.method import cached
from ecgrepro.results.result_index import ResultIndex
from ecgrepro.results.store import read_results
from ecgrepro.tasks.official import TaskDigests, official_tasks
from fabricate import result, store
from faulty import Sound

ROOT = Path(__file__).parents[2]
RUN = "dataset=synthetic tracking=false floors=false"
MODEL = '''
import os
from pathlib import Path

import numpy as np

import toy
from {helper} import CLASS


class Model:
    """Always gives one answer."""

    def __init__(self, weights):
        self.answer = CLASS + int(Path(weights).read_text()) + int(Path(__file__).with_name("offset.txt").read_text())

    def fit(self, examples, labels, context):
        toy.record(step="fit")
        context.notes["answer"] = self.answer
        if edited := os.environ.get("EDIT_DURING_FIT"):
            Path(edited).write_text("CLASS = 1")

    def predict_proba(self, examples):
        return np.eye(5)[np.full(len(examples), self.answer)]
'''


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    """`method=single` is one file with a helper beside it, and `method=packed` is a package."""
    write(
        {
            "src/single.py": MODEL.format(helper="helper"),
            "src/helper.py": "CLASS = 0",
            "src/offset.txt": "0",
            "src/unrelated.py": "",
            "src/packed/__init__.py": "",
            "src/packed/model.py": MODEL.format(helper=".inner"),
            "src/packed/inner.py": "CLASS = 0",
            "src/packed/offset.txt": "0",
            "src/packed/paper.yaml": "citation: {title: A paper}",
            "weights.txt": "0",
            "conf/method/single.yaml": "target: single.Model\nparams: {weights: weights.txt}",
            "conf/method/packed.yaml": "target: packed.model.Model\nparams: {weights: weights.txt}",
        }
    )
    monkeypatch.setenv("PYTHONPATH", f"{ROOT / 'tests'}{os.pathsep}{tmp_path / 'src'}")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("ECGREPRO_CONF", str(tmp_path / "conf"))


def answers():
    return [each.folds[0].notes["answer"] for each in sorted(load_results(), key=lambda each: each.finished)]


@pytest.mark.parametrize(
    ("method", "harmless", "edits"),
    [
        ("single", ["src/unrelated.py"], ["src/helper.py", "src/offset.txt", "weights.txt"]),
        ("packed", ["src/packed/paper.yaml", "src/packed/README.md"], ["src/packed/inner.py", "src/packed/offset.txt"]),
    ],
)
def test_a_plugins_helpers_data_and_weights_decide_reuse(plugins, start, method, harmless, edits):
    def run():
        assert start(f"method={method} {RUN}").wait() == 0

    run()
    for path in Path("src").rglob("*.py"):
        path.write_text("# A comment.\n\n" + path.read_text().replace("Always gives", "It gives"))
    write(dict.fromkeys(harmless, "citation: {title: Other}"))
    run()
    assert answers() == [0]
    for name in edits:
        write({name: Path(name).read_text().replace("0", "1")})
        run()
    assert answers() == list(range(len(edits) + 1))


def test_an_edit_to_the_harness_costs_no_refit(tmp_path, monkeypatch, start, journal):
    shutil.copytree(ROOT / "benchmarks/ecgrepro", "src/ecgrepro", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(paths.CONF, "src/ecgrepro/conf")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT / 'tests'}{os.pathsep}{tmp_path / 'src'}")
    assert start(f"method=toy {RUN}").wait() == 0
    for name in ("evaluation/fitting.py", "report/terminal.py", "method.py", "data/load.py"):
        with Path("src/ecgrepro", name).open("a") as file:
            file.write("RENAMED = 1\n")
    metrics = Path("src/ecgrepro/scoring/metrics.py")
    metrics.write_text(metrics.read_text().replace("ratio(accuracy(matrix) - chance", "ratio(0 * chance"))
    assert start(f"method=toy {RUN}").wait() == start(f"method=toy {RUN} seed=1").wait() == 0
    assert (len(journal("fit")), len(journal("features"))) == (2, 10)
    assert [each.metrics.kappa for each in load_results()] == [0, 0]


def test_a_built_in_method_is_keyed_on_what_it_imports():
    modules = source_of(["ecgrepro_methods.de_chazal.model"]).modules
    assert {"ecgrepro_methods.de_chazal.features", "ecgrepro_methods.common.filters"} <= set(modules)
    assert not [name for name in modules if "training" in name or "hnn" in name or "ecgrepro_methods" not in name]


@pytest.mark.parametrize(("first", "stored"), [("single", [0, 0]), ("packed", [0, 1])])
def test_an_edit_after_the_leaderboard_has_started(plugins, start, monkeypatch, first, stored):
    """`single` is edited after its import, or before it. Either way its key is that of the code that ran."""
    entries = [{"method": [first], "dataset": "synthetic"}, {"method": ["single"], "dataset": "synthetic", "seed": [1]}]
    write({"conf/leaderboard.yaml": json.dumps({"all": entries})})
    monkeypatch.setenv("EDIT_DURING_FIT", "src/helper.py")
    assert start("leaderboard tracking=false").wait() == 0
    assert start(f"method=single seed=1 {RUN}").wait() == 0
    own = [each for each in sorted(load_results(), key=lambda each: each.finished) if each.role != "floor"]
    assert [each.folds[0].notes["answer"] for each in own] == stored + [1] * (stored[-1] == 0)


def test_two_objects_of_one_class_are_two_entries(synthetic, settings):
    def sound(prior):
        made = Sound()
        made.prior = prior
        return made

    for seed, prior in enumerate([1, 2, 2]):
        evaluate(sound(prior), replace(synthetic, marks=()), seed=seed, settings=settings)
    (board,) = ResultIndex(read_results(settings.results)[0]).boards
    seeds = {entry.result.config["method"]["params"]["prior"]: len(entry.seeds) for entry in board.entries}
    assert seeds == {1: 1, 2: 2}


SCRIPT = """
import dataclasses, torch, ecgrepro, toy
from sklearn.tree import DecisionTreeClassifier

@dataclasses.dataclass
class Mine(toy.Centroids):
    names: frozenset = frozenset("abcdef")

    def __post_init__(self):
        super().__init__(1.0, 0.0, 0.0, False)
        torch.manual_seed(0)
        self.parts = DecisionTreeClassifier(), torch.nn.Linear(2, 2)

ecgrepro.evaluate(Mine(), "synthetic", settings=ecgrepro.Settings(tracking=False))
"""


def test_a_scripts_object_is_reused_by_the_next_process(journal):
    for comment in ("", "# A comment.\n"):
        subprocess.run([sys.executable, "-c", comment + SCRIPT], check=True)
    assert len(journal("fit")) == 1


def test_cached_closures_differ_by_what_they_capture(synthetic, tmp_path):
    def scaled(factor):
        @cached
        def describe(recording):
            time.sleep(0.002)  # Long enough to be worth storing.
            return recording.beats * factor

        return describe

    recording = synthetic.examples.recordings[0]
    with features.using(tmp_path):
        factors = [scaled(factor)(recording)[0] / recording.beats[0] for factor in (2, 3, np.array(4), np.array(5), 2)]
    assert factors == [2, 3, 4, 5, 2]
    assert len(list(tmp_path.rglob("*.npy"))) == 4


def test_signals_replaced_under_a_linked_folder_are_read_again(synthetic, settings, tmp_path):
    def save(record):
        about = {"fmt": ["16"] * 2, "write_dir": str(tmp_path / "elsewhere")}
        wfdb.wrsamp("a", record.fs, ["mV"] * 2, list(record.leads), record.signal.astype(float), **about)
        wfdb.wrann("a", "atr", record.samples, record.symbols.tolist(), write_dir=about["write_dir"])

    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "loop").symlink_to(tmp_path / "data")
    for record in synthetic.records[:2]:
        save(record)
        (read,) = load_dataset("folder", path=tmp_path / "data", settings=settings).records
        assert read.signal == pytest.approx(record.signal, abs=1e-3)


def test_seeds_of_other_code_are_not_published_together(cli, monkeypatch, fabricated_tasks):
    def edited(seed, error=0.1):
        made = result("hnn", error, seed=seed, finished="2027")
        return replace(made, digests=replace(made.digests, source="edited"))

    monkeypatch.setenv("ECGREPRO_DATA", "no data")
    store(Path("first"), *(result("hnn", 0.05, seed=seed) for seed in (0, 1)))
    store(Path("one"), edited(2))
    store(Path("tidied"), edited(0, 0.05), edited(2))
    store(Path("all"), *(replace(edited(seed), finished="2028") for seed in (0, 1, 2)))
    assert cli("publish output=first dir=reports")[0] == 0
    status, _, errors = cli("publish output=one dir=reports")
    assert status == 1 and "seed 0, 1 of the same entry ran other code" in errors
    assert "Published 2 result(s); 1 replaced" in cli("publish output=tidied dir=reports")[1]
    assert "Published 2 result(s); 2 replaced" in cli("publish output=all dir=reports")[1]  # Seed 2 has not changed.
    assert len(list(Path("reports/results").glob("hnn-*"))) == 3


def test_a_result_needs_the_digests_of_the_official_task_that_it_names(cli, monkeypatch):
    monkeypatch.setenv("ECGREPRO_DATA", "no data")
    made = result("hnn")
    (folder,) = store(Path("runs"), replace(made, digests=replace(made.digests, split="four records")))
    status, _, errors = cli(f"publish result={folder} dir=reports")
    assert status == 1 and "not those of the official task mitbih-patient" in errors


def test_a_newer_version_supersedes(cli, monkeypatch, fabricated_tasks):
    monkeypatch.setenv("ECGREPRO_DATA", "no data")
    older = result("resnet", 0.01, "paper", budget="paper")
    newest = older.method_version + 1
    store(Path("runs"), older, result("resnet", 0.2, method_version=newest), result("resnet", 0.01, budget="paper"))
    assert cli("publish dir=reports")[0] == 0
    status, output, _ = cli("verify dir=reports")
    assert status == 0 and f"resnet-runs-0: superseded by version {newest} of resnet" in output
    assert "2 of them are superseded" in output and "resnet-runs-1" not in output
    board, verdicts = Path("reports/README.md").read_text().split("## Verdicts")
    assert "superseded" in verdicts and "superseded" not in board.partition("## Leaderboards")[2]
    assert "superseded" in Path("reports/figures/overview.svg").read_text()


def test_a_newer_task_supersedes(tmp_path, monkeypatch):
    store(tmp_path, result("hnn"))
    task = official_tasks()["mitbih-patient"]
    monkeypatch.setitem(task.versions, 99, TaskDigests("new", "new"))
    index = ResultIndex(read_results(tmp_path / "results")[0])
    assert index.superseded(index.entries[0]) == "version 99 of the task mitbih-patient"


def test_code_has_the_digest_that_older_pythons_gave_it(tmp_path):
    """Otherwise a new seed could not join the stored ones. The value is Python 3.12's."""
    code = "import a\nfrom b import c\n\n\ndef f(x):\n    return x + 1\n"
    (eager := tmp_path / "eager.py").write_text(code)
    (deferred := tmp_path / "deferred.py").write_text(f"lazy {code}")
    assert parsed("eager", eager).digest[:16] == "26257e0e4c1ecb90" != parsed("deferred", deferred).digest[:16]
