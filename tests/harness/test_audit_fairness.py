"""Figures of a true matrix are never called impossible. They are computed here from the labels themselves."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn import metrics

from ecgrepro.claims.audit import AuditEvidence, audit
from ecgrepro.claims.card import Card, Citation, Claim
from ecgrepro.claims.printed_matrix import COLUMNS, PrintedMatrix

NAMES = "NSVFQ"
EXCUSED = [{}, {"V": "F"}, {"V": "FQ", "S": "Q"}]
AVERAGES = ["macro", "weighted", "micro"]
PARTS = ("ppv", "sensitivity", "f1", "specificity")


def predictions(random, names, truth=None):
    """Classes of any size, some never answered, with errors that gather in a few cells."""
    if truth is None:
        mix = random.dirichlet(np.full(len(names), 0.5))
        truth = np.r_[np.arange(len(names)), random.choice(len(names), random.choice([20, 300, 5000]), p=mix)]
    skill = random.random()
    rates = skill * np.eye(len(names)) + (1 - skill) * random.dirichlet(np.full(len(names), 0.3), len(names))
    answers = (random.random((len(truth), 1)) > rates.cumsum(axis=1)[truth, :-1]).sum(axis=1)
    return truth, answers


def of_counts(tn, fp, fn, tp):
    pairs = (tp, tp + fp), (tp, tp + fn), (2 * tp, 2 * tp + fp + fn), (tn, tn + fp), (tp + tn, tp + tn + fp + fn)
    return dict(zip((*PARTS, "accuracy"), (top / bottom if bottom else 0 for top, bottom in pairs), strict=True))


def true_figures(truth, answers, names, excused, kinds, accuracy):
    """(metric, label, average, value) of everything that a paper might print."""
    counts = []
    for code, name in enumerate(names):
        left_out = np.isin(np.array(list(names))[truth], list(excused.get(name, ""))) & (answers == code)
        counts.append(np.bincount(2 * (truth[~left_out] == code) + (answers[~left_out] == code), minlength=4))
    each, support = [of_counts(*row) for row in counts], np.bincount(truth)

    def mean(metric, kind):
        if kind == "micro":
            return of_counts(*np.sum(counts, axis=0))[metric]
        return np.average([row[metric] for row in each], weights=support if kind == "weighted" else None)

    accuracies = [np.mean(truth == answers), *(mean("accuracy", kind) for kind in AVERAGES)]
    accuracies.append(mean("sensitivity", "macro"))
    figures = [("accuracy", None, None, accuracies[accuracy])]
    figures.append(("kappa", None, None, metrics.cohen_kappa_score(truth, answers)))
    figures += [(metric, None, kind, mean(metric, kind)) for metric, kind in zip(PARTS, kinds, strict=True)]
    return figures + [
        (metric, name, None, row[metric]) for name, row in zip(names, each, strict=True) for metric in row
    ]


def printed(figures, digits, cut, state_kinds):
    shorten = np.trunc if cut else np.round
    return tuple(
        Claim(
            metric,
            float(shorten(value * 10**digits)) / 10**digits,
            label=label,
            digits=digits,
            average=kind if state_kinds else None,
        )
        for metric, label, kind, value in figures
    )


def accusations(claims, truth, answers, names, known, averaged=False):
    counts = dict(zip(names, np.bincount(truth).tolist(), strict=True))
    stated = {"counts": {"test_counts": counts}, "matrix": {"test_counts": counts}, "size": {"test_size": len(truth)}}
    matrix = PrintedMatrix(tuple(names), metrics.confusion_matrix(truth, answers).astype(float))
    evidence = AuditEvidence(
        classes=tuple(names) if known == "classes" else (),
        matrix=matrix if known == "matrix" else None,
        averaged=averaged,
    )
    findings = audit(Card(Citation("t"), claims=claims, **stated.get(known, {})), evidence)
    return [each.text for each in findings if each.level == "impossible"]


KNOWN = st.sampled_from(["matrix", "counts", "size", "classes", "nothing"])


@settings(max_examples=100)
@example(644615, 5, 5, "matrix", False, True)  # A micro accuracy under AAMI's rule
@given(st.integers(0, 10**6), st.integers(2, 5), st.integers(2, 5), KNOWN, st.booleans(), st.booleans())
def test_true_figures_are_never_impossible(seed, classes, digits, known, cut, state_kinds):
    random, names = np.random.default_rng(seed), NAMES[:classes]
    truth, answers = predictions(random, names)
    kinds = random.choice(AVERAGES, 4).tolist() if random.random() < 0.5 else [AVERAGES[random.integers(3)]] * 4
    figures = true_figures(truth, answers, names, EXCUSED[random.integers(3)], kinds, random.integers(5))
    share = random.choice([0.3, 0.7, 1])
    figures = figures[:1] + [each for each in figures[1:] if random.random() < share]
    assert accusations(printed(figures, digits, cut, state_kinds), truth, answers, names, known) == []


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 4), KNOWN)
def test_means_over_runs_are_never_impossible(seed, classes, known):
    random, names = np.random.default_rng(seed), NAMES[:classes]
    truth, answers = predictions(random, names)
    runs = [true_figures(*predictions(random, names, truth), names, {}, ["macro"] * 4, 0) for _ in range(2)]
    figures = [(*first[:3], (first[3] + second[3]) / 2) for first, second in zip(*runs, strict=True)]
    assert accusations(printed(figures, 3, False, True), truth, answers, names, known, averaged=True) == []


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from(["matrix", "counts"]))
def test_a_false_f1_is_caught(seed, known):
    truth, answers = predictions(np.random.default_rng(seed), "NSV")
    figures = true_figures(truth, answers, "NSV", {}, ["macro"] * 4, 0)
    figures = [(*each[:3], (each[3] + 0.03) % 1 if each[:2] == ("f1", "S") else each[3]) for each in figures]
    (text,) = accusations(printed(figures, 4, False, False), truth, answers, "NSV", known)
    assert "F1 of S" in text


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_the_recomputed_figures_are_those_of_scikit_learn(seed):
    truth, answers = predictions(np.random.default_rng(seed), "ABCD")
    found = PrintedMatrix(tuple("ABCD"), metrics.confusion_matrix(truth, answers).astype(float)).recomputed()
    columns = [COLUMNS.index(name) for name in PARTS[:3]]
    scores = [metrics.precision_recall_fscore_support(truth, answers, average=k, zero_division=0)[:3] for k in AVERAGES]
    each = np.transpose(metrics.precision_recall_fscore_support(truth, answers, average=None, zero_division=0)[:3])
    assert np.nan_to_num([row for *_, row in found.rows])[:, columns] == pytest.approx(np.vstack([each, scores]))
    assert found.accuracy == pytest.approx(metrics.accuracy_score(truth, answers))
    assert found.kappa == pytest.approx(metrics.cohen_kappa_score(truth, answers))
