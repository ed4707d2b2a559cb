"""Sorts the reference's numeric columns, and sets each window's raw values against them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftgauge.engines import Engine, Frame, Job, Kernel, Row
from driftgauge.kernels.broken_values import repeated_value, sign_flip, unit_switch
from driftgauge.kernels.distances import SortedReference, ks_p_value, usable_sorted
from driftgauge.measure.arrays import Rows, floats, groups, tables
from driftgauge.measure.scans import FEWEST_ROWS, TILE_VALUES, UNDATED, Plan, Scan, batches

_CHUNK = 1024  # values in a stored row; DuckDB reads 2,048 rows to get one
_USUAL_WIDTH = 16
_NUMERIC = "kind = 'numeric' and slice_key = 'all'"


def sort_references(engine: Engine, plan: Plan) -> Frame:
    jobs = []
    for scan in plan.scans(f"{_NUMERIC} and source = 'reference'"):
        part_ids = plan.part_ids(scan)
        for keys in batches(_binned_keys(scan), TILE_VALUES // 4 // scan.row_count):
            shared = {"monitor": scan.monitor, "reference_id": scan.reference_id}
            columns = [shared | {"part_id": part_ids[key, UNDATED], "column_key": key} for key in keys]
            jobs.append(
                Job(scan.rows_sql, ["window_start", *keys], partial(_sorter, columns, scan.seasons()))
            )
    return engine.run(jobs)


def measure_distances(engine: Engine, plan: Plan, reference_values: str, pending_parts: str) -> Frame:
    frozen = f"{reference_values} as frozen where part_id in (select part_id from {pending_parts} as parts)"
    sizes = engine.fetch(f"select reference_id, max(value_count) as size from {frozen} group by reference_id")
    reference_rows = {row["reference_id"]: row["size"] for row in sizes}
    jobs = []
    for scan in plan.scans(f"{_NUMERIC} and source = 'log'"):
        if scan.reference_id not in reference_rows:
            continue
        for keys in batches(_binned_keys(scan), _tile_width(scan, reference_rows[scan.reference_id])):
            context_sql = (
                f"select column_key, season, first_rank, sorted_values from {frozen}"
                f" and reference_id = '{scan.reference_id}' and column_key in ({', '.join(map(repr, keys))})"
                f" and column_key between '{keys[0]}' and '{keys[-1]}'"  # the same, in a form that skips rows
            )
            prepare = partial(_comparer, scan.scan_id, scan.seasons())
            jobs.append(
                Job(scan.rows_sql, ["window_start", *keys], prepare, scan.tiles(len(keys)), context_sql)
            )
    return engine.run(jobs)


def _tile_width(scan: Scan, reference_rows: int) -> int:
    """Narrow, so that few references are held at once, unless planning each query would be most of the work."""
    longest = max(reference_rows, *(window["row_count"] for window in scan.windows))
    worthwhile = TILE_VALUES // 4 // (scan.row_count + reference_rows)
    return min(TILE_VALUES // longest, max(_USUAL_WIDTH, worthwhile))


def _binned_keys(scan: Scan) -> list[str]:
    return sorted(column["key"] for column in scan.columns if column["role"] in ("feature", "output"))


def _sorter(columns: Sequence[Row], seasons: dict[datetime, str], _: pa.Table) -> Kernel:
    def kernel(rows: pa.Table) -> Iterator[Row]:
        for season, index in _season_rows(rows["window_start"], seasons).items():
            for column in columns:
                values = usable_sorted(floats(rows[column["column_key"]])[index])
                keys = column | {"season": season, "value_count": len(values)}
                for start in range(0, len(values), _CHUNK):
                    yield keys | {"first_rank": start, "sorted_values": values[start : start + _CHUNK]}

    return kernel


def _season_rows(window_starts: pa.ChunkedArray, seasons: dict[datetime, str]) -> dict[str, Rows]:
    """The whole reference, and each season of it that has enough rows."""
    found: dict[str, Rows] = {"any": slice(None)}
    for season in set(seasons.values()) - {"undated"}:
        starts = pa.array([start for start, own in seasons.items() if own == season], window_starts.type)
        if len(index := np.flatnonzero(pc.is_in(window_starts, starts))) >= FEWEST_ROWS:
            found[season] = index
    return found


def _comparer(scan_id: int, seasons: dict[datetime, str], chunks: pa.Table) -> Kernel:
    references = {
        (key, season): SortedReference(pc.list_flatten(own.sort_by("first_rank")["sorted_values"]).to_numpy())
        for key, column_chunks in tables(chunks, "column_key")
        for season, own in tables(column_chunks, "season")
    }

    def kernel(rows: pa.Table) -> Iterator[Row]:
        windows = list(groups(rows["window_start"]))
        for key in {key for key, _ in references}:
            column = floats(rows[key])
            for start, index in windows:
                reference = references.get((key, seasons.get(start)), references[key, "any"])
                if len(values := usable_sorted(column[index])):
                    yield {"scan_id": scan_id, "window_start": start, "column_key": key} | _compare(
                        values, reference
                    )

    return kernel


def _compare(values: np.ndarray, reference: SortedReference) -> Row:
    ks = reference.ks(values)
    p_value = ks_p_value(ks, len(values), len(reference.values))
    repeated = repeated_value(values, reference.values)
    switch = unit_switch(values, reference.values, ks, p_value) or sign_flip(values, reference.values, ks)
    distances = {"ks": ks, "ks_p_value": p_value, "wasserstein": reference.wasserstein(values)}
    return distances | (repeated._asdict() if repeated else {}) | (switch._asdict() if switch else {})
