import gzip
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from ecgrepro.cli.main import main
from ecgrepro.config import paths
from ecgrepro.report.site import build
from ecgrepro.results.scrubbing import without_paths
from ecgrepro.results.store import write_result
from ecgrepro.results.verify import verify
from fabricate import adopt_rosters, counts, result, store

README = "Before\n<!-- leaderboard:start -->\n<!-- leaderboard:end -->\nAfter\n"
PREDICTIONS = "record,sample,label,predicted,p_N,p_S\n100,370,N,N,1,0\n100,2044,S,N,0.9,0.1\n100,662,N,S,0.4,0.6\n"
ON_TASKS = "The 4 on official tasks have their task's patients and sides. 0 have been rerun.\n"
pytestmark = pytest.mark.usefixtures("fabricated_tasks")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("published")
    (home / "README.md").write_text(README)
    results = result("resnet"), result("resnet", 0.005, "paper"), result("majority", 0.5)
    first, *_ = store(home / "runs", *results, result("resnet", 0.01, "leak_control", control=counts(0.05)))
    (first / "predictions.csv.gz").write_bytes(gzip.compress(PREDICTIONS.encode()))
    (first / "model.pkl").write_bytes(b"not to be published")
    with pytest.MonkeyPatch.context() as patch:
        adopt_rosters(patch)
        patch.setenv("ECGREPRO_DATA", str(home / "no data"))
        main(["publish", f"output={home / 'runs'}", f"dir={home / 'reports'}"])
    return home


@pytest.fixture
def published(original, tmp_path, monkeypatch):
    """The working folder holds a README, runs/ and the reports/ published from them; there is no data."""
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("ECGREPRO_DATA", str(tmp_path / "no data"))
    monkeypatch.setattr(paths, "PUBLISHED", tmp_path / "reports" / "results")


def files():
    return {path: path.read_bytes() for path in [Path("README.md"), *Path("reports").rglob("*")] if path.is_file()}


def test_publishing_to_a_second_folder_leaves_the_readme_to_the_first(cli, published):
    before = files()
    assert cli("publish dir=draft")[0] == 0
    assert files() == before
    assert (cli("verify")[0], cli("verify dir=draft")[0]) == (0, 0)


def test_publishing_again_changes_nothing(cli, published):
    before = files()
    assert re.fullmatch(
        r"Before\n<!--.*reports/figures/overview.svg.*\*\*reproduced.*-->\nAfter\n", Path("README.md").read_text(), re.S
    )
    assert {path.suffix for path in before} == {".md", ".json", ".svg", ".csv", ".tex", ".bib"}
    assert json.loads(before[Path("reports/results/resnet-runs-0/mistakes.json")]) == [
        {"record": "100", "sample": 2044, "label": "S", "predicted": "N", "probability": 0.9}
    ]
    assert "Published 0 result(s)" in cli("publish")[1]
    assert cli("publish output=empty")[0] == 0
    assert files() == before
    assert cli("verify")[:2] == (
        0,
        "Every figure of 4 result(s) follows from its counts, and so does every table and chart.\n" + ON_TASKS,
    )


def test_a_newer_result_replaces_an_older_one_and_never_the_reverse(cli, published):
    store(Path("later"), result("resnet", 0.2, finished="2027"))
    assert "1 replaced" in cli("publish output=later")[1]
    assert "Published 0" in cli("publish")[1]
    names = {path.name for path in Path("reports/results").glob("resnet*")}
    assert names == {"resnet-later-0", "resnet-runs-1", "resnet-runs-3"}
    assert cli("verify")[0] == 0


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"budget": "smoke"}, "smoke"),
        ({"marks": ["synthetic"]}, "synthetic"),
        ({"marks": ["development"]}, "development"),
        ({"metrics": result("hnn", 0.001).metrics}, "but the counts give"),
    ],
)
def test_what_is_refused(cli, published, change, reason):
    before, (folder,) = files(), store(Path("more"), result("hnn", **change))
    status, _, err = cli(f"publish result={folder}")
    assert (status, reason in err, files()) == (1, True, before)


def test_it_writes_into_no_folder_of_other_files(cli, published):
    Path("docs/methods").mkdir(parents=True)
    assert "holds other files" in cli("publish dir=docs")[2]
    assert "is an output folder" in cli("publish dir=runs")[2]
    assert "has no results/ folder" in cli("verify dir=docs")[2]


def test_paths_are_stripped():
    run = result("hnn", command="python bench.py 'dataset.path=\"/home/a b/db\"' predictions=/tmp/p.csv seed=1")
    config = {"dataset": {"path": "C:\\Users\\a"}, "protocol": {"path": "../a", "share": {"/": 0.3}, "classes": ["/"]}}
    folds = [replace(run.folds[0], notes={"weights": "/home/a/w", "said": "Read /home/a/w at 3 m/s"})]
    clean = without_paths(replace(run, config=config, folds=folds, variant="weights=/home/a/w"))
    assert clean.command == "python bench.py dataset.path=PATH predictions=PATH seed=1"
    assert clean.config == {"dataset": {"path": "PATH"}, "protocol": {**config["protocol"], "path": "PATH"}}
    assert (clean.folds[0].notes, clean.variant) == ({"weights": "PATH", "said": "Read PATH at 3 m/s"}, "weights=PATH")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("reports/results/resnet-runs-0/result.json", '"score":0.', '"score":0.9'),
        ("reports/results/resnet-runs-0/result.json", '"score_interval":[0.', '"score_interval":[0.9'),
        ("reports/results/resnet-runs-0/result.json", '"auc":0.', '"auc":0.1'),
        ("reports/results/resnet-runs-0/result.json", '"confusion": [[', '"confusion": [[1'),
        ("reports/results/resnet-runs-0/result.json", '"budget": "standard"', '"budget": "smoke"'),
        ("reports/results/resnet-runs-3/result.json", '"gain":0.', '"gain":0.9'),
        ("reports/results/resnet-runs-1/result.json", "}\n", ""),
        ("reports/README.md", "| 0.", "| 0.9"),
        ("reports/methods/resnet.md", "**not run**", "**reproduced**"),
        ("reports/leaderboard.csv", ",0.", ",0.9"),
        ("reports/leaderboard.tex", "& 0.", "& 0.9"),
        ("reports/figures/overview.svg", ">98.51%", ">99.51%"),
        ("README.md", "98.51%", "99.51%"),
        ("README.md", "<!-- leaderboard:end -->", ""),
    ],
)
def test_verify_names_what_was_edited(cli, published, name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new, 1))
    status, _, err = cli("verify")
    assert (status, name.removesuffix("/result.json") in err, "1 problem(s)" in err) == (1, True, True)


def test_verify_notices_a_missing_result_and_a_stale_chart(cli, published):
    shutil.rmtree("reports/results/majority-runs-2")
    err = cli("verify")[2]
    assert "leaderboard.csv differs" in err
    assert "overview.svg is missing, edited, or drawn from other figures" in err


def test_an_installed_copy_verifies_its_results_alone(cli, published, tmp_path, monkeypatch):
    shutil.copytree("reports/results", "package/reports/results")
    monkeypatch.setattr(paths, "PUBLISHED", tmp_path / "package/reports/results")
    monkeypatch.setattr(paths, "PACKAGE", tmp_path / "package")
    assert cli("verify")[:2] == (
        0,
        "Every figure of 4 result(s) follows from its counts. An installed copy carries no tables to check.\n"
        + ON_TASKS,
    )


def test_readers_without_the_data_still_see_what_it_showed(cli, data_dir, original, tmp_path, monkeypatch):
    assert cli(f"publish output={original / 'runs'} dir=reports")[0] == 0
    build(tmp_path / "runs", tmp_path / "reports/results")
    assert any("100: S called N" in path.read_text() for path in Path("runs/report/figures").glob("confident-*"))
    assert not list(Path("reports/figures").glob("confident-*"))
    monkeypatch.setenv("ECGREPRO_DATA", str(tmp_path / "no data"))
    assert cli("publish dir=reports")[0] == cli("verify dir=reports")[0] == 0
    assert "0.96125" in Path("reports/methods/multilayer_adaboost.md").read_text()
    kept = Path("reports/results/audits.json")
    kept.write_text(kept.read_text().replace("0.96125", "0.5"))
    assert "multilayer_adaboost.md differs" in cli("verify dir=reports")[2]


@pytest.mark.parametrize("broken", ["results/resnet-runs-1/result.json", "results/audits.json"])
def test_nothing_changes_if_the_tables_cannot_be_rebuilt(cli, published, broken):
    Path("reports", broken).write_text("{")
    store(Path("later"), result("resnet", 0.2, finished="2027"))
    before = files()
    status, _, err = cli("publish output=later")
    assert (status, str(Path("reports", broken).resolve()) in err, files()) == (1, True, before)


def test_nothing_changes_if_a_chart_cannot_be_drawn(cli, published, monkeypatch):
    def fail(chart):
        raise MemoryError

    monkeypatch.setattr("ecgrepro.report.documents.draw", fail)
    store(Path("later"), result("resnet", 0.2, finished="2027"))
    before = files()
    assert (cli("publish output=later")[0], files()) == (1, before)


def test_a_floor_with_the_published_counts_is_not_rewritten(cli, published):
    floor = result("majority", 0.5, finished="2027", seconds=1.0)
    store(Path("later"), replace(floor, digests=replace(floor.digests, source="tidied")), result("wavenet"))
    before = {path: path.stat().st_mtime_ns for path in Path("reports/results").rglob("*.json")}
    assert "Published 1 result(s); 0 replaced" in cli("publish output=later")[1]
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_a_result_cannot_take_the_folder_of_another(cli, published):
    write_result(result("wavenet", id="resnet-runs-0"), Path("given"))
    before = files()
    status, _, err = cli("publish result=given")
    assert (status, "its id is that of another published result" in err, files()) == (1, True, before)


def test_seeds_stay_together_when_tidied_code_repeats_one(cli, published):
    def tidied(seed):
        made = result("resnet", seed=seed, finished="2027")
        return replace(made, digests=replace(made.digests, source="tidied"))

    store(Path("second"), result("resnet", seed=1))
    store(Path("third"), tidied(0), tidied(2))
    assert cli("publish output=second")[0] == cli("publish output=third")[0] == 0
    (entry,) = verify(Path("reports/results")).of("resnet", "patient")
    assert [each.result.seed for each in entry.seeds] == [0, 1, 2]
