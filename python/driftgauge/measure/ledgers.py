"""Jobs over the ledger, whose rows are found by part."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from driftgauge.engines import Engine, Job, Kernel, Row
from driftgauge.measure.arrays import tables
from driftgauge.measure.outcomes import Task
from driftgauge.measure.scans import TILE_VALUES, runs

# Called with a part (its row of the plan, its `task`, its `slices` and its `review` setting) and its rows.
PartKernel = Callable[[Row, pa.Table], Iterable[Row]]
_VALUES_A_ROW = 32  # besides its scores; small tiles keep both cores busy


def ledger_jobs(
    engine: Engine,
    parts_sql: str,
    settings: dict[str, Row],
    rows_sql: str,
    columns: Sequence[str],
    measure: PartKernel,
) -> list[Job]:
    """`rows_sql` gives each row the `part_id` of the part in `parts_sql` that it belongs to."""
    by_monitor = defaultdict(list)
    for part in engine.fetch(f"{parts_sql} order by part_id"):
        # An old ledger is read as it was written, whatever the monitor's outputs and segments are now.
        layout, own = json.loads(part["layout"]), settings[part["monitor"]]
        task = replace(Task.of(own), name=layout["task"], classes=layout["classes"])
        by_monitor[part["monitor"]].append(
            part | {"task": task, "slices": layout["slices"], "review": own["review"]}
        )
    jobs = []
    for monitor, parts in by_monitor.items():
        most_rows = TILE_VALUES // (_VALUES_A_ROW + 4 * len(settings[monitor]["classes"]))
        tiles = [
            f"part_id between {run[0]['part_id']} and {run[-1]['part_id']}" for run in runs(parts, most_rows)
        ]
        prepare = partial(_by_part, {part["part_id"]: part for part in parts}, measure)
        jobs.append(Job(rows_sql, ["part_id", *columns], prepare, tiles))
    return jobs


def _by_part(parts: dict[int, Row], measure: PartKernel, _: pa.Table) -> Kernel:
    def kernel(rows: pa.Table) -> Iterator[Row]:
        for part_id, own in tables(rows, "part_id"):
            part = parts[part_id]
            keys = {
                key: part[key] for key in ("part_id", "monitor", "source", "reference_id", "window_start")
            }
            yield from (keys | row for row in measure(part, own))

    return kernel
