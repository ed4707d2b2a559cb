"""Seeded serving logs of any shape, written as Parquet, for the benchmarks."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

MICROSECONDS_A_DAY = 86_400_000_000


@dataclass(frozen=True)
class Workload:
    days: int = 30
    rows_per_day: int = 100_000
    reference_rows: int = 200_000
    numeric: int = 40
    categorical: int = 10
    categories: int = 12
    segments: int = 0
    classes: int = 0
    dimensions: int = 0

    def monitor(self, folder: Path) -> dict[str, Any]:
        """The settings that watch every column of this workload."""
        settings: dict[str, Any] = {
            "log": {"path": f"{folder}/log/*.parquet"},
            "reference": {"path": f"{folder}/reference.parquet"},
            "timestamp": "served_at",
            "numeric": [f"x{i}" for i in range(self.numeric)],
            "categorical": [f"c{i}" for i in range(self.categorical)],
            "segments": [f"s{i}" for i in range(self.segments)],
            "embeddings": ["embedding"] if self.dimensions else [],
        }
        if self.classes:
            names = [str(i) for i in range(self.classes)]
            return settings | {"task": "multiclass", "scores": {"column": "scores", "classes": names}}
        return settings | {"task": "binary", "score": "score"}

    def labels(self, folder: Path) -> dict[str, Any]:
        """The settings that add its labels."""
        labels = {"path": f"{folder}/labels/*.parquet", "known_at": "known_at"}
        return {"id": "request_id", "label": "label", "labels": labels}

    def write(self, folder: Path) -> None:
        for name in ("log", "labels"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        reference = self._rows(self.reference_rows, np.random.default_rng(0), shift=0)
        pq.write_table(pa.table(reference), folder / "reference.parquet", row_group_size=122_880)
        for day in range(self.days):
            self.write_day(folder, day)

    def write_day(self, folder: Path, day: int) -> None:
        rng, count = np.random.default_rng(day + 1), self.rows_per_day
        rows = self._rows(count, rng, shift=day / self.days)
        offsets = np.sort(rng.integers(0, MICROSECONDS_A_DAY, count)).astype("timedelta64[us]")
        # The log ends two days ago, so that yesterday can be added without a `driftgauge_as_of`.
        times = np.datetime64(date.today() + timedelta(days=day - self.days - 1), "us") + offsets
        ids = np.arange(count) + day * count
        labels = {"request_id": ids, "label": rows.pop("label"), "known_at": times + np.timedelta64(1, "h")}
        log = {"request_id": ids, "served_at": times} | rows
        for name, columns in (("log", log), ("labels", labels)):
            pq.write_table(pa.table(columns), folder / name / f"{day:05}.parquet", row_group_size=122_880)

    def _rows(self, count: int, rng: np.random.Generator, shift: float) -> dict[str, Any]:
        """A mix of bell-shaped, skewed and counted features, of which every tenth drifts."""
        rows: dict[str, Any] = {}
        for i in range(self.numeric):
            normal = rng.normal(shift if i % 10 == 0 else 0, 1, count)
            values = (normal, np.exp(normal), 50 + 10 * normal, np.floor(np.exp(1 + normal / 2)))[i % 4]
            rows[f"x{i}"] = pa.array(values, mask=rng.random(count) < 0.01 if i % 5 == 4 else None)
        names = pa.array([f"value_{i}" for i in range(max(self.categories, 20))])
        for i in range(self.categorical):
            rows[f"c{i}"] = names.take((self.categories * rng.random(count) ** 2).astype(int))
        for i in range(self.segments):
            rows[f"s{i}"] = names.take(rng.integers(0, 20, count))
        if self.dimensions:
            vectors = rng.standard_normal(count * self.dimensions, dtype=np.float32) + np.float32(shift / 20)
            rows["embedding"] = pa.FixedSizeListArray.from_arrays(vectors, self.dimensions)
        if self.classes:
            scores = rng.dirichlet(np.full(self.classes, 0.1), count)
            rows["scores"] = pa.FixedSizeListArray.from_arrays(scores.ravel(), self.classes)
            rows["label"] = (scores.cumsum(axis=1)[:, :-1] < rng.random((count, 1))).sum(axis=1)
        else:
            rows["score"] = 1 / (1 + np.exp(1 - rng.normal(shift / 4, 1.5, count)))
            rows["label"] = (rng.random(count) < rows["score"]).astype(np.int8)
        return rows
