"""Penalised logistic corrections to one probability, each kept only if it helps on held-out rows.

The corrected log-odds are a bent line in the score's log-odds, plus a shift and a change of slope for the
bin that each chosen feature falls in: multicalibration over those bins.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

BLOCKS = 10
SMALLEST_CHANCE = 1e-7
_SLOPE_LIMIT = 6.0  # log-odds beyond this say "certain", and would dominate a slope
_SHORTLIST = 16
_STRENGTHS = (3.0, 30.0, 300.0)
_CLEAR_GAIN = 3.0  # in held-out log-likelihood; honest scores seldom show as much by chance

# Given parameters: the log-likelihood, and its gradient and information matrix in each block.
Model = Callable[[np.ndarray], tuple[float, np.ndarray, np.ndarray]]


class Binned(NamedTuple):
    """A feature's bin for each row. Ordered bins come first, and are smoothed towards their neighbours."""

    codes: np.ndarray
    size: int
    ordered: int


class Correction(NamedTuple):
    knots: list[float]
    curve: list[float]  # added to the log-odds: a constant, a slope, and a change of slope at each knot
    effects: dict[str, list[list[float]]]  # by feature: each bin's shift, then each bin's slope

    def apply(self, chances: np.ndarray, codes: dict[str, np.ndarray]) -> np.ndarray:
        odds = logit(chances)
        if self.curve:
            odds += np.asarray(self.curve) @ _curve_basis(odds, self.knots)
        lever = _lever(odds)
        for name, (shifts, slopes) in self.effects.items():
            if name in codes:
                odds += np.take(shifts, codes[name]) + np.take(slopes, codes[name]) * lever
        return expit(odds)


def logit(chances: np.ndarray) -> np.ndarray:
    chances = np.clip(chances, SMALLEST_CHANCE, 1 - SMALLEST_CHANCE)
    return np.log(chances / (1 - chances))


def expit(odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.maximum(odds, -700)))


def block_slices(row_count: int) -> list[slice]:
    """Contiguous blocks, so that what only fits a few unusual days fails on the others."""
    return [slice(row_count * block // BLOCKS, row_count * (block + 1) // BLOCKS) for block in range(BLOCKS)]


def held_out_gains(gradients: np.ndarray, information: np.ndarray, penalty: np.ndarray) -> np.ndarray:
    """Log-likelihood that each block gains from a fit to the others, to second order."""
    others = information.sum(axis=0) - information + penalty
    steps = np.linalg.solve(others, (gradients.sum(axis=0) - gradients)[..., None])[..., 0]
    return np.einsum("bi,bi->b", steps, gradients - np.einsum("bij,bj->bi", information, steps) / 2)


def fit_if_it_helps(model: Model, penalty: np.ndarray) -> np.ndarray | None:
    _, gradients, information = model(np.zeros(len(penalty)))
    if held_out_gains(gradients, information, penalty).sum() <= _CLEAR_GAIN:
        return None
    return _maximise(model, penalty)


def fit_correction(
    chances: np.ndarray, outcomes: np.ndarray, features: dict[str, Binned], used: set[str], most_features: int
) -> Correction | None:
    """None where nothing helps. The features chosen and those already `used` are at most `most_features`."""
    odds, outcomes = logit(chances), outcomes.astype(np.float64)
    knots, curve = _fit_curve(odds, outcomes)
    if curve:
        odds = odds + np.asarray(curve) @ _curve_basis(odds, knots)
    effects = _fit_effects(odds, outcomes, features, used, most_features)
    return Correction(knots, curve, effects) if curve or effects else None


def _maximise(model: Model, penalty: np.ndarray) -> np.ndarray:
    """Newton's method, halving any step that overshoots."""
    parameters = np.zeros(len(penalty))
    best, gradients, information = model(parameters)
    for _ in range(50):
        slope = gradients.sum(axis=0) - penalty @ parameters
        step = np.linalg.solve(information.sum(axis=0) + penalty, slope)
        if step @ slope < 0.1:
            return parameters + step
        step /= max(1.0, np.abs(step).max() / 2)
        for _ in range(20):
            trial = parameters + step
            likelihood, gradients, information = model(trial)
            likelihood -= trial @ penalty @ trial / 2
            if likelihood >= best:
                break
            step /= 2
        else:
            break
        parameters, best = trial, likelihood
    return parameters


def _residuals(odds: np.ndarray, outcomes: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The log-likelihood, and its first and (negated) second derivative in each row's log-odds."""
    chances = expit(odds)
    residuals = outcomes - chances
    return float(np.log(1 - np.abs(residuals) + 1e-300).sum()), residuals, chances * (1 - chances)


def _lever(odds: np.ndarray) -> np.ndarray:
    return np.clip(odds, -_SLOPE_LIMIT, _SLOPE_LIMIT) / 2


def _curve_basis(odds: np.ndarray, knots: list[float]) -> np.ndarray:
    basis = np.empty((2 + len(knots), len(odds)))
    basis[0], basis[1] = 1, odds
    np.maximum(odds - np.array(knots)[:, None], 0, out=basis[2:])
    return basis


def _fit_curve(odds: np.ndarray, outcomes: np.ndarray) -> tuple[list[float], list[float]]:
    """A straight line (Platt's) if that helps, then bends if they help further."""
    knots = np.unique(np.quantile(odds, [0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98])).tolist()
    basis, blocks = _curve_basis(odds, knots), block_slices(len(odds))

    def model(start: np.ndarray, terms: np.ndarray) -> Model:
        def evaluate(parameters: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
            likelihood, residuals, curvature = _residuals(start + parameters @ terms, outcomes)
            gradients = np.array([terms[:, rows] @ residuals[rows] for rows in blocks])
            information = np.array([(terms[:, rows] * curvature[rows]) @ terms[:, rows].T for rows in blocks])
            return likelihood, gradients, information

        return evaluate

    line = fit_if_it_helps(model(odds, basis[:2]), np.eye(2))
    start = odds if line is None else odds + line @ basis[:2]
    bends = fit_if_it_helps(model(start, basis), np.diag([1.0, 1.0] + [10.0] * len(knots)))
    if bends is None:
        return [], [] if line is None else line.tolist()
    if line is not None:
        bends[:2] += line
    return knots, bends.tolist()


def _effect_penalty(feature: Binned, strength: float) -> np.ndarray:
    steps = np.diff(np.eye(feature.size)[: feature.ordered], axis=0)
    ridge = np.where(np.arange(feature.size) < feature.ordered, 0.02, 0.3)
    return np.kron(np.eye(2), strength * (steps.T @ steps + np.diag(ridge)))


def _effect_terms(residuals: np.ndarray, curvature: np.ndarray, lever: np.ndarray) -> list[np.ndarray]:
    return [residuals, residuals * lever, curvature, curvature * lever, curvature * lever**2]


def _effect_derivatives(
    slots: np.ndarray, block_count: int, size: int, terms: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Gradient and information of the bins' shifts and slopes. A slot is block * size + bin."""
    sums = [np.bincount(slots, term, block_count * size).reshape(block_count, size) for term in terms]
    information = np.zeros((block_count, 2 * size, 2 * size))
    shift, slope = np.arange(size), np.arange(size, 2 * size)
    information[:, shift, shift], information[:, slope, slope] = sums[2], sums[4]
    information[:, shift, slope] = information[:, slope, shift] = sums[3]
    return np.hstack(sums[:2]), information


def _score_features(
    odds: np.ndarray, outcomes: np.ndarray, lever: np.ndarray, features: dict[str, Binned]
) -> dict[str, tuple[float, float, float]]:
    """For each feature: its held-out gain, that gain's standard error, and the penalty that gave it."""
    _, residuals, curvature = _residuals(odds, outcomes)
    blocks = np.empty(len(odds), dtype=np.intp)
    for block, rows in enumerate(block_slices(len(odds))):
        blocks[rows] = block
        # A feature gets no credit for telling a good week from a bad one: a trend in time would do that.
        residuals[rows] -= curvature[rows] * residuals[rows].sum() / (curvature[rows].sum() + 1)
    terms = _effect_terms(residuals, curvature, lever)
    found = {}
    for name, feature in features.items():
        derivatives = _effect_derivatives(blocks * feature.size + feature.codes, BLOCKS, feature.size, terms)
        penalty = _effect_penalty(feature, 1.0)
        trials = [(held_out_gains(*derivatives, strength * penalty), strength) for strength in _STRENGTHS]
        found[name] = max(
            (float(gains.sum()), float(gains.std(ddof=1)) * math.sqrt(BLOCKS), strength)
            for gains, strength in trials
        )
    return found


def _fit_effect(
    odds: np.ndarray, outcomes: np.ndarray, lever: np.ndarray, feature: Binned, strength: float
) -> tuple[np.ndarray, np.ndarray]:
    """The bins' shifts and slopes, and what they add to each row's log-odds."""
    codes = feature.codes.astype(np.intp)

    def added(parameters: np.ndarray) -> np.ndarray:
        return parameters[: feature.size][codes] + parameters[feature.size :][codes] * lever

    def evaluate(parameters: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        likelihood, residuals, curvature = _residuals(odds + added(parameters), outcomes)
        return likelihood, *_effect_derivatives(
            codes, 1, feature.size, _effect_terms(residuals, curvature, lever)
        )

    parameters = _maximise(evaluate, _effect_penalty(feature, strength))
    return parameters.reshape(2, -1), added(parameters)


def _fit_effects(
    odds: np.ndarray, outcomes: np.ndarray, features: dict[str, Binned], used: set[str], most_features: int
) -> dict[str, list[list[float]]]:
    """Add the best feature while one clearly helps, then refit each given the others."""
    # The best of many useless features looks a little useful, so both bars rise with their number.
    least_gain = 2 + math.log(max(len(features), 1))
    errors = stdtrit(BLOCKS - 1, 1 - 0.05 / max(len(features), 2))
    lever, candidates = _lever(odds), dict(features)
    chosen: dict[str, tuple[float, np.ndarray]] = {}
    while True:
        taken = used | set(chosen)
        if len(taken) >= most_features:
            candidates = {name: feature for name, feature in candidates.items() if name in taken}
        found = _score_features(odds, outcomes, lever, candidates)
        ranked = sorted(found, key=lambda name: (-found[name][0], name))[:_SHORTLIST]
        best = next(
            (name for name in ranked if found[name][0] > max(least_gain, errors * found[name][1])), None
        )
        if best is None:
            break
        strength = found[best][2]
        _, added = _fit_effect(odds, outcomes, lever, features[best], strength)
        odds, chosen[best] = odds + added, (strength, added)
        candidates = {name: features[name] for name in ranked if name != best}

    effects = {}
    for name, (strength, before) in chosen.items():
        parameters, after = _fit_effect(odds - before, outcomes, lever, features[name], strength)
        odds, effects[name] = odds - before + after, parameters.tolist()
    return effects
