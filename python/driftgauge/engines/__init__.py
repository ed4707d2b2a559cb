"""Runs the Python models' work on whichever engine dbt hands them."""

import atexit
import gc
from typing import Any

from driftgauge.engines.base import Engine, Frame, Job, Kernel, Row

__all__ = ["Engine", "Frame", "Job", "Kernel", "Row", "connect"]

# dbt and Great Expectations hold a great many objects. By default Python would spend seconds searching them for
# garbage, as the build goes and again as it exits.
gc.set_threshold(50_000)
atexit.register(gc.freeze)


def connect(session: Any, target: Any) -> Engine:
    """The engine behind a Python model's `session`. `target` is its `dbt.this`, whose columns are declared."""
    if hasattr(session, "createDataFrame"):
        from driftgauge.engines.spark import SparkEngine

        return SparkEngine(session, repr(target))
    from driftgauge.engines.duckdb import DuckDBEngine

    return DuckDBEngine(session, repr(target))
