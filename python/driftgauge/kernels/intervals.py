"""Standard errors under a sampling design, and 95% intervals that respect a metric's range."""

import math
from typing import NamedTuple

import numpy as np

Z = 1.959963984540054


class Design(NamedTuple):
    """How rows were drawn. An entry is one row, or a cell of rows that have the same influence."""

    weights: np.ndarray
    squared_weights: np.ndarray
    strata: np.ndarray
    stratum_rows: np.ndarray
    stratum_weights: np.ndarray

    @classmethod
    def of(
        cls, row_count: int, weights: np.ndarray | None = None, strata: np.ndarray | None = None
    ) -> "Design":
        weights = np.ones(row_count) if weights is None else np.asarray(weights, dtype=np.float64)
        if strata is None or row_count == 0:
            codes = np.zeros(row_count, dtype=np.intp)
            return cls(weights, weights**2, codes, np.array([row_count]), np.array([weights.sum()]))
        codes = np.unique(strata, return_inverse=True)[1]
        return cls(weights, weights**2, codes, np.bincount(codes), np.bincount(codes, weights))

    @property
    def total(self) -> float:
        return float(self.stratum_weights.sum())

    @property
    def row_count(self) -> int:
        return int(self.stratum_rows.sum())

    def cells(self, keys: np.ndarray, key_count: int) -> tuple[np.ndarray, "Design"]:
        """Merge the rows that share a key and a stratum: each cell's key, and the design over cells."""
        stratum_count = len(self.stratum_rows)
        codes = keys * stratum_count + self.strata if stratum_count > 1 else keys
        if key_count * stratum_count > len(keys):
            return keys, self
        weights, squares = np.bincount(codes, self.weights), np.bincount(codes, self.squared_weights)
        filled = np.flatnonzero(weights)
        return filled // stratum_count, self._replace(
            weights=weights[filled], squared_weights=squares[filled], strata=filled % stratum_count
        )

    def variance(self, influence: np.ndarray) -> float:
        """Variance of a statistic, given how far a unit of weight on each entry moves it."""
        if len(self.stratum_rows) == 1:
            rows = self.row_count
            return float(self.squared_weights @ influence**2) * rows / max(rows - 1, 1)
        return float(self.variances([(np.zeros(len(influence), dtype=np.intp), influence)], 1)[0])

    def variances(self, parts: list[tuple[np.ndarray, np.ndarray]], statistic_count: int) -> np.ndarray:
        """Variances of many statistics. A part says which one each entry moves, and how far."""
        return self._combine(*np.add.reduce([self._sums(*part, statistic_count) for part in parts]))

    def share_variances(self, groups: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Variance of each group's share of the total weight."""
        sums, squares = self._sums(groups, np.ones(len(groups)), len(shares))
        shares = shares[:, None]
        centred_sums = sums - shares * self.stratum_weights
        centred_squares = squares * (1 - 2 * shares) + shares**2 * squares.sum(axis=0)
        return self._combine(centred_sums, centred_squares) / self.total**2

    def _sums(self, statistics: np.ndarray, influence: np.ndarray, statistic_count: int) -> np.ndarray:
        """Weighted influences and their squares, summed by statistic and stratum."""
        stratum_count = len(self.stratum_rows)
        slots, size = statistics * stratum_count + self.strata, statistic_count * stratum_count
        sums = np.bincount(slots, self.weights * influence, size)
        squares = np.bincount(slots, self.squared_weights * influence**2, size)
        return np.array([sums, squares]).reshape(2, statistic_count, stratum_count)

    def _combine(self, sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
        rows = self.stratum_rows
        within = np.where(rows > 1, (rows * squares - sums**2) / np.maximum(rows - 1, 1), squares)
        # The window is itself a sample of the traffic, so its strata's sizes vary too.
        between = sums**2 / np.maximum(self.stratum_weights, rows) if len(rows) > 1 else 0
        return np.maximum(within + between, 0).sum(axis=1)


def t_quantile(degrees: float) -> float:
    """Student's 97.5% point by the Cornish-Fisher series, which spares importing scipy."""
    inverse = 1 / max(degrees, 1)
    return Z + inverse * (2.372272 + inverse * (2.822499 + inverse * (2.555850 + inverse * 1.589534)))


def effective_rows(share: float, variance: float, fallback: float) -> float:
    """How many coin flips would measure `share` with this variance; `fallback` where it shows none."""
    spread = share * (1 - share)
    return spread / variance if spread > 1e-12 and variance > 1e-24 else fallback


def wilson(share: float, rows: float) -> tuple[float, float]:
    pull = Z * Z / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(max(share * (1 - share), 0) * pull + pull * pull / 4) / (1 + pull)
    return min(max(centre - reach, 0.0), share), max(min(centre + reach, 1.0), share)


def skewed_interval(value: float, error: float, influence: np.ndarray, design: Design) -> tuple[float, float]:
    """Bounds for a positive statistic, on the log scale."""
    if value <= 0 or error == 0:
        return value, value
    factor = math.exp(min(t_quantile(degrees_of_freedom(influence, design)) * error / value, 20))
    return value / factor, value * factor


def degrees_of_freedom(influence: np.ndarray, design: Design) -> float:
    """Satterthwaite's: a variance that rests on a few extreme rows is itself uncertain."""
    terms = design.squared_weights * influence**2
    total = float(terms.sum())
    if total == 0:
        return design.row_count - 1
    terms /= total
    excess = float(terms @ terms) - 1 / len(terms)
    return min(2 / max(excess, 1e-12), design.row_count - 1)
