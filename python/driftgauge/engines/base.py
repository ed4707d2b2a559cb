"""What a Python model may ask of an engine."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import pyarrow as pa

Row = dict[str, Any]
Frame = Any  # what a Python model returns to dbt
Kernel = Callable[[pa.Table], Iterable[Row] | pa.Table]


@dataclass(frozen=True)
class Job:
    """Rows to put through a kernel, a tile at a time, so that no process holds more than a tile.

    Each tile is a SQL condition on `rows_sql`. `prepare` makes the kernel from the rows of `context_sql`,
    which are the same for every tile. Both may run in another process.
    """

    rows_sql: str
    columns: Sequence[str]
    prepare: Callable[[pa.Table], Kernel]
    tiles: Sequence[str] = ("true",)
    context_sql: str = "select 1 as nothing"


class Column(NamedTuple):
    name: str
    type: str
    # boolean, integer, float, double, decimal, text, date, timestamp, instant, list, nested, null or other
    family: str


class Engine(Protocol):
    def name(self, relation: Any) -> str:
        """SQL that can stand after FROM for what `dbt.ref` returned."""

    def quote(self, identifier: str) -> str: ...

    def fetch(self, sql: str) -> list[Row]:
        """The rows of a small query."""

    def open(
        self, relation: str | None, setting: Mapping[str, Any], wanted: Mapping[str, str], key: str
    ) -> str:
        """SQL for a user's table, or for the files at `setting['path']`. `key` names it from build to build."""

    def describe(self, relation: str) -> list[Column]:
        """Raises UserError if the relation cannot be read."""

    def parse_times(self, relation: str, column: str, time_format: str | None) -> str:
        """SQL that turns a text column into ISO-8601 text or epoch numbers."""

    def dataframe(self, sql: str) -> Any:
        """A query's rows in the form that Great Expectations validates on this engine."""

    def export(self, relation: str, path: Path) -> None:
        """Writes a relation as Parquet."""

    def frame(self, rows: list[Row] | pa.Table) -> Frame: ...

    def run(self, jobs: Sequence[Job]) -> Frame: ...

    def map_rows(self, sql: str, kernel: Kernel) -> Frame:
        """For a kernel that treats each row alone, so that batches may fall anywhere."""


def conform(result: Iterable[Row] | pa.Table, schema: pa.Schema) -> pa.Table:
    """A kernel's result with the target's columns and types. A column that a row lacks is NULL."""
    if isinstance(result, pa.Table):
        return result.select(schema.names).cast(schema)
    return pa.Table.from_pylist(list(result), schema)
