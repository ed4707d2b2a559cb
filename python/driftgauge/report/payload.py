"""Collects what the page draws: as much of each table as fits, and a note of what did not."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np

from driftgauge.findings import DIAGNOSES, VERDICTS, Incident, Monitor
from driftgauge.report.budget import fair_shares, windows_that_fit
from driftgauge.report.parts import PARTS, Part
from driftgauge.report.series import to_series
from driftgauge.terminal import counted
from driftgauge.warehouse import Row, Warehouse

MOST_SLICES = 24
MOST_INCIDENTS = 300
# Whole traffic gets this many rows for each one that the slices share.
WHOLE_TRAFFIC_WEIGHT = 3

Slice = tuple[str, str]
WHOLE_TRAFFIC: Slice = ("all", "all")


@dataclass
class Contents:
    """What the page will hold of one monitor."""

    monitor: Monitor
    window_starts: list[datetime]
    slices: list[Slice]
    series: dict[str, list[Row]] = field(default_factory=lambda: {part.name: [] for part in PARTS})
    left_out: list[Row] = field(default_factory=list)

    def condition(self, is_whole: bool) -> tuple[str, list[str]]:
        """SQL and its parameters for this monitor's rows of whole traffic, or of its other slices."""
        slices = self.slices[:1] if is_whole else self.slices[1:]
        any_slice = " or ".join(["(slice_key = ? and slice_value = ?)"] * len(slices))
        return (
            f"monitor = ? and window_start <= cast(? as timestamp) and ({any_slice})",
            [self.monitor.monitor, str(self.window_starts[-1]), *(name for pair in slices for name in pair)],
        )

    def leave_out(self, part: str, text: str, is_whole: bool | None = None) -> None:
        self.left_out.append({"part": part, "whole_traffic": is_whole, "text": text})


def collect(
    warehouse: Warehouse,
    monitors: list[Monitor],
    until: datetime | None,
    room: float,
    step: Callable[[str], None],
) -> dict[str, Any]:
    """`room` scales every table's row budget."""
    everything = [_outline(warehouse, monitor, until) for monitor in monitors]
    for part in PARTS:
        step(f"Reading {part.title[0].lower()}{part.title[1:]}")
        _fill(warehouse, part, [contents for contents in everything if contents.window_starts], room)
    return {
        "verdicts": VERDICTS,
        "diagnoses": DIAGNOSES,
        "monitors": [_monitor_payload(warehouse, contents) for contents in everything],
    }


def _outline(warehouse: Warehouse, monitor: Monitor, until: datetime | None) -> Contents:
    windows = warehouse.query(
        "select window_start from {driftgauge__windows} where monitor = ? order by window_start",
        [monitor.monitor],
    )["window_start"].to_pylist()
    shown = [start for start in windows if until is None or start.date() <= until.date()]
    slices = _slices_by_importance(warehouse, monitor)
    contents = Contents(monitor, shown, [WHOLE_TRAFFIC, *slices[:MOST_SLICES]])
    if len(shown) < len(windows):
        later = counted(len(windows) - len(shown), "window")
        contents.leave_out(
            "incidents", f"The charts end on {until:%Y-%m-%d}, as asked, which leaves out {later}."
        )
    if len(slices) > MOST_SLICES:
        text = f"Slices: {MOST_SLICES} of {len(slices):,}, those with incidents first and then the largest."
        contents.leave_out("slices", text)
    if len(monitor.incidents) > MOST_INCIDENTS:
        text = f"Incidents: {MOST_INCIDENTS} of {len(monitor.incidents):,}, the open ones first."
        contents.leave_out("incidents", text)
    return contents


def _slices_by_importance(warehouse: Warehouse, monitor: Monitor) -> list[Slice]:
    rows = warehouse.rows(
        """
        select slice_key, slice_value from {driftgauge__service_health}
        where monitor = ? and slice_key <> 'all'
        group by slice_key, slice_value
        order by sum(request_count) desc, slice_key, slice_value
        """,
        [monitor.monitor],
    )
    troubled = [(i.slice_key, i.slice_value) for i in monitor.incidents if i.slice_key != "all"]
    return list(dict.fromkeys([*troubled, *((row["slice_key"], row["slice_value"]) for row in rows)]))


def _fill(warehouse: Warehouse, part: Part, everything: list[Contents], room: float) -> None:
    sizes = {
        (place, is_whole): _rows_by_window(warehouse, part, contents, is_whole)
        for place, contents in enumerate(everything)
        for is_whole in (True, False)
        if is_whole or len(contents.slices) > 1
    }
    shares = fair_shares(
        part.row_budget * room,
        demands={claimant: sum(rows.values()) for claimant, rows in sizes.items()},
        weights={(place, is_whole): WHOLE_TRAFFIC_WEIGHT if is_whole else 1 for place, is_whole in sizes},
    )
    for (place, is_whole), rows_by_window in sizes.items():
        contents = everything[place]
        openings = dict.fromkeys(incident.opened_window_start for incident in contents.monitor.incidents)
        latest, pinned = windows_that_fit(rows_by_window, shares[place, is_whole], openings)
        if latest or pinned:
            contents.series[part.name] += _read(warehouse, part, contents, is_whole, latest[-1:], pinned)
        if len(latest) < len(rows_by_window):
            title = part.title if is_whole else f"{part.title}, by slice"
            kept = f"the latest {len(latest):,} of {counted(len(rows_by_window), 'window')}"
            also = f", and {len(pinned)} in which an incident opened" if pinned else ""
            contents.leave_out(part.name, f"{title}: {kept}{also}.", is_whole)


def _rows_by_window(
    warehouse: Warehouse, part: Part, contents: Contents, is_whole: bool
) -> dict[datetime, int]:
    condition, parameters = contents.condition(is_whole)
    counts = warehouse.query(
        f"select window_start, count(*) from {part.source} as part where {condition} group by window_start",
        parameters,
    )
    return dict(zip(*(column.to_pylist() for column in counts.columns), strict=True))


def _read(
    warehouse: Warehouse,
    part: Part,
    contents: Contents,
    is_whole: bool,
    since: list[datetime],
    pinned: list[datetime],
) -> list[Row]:
    condition, parameters = contents.condition(is_whole)
    comparisons = [">="] * len(since) + ["="] * len(pinned)
    in_time = " or ".join(f"window_start {comparison} cast(? as timestamp)" for comparison in comparisons)
    keys = ["slice_key", "slice_value", *filter(None, part.keys.split(", "))]
    order = ", ".join([*keys, "window_start"])
    table = warehouse.query(
        f"select {order}, {part.values} from {part.source} as part"
        f" where {condition} and ({in_time}) order by {order}",
        [*parameters, *map(str, since + pinned)],
    )
    series = to_series(table, keys, np.array(contents.window_starts, dtype="datetime64[us]"))
    # Trends start here. The pinned windows before it serve only the views of a single window.
    first_in_trends = bisect_left(contents.window_starts, since[0]) if since else len(contents.window_starts)
    for entry in series:
        entry["since"] = first_in_trends
        entry["slice"] = contents.slices.index((entry.pop("slice_key"), entry.pop("slice_value")))
    return series


def _monitor_payload(warehouse: Warehouse, contents: Contents) -> Row:
    monitor = contents.monitor
    name = [monitor.monitor]
    rules = warehouse.rows(
        "select rule, threshold from {driftgauge__rules} where monitor = ? and enabled", name
    )
    schema_checks: defaultdict[bool, list[Row]] = defaultdict(list)
    for row in warehouse.rows(
        "select column_name, expectation, success, observed from {driftgauge__schema_checks}"
        " where monitor = ? order by column_name, expectation",
        name,
    ):
        schema_checks[bool(row.pop("success"))].append(row)
    return {
        "name": monitor.monitor,
        "grain": monitor.window_grain,
        "timezone": monitor.timezone,
        "task": monitor.task,
        "metric": monitor.metric_name,
        "metric_class": monitor.metric_class,
        "windows": contents.window_starts,
        "slices": contents.slices,
        "thresholds": {row["rule"]: row["threshold"] for row in rules},
        "incidents": [_incident_payload(incident) for incident in monitor.incidents[:MOST_INCIDENTS]],
        "failed_checks": schema_checks[False],
        "passed_check_count": len(schema_checks[True]),
        "series": contents.series,
        "left_out": contents.left_out,
    }


def _incident_payload(incident: Incident) -> Row:
    return {**vars(incident), "label": incident.label}
