"""The network adapter, with LightningModules and with plain modules that name their own training."""

import copy
import os
import pickle
import signal
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from sklearn.metrics import balanced_accuracy_score
from sklearn.utils.class_weight import compute_class_weight

import ecgrepro
import own_networks
from ecgrepro.cli.main import main
from ecgrepro.config import catalog
from ecgrepro.data.dataset import Dataset
from ecgrepro.data.synthetic import generate
from ecgrepro.method import Context, UserError
from ecgrepro.tasks.splits import inner_splits
from ecgrepro_methods.adapters.network import Network
from ecgrepro_methods.common.networks import DivergenceError, seeded

EARLY_STOPPING = {"_target_": "pytorch_lightning.callbacks.EarlyStopping", "monitor": "distance", "patience": 1}
SIZE = 24


@cache
def data(kind="beat"):
    name, count, seconds = ("synthetic", 6, 50) if kind == "beat" else ("synthetic_strips", 20, 10)
    dataset = Dataset(catalog.dataset(name), tuple(generate(kind, count, seconds)))
    return dataset.select(dataset.names)


def context(kind="beat", by_patient=True, **fields):
    return Context(data(kind).dataset.classes, partial(inner_splits, data(kind), by_patient), **fields)


def fitted(name, given=None, kind="beat", **params):
    own_networks.seen.clear()
    model = Network(name if "." in name else f"own_networks.{name}", **{"size": SIZE, "epochs": 2} | params)
    model.fit(data(kind).examples, data(kind).labels, given or context(kind))
    return model


def answers(model):
    return model.predict_proba(data().examples)


def windows(model):
    return torch.tensor(model.window.inputs(data().examples)[0][:, None])


def rows_seen(model, step):
    """The examples that reached a step, known by their windows."""
    rows = {window.numpy().tobytes(): row for row, window in enumerate(windows(model))}
    return [rows[each.numpy().tobytes()] for name, batch in own_networks.seen if name == step for each in batch[0]]


@pytest.fixture
def method(tmp_path, monkeypatch):
    """Writes the YAML file of the method `mine`."""

    def write(module, more=(), **params):
        (tmp_path / "method").mkdir(exist_ok=True)
        params = {"module": f"own_networks.{module}", "size": SIZE, "epochs": 2} | params
        config = {"target": "ecgrepro_methods.adapters.network.Network", "params": params, **dict(more)}
        (tmp_path / "method" / "mine.yaml").write_text(yaml.safe_dump(config))
        monkeypatch.setenv("ECGREPRO_CONF", str(tmp_path))
        return "mine"

    return write


def test_a_lightning_module_takes_its_own_steps_with_its_own_optimiser():
    model = fitted("Unvalidated", lr=0.02, shift=1, batch_size=50)
    with seeded(0):
        plain = own_networks.Plain(5, SIZE)
    optimizer = torch.optim.Adam(plain.parameters(), 0.02)
    for _, (inputs, labels) in own_networks.seen:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(plain(inputs), (labels + 1) % 3).backward()
        optimizer.step()
    np.testing.assert_allclose(answers(model), plain.eval()(windows(model)).softmax(1).detach(), atol=1e-5)
    rows, count = rows_seen(model, "train"), len(data())
    assert sorted(rows[:count]) == sorted(rows[count:]) == list(range(count))  # It has no use for a validation set.
    assert rows[:count] != rows[count:]


@pytest.mark.parametrize("by_patient", [True, False])
def test_validation_is_held_out_as_the_test_set_is(by_patient):
    model = fitted("Validated", given := context(by_patient=by_patient), epochs=1)
    train, validation = rows_seen(model, "train"), rows_seen(model, "validation")
    assert sorted(train + validation) == list(range(len(data())))
    assert set(data().patients[train]).isdisjoint(data().patients[validation]) is by_patient
    assert given.notes["validation_patient_wise"] is by_patient
    assert given.notes["validation_beats"] == len(validation)


def test_validation_keeps_strips_whole_and_can_be_turned_off():
    fitted("Validated", given := context("strip"), "strip", validation_folds=2)
    assert given.notes["validation_patient_wise"]
    assert 8 <= given.notes["validation_patients"] <= 12
    fitted("Validated", given := context(), validation_folds=0)
    assert list(given.history) == ["train/loss"]


def test_its_callbacks_and_scheduler_act_and_its_best_weights_are_kept(tmp_path, monkeypatch, capfd, recwarn):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SLURM_NTASKS", "4")
    handler = signal.getsignal(signal.SIGTERM)
    model = fitted("Elaborate", given := context(), epochs=20, trainer={"deterministic": True})
    assert given.history["distance"] == {1: 2, 2: 1, 3: 0, 4: 1, 5: 2, 6: 3}
    assert list(given.history["lr-Adam"].values()) == pytest.approx([0.01, 0.01, 0.01, 0.01, 0.005, 0.0025])
    assert (given.notes["epochs"], given.notes["best_epoch"]) == (6, 3)
    assert np.array_equal(answers(model), answers(fitted("Validated", epochs=3)))
    assert (list(tmp_path.iterdir()), *capfd.readouterr(), recwarn.list) == ([], "", "", [])
    assert (signal.getsignal(signal.SIGTERM), torch.are_deterministic_algorithms_enabled()) == (handler, False)
    assert b"Trainer" not in pickle.dumps(model)


def test_callbacks_and_trainer_options_come_from_the_yaml_file():
    fitted("Validated", given := context(), epochs=20, callbacks=[EARLY_STOPPING], trainer={"limit_train_batches": 1})
    assert given.notes["epochs"] == [name for name, _ in own_networks.seen].count("train") == 4


def test_a_curve_has_each_epochs_mean_before_the_next_begins(monkeypatch):
    losses, logged = [], []

    def loss(logits, labels):
        losses.append(torch.nn.functional.cross_entropy(logits, labels))
        return losses[-1]

    monkeypatch.setattr(Context, "log", lambda _, epoch, **point: logged.append((epoch, len(losses), point)))
    fitted("Unvalidated", loss=loss)
    steps = len(losses) // 2
    means = [{"train/loss": pytest.approx(each.mean().item())} for each in torch.stack(losses).split(steps)]
    assert logged == [(1, steps, means[0]), (2, 2 * steps, means[1])]


def test_the_constructor_gets_built_objects_and_class_weights():
    focal = {"_target_": "own_networks.Focal", "gamma": 2}
    model = fitted("Unvalidated", loss=focal, class_weights="balanced", **{"loss.gamma": 1})
    balanced = compute_class_weight("balanced", classes=np.unique(data().labels), y=data().labels)
    assert model.network.loss.gamma == 1
    assert model.network.weights[:3].tolist() == pytest.approx(3 * balanced)


def test_a_module_of_the_package_lightning_trains_too(tmp_path, monkeypatch):
    source = Path(own_networks.__file__).read_text().replace("import pytorch_lightning", "import lightning.pytorch")
    (tmp_path / "other_networks.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    model = fitted("other_networks.Elaborate", given := context(), epochs=20)
    assert given.notes["best_epoch"] == 3
    assert np.array_equal(answers(model), answers(fitted("Elaborate", epochs=20)))
    model.adapt(data().examples[:40], data().labels[:40], context())
    with pytest.raises(UserError, match=r"Callback of the package lightning\.pytorch"):
        fitted("other_networks.Validated", callbacks=EARLY_STOPPING)


RESUMABLE = {"epochs": 8, "dropout": 0.2, "augment": "own_networks.noisy", "callbacks": "own_networks.Killer"}


@pytest.mark.parametrize(
    ("name", "params", "epochs"),
    [
        ("Elaborate", {}, 6),
        ("Validated", {"trainer": {"max_steps": 1000}}, 8),
        ("Manual", {}, 8),
        ("Plain", {"schedule": "cosine", "validation_folds": 0}, 8),
        ("Plain", {"scheduler": {"_target_": "torch.optim.lr_scheduler.ReduceLROnPlateau", "mode": "max"}}, 8),
        ("Plain", {"scheduler": {"_target_": "torch.optim.lr_scheduler.OneCycleLR", "max_lr": 0.01}}, 8),
    ],
)
def test_after_ctrl_c_a_rerun_resumes_and_ends_the_same(name, params, epochs, tmp_path, monkeypatch):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setenv("KILL_WITH", "SIGINT")
        fitted(name, context(checkpoints=tmp_path), **RESUMABLE | params)
    signal.signal(signal.SIGINT, previous)

    started = []
    monkeypatch.setattr(own_networks.Killer, "on_train_epoch_start", lambda *_: started.append(1))
    resumed = fitted(name, second := context(checkpoints=tmp_path), **RESUMABLE | params)
    assert len(started) == epochs - 4
    unbroken = fitted(name, first := context(), **RESUMABLE | params)
    assert (second.history, second.notes) == (first.history, first.notes)
    assert np.array_equal(answers(resumed), answers(unbroken))


def test_a_killed_run_resumes_from_the_command_line(method, tmp_path, monkeypatch):
    words = [f"method={method('Elaborate', **RESUMABLE)}", "dataset=synthetic", "budget=smoke", "tracking=false"]
    words += ["protocol=patient", f"output={tmp_path / 'runs'}"]
    (tmp_path / "empty").mkdir()
    env = os.environ | {"KILL_WITH": "SIGTERM", "PYTHONPATH": str(Path(own_networks.__file__).parent)}
    command = [sys.executable, Path(__file__).parents[2] / "bench.py", *words]
    assert subprocess.run(command, env=env, cwd=tmp_path / "empty", capture_output=True).returncode != 0
    assert not list((tmp_path / "empty").iterdir())

    started = []
    monkeypatch.setattr(own_networks.Killer, "on_train_epoch_start", lambda *_: started.append(1))
    main(words)
    (result,) = (each for each in ecgrepro.load_results(tmp_path / "runs") if each.method == "mine")
    assert (len(started), list(result.folds[0].history["distance"].values())) == (2, [2, 1, 0, 1, 2, 3])


def test_a_lightning_module_keeps_the_contract(method):
    name = method("Elaborate", {"kinds": ["beat", "strip"]}, epochs=3, batch_size=32)
    assert [each for each in ecgrepro.check(name) if not each.passed] == []


def test_a_plain_module_takes_the_steps_that_its_parameters_name():
    """With one batch an epoch the order of rows cannot matter."""
    model = fitted(
        "Linear",
        epochs=6,
        batch_size=len(data()),
        lr=0.05,
        weight_decay=0.1,
        loss={"_target_": "own_networks.Focal", "gamma": 2},
        optimizer={"_target_": "torch.optim.SGD", "momentum": 0.5},
        scheduler="torch.optim.lr_scheduler.CosineAnnealingLR",
        class_weights={"_target_": "own_networks.counting", "start": 2},
        augment=[{"_target_": "own_networks.scaled", "by": 2}, {"_target_": "own_networks.scaled", "by": -1}],
    )
    with seeded(0):
        plain = own_networks.Linear(5, SIZE)
    optimizer = torch.optim.SGD(plain.parameters(), 0.05, momentum=0.5, weight_decay=0.1)
    scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 6)
    for _ in range(6):
        optimizer.zero_grad()
        own_networks.Focal(2, torch.arange(2.0, 7))(
            plain(-2 * windows(model)), torch.tensor(data().labels).long()
        ).backward()
        optimizer.step()
        scheduler.step()
    np.testing.assert_allclose(answers(model), plain(windows(model)).softmax(1).detach(), atol=1e-5)


@pytest.mark.parametrize("schedule", ["cosine", "step"])
def test_the_built_in_settings_mean_the_same_beside_a_named_part(schedule):
    params = {"epochs": 8, "batch_size": len(data()), "lr": 0.05, "schedule": schedule, "class_weights": "balanced"}
    named = fitted("Linear", loss="torch.nn.CrossEntropyLoss", **params)
    np.testing.assert_allclose(answers(named), answers(fitted("Linear", **params)), atol=1e-5)


def test_what_ran_in_the_built_in_loop_still_does():
    assert np.array_equal(answers(fitted("OnlyForward", lr=0.01)), answers(fitted("Plain", lr=0.01)))
    model = fitted("OwnLoss", loss="hinge")
    assert model.network.loss == "hinge"
    assert np.array_equal(answers(model), answers(fitted("Linear")))


def test_parts_can_be_typed_on_the_command_line(method, tmp_path):
    name = method("Plain", loss={"_target_": "own_networks.Focal", "gamma": 2})
    words = [f"method={name}", "dataset=synthetic", "protocol=patient", "budget=smoke", "tracking=false"]
    typed = ["method.params.loss.gamma=0", "+method.params.optimizer={_target_:torch.optim.SGD,momentum:0.5}"]
    main([*words, *typed, "+method.params.augment=own_networks.noisy", f"output={tmp_path / 'runs'}"])
    (path,) = tmp_path.glob("runs/**/mine-*/model.pkl")
    assert pickle.loads(path.read_bytes()).parts == {
        "loss": {"_target_": "own_networks.Focal", "gamma": 0},
        "optimizer": {"_target_": "torch.optim.SGD", "momentum": 0.5},
        "augment": "own_networks.noisy",
    }


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("Plain", {"lr": 1e30, "optimizer": "sgd"}),
        ("Plain", {"loss": "own_networks.not_a_number"}),
        ("Elaborate", {"lr": 1e30}),
        ("Manual", {"lr": 1e30}),
    ],
)
def test_a_loss_that_turns_nan_fails_the_fit(name, params):
    with pytest.raises(DivergenceError, match=r"Training diverged: .*loss became (nan|inf) in epoch 1"):
        fitted(name, batch_size=32, **params)


def test_a_search_survives_a_trial_that_diverges(method, tmp_path):
    name = method("Plain", {"search": {"lr": [0.01, 1e30]}}, optimizer="sgd", lr=1e30)
    words = [f"method={name}", "dataset=synthetic", "budget=smoke", "tracking=false", f"output={tmp_path / 'runs'}"]
    with pytest.raises(SystemExit):
        main([*words, "protocol=patient"])
    assert "mine" not in {each.method for each in ecgrepro.load_results(tmp_path / "runs")}
    main(["tune", *words, "trials=5"])
    (result,) = (each for each in ecgrepro.load_results(tmp_path / "runs") if each.method == "mine")
    study = result.folds[0].study
    assert study.chosen == {"lr": 0.01}
    assert {"diverged" in trial.error for trial in study.trials if trial.params["lr"] > 1} == {True}


CHECKPOINT = {"_target_": "pytorch_lightning.callbacks.ModelCheckpoint", "dirpath": "here"}


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("Validated", {"optimizer": "sgd"}, "constructor takes no optimizer"),
        ("Validated", {"scheduler": "torch.optim.lr_scheduler.StepLR"}, "constructor takes no scheduler"),
        ("Validated", {"trainer": {"max_epochs": 3}}, "Use the parameter epochs"),
        ("Validated", {"trainer": {"gradient_clip": 1}}, "no option gradient_clip"),
        ("Validated", {"callbacks": CHECKPOINT}, "has a dirpath"),
        ("Validated", {"validation_folds": 0.2}, "whole number"),
        ("Unvalidated", {"validation_folds": 3}, "no validation_step"),
        ("Elaborate", {"callbacks": EARLY_STOPPING}, "both in callbacks and in"),
        ("torch.nn.Flatten", {}, "has no weights"),
        ("OwnLoader", {}, "defines train_dataloader"),
        ("Plain", {"loss": "own_networks.Fokal"}, "Cannot import own_networks.Fokal"),
        ("Plain", {"loss": {"target": "own_networks.Focal"}}, "names no class or function"),
        ("Plain", {"loss": {"_target_": "torch.nn.CrossEntropyLoss", "reduction": "none"}}, "Return one number"),
        ("Plain", {"loss": "own_networks.not_a_number", "class_weights": "balanced"}, "argument `weight`"),
        ("Plain", {"class_weights": [1, 2]}, "for each of N, S, V, F, Q"),
        ("Plain", {"optimizer": "lion"}, "no optimizer 'lion'"),
        ("Plain", {"optimizer": {"_target_": "torch.optim.SGD", "lr": 1}, "lr": 2}, "lr is given both"),
        ("Plain", {"scheduler": "torch.optim.lr_scheduler.StepLR", "schedule": "step"}, "Give one of them"),
        ("Plain", {"augment": "torch.flatten"}, "augment must return"),
        ("Plain", {"adapt_lr": 0}, "adapt_lr is 0"),
    ],
)
def test_nothing_given_is_ignored(name, params, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=message):
        fitted(name, **params)
    assert not list(tmp_path.iterdir())


def as_released(model):
    """With only the attributes that the first release saved."""
    kept = ("module", "window", "training", "keywords", "network", "device")
    model.__dict__ = {name: vars(model)[name] for name in kept}
    return pickle.loads(pickle.dumps(model))


@pytest.mark.parametrize("name", ["Plain", "Elaborate", "Manual"])
def test_adapting_learns_a_patients_own_labels(name, tmp_path):
    model = fitted(name, epochs=4, lr=0.01, batch_size=32, adapt_epochs=20, adapt_lr=0.03)
    rows = np.flatnonzero(data().examples.recording == 0)
    examples, swapped = data().examples[rows], np.array([2, 1, 0])[data().labels[rows]]
    before, means = answers(model), [each.clone() for each in model.network.buffers()]
    adapted, again = copy.deepcopy(model), copy.deepcopy(model)
    for each in (adapted, again):
        each.adapt(examples[::2], swapped[::2], given := context(checkpoints=tmp_path))

    right = [np.mean(each.predict_proba(examples[1::2]).argmax(1) == swapped[1::2]) for each in (model, adapted)]
    assert right[0] < 0.3 < 0.7 < right[1]
    assert np.array_equal(answers(adapted), answers(again))
    assert np.array_equal(answers(model), before)
    assert all(map(torch.equal, adapted.network.buffers(), means, strict=True))
    assert (given.history, list(tmp_path.iterdir())) == ({}, [])
    assert np.array_equal(answers(pickle.loads(pickle.dumps(adapted))), answers(adapted))


@pytest.mark.parametrize("count", [0, 1, 40])
def test_a_released_model_adapts_to_one_class_and_keeps_the_others(count):
    model = fitted("Plain", epochs=10, lr=0.01, batch_size=32)
    before = answers(model)
    model = as_released(model)
    assert np.array_equal(answers(model), before)
    rows = np.flatnonzero((data().examples.recording == 0) & (data().labels == 0))[:count]
    model.adapt(data().examples[rows], data().labels[rows], context())
    assert np.array_equal(answers(model), before) is (count == 0)
    scores = [balanced_accuracy_score(data().labels, each.argmax(1)) for each in (before, answers(model))]
    assert scores[1] > scores[0] - 0.05 > 0.5
