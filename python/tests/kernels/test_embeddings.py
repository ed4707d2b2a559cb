import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist, pdist

from driftgauge.kernels.embeddings import (
    EmbeddingReference,
    MmdTest,
    cosine_distances,
    freeze,
    is_valid,
    repeatable_sample,
)


@pytest.mark.parametrize("offset", [0.3, 1e5])
def test_equals_the_textbook_formulas(offset):
    generator = np.random.default_rng(0)
    old, new = generator.normal(1, size=(150, 20)), generator.normal(1 + offset, size=(90, 20))
    reference = EmbeddingReference.from_bytes(freeze(old).to_bytes())
    sigma = np.median(pdist(old))
    distances = pdist(old), pdist(new), cdist(old, new)
    within_old, within_new, across = (np.exp(-(d**2) / (2 * sigma**2)).mean() for d in distances)
    mmd, p_value, _ = MmdTest(reference).compare(new)
    assert reference.sigma == pytest.approx(sigma)
    assert mmd == pytest.approx(within_old + within_new - 2 * across, abs=1e-6)
    assert p_value == 1 / 201
    assert cosine_distances(new, reference) == pytest.approx(cdist(new, [old.mean(axis=0)], "cosine")[:, 0])


def test_p_values_are_uniform_without_drift():
    samples = np.random.default_rng(0).normal(size=(400, 100, 5))
    mmd, p_values, spread = np.array([MmdTest(freeze(s[:60])).compare(s[60:], 99) for s in samples]).T
    assert np.abs(np.sort(p_values) - np.linspace(0, 1, 400)).max() < 0.08
    assert spread.mean() == pytest.approx(mmd.std(), rel=0.2)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(
    arrays(np.float32, (12, 3), elements=st.sampled_from([0, 1, -2, 0.25, 1000])), st.permutations(range(12))
)
def test_row_order_and_float_type_change_nothing(vectors, order):
    shuffled = vectors[order].astype(np.float64)
    first, second = freeze(vectors), freeze(shuffled)
    assert all(np.array_equal(*pair) for pair in zip(first, second, strict=True))
    assert MmdTest(first).compare(vectors + 1, 20) == MmdTest(second).compare(shuffled + 1, 20)


def test_duplicates_are_sampled_in_proportion():
    shares = []
    for extra in range(200):
        vectors = np.repeat([[0.0], [1.0]], [7000 + extra, 3000], axis=0)
        shares.append(vectors[repeatable_sample(vectors, 200)].mean())
    assert np.mean(shares) == pytest.approx(0.297, abs=0.008)
    assert np.std(shares) == pytest.approx(0.032, rel=0.2)


def test_constant_data():
    test = MmdTest(freeze(np.zeros((50, 2))))
    assert test.compare(np.zeros((30, 2))) == (0, 1, 0)
    assert test.compare(np.ones((30, 2)))[1] == 1 / 201
    assert test.compare(np.ones((1, 2))) == (None, None, None)


def test_is_valid():
    assert is_valid(np.array([[1, 0], [0, 0], [np.nan, 1], [np.inf, 1]])).tolist() == [
        True,
        False,
        False,
        False,
    ]


@pytest.mark.skipif("DRIFTGAUGE_DATA" not in os.environ, reason="needs the real data sets")
def test_speeches():
    folder = Path(os.environ["DRIFTGAUGE_DATA"], "speeches")
    reference = freeze(np.stack(pd.read_parquet(folder / "reference.parquet").embedding))
    assert (reference.sigma, reference.mean_cosine_distance) == pytest.approx((1.290149, 0.583447), abs=1e-6)
    log, test = pd.read_parquet(folder / "log.parquet"), MmdTest(reference)
    for day, mmd, distance in [
        (7, 0.00033, 0.608),
        (9, 0.00596, 0.569),
        (12, 0.01658, 0.639),
        (15, 0.03967, 0.702),
    ]:
        vectors = np.stack(log.embedding[log.served_at.dt.day == day])
        assert test.compare(vectors)[0] == pytest.approx(mmd, abs=6e-6)
        assert cosine_distances(vectors, reference).mean() == pytest.approx(distance, abs=6e-4)
