"""Reads driftgauge's tables from wherever a dbt target built them.

The SQL that callers pass must run on both DuckDB and Spark. What differs between engines is behind `Engine`.
"""

import importlib.util
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from driftgauge.errors import UserError
from driftgauge.warehouse.engine import Engine
from driftgauge.warehouse.profile import Target, find_target

Row = dict[str, Any]


@dataclass(frozen=True)
class Location:
    """What the user said about where the results are. Anything left out is found as dbt would find it."""

    project_dir: Path | None = None
    profiles_dir: Path | None = None
    profile: str | None = None
    target: str | None = None
    schema: str | None = None
    wait_seconds: float = 60


class Warehouse:
    def __init__(self, engine: Engine, target: Target, schema: str | None = None) -> None:
        self.engine = engine
        self.target = target
        self._schema = schema
        self._tables = engine.tables()

    def query(self, sql: str, parameters: Sequence[str | int] = ()) -> pa.Table:
        """Run a select in which `{model_name}` stands for that model's table."""
        resolved = re.sub(r"\{(\w*driftgauge\w+)\}", lambda match: self.relation(match[1]), sql)
        return self.engine.query(resolved, parameters)

    def rows(self, sql: str, parameters: Sequence[str | int] = ()) -> list[Row]:
        return self.query(sql, parameters).to_pylist()

    def append(self, model: str, rows: pa.Table) -> None:
        self.engine.append(self.relation(model), rows)

    def relation(self, model: str) -> str:
        holders = {schema.lower(): schema for schema, name in self._tables if name.lower() == model}
        candidates = self._likeliest(list(holders))
        if not candidates:
            place = f"Schema '{self._schema}'" if self._schema else f"Target '{self.target.name}'"
            hint = f" It is in {', '.join(holders.values())}: see --target and --schema." if holders else ""
            raise UserError(f"{place} has no table {model}; run `dbt build` first.{hint}")
        if len(candidates) > 1:
            raise UserError(f"{model} is in the schemas {', '.join(candidates)}; choose one with --schema.")
        return f"{self.engine.quote(holders[candidates[0]])}.{self.engine.quote(model)}"

    def _likeliest(self, schemas: list[str]) -> list[str]:
        """dbt names a custom schema `<target's>_<custom>`, unless the project has a rule of its own."""
        if self._schema:
            return [schema for schema in schemas if schema == self._schema.lower()]
        own = self.target.schema.lower()
        custom = [name.lower() for name in self.target.custom_schemas]
        # The custom schema goes first, since moving a model leaves its old table behind.
        for expected in [*(f"{own}_{name}" for name in custom), own, *custom]:
            if expected in schemas:
                return [expected]

        def owner(schema: str) -> str:
            bases = [own, *(name.lower() for name in self.target.other_schemas)]
            return max((base for base in bases if f"{schema}_".startswith(f"{base}_")), key=len, default="")

        return sorted(s for s in schemas if owner(s) == own) or sorted(s for s in schemas if not owner(s))


@contextmanager
def connect(location: Location, writable: bool = False) -> Iterator[Warehouse]:
    target = find_target(location.project_dir, location.profiles_dir, location.profile, location.target)
    with closing(_open_engine(target, writable, location.wait_seconds)) as engine:
        yield Warehouse(engine, target, location.schema)


def _open_engine(target: Target, writable: bool, wait_seconds: float) -> Engine:
    adapter = target.settings.get("type")
    if adapter == "duckdb":
        from driftgauge.warehouse.duckdb_engine import DuckDBEngine

        return DuckDBEngine(target, writable, wait_seconds)
    if adapter == "driftgauge_spark":
        if not importlib.util.find_spec("pyspark"):
            raise UserError(f"Target '{target.name}' is on Spark, which needs driftgauge's `spark` extra.")
        from driftgauge.warehouse.spark_engine import SparkEngine

        return SparkEngine(target)
    raise UserError(f"Target '{target.name}' is of type '{adapter}', which the command line cannot read.")
