"""A method whose code has no file, as in a notebook."""

import platform
import sys

import pytest

import ecgrepro

CELL = """
import time
import numpy as np
from ecgrepro.method import cached

def answer():
    return 0

@cached
def describe(recording):
    time.sleep(0.002)  # Long enough to be worth storing.
    return np.full(len(recording.beats), answer())

class Constant:
    def fit(self, examples, labels, context):
        self.classes = len(context.classes)

    def predict_proba(self, examples):
        return np.eye(self.classes)[examples.gather(describe)]
"""


@pytest.fixture
def notebook():
    names = {"__name__": "__main__"}
    exec(CELL, names)
    return names


def test_editing_a_helper_gives_new_features_and_a_new_result(notebook, synthetic, settings):
    def run():
        return ecgrepro.evaluate(notebook["Constant"](), synthetic, "patient", settings=settings)[0]

    first = run()
    assert run().id == first.id and list(settings.cache.glob("features/*/*"))
    exec("def answer(): return 2", notebook)
    frame = ecgrepro.results_frame([first, run()])
    assert (frame["f1_N"] > 0).tolist() == [True, False] and (frame["f1_V"] > 0).tolist() == [False, True]


def test_a_class_or_wrong_kinds_are_refused(notebook):
    with pytest.raises(ecgrepro.UserError, match="not a class"):
        ecgrepro.check(notebook["Constant"])
    notebook["Constant"].kinds = ["beats"]
    with pytest.raises(ecgrepro.UserError, match="'beat' or 'strip'"):
        ecgrepro.check(notebook["Constant"]())


def test_lazy_imports_and_frozen_dicts_are_seen_through(notebook, synthetic, settings):
    def run(code):
        exec(code, notebook)
        return ecgrepro.evaluate(notebook["Constant"](), synthetic, "patient", settings=settings)[0].id

    cell = "lazy from statistics import mode\nKEPT = frozendict(label={})\ndef answer(): return mode(KEPT.values())"
    assert run(cell.format(0)) == run(cell.format(0)) != run(cell.format(2))


def test_another_pythons_bytecode_is_never_run(notebook, synthetic, settings, monkeypatch):
    exec("class Held(Constant):\n    def predict_proba(self, e): return np.eye(5)[e.gather(self.describe)]", notebook)
    model = notebook["Held"]()
    model.describe = notebook["describe"]
    (result,) = ecgrepro.evaluate(model, synthetic, "patient", settings=settings)
    file = settings.results / result.id / "result.json"
    file.write_text(file.read_text().replace(f'"{platform.python_version()}"', '"3.11.7"'))

    recording = synthetic.select(result.folds[0].test_records[:1]).recordings[0]

    def answers():
        return set(ecgrepro.predict(result, recording, save=False).table["predicted"])

    with pytest.raises(ecgrepro.UserError, match=r"code of Constant as Python 3\.11 compiled it"):
        answers()
    exec("def answer(): return 2", notebook)  # The saved code answers 0.
    for name in ("Constant", "Held", "describe"):
        monkeypatch.setattr(sys.modules["__main__"], name, notebook[name], raising=False)
    assert answers() == {"V"}
