"""Statistics on pairs of histograms. Each row of the two arrays is one pair; padding with zeros changes nothing."""

import numpy as np
from scipy.special import chdtrc, rel_entr

_SMALLEST_EXPECTED = 5


def jensen_shannon(window: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """The divergence in base 2, from 0 to 1."""
    p, q = (counts / counts.sum(axis=1, keepdims=True) for counts in (window, reference))
    middle = (p + q) / 2
    return np.clip((rel_entr(p, middle) + rel_entr(q, middle)).sum(axis=1) / (2 * np.log(2)), 0, 1)


def chi_square(window: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The test of homogeneity and its p-value, with thin bins pooled into one. NaN where one bin is left."""
    counts = np.stack([window, reference])
    shares = counts.sum(axis=2, keepdims=True) / counts.sum(axis=(0, 2))[:, None]
    is_thin = shares.min(axis=0) * counts.sum(axis=0) < _SMALLEST_EXPECTED
    counts = np.concatenate([counts * ~is_thin, (counts * is_thin).sum(axis=2, keepdims=True)], axis=2)
    expected = shares * counts.sum(axis=0)
    terms = np.divide((counts - expected) ** 2, expected, out=np.zeros_like(expected), where=expected > 0)
    freedom = (counts.sum(axis=0) > 0).sum(axis=1) - 1
    statistic = np.where(freedom > 0, terms.sum(axis=(0, 2)), np.nan)
    return statistic, chdtrc(np.maximum(freedom, 1), statistic)
