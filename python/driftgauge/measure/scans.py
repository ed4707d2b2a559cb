"""The scans that the plan asks of the Python models, and how they are cut into tiles."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from driftgauge.engines import Engine, Row

TILE_VALUES = 16_000_000  # 128 MB of doubles
FEWEST_ROWS = 100  # that can serve as a baseline; the SQL models have the same limit
UNDATED = datetime(1970, 1, 1)

Item = TypeVar("Item")


@dataclass(frozen=True)
class Scan:
    scan_id: int
    monitor: str
    source: str
    reference_id: str
    kind: str
    slice_key: str
    row_count: int
    rows_sql: str
    columns: list[Row]
    layout: Row
    windows: list[Row]

    def seasons(self) -> dict[datetime, str]:
        """Each window's season. Empty if the monitor has none."""
        return {window["window_start"]: window["season"] for window in self.windows if window["season"]}

    def tiles(self, width: int) -> list[str]:
        """Conditions for runs of whole windows that hold about TILE_VALUES values, at `width` values a row."""
        return [self._condition(run) for run in runs(self.windows, TILE_VALUES // width)]

    def _condition(self, windows: list[Row]) -> str:
        first, last = (
            f"cast('{window['window_start']}' as timestamp)" for window in (windows[0], windows[-1])
        )
        condition = f"window_start between {first} and {last}"
        if not self.layout["bound"]:
            return condition
        # The same range on the user's own column, which lets the engine skip files and row groups.
        buckets = min(w["first_bucket"] for w in windows), max(w["last_bucket"] for w in windows) + 1
        start, end = (
            self.layout["bound"].replace("{}", str(b * self.layout["bucket_size"])) for b in buckets
        )
        return f"{condition} and raw_time >= {start} and raw_time < {end}"


class Plan:
    """Reads the table of scans, and through each scan's layout its buckets and parts."""

    def __init__(self, engine: Engine, scans: Any) -> None:
        self._engine, self._scans = engine, engine.name(scans)

    def scans(self, condition: str) -> list[Scan]:
        found = self._engine.fetch(f"select * from {self._scans} as scans where {condition} order by scan_id")
        if not found:
            return []
        windows, buckets = defaultdict(list), json.loads(found[0]["layout"])["buckets"]
        for window in self._engine.fetch(
            "select scan_id, window_start, max(season) as season, min(bucket) as first_bucket, max(bucket) as last_bucket,"
            f" cast(sum(row_count) as bigint) as row_count from {buckets} as buckets"
            f" where scan_id in ({', '.join(str(row['scan_id']) for row in found)})"
            " group by scan_id, window_start order by window_start"
        ):
            windows[window["scan_id"]].append(window)
        return [
            Scan(
                **row
                | {"columns": json.loads(row["columns"]), "layout": json.loads(row["layout"])}
                | {"windows": windows[row["scan_id"]]}
            )
            for row in found
        ]

    def part_ids(self, scan: Scan) -> dict[tuple[str, datetime], int]:
        """By column key and window. A part of a reference covers all of its windows, and is under UNDATED."""
        rows = self._engine.fetch(
            f"select column_key, window_start, part_id from {scan.layout['parts']} where scan_id = {scan.scan_id}"
        )
        return {(row["column_key"], row["window_start"]): row["part_id"] for row in rows}


def monitor_settings(engine: Engine, monitors: Any) -> dict[str, Row]:
    rows = engine.fetch(f"select monitor, settings from {engine.name(monitors)} as monitors")
    return {row["monitor"]: json.loads(row["settings"]) for row in rows}


def runs(items: Sequence[Row], most_rows: int) -> Iterator[list[Row]]:
    """Consecutive items whose `row_count` adds up to no more than `most_rows`, and at least one item."""
    run: list[Row] = []
    size = 0
    for item in items:
        if run and size + item["row_count"] > most_rows:
            yield run
            run, size = [], 0
        run.append(item)
        size += item["row_count"]
    if run:
        yield run


def batches(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few runs of at most `most` items as can be, of about equal size."""
    count = -(-len(items) // max(most, 1))
    return [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]
