"""Unusual shapes of input, each at a tenth of its size and in full, through every interface."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import duckdb
from timing import Project, Run, show
from workload import Workload

_BASE = Workload(days=30, rows_per_day=10_000, reference_rows=50_000, numeric=10, categorical=3)


@dataclass(frozen=True)
class Shape:
    workload: Workload
    settings: dict[str, Any] = field(default_factory=dict)
    monitors: int = 1
    log_form: str = "parquet"


# Each takes its scale: 1 for a tenth, 10 for the size in its name.
SHAPES: dict[str, Callable[[int], Shape]] = {
    "1,000 rows": lambda n: Shape(replace(_BASE, days=n, rows_per_day=100, reference_rows=1000)),
    "500 features": lambda n: Shape(replace(_BASE, numeric=40 * n, categorical=10 * n, rows_per_day=5000)),
    "8,760 hourly windows": lambda n: Shape(
        replace(_BASE, days=365 * n // 10, rows_per_day=4800), {"window": "hour"}
    ),
    "5 segments of 20 values": lambda n: Shape(replace(_BASE, segments=5, days=3 * n)),
    "100 classes": lambda n: Shape(replace(_BASE, classes=10 * n, rows_per_day=5000), {"label": "label"}),
    "100,000 categories": lambda n: Shape(replace(_BASE, categories=10_000 * n, reference_rows=500_000)),
    "20 monitors": lambda n: Shape(_BASE, monitors=2 * n),
    "5-million-row reference": lambda n: Shape(replace(_BASE, reference_rows=500_000 * n)),
    "3 million rows in a table": lambda n: Shape(replace(_BASE, rows_per_day=10_000 * n), log_form="table"),
    "3 million rows in a view": lambda n: Shape(replace(_BASE, rows_per_day=10_000 * n), log_form="view"),
    "3 million rows in CSV": lambda n: Shape(replace(_BASE, rows_per_day=10_000 * n), log_form="csv"),
    "3,000 small files": lambda n: Shape(replace(_BASE, days=300 * n, rows_per_day=100), {"window": "week"}),
    "300,000 vectors of 1,280": lambda n: Shape(
        replace(_BASE, days=3 * n, reference_rows=10_000, numeric=0, categorical=0, dimensions=1280)
    ),
}


def shapes(folder: Path, only: str = "") -> None:
    rows = []
    for name, shape_at in SHAPES.items():
        if only in name:
            small, _ = _first_build(folder / "shape", shape_at(1))
            full, project = _first_build(folder / "shape", shape_at(10))
            others = [run.seconds for run in _other_interfaces(project, folder / "shape", shape_at(10))]
            rows.append([name, full.seconds, full.seconds / small.seconds, full.gigabytes, *others])
            print(rows[-1], file=sys.stderr)
    header = [
        "",
        "First build, s",
        "Times a tenth",
        "Peak GB",
        "Next build",
        "Tests",
        "report",
        "check",
        "notify",
        "init",
    ]
    show("Other shapes", header, rows)


def _first_build(folder: Path, shape: Shape) -> tuple[Run, Project]:
    shutil.rmtree(folder, ignore_errors=True)
    shape.workload.write(folder)
    monitor = shape.workload.monitor(folder) | shape.settings
    if "label" in monitor:
        monitor |= shape.workload.labels(folder)
    files = f"'{folder}/log/*.parquet'"
    if shape.log_form == "csv":
        duckdb.execute(f"copy (from {files}) to '{folder}/log.csv'")
        monitor["log"] = {"path": f"{folder}/log.csv"}
    elif shape.log_form != "parquet":
        monitor["log"] = {"source": ["main", "log"]}

    project = Project(folder, {f"model_{number}": monitor for number in range(shape.monitors)})
    project.sql(f"create {'table' if shape.log_form == 'table' else 'view'} log as from {files}")
    tests = [
        {f"driftgauge.{name}": {"arguments": {"monitor": "model_0"}, "config": {"severity": "warn"}}}
        for name in ("no_drift", "null_rate")
    ]
    columns = [{"name": "x1", "data_tests": tests}] if shape.workload.numeric else []
    project.properties({"sources": [{"name": "main", "tables": [{"name": "log", "columns": columns}]}]})
    return project.dbt("build", "--exclude", "test_type:generic"), project


def _other_interfaces(project: Project, folder: Path, shape: Shape) -> list[Run]:
    log = f"{folder}/log.csv" if shape.log_form == "csv" else f"{folder}/log/*.parquet"
    return [
        project.dbt("build", "--exclude", "test_type:generic"),
        project.dbt("test", "--select", "test_type:generic"),
        project.driftgauge("report"),
        project.driftgauge("check", "--fail-on", "never"),
        project.driftgauge("notify", "--dry-run"),
        project.driftgauge(
            "init", str(folder / "new"), "--log", log, "--reference", f"{folder}/reference.parquet"
        ),
    ]
