"""Sends driftgauge's statements to a session of their own, and all others to the shared one."""

import threading
from dataclasses import dataclass
from typing import Any

from dbt.adapters.contracts.connection import Connection, ConnectionState
from dbt.adapters.spark.connections import SparkConnectionManager, SparkConnectionMethod, SparkCredentials
from dbt.adapters.spark.session import Cursor, SessionConnectionWrapper
from dbt_common.exceptions import DbtRuntimeError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from driftgauge.spark_session import literal, own_session, shared_session


@dataclass
class SessionCredentials(SparkCredentials):
    method: SparkConnectionMethod = SparkConnectionMethod.SESSION
    host: str | None = "unused"  # dbt-spark insists on one; the cluster is named by spark.master

    def __post_init__(self) -> None:
        if self.method != SparkConnectionMethod.SESSION:
            raise DbtRuntimeError("driftgauge_spark runs Python models, so it needs `method: session`.")
        super().__post_init__()

    @property
    def type(self) -> str:
        return "driftgauge_spark"


class SessionCursor(Cursor):
    def __init__(self, session: SparkSession) -> None:
        super().__init__()
        self._session = session

    def execute(self, sql: str, *parameters: Any) -> None:
        try:
            self._df = self._session.sql(sql % parameters if parameters else sql)
        except PySparkException as error:
            # An analysis error ends with the whole plan, which can run to megabytes.
            raise DbtRuntimeError(str(error).partition(";\n")[0]) from error


class SessionHandle(SessionConnectionWrapper):
    def __init__(self, connections: "SessionConnections") -> None:
        super().__init__(handle=None)
        self._connections = connections

    def cursor(self) -> "SessionHandle":
        self._cursor = SessionCursor(self._connections.session())
        return self

    @classmethod
    def _fix_binding(cls, value: Any) -> str:
        """A seed's value, which its SQL then casts. dbt-spark's own garbles NULLs, quotes and big integers."""
        return "null" if value is None else literal(str(value))


class SessionConnections(SparkConnectionManager):
    TYPE = "driftgauge_spark"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._starting = threading.Lock()
        self._sessions: tuple[SparkSession, SparkSession] | None = None

    def session(self) -> SparkSession:
        """The session for the node that this thread is running."""
        with self._starting:
            if self._sessions is None:
                parameters = self.profile.credentials.server_side_parameters  # type: ignore[attr-defined]
                shared = shared_session(parameters)
                self._sessions = shared, own_session(shared, parameters)
        shared, own = self._sessions
        # dbt names a connection after its node: model.<package>.<name>.
        return own if (self.get_thread_connection().name or "").split(".")[1:2] == ["driftgauge"] else shared

    def open(self, connection: Connection) -> Connection:  # type: ignore[override]
        connection.handle, connection.state = SessionHandle(self), ConnectionState.OPEN
        return connection
