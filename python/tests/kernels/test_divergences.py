"""JSD, chi-square and the table of chi-square percentiles against scipy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import oracles
from driftgauge.kernels.divergences import chi_square, jensen_shannon
from harness import ROOT

repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=200)
WIDEST = 30  # nine deciles, and a cut on each side of ten values, leave no more bins than this
counts = st.integers(0, 12) | st.integers(0, 10**7)
pairs = (
    st.lists(st.tuples(counts, counts), min_size=1, max_size=WIDEST)
    .map(lambda bins: np.array(bins, dtype=float).T)
    .filter(lambda pair: pair.sum(axis=1).all())
)
batches = st.lists(pairs, min_size=1, max_size=3)


def padded(batch):
    return np.stack([np.pad(pair, [(0, 0), (0, WIDEST - pair.shape[1])]) for pair in batch], axis=1)


@repeatable
@given(batches)
def test_jsd_is_the_mean_relative_entropy_in_bits(batch):
    for found, pair in zip(jensen_shannon(*padded(batch)), batch, strict=True):
        shares = pair / pair.sum(axis=1, keepdims=True)
        assert found == pytest.approx(
            stats.entropy(shares, shares.mean(axis=0), base=2, axis=1).mean(), abs=1e-12
        )


@repeatable
@given(batches)
def test_chi_square_equals_scipys_on_pooled_bins(batch):
    for *found, pair in zip(*chi_square(*padded(batch)), batch, strict=True):
        expected = np.array(oracles.chi_square(*pair), dtype=float)
        assert found == pytest.approx(expected, rel=1e-7, abs=1e-7, nan_ok=True)


def test_a_bin_expected_to_hold_exactly_five_is_not_pooled():
    for size in range(15, 400):
        pair = np.array([[5, 2, size - 7], [5 * 48, 2 * 48 + 9, 48 * (size - 7) - 9]], dtype=float)
        assert chi_square(*padded([pair]))[1] == pytest.approx([oracles.chi_square(*pair)[1]])


def test_the_seeded_percentiles_are_scipys():
    seed = pd.read_csv(ROOT / "seeds" / "driftgauge_chi_square.csv")
    assert list(seed.degrees_of_freedom[:WIDEST]) == list(range(WIDEST))
    assert list(seed.percentile_99) == pytest.approx(
        [0, *stats.chi2.ppf(0.99, seed.degrees_of_freedom[1:])], abs=1e-11
    )
