"""What the tables should hold, computed the plain way with numpy, scipy and scikit-learn, and no code of ours."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial import distance
from sklearn import metrics


def finite(values):
    values = np.asarray(values, dtype=float)
    return values[np.isfinite(values)]


def numeric_counts(binned_on, *samples):
    """Each sample's counts in the bins of `binned_on`."""
    binned_on = finite(binned_on)
    values, counts = np.unique(binned_on, return_counts=True)
    heavy = values[10 * counts >= len(binned_on)]
    edges = np.unique([*np.percentile(binned_on, range(10, 100, 10)), *heavy, *np.nextafter(heavy, np.inf)])
    return [np.bincount(np.digitize(finite(sample), edges), minlength=len(edges) + 1) for sample in samples]


def category_counts(binned_on, *samples):
    def tally(values):
        return Counter(pd.Series(values).dropna().astype(str))

    known = tally(binned_on)
    ranked = sorted(known, key=lambda value: (-known[value], value))
    places = {value: min(rank, 20) for rank, value in enumerate(ranked)}
    return [
        np.bincount([places.get(value, 21) for value in found], list(found.values()), minlength=22)
        for found in map(tally, samples)
    ]


def psi(reference, window):
    total = 0
    for q, p in zip(reference / reference.sum(), window / window.sum(), strict=True):
        if p or q:
            p, q = p or min(0.5 / window.sum(), q), q or min(0.5 / reference.sum(), p)
            total += (p - q) * np.log(p / q)
    return total


def chi_square(reference, window):
    """The statistic and its p-value, or None twice where only one bin is left."""
    table = np.array([reference, window])
    is_thin = stats.contingency.expected_freq(table).min(axis=0) < 5
    table = np.column_stack([table[:, ~is_thin], table[:, is_thin].sum(axis=1)])
    table = table[:, table.sum(axis=0) > 0]
    return tuple(stats.chi2_contingency(table, correction=False)[:2]) if table.shape[1] > 1 else (None, None)


def binned_drift(reference, window):
    freedom = np.count_nonzero(reference + window) - 1
    noise = stats.chi2.ppf(0.99, freedom) if freedom else 0
    return {
        "psi": psi(reference, window),
        "jsd": distance.jensenshannon(reference, window, base=2) ** 2,
        "psi_noise_floor": noise * (1 / reference.sum() + 1 / window.sum()),
    }


def numeric_drift(reference, window):
    reference, window = finite(reference), finite(window)
    return binned_drift(*numeric_counts(reference, reference, window)) | {
        "row_count": len(window),
        "ks": stats.ks_2samp(reference, window, method="asymp").statistic,
        "wasserstein": stats.wasserstein_distance(reference, window),
        "mean": window.mean(),
        "stddev": window.std(ddof=1),
        "reference_mean": reference.mean(),
    }


def category_drift(reference, window):
    return binned_drift(*category_counts(reference, reference, window))


def classification(actual, predicted, scores, classes, weights=None):
    """(metric, class) -> value. `scores` is the second class's chance, or a column for each of the sorted classes."""
    given = {"sample_weight": weights}
    found = {("accuracy", "all"): metrics.accuracy_score(actual, predicted, **given)}
    by_class = metrics.precision_recall_fscore_support(
        actual, predicted, labels=classes, zero_division=np.nan, **given
    )
    macro = metrics.precision_recall_fscore_support(
        actual, predicted, average="macro", zero_division=0, **given
    )
    for name, values, average in zip(["precision", "recall", "f1"], by_class, macro, strict=False):
        found |= {(name, str(label)): value for label, value in zip(classes, values, strict=True)}
        found[name, "all"] = average
    if set(actual) == set(classes):
        found["auc", "all"] = metrics.roc_auc_score(actual, scores, multi_class="ovr", **given)
    found["log_loss", "all"] = metrics.log_loss(actual, scores, labels=classes, **given)
    found["brier", "all"] = metrics.brier_score_loss(actual, scores, labels=classes, **given)
    return {key: None if np.isnan(value) else value for key, value in found.items()}


def binary(actual, scores, threshold=0.5, weights=None):
    actual, scores = np.asarray(actual, dtype=int), np.asarray(scores)
    return classification(actual, (scores >= threshold).astype(int), scores, [0, 1], weights)


def regression(actual, predicted):
    return {
        ("mae", "all"): metrics.mean_absolute_error(actual, predicted),
        ("rmse", "all"): metrics.root_mean_squared_error(actual, predicted),
        ("bias", "all"): np.mean(predicted - actual),
        ("r2", "all"): metrics.r2_score(actual, predicted),
    }


def embedding_drift(reference, window):
    reference, window = np.asarray(reference, dtype=float), np.asarray(window, dtype=float)
    sigma = np.median(distance.pdist(reference))

    def closeness(distances):
        return np.exp(-(distances**2) / (2 * sigma**2)).mean()

    centroid = reference.mean(axis=0, keepdims=True)
    usual, seen = (distance.cdist(side, centroid, "cosine") for side in (reference, window))
    return {
        "sigma": sigma,
        "mmd": closeness(distance.pdist(reference))
        + closeness(distance.pdist(window))
        - 2 * closeness(distance.cdist(reference, window)),
        "mean_cosine_distance": seen.mean(),
        "reference_mean_cosine_distance": usual.mean(),
        "share_beyond_p99": (seen > np.percentile(usual, 99)).mean(),
    }
