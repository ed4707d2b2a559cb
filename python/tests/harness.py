"""Drives real dbt builds of a small project that installs driftgauge as a package."""

import contextlib
import json
import math
import os
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

ROOT = Path(__file__).parents[2]
PACKAGE_PARTS = ["dbt_project.yml", "macros", "models", "seeds", "tests"]
START = datetime(2026, 3, 2)  # a Monday


def real_data(name):
    """A folder of the real data sets, or a skip."""
    if not os.environ.get("DRIFTGAUGE_DATA"):
        pytest.skip("DRIFTGAUGE_DATA is not set")
    return Path(os.environ["DRIFTGAUGE_DATA"]).resolve() / name


def day(number, hours=0):
    return START + timedelta(days=float(number), hours=float(hours))


def times(number, count):
    """`count` times spread over one day."""
    return pd.Timestamp(day(number)) + pd.to_timedelta(np.arange(count) * 86_399 // count, unit="s")


def monitor(log, reference, **settings):
    return {"log": log, "reference": reference, "timestamp": "served_at"} | settings


def days_of(make_rows, numbers, count=200):
    """A log with `make_rows(count)` on each of the numbered days."""
    frames = [pd.DataFrame(make_rows(count)).assign(served_at=times(number, count)) for number in numbers]
    return pd.concat(frames, ignore_index=True)


class Build:
    """The outcome of one dbt command."""

    def __init__(self, result, messages):
        self.success, self.result = result.success, result.result
        self.output = "\n".join(messages)
        nodes = getattr(result.result, "results", [])
        self.errors = [node.message for node in nodes if node.status in ("error", "fail")]
        self.errors += [str(result.exception)] if result.exception else []
        self.statuses = {node.node.name: str(node.status) for node in nodes if hasattr(node, "node")}
        self.seconds = {node.node.name: node.execution_time for node in nodes if hasattr(node, "node")}


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.database = self.folder / "warehouse.duckdb"
        self.sources = set()
        package = self.folder / "dbt_packages" / "driftgauge"
        package.mkdir(parents=True, exist_ok=True)
        (self.folder / "models").mkdir(exist_ok=True)
        for name in PACKAGE_PARTS:
            if not (package / name).exists():
                (package / name).symlink_to(ROOT / name)
        profiles = yaml.safe_load((ROOT / "profiles.yml").read_text())
        profiles["driftgauge"]["outputs"]["duckdb"]["path"] = str(self.database)
        (self.folder / "profiles.yml").write_text(yaml.safe_dump(profiles))

    def file(self, name, rows):
        """Writes a Parquet file, and returns the setting that reads it."""
        path = self.folder / f"{name}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(_arrow(rows), path)
        return {"path": str(path)}

    def table(self, name, rows):
        """Writes a table from rows or from a query, and returns the setting that reads it."""
        with duckdb.connect(self.database) as connection:
            if not isinstance(rows, str):
                connection.register("given", _arrow(rows))
            connection.execute("create schema if not exists raw")
            connection.execute(
                f"create or replace table raw.{name} as {rows if isinstance(rows, str) else 'from given'}"
            )
        return self.source(name)

    def source(self, name):
        self.sources.add(name)
        sources = [{"name": "raw", "tables": [{"name": table} for table in sorted(self.sources)]}]
        (self.folder / "models" / "sources.yml").write_text(yaml.safe_dump({"sources": sources}))
        return {"source": ["raw", name]}

    def configure(self, monitors, **variables):
        """`variables` are the flat vars and gates, without their prefix: as_of="2026-03-09"."""
        variables = {
            f"driftgauge_{name}": value for name, value in (variables | {"monitors": monitors}).items()
        }
        project = {"name": "shop", "profile": "driftgauge", "flags": {"send_anonymous_usage_stats": False}}
        project["vars"] = json.loads(json.dumps(variables, default=str))
        (self.folder / "dbt_project.yml").write_text(yaml.safe_dump(project, sort_keys=False))

    def dbt(self, *arguments, manifest=None):
        messages = []
        runner = dbtRunner(
            manifest,
            callbacks=[lambda event: event.info.level != "debug" and messages.append(event.info.msg)],
        )
        with contextlib.chdir(self.folder):
            result = runner.invoke(
                [*arguments, "--log-level", "none", "--log-level-file", "none", "--no-write-json"]
            )
        # dbt keeps its connection, and with it the lock on the file, for the life of the process.
        if DuckDBConnectionManager._ENV is not None:
            DuckDBConnectionManager._ENV.close()
            DuckDBConnectionManager._ENV = None
        return Build(result, messages)

    def build(self, monitors=None, *flags, succeeds=True, **variables):
        if monitors is not None:
            self.configure(monitors, **variables)
        build = self.dbt("build", *flags)
        assert build.success == succeeds, build.errors or build.output[-500:]
        return build

    def sql(self, query):
        with duckdb.connect(self.database) as connection:
            result = connection.sql(query)
            return None if result is None else result.to_arrow_table().to_pylist()

    def rows(self, table, **where):
        """Rows of `driftgauge__<table>` in key order; those of all traffic unless a `slice_key` is asked for."""
        with duckdb.connect(self.database) as connection:
            columns = connection.table(f"driftgauge__{table}").columns
            if "slice_key" in columns and table != "incidents":
                where = {"slice_key": "all"} | where
            where = {name: value for name, value in where.items() if value is not ...}
            conditions = " and ".join(f'"{name}" is not distinct from ?' for name in where) or "true"
            query = f"select * from driftgauge__{table} where {conditions} order by all"
            return connection.sql(query, params=list(where.values())).to_arrow_table().to_pylist()

    def row(self, table, **where):
        [row] = self.rows(table, **where)
        return row

    def metrics(self, column="value", **where):
        """One window and slice of `driftgauge__performance`, as (metric, class) -> value."""
        return {(row["metric"], row["class"]): row[column] for row in self.rows("performance", **where)}

    def tables(self, prefix="driftgauge__"):
        """The rows of every table and view whose name starts with `prefix`, by the rest of its name."""
        with duckdb.connect(self.database) as connection:
            names = [name for (name,) in connection.sql("show tables").fetchall() if name.startswith(prefix)]
            return {
                name.removeprefix(prefix): connection.table(name).to_arrow_table().to_pylist()
                for name in names
            }

    def results(self, monitor=None):
        """The result tables, without what tells one build from another: its plan and its time."""
        return {
            name: [
                {column: value for column, value in row.items() if column != "computed_at"}
                for row in rows
                if monitor is None or row.get("monitor") == monitor
            ]
            for name, rows in self.tables().items()
            if name != "plan"
        }

    def start_build(self):
        """`dbt build` as a process of its own, which prints to its `stdout`."""
        command = [sys.executable, "-u", "-c", "from dbt.cli.main import cli; cli()", "build"]
        return subprocess.Popen(
            [*command, "--log-level-file", "none", "--no-write-json"],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )


def assert_holds(row, expected, tolerance=1e-9):
    """`row` has the expected values, and maybe more."""
    found = {name: row[name] for name in expected}
    wrong = {
        name: (found[name], value)
        for name, value in expected.items()
        if found[name] != (pytest.approx(value, abs=tolerance) if isinstance(value, float) else value)
    }
    assert not wrong, f"(found, expected): {wrong}"


def assert_same_tables(found, expected):
    """Equal in any row order, but for the last digits that the order of a sum decides."""
    assert found.keys() == expected.keys()
    faults = []
    for name in expected:
        if len(found[name]) != len(expected[name]):
            faults.append(f"{name} has {len(found[name])} rows, not {len(expected[name])}")
            continue
        for row, wanted in zip(_ordered(found[name]), _ordered(expected[name]), strict=True):
            if wrong := {
                key: (row[key], value) for key, value in wanted.items() if not _same(row[key], value)
            }:
                faults.append(f"{name} has (found, expected) {wrong} in {_exact_part(wanted)}")
                break
    assert not faults, "\n".join(faults)


def _exact_part(row):
    return [str(value) for value in row.values() if not isinstance(value, float | None)]


def _ordered(rows):
    return sorted(rows, key=_exact_part)


def _same(first, second):
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-8, abs_tol=1e-10)
    return first == second


def _arrow(rows):
    if isinstance(rows, pd.DataFrame):
        return pa.Table.from_pandas(rows, preserve_index=False)
    return rows if isinstance(rows, pa.Table) else pa.table(rows)
