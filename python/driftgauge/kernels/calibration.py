"""Turn a model's scores into honest chances, given the inputs, for estimating performance without labels."""

import json
from collections import Counter
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np

from driftgauge.kernels.logistic import (
    SMALLEST_CHANCE,
    Binned,
    Correction,
    block_slices,
    fit_correction,
    fit_if_it_helps,
)
from driftgauge.kernels.scores import are_probabilities, finite_rows

MOST_FEATURES = 8
_FEWEST_ROWS = 50
_MOST_CATEGORIES = 24
_MOST_CORRECTED_CLASSES = 10
_TOP_CLASS = -1  # whichever class scores highest in the row
# Finer in the tails, which is where drifting inputs go.
_QUANTILES = np.array([0.01, 0.03, 0.07, 0.13, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.87, 0.93, 0.97, 0.99])
_CHUNK_VALUES = 2**14  # stays in the processor's cache


class Binning(NamedTuple):
    """A number's edges, or a text's common values. The last bin holds missing numbers, or other texts."""

    edges: list[float] | None
    categories: list[str | None] | None

    @classmethod
    def of(cls, values: np.ndarray) -> "Binning":
        if values.dtype.kind in "OUT":
            common = Counter(values.tolist()).most_common(_MOST_CATEGORIES)
            return cls(None, [value for value, count in common if count >= _FEWEST_ROWS // 2])
        ordered = np.sort(values[np.isfinite(values)])
        if len(ordered) == 0:
            return cls([], None)
        edges = np.unique(ordered[(_QUANTILES * len(ordered)).astype(np.intp)])
        return cls(edges[edges < ordered[-1]].tolist(), None)

    def bin(self, values: np.ndarray) -> Binned:
        if self.categories is not None:
            other = len(self.categories)
            lookup = {value: code for code, value in enumerate(self.categories)}
            codes = np.frombuffer(bytes(map(lookup.get, values.tolist(), repeat(other))), dtype=np.uint8)
            return Binned(codes, other + 1, 0)
        edges = self.edges or []
        if values.dtype.kind in "OUT":  # the column has changed type, so it says nothing
            values = np.full(len(values), np.nan)
        codes = np.zeros(len(values), dtype=np.uint8)
        for edge in edges:
            codes += (values > edge).view(np.uint8)
        codes[~np.isfinite(values)] = len(edges) + 1
        return Binned(codes, len(edges) + 2, len(edges) + 1)


@dataclass(frozen=True)
class Calibrator:
    """With no arguments, it leaves scores as they are."""

    scaling: list[float] = field(default_factory=list)  # multiclass: added slope, then each class's bias
    corrections: list[tuple[int, Correction]] = field(default_factory=list)  # by class, applied in turn
    binnings: dict[str, Binning] = field(default_factory=dict)

    @property
    def feature_names(self) -> list[str]:
        return list(self.binnings)

    def apply(self, probabilities: np.ndarray, features: dict[str, np.ndarray]) -> np.ndarray:
        """Chances in the shape of `probabilities`; NaN in rows that hold anything but probabilities.

        A feature that is not supplied has no effect.
        """
        calibrated = np.empty(probabilities.shape)
        step = max(256, _CHUNK_VALUES // int(np.prod(probabilities.shape[1:])))
        for start in range(0, len(probabilities), step):
            rows = slice(start, start + step)
            chunk = np.asarray(probabilities[rows], dtype=np.float64)
            codes = {
                name: binning.bin(features[name][rows]).codes.astype(np.intp)
                for name, binning in self.binnings.items()
                if name in features
            }
            is_invalid = ~((chunk >= 0) & (chunk <= 1))
            calibrated[rows] = self._calibrate(np.where(is_invalid, 0.5, chunk), codes)
            calibrated[rows][is_invalid if chunk.ndim == 1 else is_invalid.any(axis=1)] = np.nan
        return calibrated

    def to_json(self) -> str:
        return json.dumps(
            {"scaling": self.scaling, "corrections": self.corrections, "binnings": self.binnings}
        )

    @classmethod
    def from_json(cls, text: str) -> "Calibrator":
        stored = json.loads(text)
        return cls(
            stored["scaling"],
            [(target, Correction(*fields)) for target, fields in stored["corrections"]],
            {name: Binning(*fields) for name, fields in stored["binnings"].items()},
        )

    def _calibrate(self, probabilities: np.ndarray, codes: dict[str, np.ndarray]) -> np.ndarray:
        if probabilities.ndim == 1:
            return self.corrections[0][1].apply(probabilities, codes) if self.corrections else probabilities
        chances = _scale(probabilities, self.scaling)
        for target, correction in self.corrections:
            _correct(chances, _columns(probabilities, target), correction, codes)
        return chances


def fit_calibrator(
    probabilities: np.ndarray, actual: np.ndarray, features: dict[str, np.ndarray]
) -> Calibrator:
    """Fit on reference rows in time order. `actual` holds class codes, with 1 for a binary positive.

    A feature is floats with NaN for missing, or an object array of text and None.
    """
    usable = finite_rows(probabilities)
    if probabilities.ndim == 2:
        usable &= actual < probabilities.shape[1]
    probabilities, actual = probabilities[usable].astype(np.float64), actual[usable].astype(np.intp)
    if len(actual) < _FEWEST_ROWS or not are_probabilities(probabilities) or actual.min() == actual.max():
        return Calibrator()

    binnings, binned = {}, {}
    for name in sorted(features):
        values = features[name] if usable.all() else features[name][usable]
        binnings[name] = Binning.of(values)
        feature = binnings[name].bin(values)
        if feature.codes.min() < feature.codes.max():
            binned[name] = feature

    if probabilities.ndim == 1:
        correction = fit_correction(probabilities, actual == 1, binned, set(), MOST_FEATURES)
        scaling, corrections = [], [(1, correction)] if correction else []
    else:
        scaling = _fit_scaling(probabilities, actual)
        corrections = _fit_class_corrections(probabilities, scaling, actual, binned)
    used = {name: binnings[name] for _, correction in corrections for name in correction.effects}
    return Calibrator(scaling, corrections, used)


def _log_chances(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, SMALLEST_CHANCE))


def _softmax(logs: np.ndarray, scaling: np.ndarray) -> np.ndarray:
    logits = logs * (1 + scaling[0]) + scaling[1:]
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)


def _scale(probabilities: np.ndarray, scaling: list[float]) -> np.ndarray:
    if scaling:
        return _softmax(_log_chances(probabilities), np.array(scaling))
    chances = probabilities + 1e-12  # leaves every class something to rescale
    return chances / chances.sum(axis=1, keepdims=True)


def _fit_scaling(probabilities: np.ndarray, actual: np.ndarray) -> list[float]:
    """One temperature and a bias for each class, the biases only if they help too."""
    logs, class_count = _log_chances(probabilities), probabilities.shape[1]
    blocks = block_slices(len(actual))

    def fit(start: np.ndarray, size: int) -> np.ndarray:
        def evaluate(parameters: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
            scaling = start + np.pad(parameters, (0, class_count + 1 - size))
            likelihood, gradients = 0.0, np.zeros((len(blocks), size))
            information = np.zeros((len(blocks), size, size))
            for block, rows in enumerate(blocks):
                chances = _softmax(logs[rows], scaling)
                truth = np.arange(len(chances)), actual[rows]
                centred = logs[rows] - np.einsum("ij,ij->i", chances, logs[rows])[:, None]
                weighted = chances * centred
                likelihood += float(np.log(chances[truth] + 1e-300).sum())
                gradients[block, 0], information[block, 0, 0] = (
                    centred[truth].sum(),
                    np.vdot(weighted, centred),
                )
                if size > 1:
                    totals = chances.sum(axis=0)
                    gradients[block, 1:] = np.bincount(actual[rows], minlength=class_count) - totals
                    information[block, 0, 1:] = information[block, 1:, 0] = weighted.sum(axis=0)
                    information[block, 1:, 1:] = np.diag(totals) - chances.T @ chances
            return likelihood, gradients, information

        step = fit_if_it_helps(evaluate, np.diag([1.0] + [4.0] * (size - 1)))
        return start if step is None else start + np.pad(step, (0, class_count + 1 - size))

    scaling = fit(fit(np.zeros(class_count + 1), 1), class_count + 1)
    return scaling.tolist() if scaling.any() else []


def _columns(probabilities: np.ndarray, target: int) -> np.ndarray:
    return probabilities.argmax(axis=1) if target == _TOP_CLASS else np.full(len(probabilities), target)


def _correct(
    chances: np.ndarray, columns: np.ndarray, correction: Correction, codes: dict[str, np.ndarray]
) -> None:
    """Correct one chance in each row, in place; the other classes share the rest as they did."""
    cells = np.arange(len(chances)), columns
    corrected = np.clip(correction.apply(chances[cells], codes), 1e-12, 1 - 1e-12)
    chances[cells] = 0
    chances *= ((1 - corrected) / np.maximum(np.einsum("ij->i", chances), 1e-300))[:, None]
    chances[cells] = corrected


def _fit_class_corrections(
    probabilities: np.ndarray, scaling: list[float], actual: np.ndarray, features: dict[str, Binned]
) -> list[tuple[int, Correction]]:
    """Correct the top class's chance, which finds where the model is unreliable, then the common classes'."""
    chances = _scale(probabilities, scaling)
    codes = {name: feature.codes for name, feature in features.items()}
    counts = np.bincount(actual)
    common = np.argsort(-counts, kind="stable")[:_MOST_CORRECTED_CLASSES]
    corrections: list[tuple[int, Correction]] = []
    used: set[str] = set()
    for target in [_TOP_CLASS, *common[counts[common] >= _FEWEST_ROWS].tolist()]:
        columns = _columns(probabilities, target)
        before = chances[np.arange(len(chances)), columns]
        correction = fit_correction(before, actual == columns, features, used, MOST_FEATURES)
        if correction:
            _correct(chances, columns, correction, codes)
            corrections.append((target, correction))
            used.update(correction.effects)
    return corrections
