"""Spark: each tile is a task, so the kernels run on the executors and the driver sees no raw rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import DataType

from driftgauge.engines.base import Column, Job, Kernel, Row, conform
from driftgauge.engines.spark_times import parse_expression
from driftgauge.errors import UserError
from driftgauge.spark_session import quote

_TILE = "driftgauge_tile"
_FAMILIES = {
    **dict.fromkeys(("byte", "short", "integer", "long"), "integer"),
    **dict.fromkeys(("string", "char", "varchar"), "text"),
    **dict.fromkeys(("struct", "map", "variant"), "nested"),
    **{name: name for name in ("boolean", "float", "double", "decimal", "date")},
    "timestamp": "instant",
    "timestamp_ntz": "timestamp",
    "array": "list",
    "void": "null",
}


@dataclass
class Result:
    target: str
    frames: list[DataFrame]

    def write(self) -> None:
        if self.frames:
            reduce(DataFrame.union, self.frames).write.insertInto(self.target)


class SparkEngine:
    def __init__(self, session: SparkSession, target: str) -> None:
        self._session, self._target = session, target
        self._schema = session.table(target).schema
        self._arrow_schema = to_arrow_schema(self._schema)

    def name(self, relation: str) -> str:
        return relation

    def quote(self, identifier: str) -> str:
        return quote(identifier)

    def fetch(self, sql: str) -> list[Row]:
        return [row.asDict(recursive=True) for row in self._session.sql(sql).collect()]

    def open(
        self, relation: str | None, setting: Mapping[str, Any], wanted: Mapping[str, str], key: str
    ) -> str:
        if not relation:
            raise UserError("`path` works only on DuckDB. Make the files a table, and name it with `source`.")
        return relation

    def describe(self, relation: str) -> list[Column]:
        try:
            fields = self._session.sql(f"select * from {relation} as given").schema.fields
        except AnalysisException as error:
            if error.getCondition() == "TABLE_OR_VIEW_NOT_FOUND":
                raise UserError(f"{relation} does not exist, or needs something that does not.") from error
            raise UserError(str(error).splitlines()[0]) from error
        return [Column(f.name, f.dataType.simpleString().upper(), _family(f.dataType)) for f in fields]

    def parse_times(self, relation: str, column: str, time_format: str | None) -> str:
        return parse_expression(self._session, relation, column, time_format)

    def dataframe(self, sql: str) -> DataFrame:
        """NaN becomes NULL. Great Expectations takes it for missing in pandas, but for a huge number here."""
        rows = self._session.sql(sql)
        return rows.selectExpr(
            *(
                f"nanvl({quote(name)}, null) as {quote(name)}" if kind in ("float", "double") else quote(name)
                for name, kind in rows.dtypes
            )
        )

    def export(self, relation: str, path: Path) -> None:
        """Through the driver, since `path` is on its machine. Only result tables are exported."""
        pq.write_table(self._session.table(relation).toArrow(), path)

    def frame(self, rows: list[Row] | pa.Table) -> Result:
        if not rows:
            return Result(self._target, [])
        table = conform(rows, self._arrow_schema)
        # One file, so that a kill leaves all of the rows or none.
        return Result(self._target, [self._session.createDataFrame(table, self._schema).coalesce(1)])

    def run(self, jobs: Sequence[Job]) -> Result:
        return Result(self._target, [self._run_tiles(job) for job in jobs if job.tiles])

    def map_rows(self, sql: str, kernel: Kernel) -> Result:
        schema = self._arrow_schema

        def measure(batches: Any) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                if batch.num_rows:
                    yield from conform(kernel(pa.table(batch)), schema).to_batches()

        return Result(self._target, [self._session.sql(sql).mapInArrow(measure, self._schema)])

    def _run_tiles(self, job: Job) -> DataFrame:
        """Reads the rows once, and sends each tile to a task of its own, with a copy of the context."""
        count, prepare, schema = len(job.tiles), job.prepare, self._arrow_schema
        number = " ".join(f"when {tile} then {position}" for position, tile in enumerate(job.tiles))
        rows = self._session.sql(
            f"select case {number} end as {_TILE}, {', '.join(job.columns)}"
            f" from ({job.rows_sql}) as scanned where {_any(job.tiles)}"
        )
        tiles = rows.repartitionById(count, _TILE).groupBy(_TILE)
        if job.context_sql == Job.context_sql:
            return tiles.applyInArrow(
                lambda tile: _measure(prepare, schema, tile, pa.table({})), self._schema
            )
        context = self._session.sql(
            f"select explode(sequence(0, {count - 1})) as {_TILE}, * from ({job.context_sql}) as context"
        )
        return tiles.cogroup(context.repartitionById(count, _TILE).groupBy(_TILE)).applyInArrow(
            lambda tile, copy: _measure(prepare, schema, tile, copy.drop_columns(_TILE)), self._schema
        )


def _measure(
    prepare: Callable[[pa.Table], Kernel], schema: pa.Schema, tile: pa.Table, context: pa.Table
) -> pa.Table:
    return conform(prepare(context)(tile.drop_columns(_TILE)) if tile.num_rows else [], schema)


def _any(conditions: Sequence[str]) -> str:
    """In halves, since a chain of a thousand ORs overflows the parser's stack."""
    if len(conditions) == 1:
        return f"({conditions[0]})"
    half = len(conditions) // 2
    return f"({_any(conditions[:half])} or {_any(conditions[half:])})"


def _family(kind: DataType) -> str:
    return _FAMILIES.get(kind.typeName(), "other")
