"""Fetches one window's raw rows and the reference's, read exactly as the build read them."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import pandas as pd

from driftgauge.errors import UserError
from driftgauge.warehouse import Row, Warehouse


@dataclass(frozen=True)
class Comparison:
    """Each frame has the watched columns under their keys, and score, scores, prediction and label."""

    monitor: str
    settings: dict[str, Any]
    window: Row
    current: pd.DataFrame
    reference: pd.DataFrame


def fetch_comparison(
    warehouse: Warehouse, name: str | None, time: datetime | None, max_rows: int
) -> Comparison:
    monitor = _find_monitor(warehouse, name)
    window = _find_window(warehouse, monitor["monitor"], time)
    period = (monitor["period_start"], monitor["period_end"]) if monitor["period_start"] else None
    warehouse.engine.reach_sources()
    span = (window["window_start"], window["window_end"])
    return Comparison(
        monitor["monitor"],
        json.loads(monitor["settings"]),
        window,
        current=_fetch(warehouse, monitor["monitor"], "log", span, max_rows),
        reference=_fetch(warehouse, monitor["monitor"], "reference", period, max_rows),
    )


def _find_monitor(warehouse: Warehouse, name: str | None) -> Row:
    monitors = warehouse.rows(
        "select monitor, period_start, period_end, settings from {driftgauge__monitors}"
        " where is_configured order by monitor"
    )
    matching = [monitor for monitor in monitors if name in (None, monitor["monitor"])]
    if len(matching) == 1:
        return matching[0]
    names = ", ".join(monitor["monitor"] for monitor in monitors)
    raise UserError(
        f"Choose a monitor with --monitor: {names}." if monitors else "No monitors are configured."
    )


def _find_window(warehouse: Warehouse, monitor: str, time: datetime | None) -> Row:
    windows = warehouse.rows(
        "select window_start, window_end, row_count, status from {driftgauge__windows}"
        " where monitor = ? and row_count > 0 order by window_start",
        [monitor],
    )
    if not windows:
        raise UserError(f"Monitor '{monitor}' has no window with rows yet.")
    if time is None:
        return max(windows, key=lambda window: (window["status"] == "complete", window["window_start"]))
    for window in windows:
        if window["window_start"] <= time < window["window_end"]:
            return window
    first, last = windows[0]["window_start"], windows[-1]["window_start"]
    raise UserError(
        f"Monitor '{monitor}' has no rows in a window at {time:%Y-%m-%d %H:%M};"
        f" its windows run from {first:%Y-%m-%d} to {last:%Y-%m-%d}."
    )


def _fetch(
    warehouse: Warehouse, monitor: str, source: str, span: tuple[datetime, datetime] | None, max_rows: int
) -> pd.DataFrame:
    readers = warehouse.rows(
        "select rows_sql from {int_driftgauge__readers} where monitor = ? and source = ?", [monitor, source]
    )
    if not readers:
        raise UserError(f"The last build could not read the {source} of '{monitor}'; see `driftgauge check`.")

    in_span = "local_time >= cast(? as timestamp) and local_time < cast(? as timestamp)" if span else "true"
    # A separate reference may use the log's ids for other things, so only rows of the log take its labels.
    takes_labels = "true" if span else "false"
    # Straight to the engine: the reader names users' columns, whose braces are not placeholders.
    rows = warehouse.engine.query(
        f"""
        select sampled.*, labels.label as later_label
        from (
            select * from ({readers[0]["rows_sql"]}) as typed
            where {in_span} order by random() limit {max_rows}
        ) as sampled
        left join {warehouse.relation("int_driftgauge__labels")} as labels
            on {takes_labels} and labels.monitor = ? and labels.label_source = 'labels'
            and labels.request_id = sampled.request_id
        """,
        [*map(str, span or ()), monitor],
    )
    if not rows.num_rows:
        raise UserError(
            f"The {source} of '{monitor}' no longer has these rows, and Evidently needs them raw."
        )
    frame = rows.drop_columns(["raw_time", "local_time"]).to_pandas()
    return frame.assign(label=frame["label"].where(frame["label"].notna(), frame.pop("later_label")))
