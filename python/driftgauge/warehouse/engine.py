"""All that the command line needs from a SQL engine."""

from collections.abc import Sequence
from typing import Protocol

import pyarrow as pa


class Engine(Protocol):
    def query(self, sql: str, parameters: Sequence[str | int] = ()) -> pa.Table:
        """Run a select with `?` placeholders. A `timestamp` comes back as it is stored, with no zone."""

    def append(self, relation: str, rows: pa.Table) -> None:
        """Add all of the rows or none, matching columns by name."""

    def tables(self) -> list[tuple[str, str]]:
        """The (schema, name) of each table and view with `driftgauge` in its name."""

    def quote(self, identifier: str) -> str: ...

    def reach_sources(self) -> None:
        """Make the user's own tables and files readable, as they are to dbt."""

    def close(self) -> None: ...
