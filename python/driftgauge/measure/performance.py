"""Metrics from labelled predictions, for each window and slice, and for the reference."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftgauge.engines import Engine, Frame, Row
from driftgauge.kernels.performance import Metric, classification_metrics, regression_metrics
from driftgauge.kernels.scores import as_columns, finite_rows
from driftgauge.measure.arrays import floats, groups, slices, tables
from driftgauge.measure.ledgers import ledger_jobs
from driftgauge.measure.outcomes import OUTPUT_COLUMNS, Task
from driftgauge.measure.scans import UNDATED

_COLUMNS = [
    "window_start",
    "slice_values",
    *OUTPUT_COLUMNS,
    "label",
    "delay_days",
    "review_label",
    "stratum",
    "weight",
]


def measure_performance(engine: Engine, settings: dict[str, Row], parts: str, labelled: str) -> Frame:
    parts_sql = f"select * from {parts} as parts where kind = 'performance'"
    return engine.run(
        ledger_jobs(engine, parts_sql, settings, f"select * from {labelled} as labelled", _COLUMNS, _measure)
    )


def _measure(part: Row, rows: pa.Table) -> Iterator[Row]:
    task = part["task"].with_classes_in(rows["label"], rows["review_label"], rows["prediction"])
    yield from _by_slice(task, part["slices"], rows, "labels")
    yield {"metric": "label_values", "value": pc.count_distinct(rows["label"]).as_py()}
    if part["source"] == "log":
        yield from _delays(task, rows)
        if rows["review_label"].null_count < rows.num_rows:
            yield from _by_slice(task, part["slices"], rows.filter(pc.is_valid(rows["weight"])), "review")
        return
    # The reference's own windows show how far a sound model's metrics move.
    for start, window in tables(rows, "window_start"):
        if start != UNDATED and window.num_rows < rows.num_rows:
            yield from (
                row | {"window_start": start} for row in _by_slice(task, part["slices"], window, "labels")
            )


def _by_slice(task: Task, slice_keys: list[str], rows: pa.Table, label_source: str) -> Iterator[Row]:
    predicted, scores = task.outputs(rows)
    actual = task.decode(rows["label" if label_source == "labels" else "review_label"])
    is_labelled = ~np.isnan(actual) & ~np.isnan(predicted)
    design = _answered_design(rows, is_labelled) if label_source == "review" else ()
    positions = np.arange(rows.num_rows)
    for key, value, index in slices(slice_keys, rows["slice_values"]):
        own = positions[index]
        used = own[is_labelled[index]]
        weighting = [column[used] for column in design]
        if task.name == "regression":
            metrics = regression_metrics(actual[used], predicted[used], *weighting)
        else:
            codes = actual[used].astype(int), predicted[used].astype(int)
            metrics = classification_metrics(
                *codes, None if scores is None else scores[used], task.classes, *weighting
            )
        if label_source == "labels":
            metrics += _mean_scores(task, predicted[index], None if scores is None else scores[index])
        keys = {
            "slice_key": key,
            "slice_value": value,
            "label_source": label_source,
            "row_count": len(own),
            "labelled_count": len(used),
        }
        for metric in metrics:
            bounds = {
                "lower_bound": metric.lower,
                "upper_bound": metric.upper,
                "standard_error": metric.standard_error,
            }
            yield keys | bounds | {"metric": metric.name, "class": metric.label, "value": metric.value}


def _answered_design(rows: pa.Table, is_answered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights and strata, with the answered rows of a stratum standing in for its unanswered ones."""
    weights, strata = floats(rows["weight"]).copy(), np.zeros(rows.num_rows, int)
    for code, (_, index) in enumerate(groups(rows["stratum"])):
        strata[index] = code
        weights[index] /= is_answered[index].mean() or 1
    return weights, strata


def _mean_scores(task: Task, predicted: np.ndarray, scores: np.ndarray | None) -> list[Metric]:
    outputs, classes = (predicted, ["all"]) if task.name == "regression" else (scores, task.classes)
    if outputs is None or not len(outputs := outputs[finite_rows(outputs)]):
        return []
    means = [outputs.mean()] if task.name == "regression" else as_columns(outputs).mean(axis=0)
    return [Metric("mean_score", name, float(mean)) for name, mean in zip(classes, means, strict=False)]


def _delays(task: Task, rows: pa.Table) -> Iterator[Row]:
    """How many labels of each class took each number of days to come."""
    timed = rows.select(["label", "delay_days"]).filter(pc.is_valid(rows["delay_days"]))
    is_regression = task.name == "regression"
    codes = np.zeros(timed.num_rows) if is_regression else task.decode(timed["label"])
    counted = (
        pa.table({"code": codes, "days": timed["delay_days"]})
        .group_by(["code", "days"])
        .aggregate([([], "count_all")])
    )
    for row in counted.to_pylist():
        name = "all" if is_regression else task.classes[int(row["code"])]
        yield {
            "metric": "label_delay",
            "class": name,
            "value": row["days"],
            "labelled_count": row["count_all"],
        }
