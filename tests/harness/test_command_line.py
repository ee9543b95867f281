import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from ecgrepro import evaluate, load_protocol, load_results
from ecgrepro.cli.commands import COMMANDS
from ecgrepro.cli.leaderboard import Remaining, without_published
from ecgrepro.config import catalog, paths
from ecgrepro.evaluation import leaderboard
from ecgrepro.evaluation.job import require_compatible

TOY = "method=toy dataset=synthetic tracking=false"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("method=goa-cnn dataset=mitbih", "Did you mean goa_cnn"),
        ("method=toy dataset=MITBIH", "Did you mean mitbih"),
        ("metod=toy", "Did you mean method"),
        ("lst", "Did you mean list"),
        ("method=toy", "Name a dataset"),
        (f"{TOY} method.weight=2", "Did you mean method.params.weight"),
        (f"{TOY} dataset.pth=x", "Did you mean dataset.path"),
        (f"{TOY} method.variant=timing", "Did you mean timing_only"),
        (f"{TOY} method.params.weight=heavy", "takes a value like 1.0"),
        (f"{TOY} dataset.labels=ami", "Did you mean aami"),
        (f"{TOY} trials=3", "It is for: tune"),
        (f"{TOY} seed=0,1", "add -m"),
        (f"{TOY} seed=abc", "seed"),
        (f"{TOY} seed=-1", "seed must be"),
        (f"{TOY} jobs=0", "1 or more"),
        (f"{TOY} device=tpu", "not available"),
        (f"{TOY} protocol=paper", "no paper's protocol"),
        (f"tune {TOY} protocol=beatwise", "inside training patients"),
        ("method=toy dataset=cinc2017", "needs beats"),
        ("method=toy dataset=mitbih dataset.path=nowhere", "not a folder"),
        (f"{TOY} method.params.fail=true", "toy failed in fit: ZeroDivisionError"),
    ],
)
def test_a_mistake_gets_one_message(cli, line, message):
    status, _, errors = cli(line)
    assert status == 1
    assert message in errors
    assert "Traceback" not in errors


def test_the_demo(cli):
    status, output, _ = cli("")
    assert status == 0
    assert all(word in output for word in ("SYNTHETIC", "patient-wise", "beat-wise", "majority", "nearest_neighbor"))
    assert Path("runs/mlflow.db").exists()


def test_list_and_help_import_nothing_heavy():
    script = "import sys; from ecgrepro.cli.main import main; main(['list']); main(['-h']); print(sorted(sys.modules))"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert all(name in output for name in [*COMMANDS, "goa_cnn", "cinc2017", "leak_control"])
    assert "BROKEN" not in output
    assert not [name for name in ("torch", "mlflow", "sklearn", "pandas", "scipy") if f"'{name}'" in output]


def test_a_typed_value_wins_over_the_budget_and_is_not_the_headline(cli):
    assert cli(f"{TOY} budget=smoke floors=false method.params.jitter=0.03")[0] == 0
    (result,) = load_results()
    assert (result.config["method"]["params"]["jitter"], result.standing) == (0.03, "variant")


def test_a_results_command_finds_the_same_result(cli):
    output = "my runs (é) it's ${x}, ok"
    line = f"{TOY} floors=false seed=3 develop=true method.variant=timing_only method.params.pause=0.001"
    assert cli(line, f"output={output}")[0] == 0
    (result,) = load_results(output)
    assert cli("floors=false tracking=false", f"output={output}", *shlex.split(result.command)[2:])[0] == 0
    assert load_results(output) == [result]


@pytest.mark.parametrize("launcher", ["jobs=1", "jobs=2", "hydra/launcher=submitit_local"])
def test_a_failing_job_does_not_stop_a_sweep(start, cli, launcher):
    process = start(f"-m {TOY} floors=false method.params.fail=true,false {launcher}")
    output, _ = process.communicate()
    assert process.returncode == 1
    assert "FAILED  method.params.fail=True: toy failed" in output
    assert "ok      method.params.fail=False" in output
    assert len(load_results()) == 1


def test_another_method_in_a_sweep_changes_nothing(cli):
    rest = "dataset=synthetic seed=0,1 tracking=false floors=false"
    assert cli(f"-m method=toy {rest} output=a")[0] == cli(f"-m method=majority,toy {rest} output=b")[0] == 0
    alone, beside = ({r.id: (r.patients, r.roc) for r in load_results(out) if r.method == "toy"} for out in "ab")
    assert len(alone) == 2
    assert alone == beside


def test_the_cluster_config_keeps_off_sqlite(cli):
    status, output, _ = cli("-m cluster=slurm --cfg job --resolve")
    assert (status, yaml.safe_load(output)["tracking"]) == (0, False)


def test_the_leaderboard_skips_what_is_done(cli, tmp_path, monkeypatch, journal):
    monkeypatch.setenv("ECGREPRO_CONF", f"{paths.folders()[-1]}:{tmp_path}")
    Path("leaderboard.yaml").write_text(
        "first: [{method: [toy], dataset: synthetic}]\nrest: [{method: [toy], dataset: synthetic, seed: [1, 2]}]"
    )
    assert cli("leaderboard only=first tracking=false")[0] == 0
    listed = cli("leaderboard dry_run=true")[1]
    assert "1 of 3 entries are done" in listed
    assert "0:00:00  method=toy dataset=synthetic protocol=patient seed=2" in listed
    assert cli("leaderboard tracking=false")[0] == 0
    assert len(journal("fit")) == 3
    assert {result.method for result in load_results()} == {"toy", "majority", "nearest_neighbor"}


def test_a_result_stands_for_a_planned_job_only_with_its_identity_and_seed(synthetic, settings):
    entry = leaderboard.PlannedRun("toy", None, "patient", 0, "synthetic", "standard", None)
    (job,) = entry.jobs(synthetic, settings.cache)
    (result,) = evaluate("toy", synthetic, "patient", settings=settings)
    assert leaderboard.published_as(job, load_results(settings.output)) == [result]
    assert leaderboard.published_as(replace(job, method=replace(job.method, version=2)), [result]) == []
    for change in ({"seed": 1}, {"budget": "smoke"}, {"protocol": "patient_cv"}, {"trials": 3}, {"method": "majority"}):
        (other,) = replace(entry, **change).jobs(synthetic, settings.cache)
        assert leaderboard.published_as(other, [result]) == [], change


def test_published_entries_can_be_skipped(cli, data_dir, tmp_path, monkeypatch):
    monkeypatch.setenv("ECGREPRO_CONF", str(tmp_path))
    Path("leaderboard.yaml").write_text(
        "done: [{method: [de_chazal], protocol: [paper], seed: [0, 1]}]\n"
        "more: [{method: [de_chazal], protocol: [paper], seed: [7]}]"
    )
    assert "2 of 2 entries are done" in cli("leaderboard dry_run=true skip_published=true only=done")[1]
    assert "seed=7" in cli("leaderboard dry_run=true skip_published=true")[1]


def test_seeds_of_other_code_are_run_again_with_a_missing_one():
    def left(method, seed, published):
        entry = leaderboard.PlannedRun(method, None, "patient", seed, "mitbih", "standard", None)
        return Remaining(entry, f"{method} {seed}", published_by_other_code=published)

    remaining = [left("hnn", 0, True), left("farag", 0, True), left("farag", 1, True), left("hnn", 1, False)]
    assert [each.label for each in without_published(remaining)] == ["hnn 0", "hnn 1"]


def test_every_entry_of_the_leaderboard_is_valid():
    entries = leaderboard.entries((), gpu=True)
    assert len(entries) > len(leaderboard.entries((), gpu=False)) > 100
    for entry in entries:
        method, dataset = catalog.method(entry.method, variant=entry.variant), catalog.dataset(entry.dataset)
        require_compatible(method, dataset, load_protocol(entry.protocol), entry.search)
        assert method.resolved(dataset.kind, entry.budget).keys() == method.params.keys()
