"""A model's metrics with 95% bounds, their expected values without labels, and paired comparisons."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from driftgauge.kernels import scores
from driftgauge.kernels.intervals import Design, Z, effective_rows, skewed_interval, t_quantile, wilson
from driftgauge.kernels.scores import RATES, Confusion, Score

ALL = "all"
_LOSSES = ("log_loss", "brier")
_REGRESSION = ("mae", "rmse", "bias", "r2", "base_rate")
_UNSEEN_MISRANKED_ROWS = 0.15

Comparison = tuple[float | None, float | None, float | None]


class Metric(NamedTuple):
    name: str
    label: str  # a class, or 'all'
    value: float | None = None
    lower: float | None = None
    upper: float | None = None
    standard_error: float | None = None


def classification_metrics(
    actual: np.ndarray,
    predicted: np.ndarray,
    probabilities: np.ndarray | None,
    classes: Sequence[str],
    weights: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> list[Metric]:
    """Every classification metric, with None for what is undefined.

    `actual` and `predicted` are codes into `classes`. `probabilities` is None, the chance of `classes[1]`,
    or a column for each of the first classes. `weights` and `strata` describe a review sample.
    """
    actual, predicted = np.asarray(actual, dtype=np.intp), np.asarray(predicted, dtype=np.intp)
    found: list[Metric] = []
    if len(actual):
        design = Design.of(len(actual), weights, strata)
        found += _confusion_metrics(actual, predicted, classes, design)
        if probabilities is not None:
            usable = scores.finite_rows(probabilities)
            if not usable.all():
                actual, probabilities = actual[usable], probabilities[usable]
                design = Design.of(len(actual), design.weights[usable], design.strata[usable])
            found += _probability_metrics(
                actual, np.asarray(probabilities, dtype=np.float64), classes, design
            )
    return _with_undefined(found, probabilities, classes)


def regression_metrics(
    actual: np.ndarray,
    predicted: np.ndarray,
    weights: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> list[Metric]:
    """MAE, RMSE, bias, R squared and the label's mean, over the rows where both values are finite."""
    actual, predicted = np.asarray(actual, dtype=np.float64), np.asarray(predicted, dtype=np.float64)
    usable = np.isfinite(actual) & np.isfinite(predicted)
    if not usable.any():
        return [Metric(name, ALL) for name in _REGRESSION]
    design = Design.of(
        int(usable.sum()),
        None if weights is None else np.asarray(weights)[usable],
        None if strata is None else np.asarray(strata)[usable],
    )
    with np.errstate(over="ignore", invalid="ignore"):
        found = scores.regression(actual[usable], predicted[usable], design.weights)
        return [
            _mean_metric(name, found[name], design) if name in found else Metric(name, ALL)
            for name in _REGRESSION
        ]


def expected_metrics(
    calibrated: np.ndarray, predicted: np.ndarray, probabilities: np.ndarray, classes: Sequence[str]
) -> list[Metric]:
    """The values to expect if each row's label is drawn with its calibrated chances.

    Rows without finite scores are left out. Scores outside 0 to 1 leave everything undefined.
    """
    usable = scores.finite_rows(probabilities)
    if not scores.are_probabilities(probabilities if usable.all() else probabilities[usable]):
        return _with_undefined([], probabilities, classes)
    usable &= scores.finite_rows(calibrated)
    predicted, probabilities = np.asarray(predicted, dtype=np.intp), np.asarray(probabilities, np.float64)
    if not usable.all():
        calibrated, predicted, probabilities = calibrated[usable], predicted[usable], probabilities[usable]
    if len(predicted) == 0:
        return _with_undefined([], probabilities, classes)

    chances, weights = scores.as_columns(np.asarray(calibrated, dtype=np.float64)), np.ones(len(predicted))
    confusion = Confusion.expected(chances, predicted, len(classes))
    found = [Metric("accuracy", ALL, confusion.accuracy())]
    for name in RATES:
        rates = confusion.rates(name).tolist()
        found += [
            Metric(name, classes[code], rates[code])
            for code in np.flatnonzero(confusion.support(name)).tolist()
        ]
        found.append(Metric(name, ALL, confusion.macro(name)))
    found += [
        Metric("base_rate", *pair) for pair in zip(classes, confusion.base_rates().tolist(), strict=True)
    ]
    found += [
        Metric("auc", label, auc.value) for label, auc, _ in _aucs(chances, probabilities, classes, weights)
    ]
    found += [
        Metric(name, ALL, float(rows.mean())) for name, rows in scores.losses(chances, probabilities).items()
    ]
    return _with_undefined(found, probabilities, classes)


def paired_difference(
    name: str,
    label: str,
    actual: np.ndarray,
    incumbent: np.ndarray,
    candidate: np.ndarray,
    classes: Sequence[str] | None,
    threshold: float | None = 0.5,
) -> Comparison:
    """Two models' values on the same rows, and the standard error of the difference.

    An output is binary scores, a column of probabilities per class, integer class codes, or, when `classes`
    is None, predicted values. Rows on which either output is not finite are left out of both.
    """
    found = paired_differences(actual, incumbent, candidate, classes, threshold, name)
    return found.get(label, (None, None, None))


def paired_differences(
    actual: np.ndarray,
    incumbent: np.ndarray,
    candidate: np.ndarray,
    classes: Sequence[str] | None,
    threshold: float | None,
    name: str,
) -> dict[str, Comparison]:
    """`paired_difference` for 'all' and every class that has this metric."""
    usable = np.isfinite(actual) & scores.finite_rows(incumbent) & scores.finite_rows(candidate)
    actual, design = actual[usable], Design.of(int(usable.sum()))
    old, new = (
        _row_scores(name, actual, output[usable], classes, 0.5 if threshold is None else threshold)
        for output in (incumbent, candidate)
    )
    found: dict[str, Comparison] = {}
    for (label, before), (_, after) in zip(old, new, strict=True):
        error = None
        if before and after and len(actual) > 1:
            error = math.sqrt(design.variance(after.influence - before.influence))
        found[label] = (before.value if before else None, after.value if after else None, error)
    return found


def _layout(probabilities: np.ndarray | None, classes: Sequence[str]) -> list[tuple[str, str]]:
    has_auc_per_class = probabilities is not None and probabilities.ndim == 2
    return [
        ("accuracy", ALL),
        *(("auc", label) for label in (classes if has_auc_per_class else ())),
        ("auc", ALL),
        *((name, label) for name in RATES for label in (*classes, ALL)),
        *((name, ALL) for name in _LOSSES),
        *(("base_rate", label) for label in classes),
    ]


def _with_undefined(
    found: list[Metric], probabilities: np.ndarray | None, classes: Sequence[str]
) -> list[Metric]:
    """The same rows in the same order, whatever the data. An average displaces a class named 'all'."""
    by_key = {metric[:2]: metric for metric in found}
    return [by_key.get(key) or Metric(*key) for key in dict.fromkeys(_layout(probabilities, classes))]


def _bounded(name: str, label: str, value: float, lower: float, upper: float) -> Metric:
    # Taken from the interval, so that three misses out of three do not pass for certainty.
    return Metric(name, label, value, lower, upper, (upper - lower) / (2 * Z))


def _share_metric(name: str, label: str, value: float, variance: float, rows: float) -> Metric:
    return _bounded(name, label, value, *wilson(value, effective_rows(value, variance, rows)))


def _mean_metric(name: str, score: Score, design: Design) -> Metric:
    value, error = score.value, math.sqrt(design.variance(score.influence))
    if design.row_count < 2 or not math.isfinite(error):
        return Metric(name, ALL, value)
    if name in ("bias", "base_rate"):
        reach = t_quantile(design.row_count - 1) * error
        lower, upper = value - reach, value + reach
    elif name == "r2":
        least, most = skewed_interval(1 - value, error, score.influence, design)
        lower, upper = min(1 - most, value), max(1 - least, value)
    else:
        lower, upper = skewed_interval(value, error, score.influence, design)
    return Metric(name, ALL, value, lower, upper, error)


def _confusion_metrics(
    actual: np.ndarray, predicted: np.ndarray, classes: Sequence[str], design: Design
) -> Iterator[Metric]:
    size = len(classes)
    cells, design = design.cells(actual * size + predicted, size * size)
    actual, predicted = np.divmod(cells, size)
    confusion = Confusion.observed(actual, predicted, design.weights, size)
    row_weight = float(design.squared_weights.sum()) / design.total

    correct = scores.mean(actual == predicted, design.weights)
    variance = design.variance(correct.influence)
    yield _share_metric("accuracy", ALL, confusion.accuracy(), variance, design.total / row_weight)

    for name in RATES:
        on_actual, on_predicted = confusion.influences(name, actual, predicted)
        variances = design.variances([(actual, on_actual), (predicted, on_predicted)], size).tolist()
        rates, rows = confusion.rates(name).tolist(), (confusion.support(name) / row_weight).tolist()
        defined = [(rates[code], variances[code], rows[code]) for code in range(size) if rows[code]]
        labels = [label for label, count in zip(classes, rows, strict=True) if count]
        for label, share in zip(labels, defined, strict=True):
            yield _share_metric(name, label, *share)
        class_count = confusion.class_count()
        variance = design.variance((on_actual + on_predicted) / class_count)
        yield _macro_metric(name, confusion.macro(name), variance, defined, class_count)

    base_rates = confusion.base_rates()
    variances = design.share_variances(actual, base_rates).tolist()
    for label, rate, variance in zip(classes, base_rates.tolist(), variances, strict=True):
        yield _share_metric("base_rate", label, min(rate, 1.0), variance, design.total / row_weight)


def _macro_metric(
    name: str, value: float, variance: float, shares: list[tuple[float, float, float]], class_count: float
) -> Metric:
    """Price and Bonett's interval: two hits and two misses are spread over the classes.

    Without them a small class that happens to be all right, or all wrong, would look certain.
    """
    extra, centre, added = 2 / len(shares), 0.0, 0.0
    for share, own_variance, fallback in shares:
        rows = effective_rows(share, own_variance, fallback)
        smoothed = (share * rows + extra) / (rows + 2 * extra)
        centre += smoothed / class_count
        added += (
            smoothed * (1 - smoothed) / max(rows + 2 * extra - max(1 - extra, 0), 3 * extra) - own_variance
        )
    reach = Z * math.sqrt(max(variance + added / class_count**2, variance / 2))
    return _bounded(
        name, ALL, value, min(max(centre - reach, 0.0), value), max(min(centre + reach, 1.0), value)
    )


def _aucs(
    truth: np.ndarray, probabilities: np.ndarray, classes: Sequence[str], weights: np.ndarray
) -> Iterator[tuple[str, Score, float]]:
    """Each defined one-against-the-rest AUC, then their mean, with the weight of its positives."""
    is_binary = probabilities.ndim == 1
    columns = [(1, probabilities)] if is_binary else enumerate(probabilities.T)
    total, influence, count = 0.0, np.zeros(len(weights)), 0
    for code, column in columns:
        is_positive = truth == code if truth.ndim == 1 else truth[:, code]
        score = scores.auc(np.ascontiguousarray(column), is_positive, weights) if is_positive.any() else None
        if score:
            yield ALL if is_binary else classes[code], score, float(weights @ is_positive)
            total, influence, count = total + score.value, influence + score.influence, count + 1
    if count and not is_binary:
        yield ALL, Score(total / count, influence / count), float(weights.sum()) / 2


def _probability_metrics(
    actual: np.ndarray, probabilities: np.ndarray, classes: Sequence[str], design: Design
) -> Iterator[Metric]:
    if len(actual) == 0:
        return
    total = design.total
    row_weight = float(design.squared_weights.sum()) / total
    for label, auc, positives in _aucs(actual, probabilities, classes, design.weights):
        sides = (positives / row_weight, (total - positives) / row_weight)
        # A good ranking's variance comes from its rare bad rows, of which a small class often shows none.
        unseen = _UNSEEN_MISRANKED_ROWS * (auc.value - 0.5) ** 2 * sum(max(rows, 1) ** -2 for rows in sides)
        variance = design.variance(auc.influence) + unseen
        yield _share_metric("auc", label, auc.value, variance, min(sides))
    if scores.are_probabilities(probabilities):
        for name, losses in scores.losses(actual, probabilities).items():
            yield _mean_metric(name, scores.mean(losses, design.weights), design)


def _row_scores(
    name: str, actual: np.ndarray, output: np.ndarray, classes: Sequence[str] | None, threshold: float
) -> Iterator[tuple[str, Score | None]]:
    """One model's metric for each label in a fixed order, one at a time so that memory stays flat."""
    weights = np.ones(len(actual))
    if len(actual) == 0:
        return
    if classes is None:
        yield ALL, scores.regression(actual.astype(np.float64), output.astype(np.float64), weights).get(name)
        return
    actual, is_codes = actual.astype(np.intp), output.ndim == 1 and output.dtype.kind in "iub"
    if is_codes:
        predicted = output.astype(np.intp)
    else:
        output = output.astype(np.float64)
        predicted = (output >= threshold).astype(np.intp) if output.ndim == 1 else output.argmax(axis=1)

    if name == "accuracy":
        yield ALL, scores.mean(actual == predicted, weights)
    elif name in RATES:
        confusion = Confusion.observed(actual, predicted, weights, len(classes))
        on_actual, on_predicted = confusion.influences(name, actual, predicted)
        for code, (rate, support) in enumerate(
            zip(confusion.rates(name), confusion.support(name), strict=True)
        ):
            influence = on_actual * (actual == code) + on_predicted * (predicted == code)
            yield classes[code], Score(float(rate), influence) if support else None
        yield ALL, Score(confusion.macro(name), (on_actual + on_predicted) / confusion.class_count())
    elif name == "auc":
        aucs = iter(()) if is_codes else _aucs(actual, output, classes, weights)
        upcoming = next(aucs, None)
        for label in (*(classes if output.ndim == 2 or len(classes) > 2 else ()), ALL):
            if upcoming and upcoming[0] == label:
                yield label, upcoming[1]
                upcoming = next(aucs, None)
            else:
                yield label, None
    elif name in _LOSSES and not is_codes and scores.are_probabilities(output):
        yield ALL, scores.mean(scores.losses(actual, output)[name], weights)
    else:
        yield ALL, None
