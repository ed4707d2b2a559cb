"""A stable, stratified sample of predictions for people to label."""

import numpy as np
import pyarrow as pa

from driftgauge.kernels.hashing import hash_texts

# Fixed edges keep a row in its stratum whatever else arrives.
_EDGES = (0.6, 0.8, 0.95)
_NAMES = np.array(["under 0.6", "0.6 to 0.8", "0.8 to 0.95", "0.95 and over", "unknown"], dtype=object)
# Flatter than Neyman's allocation: a model that has gone wrong is often confidently wrong.
_RELATIVE_RATES = np.array([3.0, 2.5, 1.75, 1.0, 2.0])
_FEWEST_PER_STRATUM = 2  # a variance needs two


def review_sample(
    ids: pa.Array | pa.ChunkedArray, confidence: np.ndarray | None, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Choose min(size, n) rows: their indices, their strata's names and their weights.

    `confidence` is the probability of the predicted class. Without it, or where the sample is too small
    to reach every stratum, the one stratum is 'all'.
    """
    hashes = hash_texts(ids)
    size = max(0, min(size, len(hashes)))
    strata, names = _stratify(confidence, len(hashes), size)
    populations = np.bincount(strata, minlength=len(names))
    quotas = _allocate(populations, size)

    chosen = [np.zeros(0, dtype=np.intp)]
    for stratum in np.flatnonzero(quotas):
        rows = np.flatnonzero(strata == stratum)
        lowest = rows[np.argpartition(hashes[rows], quotas[stratum] - 1)[: quotas[stratum]]]
        chosen.append(lowest[np.argsort(hashes[lowest])])
    indices = np.concatenate(chosen)
    sampled = strata[indices]
    return indices, names[sampled], populations[sampled] / quotas[sampled]


def _stratify(confidence: np.ndarray | None, row_count: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    if confidence is not None:
        strata = np.where(np.isfinite(confidence), np.digitize(confidence, _EDGES), len(_EDGES) + 1)
        if np.minimum(np.bincount(strata), _FEWEST_PER_STRATUM).sum() <= size:
            return strata, _NAMES
    return np.zeros(row_count, dtype=np.intp), np.array(["all"], dtype=object)


def _allocate(populations: np.ndarray, size: int) -> np.ndarray:
    """Share out the sample by the Sainte-Lague method, under which a few more rows move few places."""
    places = np.minimum(populations, size)
    strata = np.repeat(np.arange(len(populations)), places)
    rank = np.concatenate([np.arange(count) for count in places])
    turn = np.where(
        rank < _FEWEST_PER_STRATUM, 0, (rank + 0.5) / (populations[strata] * _RELATIVE_RATES[strata])
    )
    return np.bincount(strata[np.argsort(turn, kind="stable")[:size]], minlength=len(populations))
