"""The engine for a driftgauge_spark target."""

import contextlib
from collections.abc import Iterator, Sequence

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, PySparkException

from driftgauge.errors import UserError
from driftgauge.spark_session import own_session, quote, shared_session
from driftgauge.warehouse.profile import Target


class SparkEngine:
    def __init__(self, target: Target) -> None:
        self._target = target
        parameters = target.settings.get("server_side_parameters") or {}
        # Spark reads the profile's relative paths from where it starts, and dbt started it in the project.
        with self._explained(), contextlib.chdir(target.project_dir):
            self._session = own_session(shared_session(parameters), parameters)

    def query(self, sql: str, parameters: Sequence[str | int] = ()) -> pa.Table:
        with self._explained():
            return self._session.sql(sql, args=list(parameters) or None).toArrow()

    def append(self, relation: str, rows: pa.Table) -> None:
        with self._explained():
            self._session.createDataFrame(rows).coalesce(1).createOrReplaceTempView("appended_rows")
            # One partition makes one file, which appears whole or not at all.
            self._session.sql(f"insert into {relation} by name select * from appended_rows")

    def tables(self) -> list[tuple[str, str]]:
        """Only in schemas that this target may build in, since a lake's metastore can hold thousands."""
        own, custom = self._target.schema.lower(), {name.lower() for name in self._target.custom_schemas}
        with self._explained():
            schemas = [row[0] for row in self._session.sql("show schemas").collect()]
            likely = [name for name in schemas if name.lower().startswith(own) or name.lower() in custom]
            return self._tables_in(likely) or self._tables_in(schemas)

    def quote(self, identifier: str) -> str:
        return quote(identifier)

    def reach_sources(self) -> None:
        """The metastore already has them."""

    def close(self) -> None:
        """The session may be the caller's too. Spark stops when the process does."""

    def _tables_in(self, schemas: list[str]) -> list[tuple[str, str]]:
        return [
            (schema, row.tableName)
            for schema in schemas
            for row in self._session.sql(f"show tables in {quote(schema)} like '*driftgauge*'").collect()
        ]

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (PySparkException, Py4JError) as error:
            cause = " ".join(
                line.strip() for line in str(error).splitlines()[: 2 if isinstance(error, Py4JError) else 1]
            )
            if isinstance(error, AnalysisException) and error.getCondition():
                raise UserError(
                    f"Target '{self._target.name}' does not have what this version expects;"
                    f" run `dbt build` again. {cause}"
                ) from None
            raise UserError(f"Spark failed on target '{self._target.name}'. {cause}") from None
