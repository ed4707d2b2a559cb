"""What driftgauge needs of Spark that SQL cannot do: running a Python model, and removing files."""

from typing import Any

from dbt.adapters.base import BaseRelation, available
from dbt.adapters.base.impl import log_code_execution
from dbt.adapters.contracts.connection import AdapterResponse
from dbt.adapters.driftgauge_spark.connections import SessionConnections
from dbt.adapters.spark import SparkAdapter
from dbt_common.exceptions import DbtRuntimeError


class DriftgaugeSparkAdapter(SparkAdapter):
    ConnectionManager = SessionConnections  # type: ignore[assignment]
    connections: SessionConnections

    @classmethod
    def get_adapter_run_info(cls, config: Any) -> Any:
        """dbt would look for a module named after this class."""
        return SparkAdapter.get_adapter_run_info(config)

    @log_code_execution
    def submit_python_job(self, parsed_model: dict[str, Any], compiled_code: str) -> AdapterResponse:
        """dbt's process is the driver, so the model's program runs right here."""
        try:
            exec(
                compile(compiled_code.lstrip(), parsed_model["name"], "exec"),
                {"spark": self.connections.session()},
            )
        except Exception as error:
            raise DbtRuntimeError(f"Python model failed: {type(error).__name__}: {error}") from error
        return self.generate_python_submission_response(None)

    @available
    def drop_with_folder(self, relation: BaseRelation) -> None:
        """A killed build can leave a folder with no table, and Spark refuses to create a table over one."""
        self.drop_relation(relation)
        session = self.connections.session()
        name = session._jvm.org.apache.spark.sql.catalyst.TableIdentifier(  # type: ignore[union-attr]
            relation.identifier,
            session._jvm.scala.Some(relation.schema),  # type: ignore[union-attr]
        )
        self._delete(session._jsparkSession.sessionState().catalog().defaultTablePath(name))

    @available
    def discard_files(self, relation: BaseRelation, condition: str) -> None:
        """Deletes the files in which every row meets the condition. Nothing is rewritten, so a kill is harmless."""
        session = self.connections.session()
        files = {uri.rpartition("/")[2]: uri for uri in session.table(str(relation)).inputFiles()}
        if len(files) < 2:
            return
        live = session.sql(
            f"select distinct _metadata.file_name from {relation} where not coalesce({condition}, false)"
        ).collect()
        for name in files.keys() - {row.file_name for row in live}:
            # A name with an escape in it may be spelt differently in the two lists. Spark's own have none.
            if "%" not in name:
                self._delete(session._jvm.java.net.URI(files[name]))  # type: ignore[union-attr]
        session.catalog.refreshTable(str(relation))

    def _delete(self, uri: Any) -> None:
        session = self.connections.session()
        path = session._jvm.org.apache.hadoop.fs.Path(uri)  # type: ignore[union-attr]
        path.getFileSystem(session._jsc.hadoopConfiguration()).delete(path, True)
