"""Freezes the reference's embeddings, and compares each window's with them. Joint drift is the same, on features."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache, partial

import numpy as np
import pyarrow as pa

from driftgauge.engines import Engine, Frame, Job, Kernel, Row
from driftgauge.kernels.distances import LARGEST_USABLE
from driftgauge.kernels.embeddings import (
    EmbeddingReference,
    MmdTest,
    cosine_distances,
    freeze,
    is_valid,
    repeatable_sample,
)
from driftgauge.measure.arrays import groups, lengths, matrix, tables
from driftgauge.measure.scans import FEWEST_ROWS, UNDATED, Plan

_SLICE_SAMPLE = 500  # slices are many, and each is stored and tested
_REFERENCE_WINDOWS = 20  # enough to tell how much the reference's own windows vary
_WIDEST_VECTOR = 4096


def freeze_vectors(engine: Engine, plan: Plan) -> Frame:
    jobs = []
    for scan in plan.scans("kind = 'vector' and source = 'reference'"):
        for (key, _), part_id in plan.part_ids(scan).items():
            shared = {
                "part_id": part_id,
                "reference_id": scan.reference_id,
                "column_key": key,
                "slice_key": scan.slice_key,
            }
            is_joint = any(column["key"] == key and "derive" in column for column in scan.columns)
            jobs.append(
                Job(scan.rows_sql, [f"{key} as vector", "slice_0"], partial(_freezer, shared, is_joint))
            )
    return engine.run(jobs)


def measure_vectors(engine: Engine, plan: Plan, reference_vectors: str, pending_parts: str) -> Frame:
    jobs = []
    for scan in plan.scans("kind = 'vector'"):
        windows = [window for window in scan.windows if window["window_start"] != UNDATED]
        if scan.source == "reference":
            windows = windows[:: -(-len(windows) // _REFERENCE_WINDOWS)] if len(windows) > 1 else []
        part_ids = plan.part_ids(scan)
        for column in scan.columns:
            key = column["key"]
            shared: Row = {"monitor": scan.monitor, "source": scan.source, "reference_id": scan.reference_id}
            shared |= {
                "column_name": column["name"],
                "slice_key": scan.slice_key,
                "is_joint": "derive" in column,
            }
            own_parts = {
                start: part_ids.get((key, start if scan.source == "log" else UNDATED))
                for start in (w["window_start"] for w in windows)
            }
            context_sql = (
                f"select * from {reference_vectors} as frozen where part_id in (select part_id from {pending_parts} as parts)"
                f" and reference_id = '{scan.reference_id}' and column_key = '{key}'"
            )
            tiles = (
                scan.tiles(len(column["reads"]) if "derive" in column else _WIDEST_VECTOR // 2)
                if windows
                else []
            )
            columns = ["window_start", f"{key} as vector", "slice_0"]
            jobs.append(
                Job(scan.rows_sql, columns, partial(_comparer, shared, own_parts), tiles, context_sql)
            )
    return engine.run(jobs)


def _freezer(shared: Row, is_joint: bool, _: pa.Table) -> Kernel:
    def kernel(rows: pa.Table) -> Iterator[Row]:
        sizes = lengths(rows["vector"])
        if sizes.max() < 1:
            return
        space: Row = {
            "dimensions": int(np.bincount(sizes[sizes > 0]).argmax()),
            "centres": None,
            "scales": None,
        }
        if is_joint:
            values = np.ma.masked_invalid(_usable(matrix(rows["vector"], space["dimensions"])))
            # Rounded, so that the order in which rows were summed cannot change which ones are sampled.
            centres, scales = (
                part.filled(0).astype(np.float32).astype(float) for part in (values.mean(0), values.std(0))
            )
            space |= {"centres": centres, "scales": np.where(scales > 0, scales, 1)}
        vectors, valid = _read(rows["vector"], space)
        for value, index in groups(rows["slice_0"]):
            own = vectors[index] if valid[index].all() else vectors[index][valid[index]]
            if len(own) >= (2 if shared["slice_key"] == "all" else FEWEST_ROWS):
                frozen = freeze(own)
                if shared["slice_key"] != "all":
                    frozen = frozen._replace(
                        sample=frozen.sample[repeatable_sample(frozen.sample, _SLICE_SAMPLE)]
                    )
                yield (
                    shared
                    | space
                    | {"slice_value": value, "row_count": len(valid[index]), "value_count": len(own)}
                    | {"sigma": frozen.sigma, "summary": frozen.to_bytes()}
                )

    return kernel


def _comparer(shared: Row, part_ids: dict[datetime, int | None], frozen: pa.Table) -> Kernel:
    baselines = {(row["slice_key"], row["slice_value"]): row for row in frozen.to_pylist()}

    @cache
    def test_for(key: tuple[str, str]) -> tuple[EmbeddingReference, MmdTest]:
        reference = EmbeddingReference.from_bytes(baselines[key]["summary"])
        return reference, MmdTest(reference)

    def compare(column: pa.ChunkedArray, key: tuple[str, str]) -> Row:
        has_own_baseline = key in baselines
        key = key if has_own_baseline else ("all", "all")
        if key not in baselines:
            return {}
        space, sizes = baselines[key], lengths(column)
        vectors, valid = _read(column, space)
        vectors = vectors if valid.all() else vectors[valid]
        wrong = sizes[(sizes >= 0) & (sizes != space["dimensions"])]
        result = {"value_count": len(vectors), "dimensions": space["dimensions"], "sigma": space["sigma"]}
        result |= {
            "has_own_baseline": has_own_baseline,
            "reference_row_count": space["row_count"],
            "reference_value_count": space["value_count"],
            "wrong_length_count": len(wrong),
            "commonest_wrong_length": int(np.bincount(wrong).argmax()) if len(wrong) else None,
        }
        reference, test = test_for(key)
        if len(vectors) >= (2 if shared["slice_key"] == "all" else FEWEST_ROWS):
            sample = (
                vectors
                if shared["slice_key"] == "all"
                else vectors[repeatable_sample(vectors, _SLICE_SAMPLE)]
            )
            result |= zip(("mmd", "mmd_p_value", "mmd_noise"), test.compare(sample), strict=True)
        # Standardised features are centred on zero, so they have no direction to measure a cosine from.
        if len(vectors) and space["centres"] is None:
            distances = cosine_distances(vectors, reference)
            result |= {
                "mean_cosine_distance": float(np.sort(distances).mean()),
                "reference_mean_cosine_distance": reference.mean_cosine_distance,
                "share_beyond_p99": float((distances > reference.p99_cosine_distance).mean()),
            }
        return result

    def kernel(rows: pa.Table) -> Iterator[Row]:
        for start, window in tables(rows, "window_start"):
            for value, own in tables(window, "slice_0") if part_ids.get(start) else ():
                keys = {
                    "part_id": part_ids[start],
                    "window_start": start,
                    "slice_value": value,
                    "row_count": own.num_rows,
                }
                yield shared | keys | compare(own["vector"], (shared["slice_key"], value))

    return kernel


def _read(column: pa.ChunkedArray, space: Row) -> tuple[np.ndarray, np.ndarray]:
    """The vectors, and which are valid. Features are standardised, with a missing one at the reference's mean."""
    vectors = matrix(column, space["dimensions"])
    if space["centres"] is None:
        return vectors, is_valid(vectors)
    scaled = np.clip((_usable(vectors) - space["centres"]) / space["scales"], -1e3, 1e3)
    return np.nan_to_num(scaled), ~np.isnan(scaled).all(axis=1)


def _usable(values: np.ndarray) -> np.ndarray:
    return np.where(np.abs(values) < LARGEST_USABLE, values, np.nan)
