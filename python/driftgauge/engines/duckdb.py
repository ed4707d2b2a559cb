"""The default engine: tiles are fetched as Arrow and put through the kernels on a few threads."""

import hashlib
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from driftgauge.engines.base import Column, Job, Kernel, Row, conform
from driftgauge.errors import UserError
from driftgauge.files import open_files
from driftgauge.files.timestamps import parse_expression

_WORKERS = min(os.cpu_count() or 1, 4)
_BATCH_ROWS = 100_000
_FILE_OPTIONS = ("delimiter", "decimal", "encoding", "skip", "timestamp_format")
_FAMILIES = {
    "boolean": "boolean",
    "float": "float",
    "double": "double",
    "decimal": "decimal",
    "varchar": "text",
    "enum": "text",
    "date": "date",
    "list": "list",
    "array": "list",
    "null": "null",
}


@dataclass
class Result:
    """Tables that are computed as they are written, so that the whole result is never in memory."""

    session: duckdb.DuckDBPyConnection
    target: str
    tables: Iterable[pa.Table]

    def write(self) -> None:
        with self.session.cursor() as cursor:
            for table in self.tables:
                if table.num_rows:
                    cursor.register("result", table)
                    cursor.execute(f"insert into {self.target} by name select * from result")


class DuckDBEngine:
    def __init__(self, session: duckdb.DuckDBPyConnection, target: str) -> None:
        self._session, self._target = session, target
        self._schema = self._table(f"select * from {target} limit 0").schema

    def name(self, relation: duckdb.DuckDBPyRelation) -> str:
        return f"({relation.sql_query()})"

    def quote(self, identifier: str) -> str:
        return '"' + identifier.replace('"', '""') + '"'

    def fetch(self, sql: str) -> list[Row]:
        return self._table(sql).to_pylist()

    def open(
        self, relation: str | None, setting: Mapping[str, Any], wanted: Mapping[str, str], key: str
    ) -> str:
        if relation:
            return relation
        options = {name: str(setting[name]) for name in _FILE_OPTIONS if name in setting}
        folder = hashlib.sha256(f"{self._target} {key}".encode()).hexdigest()[:16]
        cache = Path(os.environ.get("DBT_TARGET_PATH", "target"), "driftgauge", folder).absolute()
        with self._session.cursor() as cursor:
            # Each query would otherwise read every file's footer again.
            cursor.execute("set global parquet_metadata_cache = true")
            return open_files(cursor, setting["path"], options, wanted, cache)

    def describe(self, relation: str) -> list[Column]:
        try:
            with self._session.cursor() as cursor:
                rows = cursor.sql(f"select * from {relation} as given")
                return [
                    Column(name, str(kind), _family(kind))
                    for name, kind in zip(rows.columns, rows.types, strict=True)
                ]
        except duckdb.CatalogException as error:
            raise UserError(f"{relation} does not exist, or needs something that does not.") from error
        except duckdb.Error as error:
            raise UserError(str(error).splitlines()[0]) from error

    def parse_times(self, relation: str, column: str, time_format: str | None) -> str:
        with self._session.cursor() as cursor:
            return parse_expression(cursor, relation, column, time_format)

    def dataframe(self, sql: str) -> Any:
        return self._table(sql).to_pandas()

    def export(self, relation: str, path: Path) -> None:
        with self._session.cursor() as cursor:
            cursor.sql(f"select * from {relation}").write_parquet(str(path))

    def frame(self, rows: list[Row] | pa.Table) -> Result:
        return Result(self._session, self._target, [conform(rows, self._schema)])

    def run(self, jobs: Sequence[Job]) -> Result:
        return Result(self._session, self._target, self._run_tiles(jobs))

    def map_rows(self, sql: str, kernel: Kernel) -> Result:
        def tables() -> Iterator[pa.Table]:
            with self._session.cursor() as cursor:
                for batch in cursor.sql(sql).to_arrow_reader(_BATCH_ROWS):
                    yield conform(kernel(pa.table(batch)), self._schema)

        return Result(self._session, self._target, tables())

    def _run_tiles(self, jobs: Sequence[Job]) -> Iterator[pa.Table]:
        running: deque[Future[pa.Table]] = deque()
        with ThreadPoolExecutor(_WORKERS) as pool:
            for job in jobs:
                kernel = job.prepare(self._table(job.context_sql))
                for tile in job.tiles:
                    if len(running) == _WORKERS:
                        yield running.popleft().result()
                    sql = f"select {', '.join(job.columns)} from ({job.rows_sql}) as scanned where {tile}"
                    running.append(pool.submit(self._run_tile, sql, kernel))
            yield from (future.result() for future in running)

    def _run_tile(self, sql: str, kernel: Kernel) -> pa.Table:
        rows = self._table(sql)
        return conform(kernel(rows) if rows.num_rows else [], self._schema)

    def _table(self, sql: str) -> pa.Table:
        with self._session.cursor() as cursor:
            # Streaming spares the copy that DuckDB makes of a whole result.
            return cursor.sql(sql).to_arrow_reader(_BATCH_ROWS).read_all()


def _family(kind: Any) -> str:
    if "int" in kind.id and kind.id != "interval":
        return "integer"
    if kind.id.startswith("timestamp"):
        return "instant" if "zone" in kind.id or "tz" in kind.id else "timestamp"
    return _FAMILIES.get(kind.id, "nested" if kind.id in ("struct", "map", "union") else "other")
