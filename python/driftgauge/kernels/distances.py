"""Exact distances between two samples of numbers."""

import math

import numpy as np
from scipy.special import kolmogorov

LARGEST_USABLE = 1e150  # squares of anything larger overflow; the SQL scans draw the same line
_KS_BLOCK = 32


def usable_sorted(values: np.ndarray) -> np.ndarray:
    """Sorted, without NaN, infinities and their like."""
    ordered = np.sort(values)
    return ordered[ordered.searchsorted(-LARGEST_USABLE, "right") : ordered.searchsorted(LARGEST_USABLE)]


class SortedReference:
    """A reference sample, prepared so that a comparison costs what the window's size costs, not the reference's."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values
        # Sums are taken about the median, to keep the precision of values such as 1.7e9 +- 1.
        self._centre = values[len(values) // 2]
        self._sums = np.concatenate([[0], np.cumsum(values - self._centre)])

    def ks(self, window: np.ndarray) -> float:
        """The largest gap between the two distribution functions. `window` is sorted and not empty."""
        size = len(window)
        if size <= 4 * _KS_BLOCK:
            return self._largest_gap(window, np.arange(size))[0]
        marks = np.append(np.arange(0, size - 1, _KS_BLOCK), size - 1)
        best, below, through = self._largest_gap(window, marks)
        # Both functions only rise, so the gaps at a block's ends bound those inside it.
        bounds = np.maximum(marks[1:] / size - through[:-1], below[1:] - (marks[:-1] + 1) / size)
        inside = (marks[:-1][bounds > best, None] + np.arange(1, _KS_BLOCK)).ravel()
        return max(best, self._largest_gap(window, np.minimum(inside, size - 1))[0])

    def _largest_gap(self, window: np.ndarray, ranks: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        points = window[ranks]
        below = self.values.searchsorted(points, "left") / len(self.values)
        through = self.values.searchsorted(points, "right") / len(self.values)
        gaps = np.maximum((ranks + 1) / len(window) - through, below - ranks / len(window))
        return float(gaps.max(initial=0)), below, through

    def wasserstein(self, window: np.ndarray) -> float:
        """The area between the two quantile functions. `window` is sorted and not empty."""
        count = len(self.values)
        # Each of the window's values spans a step of the reference's ranks.
        step = count / len(window)
        edges = np.arange(len(window) + 1, dtype=float)
        edges *= step
        ranks = edges.astype(np.intp)
        ranks[-1] = count - 1
        quantiles = self.values.take(ranks)
        # Where the reference passes through the window's value within a step, the area is in two pieces.
        crossed = np.flatnonzero((quantiles[:-1] < window) & (window < quantiles[1:]))
        quantiles -= self._centre
        integrals = self._sums.take(ranks) + (edges - ranks) * quantiles
        heights = window - self._centre
        areas = np.abs(heights * step - np.diff(integrals))

        turns = self.values.searchsorted(window[crossed])
        before = heights[crossed] * (turns - edges[crossed]) - (self._sums[turns] - integrals[crossed])
        after = (integrals[crossed + 1] - self._sums[turns]) - heights[crossed] * (edges[crossed + 1] - turns)
        areas[crossed] = before + after
        distance = float(areas.sum()) / count
        # Identical samples leave only the rounding of the sums.
        return distance if distance > 1e-13 * (self._sums[-1] - 2 * self._sums[count // 2]) / count else 0.0


def ks_p_value(statistic: float, window_size: int, reference_size: int) -> float:
    """Kolmogorov's limiting distribution, with Vrbik's correction for the samples' size."""
    size = max(round(window_size * reference_size / (window_size + reference_size)), 1)
    scaled = statistic * math.sqrt(size)
    return float(kolmogorov(scaled + 1 / (6 * math.sqrt(size)) + (scaled - 1) / (4 * size)))
