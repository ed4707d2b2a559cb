"""Draws each closed window's sample for people to label."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from driftgauge.engines import Engine, Frame, Row
from driftgauge.kernels.review import review_sample
from driftgauge.measure.ledgers import ledger_jobs
from driftgauge.measure.outcomes import OUTPUT_COLUMNS


def draw_samples(engine: Engine, settings: dict[str, Row], parts: str, ledger: str) -> Frame:
    parts_sql = f"select * from {parts} as parts where kind = 'review'"
    # An id that was logged twice is reviewed once.
    rows_sql = (
        f"select parts.part_id, request_id, {', '.join(f'max({name}) as {name}' for name in OUTPUT_COLUMNS)}"
        f" from {ledger} as ledger inner join ({parts_sql}) as parts on ledger.part_id = parts.ledger_part_id"
        " where request_id is not null group by parts.part_id, request_id"
    )
    return engine.run(
        ledger_jobs(engine, parts_sql, settings, rows_sql, ["request_id", *OUTPUT_COLUMNS], _draw)
    )


def _draw(part: Row, rows: pa.Table) -> Iterator[Row]:
    task = part["task"].with_classes_in(rows["prediction"])
    _, scores = task.outputs(rows)
    confidence = (
        None
        if scores is None
        else scores.max(axis=1)
        if scores.ndim > 1
        else _confidence(scores, task.threshold)
    )
    chosen, strata, weights = review_sample(rows["request_id"], confidence, part["review"]["size"])
    for request_id, stratum, weight in zip(
        rows["request_id"].take(chosen).to_pylist(), strata, weights, strict=True
    ):
        yield {"request_id": request_id, "stratum": str(stratum), "weight": float(weight)}


def _confidence(scores: np.ndarray, threshold: float) -> np.ndarray:
    """One half at the threshold, rising to one at either end."""
    return np.interp(scores, [min(0, threshold - 1e-9), threshold, max(1, threshold + 1e-9)], [1, 0.5, 1])
