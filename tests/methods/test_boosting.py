import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits, make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

import ecgrepro
from ecgrepro.method import UserError
from ecgrepro_methods.common.beats import filtered_beats
from ecgrepro_methods.common.boosting import AdaBoost
from ecgrepro_methods.common.boosting_trees import Binned

ALGORITHMS = ["samme", "samme.r"]


def problem(rows, classes):
    x, y = make_classification(rows, 12, n_informative=8, n_classes=classes, class_sep=1.6, flip_y=0, random_state=0)
    return x.astype(np.float32), y


def accuracy(fitted, x, y):
    return np.mean(fitted.predict_proba(x).argmax(axis=1) == y)


@pytest.mark.parametrize(("classes", "depth", "rate"), [(2, 1, 1.0), (3, 2, 0.5), (5, 3, 1.0), (5, 2, 2.0)])
def test_samme_is_scikit_learns_when_no_values_share_a_bin(classes, depth, rate):
    x, y = problem(1500, classes)
    x, weights = np.round(x * 4), np.random.default_rng(0).uniform(0.5, 2, len(y))
    tree = DecisionTreeClassifier(max_depth=depth)
    theirs = AdaBoostClassifier(tree, n_estimators=15, learning_rate=rate, random_state=0).fit(x, y, weights)
    ours = AdaBoost(15, depth, rate, damped=False).fit(x, y, classes, weights)
    assert ours.errors == pytest.approx(theirs.estimator_errors_)
    assert (ours.predict_proba(x).argmax(axis=1) == theirs.predict(x)).all()


def test_samme_r_follows_zhus_algorithm_on_scikit_learns_trees():
    x, y = problem(1500, 3)
    x, weights, total = np.round(x * 4), np.full(len(y), 1 / len(y)), np.zeros((len(y), 3))
    coded = np.where(np.eye(3)[y], 1, -1 / 2)
    for _ in range(10):
        leaf = DecisionTreeClassifier(max_depth=2, random_state=0).fit(x, y, weights).apply(x)
        mass = np.array([np.bincount(leaf, weights * (y == k)) for k in range(3)]).T[leaf] + 1 / len(y)
        logs = np.log(mass / mass.sum(axis=1, keepdims=True))
        total += 0.5 * (logs - logs.mean(axis=1, keepdims=True))
        weights *= np.exp(-0.5 * 2 / 3 * (coded * logs).sum(axis=1))
        weights /= weights.sum()
    assert AdaBoost(10, 2, 0.5, "samme.r").fit(x, y, 3).decision_function(x) == pytest.approx(total)


def test_ten_classes_of_real_data_score_as_in_scikit_learn():
    x, y = load_digits(return_X_y=True)
    tree = DecisionTreeClassifier(max_depth=2)
    theirs = AdaBoostClassifier(tree, n_estimators=60, random_state=0).fit(x[::2], y[::2]).score(x[1::2], y[1::2])
    assert accuracy(AdaBoost(60).fit(x[::2], y[::2], 10), x[1::2], y[1::2]) == pytest.approx(theirs, abs=0.003)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("classes", [2, 5])
def test_two_thousand_rounds_at_rate_two_are_as_good_as_at_rate_one(algorithm, classes):
    x, y = problem(2500, classes)
    bold, plain = (AdaBoost(2000, 2, rate, algorithm).fit(x[:1000], y[:1000], classes) for rate in (2, 1))
    assert len(bold) == 2000
    assert np.isfinite(bold.decision_function(x)).all()
    assert accuracy(bold, x[1000:], y[1000:]) > accuracy(plain, x[1000:], y[1000:]) - 0.02


def test_rate_two_does_not_collapse_on_real_beats_with_rare_classes(data_dir):
    beats = ecgrepro.load_dataset("mitbih", develop=True)
    rows = np.random.default_rng(0).permutation(len(beats.labels))
    x, y = beats.examples.gather(filtered_beats, size=32)[rows], beats.labels[rows]
    assert accuracy(AdaBoost(2000, 2, 2).fit(x[:16_000], y[:16_000], 5), x[-6000:], y[-6000:]) > 0.965


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_diverging_rate_stays_finite_undamped(algorithm):
    x, y = problem(300, 2)
    assert AdaBoost(500, 2, 5, algorithm, damped=False).fit(x, y, 2).predict_proba(x).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_threads_and_stopping_early_change_nothing(algorithm):
    x, y = problem(800, 3)
    one, three = (AdaBoost(25, 3, 1, algorithm).fit(x, y, 3, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.decision_function(x), three.decision_function(x))
    longer = AdaBoost(40, 3, 1, algorithm).fit(x, y, 3, threads=3)
    for name in ("feature", "threshold", "votes"):
        assert np.array_equal(getattr(longer, name)[:25], getattr(one, name))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_absent_and_weightless_classes_get_no_probability(algorithm):
    x, y = problem(400, 3)
    booster = AdaBoost(20, algorithm=algorithm)
    spaced = booster.fit(x, 2 * y, 6, weights=y != 1).predict_proba(x)
    assert np.array_equal(spaced[:, [0, 4]], booster.fit(x[y != 1], y[y != 1] // 2, 2).predict_proba(x))
    assert not spaced[:, [1, 2, 3, 5]].any()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("x", "y", "answers"), [([3], [2], [2]), ([0, 0, 0], [1, 0, 1], [1, 1, 1]), ([0, 1, 2], [0, 0, 2], [0, 0, 2])]
)
def test_one_example_constant_features_and_a_perfect_split(algorithm, x, y, answers):
    x = np.array(x, float)[:, None]
    assert AdaBoost(algorithm=algorithm).fit(x, np.array(y), 3).predict_proba(x).argmax(axis=1).tolist() == answers


@given(st.integers(1, 2000), st.integers(0, 4))
def test_bins_keep_order_and_agree_with_their_edges(rows, digits):
    x = np.random.default_rng(rows).normal(size=(rows, 1)).round(digits).astype(np.float32)
    binned = Binned.of(x)
    codes = binned.codes[0, :, 0]
    assert np.array_equal(codes, np.searchsorted(binned.edges[0], x[:, 0]))
    assert len(np.unique(codes)) == len(np.unique(x)) or len(np.unique(x)) > 256


def test_bad_input_is_explained():
    x, y = problem(50, 2)
    for settings in ({"algorithm": "gentle"}, {"depth": 0}, {"rounds": 0}, {"learning_rate": -1}):
        with pytest.raises(UserError, match=r"(?i)boosting"):
            AdaBoost(**settings)
    with pytest.raises(UserError, match="finite features"):
        AdaBoost().fit(x * np.nan, y, 2)
    with pytest.raises(UserError, match="weights"):
        AdaBoost().fit(x, y, 2, weights=-np.ones(50))
    with pytest.raises(UserError, match="12 features, not 3"):
        AdaBoost(2).fit(x, y, 2).predict_proba(x[:, :3])
