"""Performance without labels: fits a calibrator on the reference, and applies it to each window."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

import numpy as np
import pyarrow as pa

from driftgauge.engines import Engine, Frame, Job, Kernel, Row
from driftgauge.kernels.calibration import Calibrator, fit_calibrator
from driftgauge.kernels.performance import expected_metrics
from driftgauge.kernels.scores import are_probabilities, finite_rows
from driftgauge.measure.arrays import floats, groups, tables
from driftgauge.measure.outcomes import OUTPUT_COLUMNS, Task
from driftgauge.measure.scans import UNDATED, Plan, Scan

_MOST_ROWS = 50_000
_FEWEST_LABELS = 100


def fit_calibrators(engine: Engine, plan: Plan, settings: dict[str, Row], labels: str) -> Frame:
    jobs = []
    for scan in plan.scans("kind = 'estimate' and source = 'reference'"):
        keys = sorted(column["key"] for column in scan.columns)
        rows_sql = f"select *, {_lottery(scan)} as lottery from ({scan.rows_sql}) as typed"
        label = "label"
        if "from" in settings[scan.monitor]["reference"]:
            label = "coalesce(label, joined_label) as label"
            rows_sql = (
                f"select drawn.*, joined_label from ({rows_sql}) as drawn left join (select request_id, label as joined_label"
                f" from {labels} as labels where reference_id = '{scan.reference_id}' and label_source = 'labels') as labels"
                " on drawn.request_id = labels.request_id"
            )
        shared = {"part_id": plan.part_ids(scan)["estimate", UNDATED], "reference_id": scan.reference_id}
        prepare = partial(_fitter, shared, Task.of(settings[scan.monitor]), keys)
        tile = f"lottery < {_MOST_ROWS / scan.row_count:e}"
        jobs.append(Job(rows_sql, ["ticks", "lottery", *OUTPUT_COLUMNS, label, *keys], prepare, [tile]))
    return engine.run(jobs)


def estimate_performance(
    engine: Engine, plan: Plan, settings: dict[str, Row], calibrators: str, pending_parts: str
) -> Frame:
    frozen = f"select * from {calibrators} as frozen where part_id in (select part_id from {pending_parts} as parts)"
    fitted = {row["reference_id"]: Calibrator.from_json(row["calibrator"]) for row in engine.fetch(frozen)}
    jobs = []
    for scan in plan.scans("kind = 'estimate' and source = 'log'"):
        if calibrator := fitted.get(scan.reference_id):
            task, slice_keys = Task.of(settings[scan.monitor]), scan.layout["slices"]
            keys = [column["key"] for column in scan.columns if column["key"] in calibrator.feature_names]
            columns = [
                "window_start",
                *OUTPUT_COLUMNS,
                *keys,
                *(f"slice_{i}" for i in range(1, len(slice_keys))),
            ]
            part_ids = {start: part_id for (_, start), part_id in plan.part_ids(scan).items()}
            prepare = partial(_estimator, scan.monitor, part_ids, task, calibrator, keys, slice_keys)
            jobs.append(
                Job(scan.rows_sql, columns, prepare, scan.tiles(4 * (len(columns) + len(task.classes))))
            )
    return engine.run(jobs)


def _lottery(scan: Scan) -> str:
    """SQL for a number from 0 to 1 that looks random, and is the same for a row on any engine and in any order."""
    numbers = [column["key"] for column in scan.columns if column["kind"] == "numeric"]
    terms = [
        f"case when abs({name}) < 1e9 then abs({name}) else 0e0 end"
        for name in ["score", *sorted(numbers)[:4]]
    ]
    return f"((({' + '.join(terms)}) * 7919.123456789e0 + coalesce(abs(ticks) % 1000003, 0) * 0.6180339887e0) % 1e0)"


def _features(rows: pa.Table, keys: list[str]) -> dict[str, np.ndarray]:
    return {
        key: floats(rows[key]) if pa.types.is_floating(rows[key].type) else rows[key].to_numpy()
        for key in keys
    }


def _fitter(shared: Row, task: Task, keys: list[str], _: pa.Table) -> Kernel:
    def kernel(rows: pa.Table) -> Iterator[Row]:
        rows = rows.sort_by([(name, "ascending") for name in ("ticks", "lottery", "label", *keys[:8])])
        named = task.with_classes_in(rows["label"], rows["prediction"])
        actual, (_, scores) = named.decode(rows["label"]), named.outputs(rows)
        if scores is None:
            return
        used = finite_rows(scores) & (actual < len(task.classes))
        if used.any() and not are_probabilities(scores[used]):
            return
        # With too few labels to learn from, the scores are taken at their word.
        calibrator = Calibrator()
        if used.sum() >= _FEWEST_LABELS:
            calibrator = fit_calibrator(
                scores[used], actual[used].astype(int), _features(rows.filter(used), keys)
            )
        yield shared | {"calibrator": calibrator.to_json()}

    return kernel


def _estimator(
    monitor: str,
    part_ids: dict[datetime, int],
    task: Task,
    calibrator: Calibrator,
    keys: list[str],
    slice_keys: list[str],
    _: pa.Table,
) -> Kernel:
    def estimate(rows: pa.Table) -> Iterator[Row]:
        named = task.with_classes_in(rows["prediction"])
        predicted, scores = named.outputs(rows)
        if scores is None:
            return
        used = finite_rows(scores) & ~np.isnan(predicted)
        if not used.all():
            rows, predicted, scores = rows.filter(used), predicted[used], scores[used]
        if not are_probabilities(scores):
            return
        chances = calibrator.apply(scores, _features(rows, keys))
        for position, key in enumerate(slice_keys):
            for value, index in groups(rows[f"slice_{position}"]) if position else [("all", slice(None))]:
                for metric in expected_metrics(
                    chances[index], predicted[index].astype(int), scores[index], named.classes
                ):
                    yield {
                        "slice_key": key,
                        "slice_value": value,
                        "metric": metric.name,
                        "class": metric.label,
                        "value": metric.value,
                    }

    def kernel(rows: pa.Table) -> Iterator[Row]:
        for start, window in tables(rows, "window_start"):
            keys = {"part_id": part_ids.get(start), "monitor": monitor, "window_start": start}
            yield from (keys | row for row in estimate(window) if keys["part_id"])

    return kernel
