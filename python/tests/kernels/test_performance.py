import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from driftgauge.kernels.performance import (
    classification_metrics,
    expected_metrics,
    paired_difference,
    regression_metrics,
)

BINARY = ["0", "1"]


def draw(rows, class_count, seed=0):
    generator = np.random.default_rng(seed)
    logits = 1.5 * generator.normal(size=(rows, class_count))
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    actual = (logits + generator.gumbel(size=logits.shape)).argmax(axis=1)
    scores = chances[:, 1] if class_count == 2 else chances
    return actual, chances.argmax(axis=1), scores, [str(code) for code in range(class_count)]


def values(metrics):
    return {(metric.name, metric.label): metric.value for metric in metrics}


@pytest.mark.parametrize("class_count", [2, 5])
@pytest.mark.parametrize("weighted", [False, True])
def test_classification_equals_scikit_learn(class_count, weighted):
    actual, predicted, scores, classes = draw(600, class_count)
    scores = scores.round(1) if class_count == 2 else scores  # ties, zeros and ones
    strata = np.arange(600) % 3 if weighted else None
    weights = 1 + 2.5 * strata if weighted else None
    found = values(classification_metrics(actual, predicted, scores, classes, weights, strata))
    wanted = {
        ("accuracy", "all"): sk.accuracy_score(actual, predicted, sample_weight=weights),
        ("auc", "all"): sk.roc_auc_score(actual, scores, sample_weight=weights, multi_class="ovr"),
        ("log_loss", "all"): sk.log_loss(actual, scores, sample_weight=weights),
        ("brier", "all"): sk.brier_score_loss(actual, scores, sample_weight=weights),
        ("base_rate", "1"): np.average(actual == 1, weights=weights),
    }
    rates = sk.precision_recall_fscore_support(actual, predicted, sample_weight=weights)[:3]
    for name, per_class in zip(["precision", "recall", "f1"], rates, strict=True):
        wanted |= {(name, str(code)): rate for code, rate in enumerate(per_class)}
        wanted[name, "all"] = per_class.mean()
    assert {key: found[key] for key in wanted} == pytest.approx(wanted, abs=1e-9)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=12), st.booleans())
def test_tiny_windows_have_exact_averages_inside_finite_bounds(pairs, weighted):
    actual, predicted = np.array(pairs).T
    design = (1.0 + predicted, predicted) if weighted else (None, None)
    metrics = classification_metrics(actual, predicted, np.eye(3)[predicted], list("abcd"), *design)
    wanted = sk.precision_recall_fscore_support(
        actual, predicted, average="macro", zero_division=0, sample_weight=design[0]
    )
    assert [values(metrics)[name, "all"] for name in ("precision", "recall", "f1")] == pytest.approx(
        wanted[:3]
    )
    for metric in metrics:
        if metric.lower is not None:
            assert np.isfinite(metric[2:]).all()
            assert metric.lower <= metric.value <= metric.upper


def test_undefined_values_are_none():
    ones = np.ones(3, dtype=int)
    found = values(classification_metrics(ones, ones, np.array([0.6, 0.7, 4.0]), BINARY))
    assert found["auc", "all"] is found["recall", "0"] is found["log_loss", "all"] is None
    assert found["recall", "1"] == 1
    assert set(values(classification_metrics(ones[:0], ones[:0], np.zeros(0), BINARY)).values()) == {None}
    assert values(regression_metrics(np.full(3, 0.1), np.arange(3.0)))["r2", "all"] is None
    scores = np.array([0.6, 0.7, 4.0])
    assert set(values(expected_metrics(scores / 4, ones, scores, BINARY)).values()) == {None}


def test_a_missing_score_leaves_only_the_probability_metrics():
    scores = np.array([0.1, 0.9, np.nan])
    found = values(classification_metrics(np.array([0, 1, 1]), np.array([0, 1, 0]), scores, BINARY))
    assert (found["auc", "all"], found["accuracy", "all"]) == (1, pytest.approx(2 / 3))


def test_regression_equals_scikit_learn_far_from_zero():
    actual, predicted = 1.7e9 + np.random.default_rng(0).normal(size=(2, 500))
    wanted = [
        sk.mean_absolute_error(actual, predicted),
        sk.root_mean_squared_error(actual, predicted),
        np.mean(predicted - actual),
        sk.r2_score(actual, predicted),
    ]
    assert [metric.value for metric in regression_metrics(actual, predicted)[:4]] == pytest.approx(
        wanted, abs=1e-9
    )


@pytest.mark.parametrize("class_count", [None, 2, 3])
def test_bounds_cover_the_truth(class_count):
    generator = np.random.default_rng(1)
    if class_count:
        *columns, classes = draw(200_000, class_count)
    else:
        predicted = generator.normal(size=200_000)
        columns = [predicted + generator.gamma(2, size=200_000) - 1.5, predicted]

    def measure(rows):
        parts = [column[rows] for column in columns]
        return classification_metrics(*parts, classes) if class_count else regression_metrics(*parts)

    truth = np.array([metric.value for metric in measure(slice(None))])
    samples = generator.integers(0, 200_000, (2000, 400))
    bounds = np.array([[(metric.lower, metric.upper) for metric in measure(rows)] for rows in samples])
    coverage = ((bounds[..., 0] <= truth) & (truth <= bounds[..., 1])).mean(axis=0)
    assert coverage == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("class_count", [2, 4])
def test_expected_metrics_of_honest_scores_match_the_realised(class_count):
    actual, predicted, scores, classes = draw(60_000, class_count)
    realised = values(classification_metrics(actual, predicted, scores, classes))
    assert values(expected_metrics(scores, predicted, scores, classes)) == pytest.approx(realised, abs=0.012)


@pytest.mark.parametrize(
    ("class_count", "name", "label"),
    [(2, "auc", "all"), (2, "recall", "1"), (2, "brier", "all"), (3, "f1", "all"), (3, "auc", "2")],
)
def test_paired_standard_error_is_the_spread_of_the_difference(class_count, name, label):
    results = []
    for seed in range(300):
        actual, _, scores, classes = draw(400, class_count, seed)
        noisy = 0.7 * scores + 0.3 * draw(400, class_count, 1000 + seed)[2]
        results.append(paired_difference(name, label, actual, noisy, scores, classes, 0.5))
    old, new, error = np.array(results).T
    assert error.mean() == pytest.approx(np.std(new - old), rel=0.15)


def test_paired_difference_of_class_codes_and_of_values():
    actual, wrong = np.array([0, 1, 2, 2]), np.array([0, 1, 2, 0])
    assert paired_difference("accuracy", "all", actual, wrong, actual, list("abc"), 0.5) == (0.75, 1, 0.25)
    assert paired_difference("auc", "all", actual, wrong, actual, list("abc"), 0.5) == (None, None, None)
    assert paired_difference("mae", "all", actual, wrong * 1.0, actual * 1.0, None, 0.5) == (0.5, 0, 0.5)
