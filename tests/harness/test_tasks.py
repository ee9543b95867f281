"""Which task a result belongs to, and that its command asks for that task again."""

import csv
import shlex
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser
from hypothesis import given
from hypothesis import strategies as st
from omegaconf import OmegaConf

from ecgrepro import UserError, evaluate, load_dataset, load_protocol, load_results
from ecgrepro.claims.card import card_of
from ecgrepro.cli.options import Options
from ecgrepro.config import catalog, paths
from ecgrepro.config.budget_spec import BudgetSpec
from ecgrepro.config.dataset_spec import DatasetSpec, LabelSet
from ecgrepro.config.method_spec import MethodSpec
from ecgrepro.config.overrides import spelled
from ecgrepro.config.settings import Search, Settings
from ecgrepro.results.identity import identity
from ecgrepro.tasks.official import TaskId, official_tasks

REFUSED, CUSTOM, VARIANT, REPEATED, NO_EFFECT = "refused", "custom", "variant", "repeated", "no effect"
BASE = "method=toy dataset=synthetic"
TWO_SIDES = "{train:[synthetic-001,synthetic-002],test:[synthetic-003]}"
AAMI = "{classes:{N:[N],S:[S],V:[V],F:[F],Q:[Q]},scored:[N,V]}"
# For every field: what is typed, and what must come of it. REPEATED is the same task, with the override recorded.
FIELDS = {
    "dataset.name": ("+dataset.name=mitbih", REFUSED),
    "dataset.title": ("dataset.title=Mine", REPEATED),
    "dataset.kind": ("dataset.kind=strip", REFUSED),
    "dataset.reader": ("dataset.reader=ecgrepro.data.builtin_readers.SyntheticReader", CUSTOM),
    "dataset.grouping": ("dataset.grouping=record", CUSTOM),
    "dataset.licence": ("+dataset.licence=MIT", REPEATED),
    "dataset.citation": ("+dataset.citation=Us", REPEATED),
    "dataset.path": ("dataset.path=somewhere", REPEATED),
    "dataset.folder": ("+dataset.folder=somewhere", REPEATED),
    "dataset.mirror": ("dataset.mirror=http://127.0.0.1:9/", REPEATED),
    "dataset.downloads": ("+dataset.downloads={a.zip:null}", REPEATED),
    "dataset.count": ("dataset.count=6", CUSTOM),
    "dataset.records": ("dataset.records=[synthetic-001,synthetic-002,synthetic-003]", CUSTOM),
    "dataset.annotator": ("dataset.annotator=qrs", CUSTOM),
    "dataset.lead": ("dataset.lead=II", REFUSED),
    "dataset.all_leads": ("+dataset.all_leads=true", CUSTOM),
    "dataset.patient_from": ("+dataset.patient_from=folder", CUSTOM),
    "dataset.same_patient": ("+dataset.same_patient=[[synthetic-001,synthetic-002]]", CUSTOM),
    "dataset.groups": (f"+dataset.groups={TWO_SIDES}", CUSTOM),
    "dataset.group_files": ("+dataset.group_files={some:some.csv}", CUSTOM),
    "dataset.labels": ("+dataset.label_sets={two:{classes:{N:[N],X:[S,V]}}} dataset.labels=two", CUSTOM),
    "dataset.label_sets": (f"+dataset.label_sets={{aami:{AAMI}}}", CUSTOM),
    "dataset.label_sets.classes": ("+dataset.label_sets={aami:{classes:{N:[N,S],V:[V]}}}", CUSTOM),
    "dataset.label_sets.scored": (f"+dataset.label_sets={{aami:{AAMI}}}", CUSTOM),
    "dataset.label_sets.file": ("+dataset.label_sets={aami:{classes:{N:[N]},file:labels.csv}}", REFUSED),
    "dataset.classes": ("dataset.classes=[N,V]", CUSTOM),
    "dataset.split": ("+dataset.split=split.csv", CUSTOM),
    "dataset.train_on": ("+dataset.train_on=[synthetic]", REFUSED),
    "dataset.shares_patients_with": ("+dataset.shares_patients_with=[edb]", CUSTOM),
    "split": ("split=split.csv", CUSTOM),
    "train_on": ("train_on=[svdb] budget=smoke", CUSTOM),
    "protocol.train_share": ("protocol=beatwise protocol.train_share=0.7", CUSTOM),
    "protocol.folds": ("protocol=patient_cv protocol.folds=2", CUSTOM),
    "protocol.minutes": ("protocol=adaptation protocol.minutes=1", CUSTOM),
    "protocol.patients": ("protocol=learning_curve protocol.patients=[3]", CUSTOM),
    "budget.name": ("+budget.name=paper", REFUSED),
    "budget.summary": ("budget.summary=Mine", REPEATED),
    "budget.beats": ("+budget.beats=200", CUSTOM),
    "budget.beat_records": ("+budget.beat_records=2", CUSTOM),
    "budget.strips": ("+budget.strips=20", CUSTOM),
    "protocol.name": ("protocol=beatwise +protocol.name=patient", REFUSED),
    "protocol.target": ("protocol=patient protocol.target=ecgrepro.tasks.protocols.beatwise.Beatwise", CUSTOM),
    "protocol.summary": ("protocol=patient protocol.summary=Mine", REPEATED),
    "protocol.kinds": ("protocol=patient +protocol.kinds=[beat]", CUSTOM),
    "protocol.card": ("protocol=paper protocol.card=goa_cnn", REFUSED),
    "protocol.dataset": ("protocol=external protocol.dataset=cinc2017", REFUSED),
    "protocol.datasets": ("protocol=suite protocol.datasets=[svdb]", CUSTOM),
    "protocol.path": ("protocol=external protocol.path=nowhere", REFUSED),
    "protocol.records": ("protocol=external protocol.records=[800]", CUSTOM),
    "protocol.noises": ("protocol=noise protocol.snr_db=[6] protocol.noises=[bw]", CUSTOM),
    "protocol.snr_db": ("protocol=noise protocol.noises=[em] protocol.snr_db=[3]", CUSTOM),
    "protocol.detector": ("protocol=detected protocol.detector=ecgrepro_methods.common.strips.strip_beats", CUSTOM),
    "method.name": ("+method.name=hnn", REFUSED),
    "method.target": ("method.target=faulty.Sound", REFUSED),
    "method.version": ("+method.version=9", REFUSED),
    "method.title": ("+method.title=HNN", REFUSED),
    "method.summary": ("+method.summary=Mine", REFUSED),
    "method.caveats": ("+method.caveats={1:Mine}", REFUSED),
    "method.role": ("+method.role=floor", REFUSED),
    "method.kinds": ("+method.kinds=[strip,beat]", REFUSED),
    "method.max_threads": ("+method.max_threads=1", REFUSED),
    "method.files": ("+method.files=[a]", REFUSED),
    "method.params": ("method.params.weight=2e-3", VARIANT),
    "method.adapted": ("+method.adapted={weight:2.0}", NO_EFFECT),
    "method.budgets": ("+method.budgets.standard={weight:2.0}", VARIANT),
    "method.variants": ("method.variants.timing_only.weight=0.5 method.variant=timing_only", VARIANT),
    "method.variant": ("method.variant=timing_only", VARIANT),
    "method.overrides": ("+method.overrides={weight:2.0}", VARIANT),
    "method.search": ("tune trials=2 method.search.weight.low=1.0 method.search.jitter=[0.5]", VARIANT),
    "trials": ("tune trials=2", VARIANT),
    "timeout": ("tune timeout=99 trials=1", VARIANT),
    "tune.folds": ("tune trials=2 tune.folds=2", VARIANT),
    "tune.parallel": ("tune trials=2 tune.parallel=1", VARIANT),
    "develop": ("develop=true", CUSTOM),
    "seed": ("seed=4", REPEATED),
}
# These say where and how to run, or belong to commands that fit nothing.
OUTSIDE_A_RESULT = {each.name for each in fields(Settings)} | {"settings", "floors", "worker", "paper", "name"}
OUTSIDE_A_RESULT |= {"predictions", "template", "dir", "model", "record", "fs", "units", "result", "only", "dry_run"}
OUTSIDE_A_RESULT |= {"a", "b", "lead", "clear", "rerun", "skip_published"}


def test_every_field_of_the_schema_is_accounted_for():
    kinds = [("dataset", DatasetSpec), ("dataset.label_sets", LabelSet), ("budget", BudgetSpec), ("method", MethodSpec)]
    kinds += [("protocol", type(load_protocol(path.stem))) for path in paths.CONF.glob("protocol/*.yaml")]
    keys = {f"{group}.{each.name}" for group, kind in kinds for each in fields(kind)}
    keys |= {f"tune.{each.name}" for each in fields(Search) if each.name not in ("trials", "timeout")}
    keys |= {each.name for each in fields(Options)} - {"method", "dataset", "protocol", "budget", "tune"}
    assert keys - OUTSIDE_A_RESULT == set(FIELDS)


@pytest.mark.parametrize("field", FIELDS)
def test_an_override_is_marked_and_repeated(cli, field, request):
    typed, outcome = FIELDS[field]
    if any(word in typed for word in ("external", "noise", "svdb")):
        request.getfixturevalue("data_dir")
    Path("split.csv").write_text("record,split\nsynthetic-001,train\nsynthetic-002,test\n")
    quiet = "floors=false tracking=false"
    assert cli(f"{BASE} {quiet}")[0] == 0
    (plain,) = load_results()
    status, _, errors = cli(f"{typed} {BASE} {quiet} output=changed")
    assert (status == 1) == (outcome == REFUSED), errors
    if outcome == REFUSED:
        assert "Traceback" not in errors and not list(Path("changed").glob("results/*"))
        return
    result = max(load_results("changed"), key=lambda each: each.finished)
    assert (result.task != plain.task) == (outcome == CUSTOM)
    assert (result.standing != "headline") == (outcome == VARIANT)
    assert (identity(result) == identity(plain)) == (outcome in (REPEATED, NO_EFFECT))
    assert (result.command == plain.command) == (outcome == NO_EFFECT)
    assert cli("", *shlex.split(result.command)[2:], *quiet.split(), "output=again")[0] == 0
    again = max(load_results("again"), key=lambda each: each.finished)
    assert (again.id, again.command, again.patients) == (result.id, result.command, result.patients)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("aN1 '\"\\$,{}[]=é~", max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b_1"]), inner),
    max_leaves=5,
)


@given(VALUES | st.sampled_from(["true", "null", "1e3", "${x}", {"~": ["!"], "/": {"a b": "it's"}}]))
def test_hydra_reads_a_recorded_value_back(value):
    parsed = OverridesParser.create().parse_override(f"key={spelled(value)}").value()
    assert OmegaConf.to_container(OmegaConf.create({"key": parsed}), resolve=True)["key"] == value


def test_every_built_in_papers_split_is_an_official_task():
    """That the data give each of these tasks is tested with the rosters."""
    methods = [catalog.method(path.stem) for path in paths.CONF.glob("method/*.yaml")]
    described = {
        repr(split.canonical(catalog.dataset(split.dataset).default_labels))
        for card in filter(None, map(card_of, methods))
        for split in card.protocols
        if split.dataset != "heartbeat_csv"
    }
    assert described == {repr(task.paper_split) for task in official_tasks().values() if task.paper_split}


def test_hand_picked_records_never_stand_in_for_the_official_task(cli, data_dir):
    run = "method=majority dataset=mitbih protocol=patient floors=false tracking=false"
    Path("README.md").write_text("<!-- leaderboard:start -->\n<!-- leaderboard:end -->\n")
    assert "Official task: mitbih-patient (version 1)" in cli(run)[1]
    assert cli("publish dir=reports")[0] == 0
    (real,), readme = Path("reports/results").glob("majority*"), Path("README.md").read_text()
    before = (real / "result.json").read_bytes()

    assert "mitbih-patient+dataset.groups.test@" in cli(f"{run} dataset.groups.test=[100,200,233,221]")[1]
    assert "mitbih-patient+budget.beats@" in cli(f"{run} +budget.beats=200")[1]
    assert "0 replaced" in cli("publish dir=reports")[1]
    assert ((real / "result.json").read_bytes(), Path("README.md").read_text()) == (before, readme)
    assert cli("verify dir=reports")[0] == 0
    official, custom = Path("reports/README.md").read_text().split("## Custom tasks")
    assert "89.03%" in official and "dataset.groups.test@" in custom and "dataset.groups" not in official
    table = csv.DictReader(Path("reports/leaderboard.csv").read_text().splitlines())
    rows = {row["task"].partition("@")[0]: row for row in table}
    small = rows["mitbih-patient+budget.beats"]
    assert (small["marks"], small["rank_best"], "+budget.beats=200" in small["command"]) == ("subset", "", True)


def test_what_equals_an_official_task_belongs_to_it(mitbih, settings):
    same = load_dataset("mitbih", records=[*mitbih.group("train"), *mitbih.group("test")], settings=settings)
    (result,) = evaluate("majority", same, "patient", settings=settings)
    assert (result.task, result.marks) == (TaskId("mitbih-patient", 1, True), [])


def test_a_dataset_edited_in_python_is_custom_and_gets_no_verdict(mitbih, settings):
    edited = replace(mitbih, groups=mitbih.groups | {"ds2": ("100",), "test": ("100",)})
    results = evaluate("majority", edited, ["patient", load_protocol("paper", card="de_chazal")], settings=settings)
    assert [(each.task.official, each.task_details.changes) for each in results] == [(False, ["split"])] * 2
    assert results[1].task_details.paper_split is None


@pytest.mark.parametrize("protocol", ["external", "external protocol.dataset=synthetic_strips"])
def test_development_scores_no_test_record(cli, data_dir, journal, protocol):
    status, _, errors = cli(f"{BASE} develop=true tracking=false protocol={protocol}")
    assert (status, journal("predict")) == (1, [])
    assert "develop=true keeps to the training records" in errors or "has strips" in errors


def test_a_copy_of_a_database_is_the_same_database(data_dir, settings, tmp_path):
    (tmp_path / "copy").mkdir()
    for path in data_dir.glob("mitdb/1.0.0/202.*"):
        (tmp_path / "copy" / path.name).write_bytes(path.read_bytes())
    dataset = load_dataset("mitbih", records=["201", "100"], groups={"train": ["201"], "test": ["100"]})
    elsewhere = load_protocol("external", dataset="mitbih", path=str(tmp_path / "copy"), records=["202"])
    with pytest.raises(UserError, match=r"201\+202 on both sides"):
        evaluate("majority", dataset, elsewhere, settings=settings)


def test_a_class_that_the_test_set_lacks_is_averaged_for_no_method(synthetic, settings):
    class Truthful:
        def __init__(self, false_alarms):
            self.false_alarms = false_alarms

        def fit(self, examples, labels, context):
            pass

        def predict_proba(self, examples):
            answers = truth.copy()
            answers[np.flatnonzero(truth == 0)[: len(self.false_alarms)]] = self.false_alarms
            return np.eye(5)[answers]

    first, second = synthetic.records[:2]
    second = replace(second, symbols=np.where(second.symbols == "S", "N", second.symbols))
    dataset = replace(synthetic, records=(first, second), groups={"train": (first.name,), "test": (second.name,)})
    truth = dataset.select([second.name]).labels
    one_s, five_v = (evaluate(Truthful(each), dataset, settings=settings)[0] for each in ([1], [2] * 5))
    assert one_s.scored == five_v.scored == ["N", "V"]
    assert one_s.metrics.score == one_s.metrics.macro_f1 > five_v.metrics.score
    assert one_s.metrics.score == pytest.approx((one_s.metrics.f1["N"] + 1) / 2)
    assert one_s.recomputed() == one_s.metrics
