"""Drift of whole vectors: a kernel two-sample test (MMD), and cosine distance to the reference's centroid."""

import io
from typing import NamedTuple

import numpy as np

from driftgauge.kernels.hashing import GOLDEN, hash_vectors, mix

SAMPLE_SIZE = 2000
_BLOCK_VALUES = 2**17
# In kernel widths. Anything further is no less unlike the reference, and its square would lose precision.
_FURTHEST = 1e6


class EmbeddingReference(NamedTuple):
    """All that is kept of a reference's vectors."""

    sample: np.ndarray
    sigma: float
    centroid: np.ndarray
    mean_cosine_distance: float
    p99_cosine_distance: float

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **self._asdict())
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "EmbeddingReference":
        with np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
            return cls(
                arrays["sample"],
                float(arrays["sigma"]),
                arrays["centroid"],
                float(arrays["mean_cosine_distance"]),
                float(arrays["p99_cosine_distance"]),
            )


def is_valid(vectors: np.ndarray) -> np.ndarray:
    """Which rows are finite and not all zero."""
    return np.asarray(np.isfinite(vectors).all(axis=1) & (vectors != 0).any(axis=1))


def freeze(vectors: np.ndarray) -> EmbeddingReference:
    """Summarise one or more finite vectors. Their order makes no difference."""
    if len(vectors) == 0:
        raise ValueError("a reference needs at least one vector")
    hashes = hash_vectors(vectors)
    order = np.argsort(hashes)  # floating-point sums depend on their order
    total = np.zeros(vectors.shape[1])
    for rows in _blocks(vectors):
        total += vectors[order[rows]].sum(axis=0, dtype=np.float64)
    centroid = total / len(vectors)
    distances = _cosine_distances(vectors, centroid)[order]
    sample = _narrowest(vectors[sample_by_hash(hashes, SAMPLE_SIZE)])
    return EmbeddingReference(
        sample,
        _median_distance(sample),
        centroid,
        float(distances.mean()),
        float(np.quantile(distances, 0.99)),
    )


def repeatable_sample(vectors: np.ndarray, size: int) -> np.ndarray:
    """Indices of a random sample: the same vectors, in the same order, for any order of the rows."""
    return sample_by_hash(hash_vectors(vectors), size)


def sample_by_hash(hashes: np.ndarray, size: int) -> np.ndarray:
    """`repeatable_sample` from `hash_vectors` alone, for vectors that do not fit in memory together."""
    order = np.argsort(hashes)
    keys = hashes[order]
    is_copy = np.zeros(len(keys), dtype=bool)
    is_copy[1:] = keys[1:] == keys[:-1]
    is_copy[:-1] |= is_copy[1:]
    # Copies would be taken all or none, so each draws its own key. The draw is salted with the whole set,
    # or a common vector would have the same luck in every window.
    copies = np.flatnonzero(is_copy)
    keys[copies] = mix(keys[copies] + copies.astype(np.uint64) * GOLDEN + hashes.sum())
    return order[np.argsort(keys)[:size]]


def cosine_distances(vectors: np.ndarray, reference: EmbeddingReference) -> np.ndarray:
    """Each vector's cosine distance to the reference's centroid; 1 where either has no direction."""
    return _cosine_distances(vectors, reference.centroid)


class MmdTest:
    """Permutation test of MMD squared with a Gaussian kernel, against one frozen reference."""

    def __init__(self, reference: EmbeddingReference) -> None:
        self._origin = np.median(reference.sample.astype(np.float64), axis=0)
        self._sigma = reference.sigma
        self._points = self._scaled(reference.sample)
        # A constant taken off the kernel cancels in MMD, and keeps the float32 sums small.
        self._level = 0.0
        own = self._kernel(self._points, self._points)
        self._level = float(own.mean(dtype=np.float64))
        own -= self._level
        np.fill_diagonal(own, 0)
        self._own = own
        self._own_sums = own.sum(axis=1, dtype=np.float64)

    def compare(
        self, vectors: np.ndarray, permutations: int = 200
    ) -> tuple[float, float, float] | tuple[None, None, None]:
        """Unbiased MMD squared, its p-value, and its standard deviation under no drift.

        Takes a whole window of finite vectors and samples it. None where a side has fewer than two.
        """
        if min(len(vectors), len(self._points)) < 2:
            return None, None, None
        points = self._scaled(vectors[repeatable_sample(vectors, SAMPLE_SIZE)])
        m, n = len(self._points), len(points)
        across, within = self._kernel(self._points, points), self._kernel(points, points)
        np.fill_diagonal(within, 0)

        # A column marks the pooled rows that play the window, so every split's sums are matrix products.
        splits = _splits(m, n, permutations)
        from_reference, from_window = splits[:m], splits[m:]
        window_pairs = _column_dots(from_reference, self._own @ from_reference + 2 * (across @ from_window))
        window_pairs += _column_dots(from_window, within @ from_window)
        row_sums = np.concatenate(
            [
                self._own_sums + across.sum(axis=1, dtype=np.float64),
                across.sum(axis=0, dtype=np.float64) + within.sum(axis=1, dtype=np.float64),
            ]
        )
        mixed_pairs = row_sums @ splits - window_pairs
        reference_pairs = row_sums.sum() - 2 * mixed_pairs - window_pairs
        mmd = reference_pairs / (m * (m - 1)) + window_pairs / (n * (n - 1)) - 2 * mixed_pairs / (m * n)

        observed, shuffled = float(mmd[0]), mmd[1:]
        spread = float(shuffled.std())
        # Discrete data gives splits that tie with the observed one but for rounding.
        as_large = int(np.count_nonzero(shuffled >= observed - 1e-3 * spread - 1e-12))
        return observed, (as_large + 1) / (permutations + 1), spread

    def _scaled(self, vectors: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            points = (vectors - self._origin) / self._sigma
        np.clip(points, -_FURTHEST, _FURTHEST, out=points)
        # Far from the origin, float32 cannot tell how close two points are to each other.
        return points.astype(np.float32) if _squared_norms(points).max() < 100 else points

    def _kernel(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        exponent = left @ right.T
        exponent -= _squared_norms(left)[:, None] / 2
        exponent -= _squared_norms(right) / 2
        kernel = np.clip(exponent, -60, 0, out=exponent).astype(np.float32, copy=False)
        np.exp(kernel, out=kernel)
        kernel -= self._level
        return kernel


def _splits(m: int, n: int, permutations: int) -> np.ndarray:
    """The true split of m + n rows, then random ones."""
    generator = np.random.default_rng([m, n])
    splits = np.zeros((permutations + 1, m + n), dtype=np.float32)
    splits[0, m:] = 1
    for split in splits[1:]:
        split[generator.choice(m + n, n, replace=False, shuffle=False)] = 1
    return splits.T


def _column_dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right, dtype=np.float64)


def _squared_norms(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", vectors, vectors)


def _blocks(vectors: np.ndarray) -> list[slice]:
    step = max(1, _BLOCK_VALUES // max(vectors.shape[1], 1))
    return [slice(start, start + step) for start in range(0, len(vectors), step)]


def _cosine_distances(vectors: np.ndarray, centroid: np.ndarray) -> np.ndarray:
    distances = np.empty(len(vectors))
    direction = centroid / (np.linalg.norm(centroid) or 1.0)
    for rows in _blocks(vectors):
        block = np.ascontiguousarray(vectors[rows], dtype=np.float64)
        norms = np.sqrt(_squared_norms(block))
        distances[rows] = 1 - np.einsum("ij,j->i", block, direction) / np.where(norms > 0, norms, np.inf)
    return np.clip(distances, 0, 2)


def _narrowest(vectors: np.ndarray) -> np.ndarray:
    """The same values in the smallest float type that holds them, as the sample is stored."""
    for dtype in (np.float16, np.float32):
        with np.errstate(over="ignore"):
            narrowed = vectors.astype(dtype)
        if np.array_equal(narrowed, vectors):
            return narrowed
    return vectors.astype(np.float64)


def _median_distance(sample: np.ndarray) -> float:
    """Where most pairs are equal, the median of the other pairs; where all are, 1."""
    points = sample.astype(np.float64)
    points -= np.median(points, axis=0)
    norms = _squared_norms(points)
    upper = ~np.tri(len(points), dtype=bool)
    scale = (norms[:, None] + norms)[upper]
    squares = scale - 2 * (points @ points.T)[upper]
    differs = squares > 1e-12 * scale
    if not differs.any():
        return 1.0
    distances = np.sqrt(np.where(differs, squares, 0))
    return float(np.median(distances) or np.median(distances[differs]))
