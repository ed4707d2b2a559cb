"""KS and Wasserstein against scipy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from driftgauge.kernels.distances import SortedReference, ks_p_value, usable_sorted

repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=300)
SHAPES = [
    lambda rng, size: rng.normal(size=size),
    lambda rng, size: rng.normal(0.1, 2, size).round(1),
    lambda rng, size: rng.integers(0, 3, size),
    lambda rng, size: rng.standard_cauchy(size),
    lambda rng, size: np.ones(size),
]


@st.composite
def drawn(draw):
    """Long enough to reach the search by blocks, which lists made value by value seldom are."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = draw(st.integers(1, 300) | st.integers(129, 4000))
    return draw(st.sampled_from(SHAPES))(rng, size).astype(float)


samples = (drawn() | st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=30)).map(np.sort)


@repeatable
@given(samples, samples)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # scipy's p-value for one row against one
def test_ks_equals_scipys(reference, window):
    expected = stats.ks_2samp(reference, window, method="asymp").statistic
    assert SortedReference(reference).ks(window) == pytest.approx(expected, abs=1e-14)


@repeatable
@given(samples, samples, st.sampled_from([0, 1.7e9]))
def test_wasserstein_equals_scipys(reference, window, offset):
    reference, window = reference + offset, window + offset
    expected = stats.wasserstein_distance(reference, window)
    assert SortedReference(reference).wasserstein(window) == pytest.approx(expected, rel=1e-9, abs=1e-9)


@repeatable
@given(samples, st.integers(1, 3))
def test_the_same_distribution_is_at_no_distance(sample, copies):
    reference, window = SortedReference(sample), np.repeat(sample, copies)
    assert (reference.ks(window), reference.wasserstein(window)) == (
        0,
        pytest.approx(0, abs=1e-12 * np.ptp(sample)),
    )


@repeatable
@given(st.lists(st.floats()))
def test_only_usable_values_are_kept(values):
    assert list(usable_sorted(np.array(values))) == sorted(value for value in values if abs(value) < 1e150)


@pytest.mark.parametrize(("size", "tolerance"), [(10, 3e-3), (100, 2e-4), (1000, 5e-5), (50_000, 1e-6)])
def test_the_p_value_nears_scipys_as_samples_grow(size, tolerance):
    statistics = np.linspace(0, min(1, 2.5 / np.sqrt(size)), 60)
    found = [ks_p_value(statistic, 2 * size, 2 * size) for statistic in statistics]
    assert found == pytest.approx(stats.kstwo.sf(statistics, size), abs=tolerance)
