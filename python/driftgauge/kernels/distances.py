"""Exact distances between two samples of numbers."""

import math

import numpy as np
from scipy.special import kolmogorov

LARGEST_USABLE = 1e150  # squares of anything larger overflow; the SQL scans draw the same line
_BLOCK = 32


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
        if size <= 4 * _BLOCK:
            return self._largest_gap(window, np.arange(size))[0]
        marks = np.append(np.arange(0, size - 1, _BLOCK), size - 1)
        best, below, through = self._largest_gap(window, marks)
        # Both functions only rise, so the gaps at a block's ends bound those inside it.
        bounds = np.maximum(marks[1:] / size - through[:-1], below[1:] - (marks[:-1] + 1) / size)
        inside = (marks[:-1][bounds > best, None] + np.arange(1, _BLOCK)).ravel()
        return max(best, self._largest_gap(window, np.minimum(inside, size - 1))[0])

    def _largest_gap(self, window: np.ndarray, ranks: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        points = window[ranks]
        below = self.values.searchsorted(points, "left") / len(self.values)
        through = self.values.searchsorted(points, "right") / len(self.values)
        gaps = np.maximum((ranks + 1) / len(window) - through, below - ranks / len(window))
        return float(gaps.max(initial=0)), below, through

    def wasserstein(self, window: np.ndarray) -> float:
        """The area between the two quantile functions. `window` is sorted and not empty."""
        count, size = len(self.values), len(window)
        step = count / size  # how many of the reference's ranks each of the window's values spans
        heights = window - self._centre

        # Over most blocks of values one function stays above the other, and the area is a difference of sums.
        starts = np.arange(0, size, _BLOCK)
        ends = np.minimum(starts + _BLOCK, size)
        (lowest, before), (highest, after) = self._at(starts * step), self._at(ends * step)
        is_apart = (heights[starts] >= highest) | (heights[ends - 1] <= lowest)
        area = np.abs(np.add.reduceat(heights, starts) * step - (after - before))[is_apart].sum()

        # Elsewhere each value is taken alone, and its span is split where the reference passes it.
        ranks = (starts[~is_apart, None] + np.arange(_BLOCK)).ravel()
        ranks = ranks[ranks < size]
        first, last = ranks * step, (ranks + 1) * step
        turn = np.clip(self.values.searchsorted(window[ranks]), first, last)
        integrals = self._at(first)[1] + self._at(last)[1] - 2 * self._at(turn)[1]
        area += (heights[ranks] * (2 * turn - first - last) + integrals).sum()
        # Identical samples leave only the rounding of the sums.
        return float(area) / count if area > 1e-12 * (self._sums[-1] - 2 * self._sums[count // 2]) else 0.0

    def _at(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The centred quantile function at fractional ranks, and its integral up to them."""
        whole = np.minimum(ranks.astype(np.intp), len(self.values) - 1)
        heights = self.values[whole] - self._centre
        return heights, self._sums[whole] + (ranks - whole) * heights


def ks_p_value(statistic: float, window_size: int, reference_size: int) -> float:
    """Kolmogorov's limiting distribution, with Vrbik's correction for the samples' size."""
    size = max(round(window_size * reference_size / (window_size + reference_size)), 1)
    scaled = statistic * math.sqrt(size)
    return float(kolmogorov(scaled + 1 / (6 * math.sqrt(size)) + (scaled - 1) / (4 * size)))
