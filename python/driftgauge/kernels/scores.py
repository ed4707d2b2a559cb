"""Each metric's formula, written once: its value, and each row's influence on it.

A row's influence is how far one more unit of its weight would move the value. Standard errors, under any
design and for paired comparisons, follow from the influences. Truth may be a label or a probability.
"""

import math
from typing import NamedTuple

import numpy as np

_EPSILON = float(np.finfo(np.float64).eps)
# Each rate is a class's hits over a blend of its actual and predicted totals. This is the actual's part.
RATES = {"precision": 0.0, "recall": 1.0, "f1": 0.5}


class Score(NamedTuple):
    value: float
    influence: np.ndarray


class Confusion(NamedTuple):
    """A confusion matrix's diagonal and margins, which are all that the metrics need."""

    hits: np.ndarray
    actual: np.ndarray
    predicted: np.ndarray
    occurs: np.ndarray  # the chance that the class is among the labels at all

    @classmethod
    def observed(
        cls, actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray, size: int
    ) -> "Confusion":
        totals = np.bincount(actual, weights, size)
        hits = np.bincount(actual, weights * (actual == predicted), size)
        return cls(hits, totals, np.bincount(predicted, weights, size), totals > 0)

    @classmethod
    def expected(cls, chances: np.ndarray, predicted: np.ndarray, size: int) -> "Confusion":
        totals, occurs = np.zeros((2, size))
        totals[: chances.shape[1]] = np.einsum("ij->j", chances)
        occurs[totals > 0] = 1
        rare = np.flatnonzero((totals > 0) & (totals < 40))
        occurs[rare] = 1 - np.prod(1 - chances[:, rare], axis=0)
        hits = np.bincount(predicted, chance_of(predicted, chances), size)
        return cls(hits, totals, np.bincount(predicted, minlength=size).astype(np.float64), occurs)

    def accuracy(self) -> float:
        return min(float(self.hits.sum() / self.predicted.sum()), 1.0)

    def base_rates(self) -> np.ndarray:
        return self.actual / self.predicted.sum()

    def support(self, name: str) -> np.ndarray:
        return RATES[name] * self.actual + (1 - RATES[name]) * self.predicted

    def rates(self, name: str) -> np.ndarray:
        """Per class, and 0 where the class has no support."""
        support = self.support(name)
        return self.hits / np.where(support > 0, support, 1)

    def class_count(self) -> float:
        """Classes that are labelled or predicted at least once."""
        return float(np.where(self.predicted > 0, 1, self.occurs).sum())

    def macro(self, name: str) -> float:
        rates = self.rates(name) * self.occurs if name == "recall" else self.rates(name)
        return float(rates.sum()) / self.class_count()

    def influences(
        self, name: str, actual: np.ndarray, predicted: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's influence on the rate of its actual class and, if that is another, its predicted."""
        rates, support = self.rates(name), self.support(name)
        support[support == 0] = 1
        is_hit, loss = actual == predicted, -rates / support
        on_actual = np.where(is_hit, ((1 - rates) / support)[actual], RATES[name] * loss[actual])
        return on_actual, np.where(is_hit, 0, (1 - RATES[name]) * loss[predicted])


def mean(values: np.ndarray, weights: np.ndarray) -> Score:
    total = float(weights.sum())
    value = float(weights @ values) / total
    return Score(value, (values - value) / total)


def auc(scores: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> Score | None:
    """The chance that a positive outscores a negative, ties counting half. DeLong's influences."""
    positive = weights * truth
    negative = weights - positive
    positives, negatives = float(positive.sum()), float(negative.sum())
    own_pairs = float(positive @ negative)  # a row of uncertain truth is never paired with itself
    pairs = positives * negatives - own_pairs
    if pairs <= 1e-12 * positives * negatives:
        return None
    order = np.argsort(scores)
    ordered = scores[order]
    ranks = np.empty(len(scores), dtype=np.intp)
    ranks[order[0]] = 0
    ranks[order[1:]] = (ordered[1:] != ordered[:-1]).cumsum()
    tied_positive, tied_negative = np.bincount(ranks, positive), np.bincount(ranks, negative)
    negatives_below = tied_negative.cumsum() - tied_negative / 2
    positives_above = positives - tied_positive.cumsum() + tied_positive / 2
    value = min(max((float(tied_positive @ negatives_below) - own_pairs / 2) / pairs, 0.0), 1.0)
    as_positive, as_negative = negatives_below - value * negatives, positives_above - value * positives
    return Score(value, np.where(truth, as_positive[ranks], as_negative[ranks]) / pairs)


def as_columns(probabilities: np.ndarray) -> np.ndarray:
    """One column per class, also for a binary score."""
    return np.array([1 - probabilities, probabilities]).T if probabilities.ndim == 1 else probabilities


def finite_rows(values: np.ndarray) -> np.ndarray:
    finite = np.isfinite(values)
    return finite if values.ndim == 1 else np.asarray(finite.all(axis=1))


def are_probabilities(values: np.ndarray) -> bool:
    return bool(len(values) and values.min() >= 0 and values.max() <= 1)


def chance_of(codes: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Each row's probability for its own class; 0 for a class that has no column."""
    width = columns.shape[1]
    return columns[np.arange(len(codes)), np.minimum(codes, width - 1)] * (codes < width)


def losses(truth: np.ndarray, probabilities: np.ndarray) -> dict[str, np.ndarray]:
    """Each row's log loss and Brier score. `truth` is class codes, or one column of chances per class."""
    columns = as_columns(probabilities)
    if truth.ndim == 1:
        on_truth = chance_of(truth, columns)
        log_loss = _surprise(on_truth)
    else:
        on_truth = np.einsum("ij,ij->i", truth, columns)
        log_loss = np.einsum("ij,ij->i", truth, _surprise(columns))
    brier = np.maximum(np.einsum("ij,ij->i", columns, columns) - 2 * on_truth + 1, 0)
    return {"log_loss": log_loss, "brier": brier / 2 if columns.shape[1] == 2 else brier}


def _surprise(probabilities: np.ndarray) -> np.ndarray:
    return -np.log(np.minimum(np.maximum(probabilities, _EPSILON), 1 - _EPSILON))


def regression(actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> dict[str, Score]:
    """The regression metrics that are defined on these rows."""
    errors = predicted - actual
    squared, level = mean(errors**2, weights), mean(actual, weights)
    rmse = math.sqrt(squared.value)
    scores = {
        "mae": mean(np.abs(errors), weights),
        "rmse": Score(rmse, squared.influence / (2 * rmse or 1)),
        "bias": mean(errors, weights),
        "base_rate": level,
    }
    spread = mean((actual - level.value) ** 2, weights)
    if spread.value > 0 and actual.min() < actual.max():
        unexplained = squared.value / spread.value
        scores["r2"] = Score(
            1 - unexplained, (unexplained * spread.influence - squared.influence) / spread.value
        )
    return {name: score for name, score in scores.items() if math.isfinite(score.value)}
