import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftgauge.kernels.performance import classification_metrics
from driftgauge.kernels.review import review_sample


def numbered(count, start=0):
    return pa.array(np.arange(start, start + count)).cast(pa.string())


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(st.text(max_size=20), st.floats(0, 1) | st.just(np.nan), max_size=30), st.integers(1, 20)
)
def test_size_weights_and_row_order(rows, size):
    ids, confidence = list(rows), np.array(list(rows.values()))
    indices, _, weights = review_sample(pa.array(ids, pa.string()), confidence, size)
    assert len(set(indices)) == len(indices) == min(size, len(ids))
    assert weights.sum() == pytest.approx(len(ids))
    backwards = pa.array(["sliced off", *ids[::-1]], pa.large_string())[1:]
    assert review_sample(backwards, confidence[::-1], size)[0].tolist() == (len(ids) - 1 - indices).tolist()


def test_one_stratum_without_confidence():
    _, strata, weights = review_sample(pa.chunked_array([numbered(60), numbered(40, 60)]), None, 10)
    assert (set(strata), set(weights)) == ({"all"}, {10})


def test_favours_the_uncertain_and_outlasts_late_rows():
    confidence = np.random.default_rng(0).uniform(0.5, 1, 10_100)
    indices, strata, weights = review_sample(numbered(10_000), confidence[:10_000], 300)
    assert weights[strata == "under 0.6"][0] < weights[strata == "0.95 and over"][0] / 2
    assert len(set(indices) & set(review_sample(numbered(10_100), confidence, 300)[0])) >= 290


def test_metrics_from_the_sample_are_unbiased_and_covered():
    generator = np.random.default_rng(0)
    scores = generator.beta(0.4, 0.6, 4000)
    columns = (generator.random(4000) < scores).astype(int), (scores >= 0.5).astype(int), scores
    truth = np.array([metric.value for metric in classification_metrics(*columns, ["0", "1"])])
    runs = []
    for run in range(600):
        rows, strata, weights = review_sample(numbered(4000, run * 4000), np.maximum(scores, 1 - scores), 300)
        metrics = classification_metrics(*(column[rows] for column in columns), ["0", "1"], weights, strata)
        runs.append([metric[2:5] for metric in metrics])
    value, lower, upper = np.array(runs).transpose(2, 0, 1)
    assert value.mean(axis=0) == pytest.approx(truth, abs=0.004)
    assert ((lower <= truth) & (truth <= upper)).mean() == pytest.approx(0.95, abs=0.02)
