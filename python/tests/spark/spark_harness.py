"""The harness's project, built on Spark, and the comparison of two builds' tables."""

import math
import os

import pyarrow.parquet as pq
import yaml

from driftgauge.spark_session import own_session, shared_session
from driftgauge.warehouse.profile import find_target
from harness import ROOT, Project, _arrow

# Neither UTC nor any monitor's zone, and with clock changes of its own.
CLUSTER_ZONE = "Australia/Sydney"


class SparkProject(Project):
    """Projects in one folder share a cluster, a metastore and the schema `raw`. Each builds in its own schema."""

    def __init__(self, folder, parameters=None):
        super().__init__(folder)
        self.schema, self.lake = self.folder.name, self.folder.parent / "lake"
        os.environ["DRIFTGAUGE_SPARK_DIR"] = str(self.lake)
        profiles = yaml.safe_load((ROOT / "profiles.yml").read_text())
        profiles["driftgauge"]["target"] = "spark"
        output = profiles["driftgauge"]["outputs"]["spark"]
        output["schema"] = self.schema
        output["server_side_parameters"] |= {"spark.sql.session.timeZone": CLUSTER_ZONE} | (parameters or {})
        (self.folder / "profiles.yml").write_text(yaml.safe_dump(profiles))
        if not (self.folder / "dbt_project.yml").exists():
            self.configure({})

    def session(self, is_own=False):
        """A new session, as a BI tool would open one, or else one set up for driftgauge's own SQL."""
        parameters = find_target(self.folder).settings["server_side_parameters"]
        shared = shared_session(parameters)
        session = own_session(shared, parameters) if is_own else shared.newSession()
        if self.schema in [row[0] for row in session.sql("show schemas").collect()]:
            session.sql(f"use {self.schema}")
        return session

    def table(self, name, rows):
        """Writes a table as two files. It keeps the columns that it was first given."""
        rows, folder = _arrow(rows), self.lake / "raw" / name
        folder.mkdir(parents=True, exist_ok=True)
        half = rows.num_rows // 2
        pq.write_table(rows[:half], folder / "0.parquet")
        pq.write_table(rows[half:], folder / "1.parquet")
        return self.external_table(name, folder)

    def external_table(self, name, location):
        session = self.session(is_own=True)
        session.sql("create schema if not exists raw")
        session.sql(f"create table if not exists raw.{name} using parquet location '{location}'")
        return self.source(name)

    def table_folder(self, name):
        return self.lake / "tables" / f"{self.schema}.db" / name

    def files(self, table):
        return set(self.table_folder(table).glob("part-*"))

    def sql(self, query):
        return [row.asDict(recursive=True) for row in self.session().sql(query).collect()]


def result_tables():
    return sorted(path.stem for path in ROOT.glob("models/**/driftgauge__*.*"))


def differences(found, expected, ignored=()):
    """How two tables' rows differ, in any order. Floats may be 1e-6 apart; all else must be equal, type and all."""
    if len(found) != len(expected):
        return [f"{len(found)} rows, not {len(expected)}"]
    if found and list(found[0]) != list(expected[0]):
        return [f"columns {list(found[0])}, not {list(expected[0])}"]
    names = [name for name in (expected[0] if expected else ()) if name not in ignored]
    floats = [name for name in names if any(isinstance(row[name], float) for row in expected)]
    exact = [name for name in names if name not in floats]

    def order(row):
        return [repr(row[name]) for name in exact], [(row[name] is None, row[name] or 0) for name in floats]

    return [
        f"{name} is {row[name]!r}, not {other[name]!r}, in {[other[key] for key in exact[:7]]}"
        for row, other in zip(sorted(found, key=order), sorted(expected, key=order), strict=True)
        for name in names
        if not _is_same(row[name], other[name])
    ]


def _is_same(found, expected):
    if type(found) is not type(expected):
        return False
    return (
        math.isclose(found, expected, rel_tol=1e-9, abs_tol=1e-6)
        if type(found) is float
        else found == expected
    )
