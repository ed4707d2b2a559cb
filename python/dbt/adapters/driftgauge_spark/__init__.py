"""The profile type `driftgauge_spark`: dbt-spark's session method, able to run Python models."""

from pathlib import Path

from dbt.adapters.base import AdapterPlugin

try:
    from dbt.adapters.driftgauge_spark.adapter import DriftgaugeSparkAdapter
    from dbt.adapters.driftgauge_spark.connections import SessionCredentials
except ModuleNotFoundError as error:
    raise ImportError(f"{error}. A Spark target needs driftgauge's `spark` extra.") from error

Plugin = AdapterPlugin(
    adapter=DriftgaugeSparkAdapter,  # type: ignore[arg-type]
    credentials=SessionCredentials,
    include_path=str(Path(__file__).parent),
    dependencies=["spark"],
)
