"""The Spark sessions that the adapter and the command line work in."""

import atexit
import os
import secrets
import shutil
import sys
from collections.abc import Mapping
from typing import Any

from pyspark import SparkContext
from pyspark.sql import SparkSession

from driftgauge.errors import UserError

# What driftgauge's SQL relies on, whatever the cluster's defaults are.
_SETTINGS = {
    # `timestamp` is a wall-clock time, as in standard SQL, and casts to and from instants shift nothing.
    "spark.sql.timestampType": "TIMESTAMP_NTZ",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "false",
    "spark.sql.legacy.timeParserPolicy": "CORRECTED",
    # A user's text, or a column's name, may hold ${...} or a backslash.
    "spark.sql.variable.substitute": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    # One task writes one file, and no file is visible before its job has finished.
    "spark.sql.files.maxRecordsPerFile": "0",
    "mapreduce.fileoutputcommitter.algorithm.version": "1",
    # Under any lower limit Spark sizes the batch after each row, which is quadratic in a column of NULL arrays.
    "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),
}


def shared_session(parameters: Mapping[str, Any]) -> SparkSession:
    """The process's session, started if need be with a profile's `server_side_parameters`."""
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise UserError("Spark needs Java 17 or later, and there is no `java` on the PATH and no JAVA_HOME.")
    if str(parameters.get("spark.master", "")).startswith("local"):
        # Executors on this machine must use the Python that has driftgauge, not the first on the PATH.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.Builder().enableHiveSupport()
    was_running = SparkContext._active_spark_context is not None
    session = builder.config(map={name: str(value) for name, value in parameters.items()}).getOrCreate()
    if not was_running:
        # Left to the JVM's own exit, a local cluster tries to replace the executors that it is stopping.
        atexit.register(session.stop)
    return session


def own_session(shared: SparkSession, parameters: Mapping[str, Any]) -> SparkSession:
    """A session for one run of driftgauge's SQL, so that its settings do not reach the user's models."""
    session = shared.newSession()
    chosen = {name: str(value) for name, value in parameters.items() if session.conf.isModifiable(name)}
    # An insert publishes all that it finds in _temporary/<attempt>. With the usual attempt, 0, that would
    # include the files of an insert that was killed.
    attempt = {"mapreduce.job.application.attempt.id": str(1 + secrets.randbelow(2**31 - 1))}
    for name, value in (chosen | _SETTINGS | attempt).items():
        session.conf.set(name, value)
    return session


def quote(identifier: str) -> str:
    return "`" + identifier.replace("`", "``") + "`"


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{") + "'"
