import numpy as np
import pytest
from scipy.special import expit, softmax

from driftgauge.kernels.calibration import Calibrator, fit_calibrator

ROWS = 12_000


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def noise(generator, count=10):
    return {f"noise_{index}": generator.normal(size=ROWS) for index in range(count)}


def fit(generator, scores, truth, features):
    return fit_calibrator(scores, (generator.random(ROWS) < truth).astype(int), features)


def test_honest_scores_are_left_alone(generator):
    scores = expit(2 * generator.normal(size=ROWS))
    assert fit(generator, scores, scores, noise(generator)) == Calibrator()


def test_overconfidence_is_undone_without_features(generator):
    odds = 2 * generator.normal(size=ROWS)
    calibrator = fit(generator, expit(2 * odds + 1), expit(odds), noise(generator))
    assert calibrator.feature_names == []
    assert np.abs(calibrator.apply(expit(2 * odds + 1), {}) - expit(odds)).mean() < 0.015


def test_finds_the_features_that_matter_and_survives_storage(generator):
    odds, size = 2 * generator.normal(size=(2, ROWS))
    plan = generator.choice(np.array(["gold", "東京", None], dtype=object), ROWS)
    size[::10] = np.nan
    truth = expit(odds * np.where(plan == "gold", 0.3, 1) + np.nan_to_num(size / 3, nan=1))
    features = noise(generator) | {"plan": plan, "size": size, "empty": np.full(ROWS, np.nan)}
    calibrator = fit(generator, expit(odds), truth, features)
    assert sorted(calibrator.feature_names) == ["plan", "size"]
    calibrated = calibrator.apply(expit(odds), features)
    assert np.abs(calibrated - truth).mean() < 0.035
    assert np.array_equal(Calibrator.from_json(calibrator.to_json()).apply(expit(odds), features), calibrated)


def test_uses_at_most_eight_features(generator):
    features = noise(generator, 12)
    scores = generator.uniform(0.4, 0.6, ROWS)
    assert len(fit(generator, scores, expit(sum(features.values()) / 2), features).feature_names) == 8


def test_ignores_a_feature_that_marks_one_unusual_spell(generator):
    odds, storm = generator.normal(size=ROWS), (np.arange(ROWS) // 600 == 7).astype(float)
    assert fit(generator, expit(odds), expit(odds + 3 * storm), {"storm": storm}).feature_names == []


def test_useless_features_are_seldom_picked_when_whole_days_go_well_or_badly(generator):
    def picks():
        days = np.arange(ROWS) // 100
        weather = {f"weather_{index}": generator.normal(size=120)[days] for index in range(40)}
        odds, luck = generator.normal(size=ROWS), 0.6 * generator.normal(size=120)[days]
        return fit(generator, expit(odds), expit(odds + luck), weather).feature_names

    assert sum(bool(picks()) for _ in range(20)) <= 1


def test_multiclass(generator):
    logits, blur = 2 * generator.normal(size=(ROWS, 4)), generator.random(ROWS)
    true_logits = logits * np.where(blur > 0.7, 0.2, 0.7)[:, None]
    actual = (true_logits + generator.gumbel(size=logits.shape)).argmax(axis=1)
    scores, truth = softmax(logits, axis=1), softmax(true_logits, axis=1)
    calibrator = fit_calibrator(scores, actual, noise(generator, 3) | {"blur": blur})
    calibrated = Calibrator.from_json(calibrator.to_json()).apply(scores, {"blur": blur})
    assert calibrator.feature_names == ["blur"]
    assert np.allclose(calibrated.sum(axis=1), 1)
    assert np.abs(calibrated - truth).mean() < np.abs(scores - truth).mean() / 3


def test_scores_of_exactly_zero_and_one(generator):
    scores = (generator.random(ROWS) < 0.5).astype(float)
    calibrator = fit(generator, scores, 0.2 + 0.6 * scores, {})
    calibrated = calibrator.apply(np.array([0, 1, np.nan, 1.5]), {})
    assert calibrated == pytest.approx([0.2, 0.8, np.nan, np.nan], abs=0.02, nan_ok=True)


@pytest.mark.parametrize("scores", [np.zeros(0), np.full(9, 0.3), np.linspace(-3, 3, 200)])
def test_unusable_references_leave_scores_alone(scores):
    assert fit_calibrator(scores, np.arange(len(scores)) % 2, {}) == Calibrator()
