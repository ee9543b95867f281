"""Metrics, against scikit-learn and the C `bxb`."""

import re
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from ecgrepro import load_dataset
from ecgrepro.data.wfdb_files import read_marks
from ecgrepro.scoring import ec57
from ecgrepro.scoring.metrics import confusion
from ecgrepro.scoring.roc import Histogram
from ecgrepro.scoring.summary import summarise

CODES = list(range(5))


def same(ours, theirs):
    return ours is None if np.isnan(theirs) else ours == pytest.approx(theirs)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(0, 3)), min_size=1, max_size=40))
def test_against_scikit_learn(rows):
    truth, predicted, patient = np.array(rows).T
    counts = confusion(truth, predicted, 5, patient)
    ours = summarise("NSVFQ", "NSV", counts, {})
    assert (counts.sum(axis=0) == sk.confusion_matrix(truth, predicted, labels=CODES)).all()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert same(ours.accuracy, sk.accuracy_score(truth, predicted))
        assert same(ours.balanced_accuracy, sk.balanced_accuracy_score(truth, predicted))
        assert same(ours.kappa, sk.cohen_kappa_score(truth, predicted))
        assert same(ours.macro_f1, sk.f1_score(truth, predicted, average="macro"))
        assert same(ours.score, sk.f1_score(truth, predicted, labels=[0, 1, 2], average="macro", zero_division=np.nan))
    table = sk.precision_recall_fscore_support(truth, predicted, labels=CODES, average=None, zero_division=np.nan)
    for code, (name, ppv, sensitivity, f1, support) in enumerate(zip("NSVFQ", *table, strict=True)):
        assert same(ours.ppv[name], ppv)
        assert same(ours.sensitivity[name], sensitivity)
        assert same(ours.f1[name], f1)
        others = predicted[truth != code]
        assert same(ours.specificity[name], np.mean(others != code) if len(others) else np.nan)
        assert (ours.examples[name], ours.patients[name]) == (support, len(set(patient[truth == code])))


@given(st.integers(0, 10**6), st.sampled_from([30, 20_000]), st.sampled_from([0, 1, 8]), st.floats(0.01, 0.5))
def test_auc_from_the_histogram(seed, size, decimals, share):
    rng = np.random.default_rng(seed)
    positive = np.r_[True, False, rng.random(size) < share]
    scores = np.round(rng.normal(positive * rng.uniform(0, 3)), decimals)
    histogram = Histogram.of(scores, positive)
    assert histogram.auc() == pytest.approx(sk.roc_auc_score(positive, scores), abs=0.001)
    assert (sum(histogram.positive), sum(histogram.negative)) == (positive.sum(), (~positive).sum())


@pytest.mark.parametrize("name", ["207", "213", "222"])
def test_ec57_matches_bxb(data_dir, reference_dir, name):
    (record,) = load_dataset("mitbih", records=[name]).records
    samples, symbols = read_marks(reference_dir / "ec57" / name, "tst", record.fs)
    matrix = ec57.compare(record, samples, symbols.tolist())
    printed = (reference_dir / f"ec57/{name}.bxb.txt").read_text()
    rows = [[int(cell) for cell in row.split()] for row in re.findall(r"^ [NSVFQO] \|(.*)", printed, re.MULTILINE)]
    assert matrix.tolist() == [[*row[:5], sum(row[5:])] for row in rows]
    figures = re.findall(r"(\w+) (sensitivity|positive predictivity): .*\((\d+)/(\d+)\)", printed)
    assert len(figures) >= 5
    for beats, measure, top, bottom in figures:
        ours = ec57.statistics(matrix)[f"{beats.lower()}_{'ppv' if ' ' in measure else measure}"]
        assert ours == pytest.approx(int(top) / int(bottom) if int(bottom) else np.nan, nan_ok=True)
