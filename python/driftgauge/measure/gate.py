"""A promotion gate's checks on its holdout: the same rows, scored by the incumbent and by the candidate."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import ndtri

from driftgauge.engines import Engine, Frame, Job, Kernel, Row
from driftgauge.kernels.performance import paired_difference, paired_differences
from driftgauge.kernels.scores import finite_rows
from driftgauge.measure.arrays import floats, groups, matrix
from driftgauge.measure.outcomes import Task

_ERRORS = {"log_loss", "brier", "mae", "rmse", "bias"}
_RISK = 0.025  # of promoting a candidate that is no better, and of blocking one that hurts nothing
_NEGLIGIBLE = 0.01  # a loss that does not count as harm: in points, or as a share of an error
_PARITY = 1e-4  # well above float32's rounding, and below any change of model


@dataclass(frozen=True)
class Comparison:
    metric: str
    incumbent: float | None
    candidate: float | None
    standard_error: float | None

    @property
    def gain(self) -> float | None:
        if self.incumbent is None or self.candidate is None or self.standard_error is None:
            return None
        if self.metric in _ERRORS:
            return abs(self.incumbent) - abs(self.candidate)
        return self.candidate - self.incumbent

    def row(self, check_name: str, subject: str, passed: bool, finding: str) -> Row:
        reason = f"{self.metric} cannot be compared on these rows."
        if self.gain is not None:
            change = (
                f"{self.incumbent:.4g} to {self.candidate:.4g} (standard error {self.standard_error:.2g})"
            )
            reason = f"{self.metric} goes from {change}: {finding}."
        return _check(check_name, subject, passed, reason) | {
            "incumbent_value": self.incumbent,
            "candidate_value": self.candidate,
        }


def check_holdouts(engine: Engine, holdouts: str) -> Frame:
    gates = engine.fetch(f"select * from {holdouts} as holdouts where rows_sql is not null")
    return engine.run(
        [Job(gate["rows_sql"], ["*"], partial(_checker, json.loads(gate["settings"]))) for gate in gates]
    )


def _checker(gate: Row, _: pa.Table) -> Kernel:
    def kernel(rows: pa.Table) -> Iterator[Row]:
        texts = [rows[name] for name in rows.column_names if name == "label" or name.endswith("_prediction")]
        task = Task.of(gate["settings"]).with_classes_in(*texts)
        outputs = {
            side: _output(task, rows, side, len(gate["settings"]["classes"])) for side in gate["outputs"]
        }
        checks = list(_compare(gate, task, rows, outputs["incumbent"], outputs["candidate"]))
        if "exported" in outputs:
            checks.append(_parity(outputs["candidate"], outputs["exported"]))
        if "trained_until" in gate:
            checks.append(_freshness(rows["served_at"], gate["trained_until"]))
        return (check | {"gate": gate["name"]} for check in checks)

    return kernel


def _output(task: Task, rows: pa.Table, side: str, class_count: int) -> np.ndarray:
    if f"{side}_scores" in rows.column_names:
        return matrix(rows[f"{side}_scores"], class_count).astype(float)
    return (
        floats(rows[f"{side}_score"])
        if f"{side}_score" in rows.column_names
        else task.decode(rows[f"{side}_prediction"])
    )


def _compare(
    gate: Row, task: Task, rows: pa.Table, incumbent: np.ndarray, candidate: np.ndarray
) -> Iterator[Row]:
    metric, classes = gate["settings"]["metric"], task.classes or None
    actual = task.decode(rows["label"])
    is_comparable = ~np.isnan(actual) & finite_rows(incumbent)
    used = is_comparable & finite_rows(candidate)

    def arrays(index: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        def typed(values: np.ndarray, holds_classes: bool) -> np.ndarray:
            return values[index].astype(int if classes and holds_classes else float)

        return (
            typed(actual, True),
            typed(incumbent, "incumbent_prediction" in rows.column_names),
            typed(candidate, "candidate_prediction" in rows.column_names),
        )

    def compare(index: np.ndarray) -> Comparison:
        return Comparison(
            metric["name"],
            *paired_difference(metric["name"], metric["class"], *arrays(index), classes, task.threshold),
        )

    everyone = np.flatnonzero(used)
    overall = compare(everyone)
    # A candidate must not win by declining the hard rows.
    if skipped := int((is_comparable & ~used).sum()):
        yield overall.row(
            "primary_metric", metric["name"], False, f"the candidate gave no output for {skipped} rows"
        )
    else:
        is_better = overall.gain is not None and overall.gain > -ndtri(_RISK) * (overall.standard_error or 0)
        yield overall.row(
            "primary_metric",
            metric["name"],
            is_better,
            "better, beyond noise" if is_better else "not better beyond noise",
        )

    protected = {
        f"{name} = {value}": compare(everyone[index])
        for position, name in enumerate(gate["protected"], start=1)
        for value, index in groups(rows[f"slice_{position}"].take(everyone))
    }
    if classes:
        by_class = paired_differences(*arrays(everyone), classes, task.threshold, "f1")
        protected |= {
            f"class {name}": Comparison("f1", *by_class[name]) for name in classes if name in by_class
        }
    for subject, comparison in protected.items():
        negligible = _NEGLIGIBLE * (abs(comparison.incumbent or 0) if comparison.metric in _ERRORS else 1)
        noise = -ndtri(_RISK / len(protected)) * (comparison.standard_error or 0)
        is_hurt = comparison.gain is not None and -comparison.gain > max(noise, negligible)
        yield comparison.row(
            "protected_slice", subject, not is_hurt, "worse, beyond noise" if is_hurt else "not hurt"
        )


def _parity(candidate: np.ndarray, exported: np.ndarray) -> Row:
    if candidate.shape != exported.shape:
        return _check(
            "parity", "all", False, "The exported model's output has another shape than the candidate's."
        )
    is_close = np.isclose(exported, candidate, rtol=_PARITY, atol=_PARITY, equal_nan=True)
    count = int((~is_close.reshape(len(candidate), -1).all(axis=1)).sum())
    largest = float(np.nan_to_num(np.abs(exported - candidate), posinf=0).max())
    reason = (
        f"The exported model differs on {count} of {len(candidate)} rows; the largest gap is {largest:.2g}."
    )
    return _check("parity", "all", count == 0, reason) | {"candidate_value": largest}


def _freshness(times: pa.ChunkedArray, trained_until: str) -> Row:
    first_fresh = datetime.fromisoformat(trained_until) + timedelta(days=1)
    count = len(times) - (pc.sum(pc.greater_equal(times.cast(pa.timestamp("us")), first_fresh)).as_py() or 0)
    reason = f"{count} of {len(times)} holdout rows are not known to be later than {trained_until}."
    return _check("fresh_holdout", "all", count == 0, reason) | {"candidate_value": count}


def _check(check_name: str, subject: str, passed: bool, reason: str) -> Row:
    return {"check_name": check_name, "subject": subject, "passed": bool(passed), "reason": reason}
