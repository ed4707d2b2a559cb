"""Runs the Python models' work on whichever engine dbt hands them."""

from typing import Any

from driftgauge.engines.base import Engine, Frame, Job, Kernel, Row

__all__ = ["Engine", "Frame", "Job", "Kernel", "Row", "connect"]


def connect(session: Any, target: Any) -> Engine:
    """The engine behind a Python model's `session`. `target` is its `dbt.this`, whose columns are declared."""
    if hasattr(session, "createDataFrame"):
        from driftgauge.engines.spark import SparkEngine

        return SparkEngine(session, repr(target))
    from driftgauge.engines.duckdb import DuckDBEngine

    return DuckDBEngine(session, repr(target))
