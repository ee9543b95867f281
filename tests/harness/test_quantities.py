import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from ecgrepro.scoring.metrics import confusion
from ecgrepro.scoring.quantities import Quantity
from ecgrepro.scoring.roc import Histogram
from ecgrepro.scoring.sampling_error import SeedValues

CLASSES = ["N", "S", "V", "F", "Q"]
SCORES = {"ppv": metrics.precision_score, "sensitivity": metrics.recall_score, "f1": metrics.f1_score}


def measure(quantity):
    return quantity.of_counts(CLASSES, CLASSES[:3], CLASSES)


def answers(seed):
    random = np.random.default_rng(seed)
    truth = random.choice(5, 2000, p=[0.7, 0.1, 0.1, 0.05, 0.05])
    return truth, np.where(random.random(2000) < 0.8, truth, random.integers(5, size=2000))


@pytest.mark.parametrize("equal", [False, True])
@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
@pytest.mark.parametrize("metric", SCORES)
def test_averages_and_mixes_are_scikit_learns(metric, average, equal):
    truth, predicted = answers(0)
    weights = 1 / np.bincount(truth)[truth] if equal else None
    expected = SCORES[metric](truth, predicted, average=average, sample_weight=weights)
    assert measure(Quantity(metric, None, average, equal))(confusion(truth, predicted, 5)) == pytest.approx(expected)


def test_the_kinds_of_accuracy():
    truth, predicted = answers(1)
    matrix = confusion(truth, predicted, 5)
    balanced = metrics.balanced_accuracy_score(truth, predicted)
    against_rest = np.mean([metrics.accuracy_score(truth == code, predicted == code) for code in range(5)])
    assert measure(Quantity("accuracy", equal_classes=True))(matrix) == pytest.approx(balanced)
    assert measure(Quantity("accuracy", average="macro"))(matrix) == pytest.approx(against_rest)


def test_aamis_rule_gives_de_chazals_printed_figures_from_his_matrix():
    table = [[38444, 1904, 303, 3509, 98], [173, 1395, 252, 16, 1], [117, 321, 2504, 176, 103], [33, 1, 7, 347, 0]]
    matrix = np.array([*table, [4, 0, 3, 0, 0]])
    assert measure(Quantity("ppv", "V", not_counted=("F", "Q")))(matrix).round(3) == 0.819
    assert measure(Quantity("ppv", "V"))(matrix).round(3) == 0.816
    assert measure(Quantity("specificity", "V", not_counted=("F", "Q")))(matrix).round(3) == 0.988


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_an_averaged_auc_is_scikit_learns(average):
    truth, predicted = answers(2)
    scores = np.eye(5)[predicted] + np.random.default_rng(0).random((2000, 5))
    scores /= scores.sum(axis=1, keepdims=True)
    roc = {name: Histogram.of(scores[:, code], truth == code) for code, name in enumerate(CLASSES)}
    expected = metrics.roc_auc_score(truth, scores, multi_class="ovr", average=average)
    low, high = SeedValues.of_curves(Quantity("auc", average=average), [roc]).interval()
    assert (low + high) / 2 == pytest.approx(expected, abs=0.002)
    assert 0 < high - low < 0.1


@pytest.mark.parametrize(("found", "missed"), [(1301, 536), (5, 2), (0, 7)])
def test_the_interval_of_a_sensitivity_is_jeffreyss(found, missed):
    matrix = np.diag([100, found, 100, 100, 100])
    matrix[1, 0] = missed
    expected = stats.beta.interval(0.95, found + 0.5, missed + 0.5)
    ours = SeedValues.of_counts(measure(Quantity("sensitivity", "S")), matrix[None]).interval()
    assert ours == pytest.approx(expected, abs=0.1 * np.ptp(expected))


def test_with_no_error_from_examples_a_difference_is_a_paired_t_interval():
    first, second = np.array([0.9, 0.93, 0.95]), np.array([0.89, 0.9, 0.94])
    ours = SeedValues(first, 0, 0).less(SeedValues(second, 0, 0)).interval()
    assert ours == pytest.approx(tuple(stats.ttest_rel(first, second).confidence_interval()))


@pytest.mark.parametrize(
    ("quantity", "score"),
    [
        *((Quantity(metric, average=average), SCORES[metric]) for metric in SCORES for average in (None, "macro")),
        (Quantity("macro_f1"), metrics.f1_score),
        (Quantity("balanced_accuracy"), metrics.recall_score),
    ],
)
def test_a_mean_of_classes_can_keep_to_the_papers_classes(quantity, score):
    truth, predicted = answers(2)
    narrowed = quantity.of_counts(CLASSES, CLASSES[:3], CLASSES[:3])(confusion(truth, predicted, 5))
    assert quantity.is_mean_of_classes
    assert narrowed == pytest.approx(score(truth, predicted, labels=[0, 1, 2], average="macro"))


def test_what_is_no_mean_of_classes():
    others = Quantity("accuracy"), Quantity("kappa"), Quantity("f1", "S"), Quantity("f1", average="weighted")
    assert not any(quantity.is_mean_of_classes for quantity in others)
