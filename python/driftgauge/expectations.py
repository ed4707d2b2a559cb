"""All that touches Great Expectations. It is slow to import, so import this module only to use it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations import expectations as gxe
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)

from driftgauge.engines.base import Column, Row
from driftgauge.errors import UserError

# A pandas type for each family of SQL types. Those with no type of their own get one that nothing else uses.
_DTYPES = {
    "boolean": "bool",
    "integer": "int64",
    "float": "float32",
    "double": "float64",
    "decimal": "float64",
    "null": "float64",
    "date": "datetime64[us]",
    "timestamp": "datetime64[us]",
    "instant": "datetime64[us]",
    "text": "string",
}
_LONGEST_OBSERVATION = 500


def check_schema(found: Mapping[str, Column], accepted: Mapping[str, Sequence[str]]) -> list[Row]:
    """Are the configured columns there, each with a type that it can be measured in? No rows are read."""
    frame = pd.DataFrame(
        {name: pd.Series(dtype=_DTYPES.get(column.family, "object")) for name, column in found.items()}
    )
    suite: list[Any] = [gxe.ExpectColumnToExist(column=name) for name in accepted]
    for name, families in accepted.items():
        if name in found:
            types = sorted({_type_name(family) for family in families})
            suite.append(gxe.ExpectColumnValuesToBeInTypeList(column=name, type_list=types))
    checks = validate(frame, _suite(suite))
    for check in checks:
        column = found.get(check["column_name"])
        check.update(suite="schema", observed=column.type if column else "missing")
    return checks


def _type_name(family: str) -> str:
    dtype = _DTYPES.get(family, "object")
    return {"string": "StringDtype", "object": "object_"}.get(dtype, dtype)


def bounds_suite(bounds: Mapping[str, Row]) -> gx.ExpectationSuite:
    return _suite(
        [
            gxe.ExpectColumnValuesToBeBetween(
                column=name, min_value=limits.get("min"), max_value=limits.get("max")
            )
            for name, limits in bounds.items()
        ]
    )


def load_suite(path: Path) -> gx.ExpectationSuite:
    try:
        saved = json.loads(path.read_bytes())
        _context()
        return gx.ExpectationSuite(name="user", expectations=saved["expectations"])
    except (
        Exception
    ) as error:  # Great Expectations has no common base for the ways in which a suite can be wrong
        raise UserError(
            f"`expectation_suite` {path} cannot be loaded: {type(error).__name__}: {error}".splitlines()[0]
        ) from error


def columns_read(suite: gx.ExpectationSuite) -> set[str] | None:
    """None if the suite may look at any column."""
    names: set[str] = set()
    for expectation in suite.expectations:
        settings = expectation.configuration.kwargs
        if "column" not in settings or settings.get("row_condition"):
            return None
        names.add(settings["column"])
    return names


def validate(frame: Any, suite: gx.ExpectationSuite) -> list[Row]:
    """`frame` is a pandas or a Spark data frame."""
    sources = _context().data_sources
    source = (
        sources.add_pandas("log")
        if isinstance(frame, pd.DataFrame)
        else sources.add_spark("log", force_reuse_spark_context=True, persist=False)
    )
    batch = (
        source.add_dataframe_asset("log")
        .add_batch_definition_whole_dataframe("log")
        .get_batch({"dataframe": frame})
    )
    return [
        {
            "column_name": result.expectation_config.kwargs.get("column", "all"),
            "expectation": result.expectation_config.type,
            "success": bool(result.success),
            "observed": _observed(result)[:_LONGEST_OBSERVATION],
        }
        for result in batch.validate(suite, result_format="BASIC").results
    ]


def _suite(expectations: list[Any]) -> gx.ExpectationSuite:
    _context()
    return gx.ExpectationSuite(name="derived", expectations=expectations)


def _context() -> Any:
    """A context that keeps nothing, and calls nobody."""
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=ProgressBarsConfig(globally=False),
    )
    return gx.get_context(project_config=config, mode="ephemeral")


def _observed(result: Any) -> str:
    found = result.result
    if "unexpected_count" in found:
        listed = found.get("partial_unexpected_list") or []
        # A missing value is NaN in pandas and None in Spark, and no use as an example in either.
        examples = sorted({str(value) for value in listed if value is not None and value == value})[:3]
        counted = f"{found['unexpected_count']} of {found['element_count']} values unexpected"
        return counted + (f", such as {', '.join(examples)}" if examples else "")
    if "observed_value" in found:
        return str(found["observed_value"])
    errors = [
        info for info in (result.exception_info, *result.exception_info.values()) if hasattr(info, "get")
    ]
    return next(
        (str(info["exception_message"]) for info in errors if info.get("exception_message")),
        "as expected" if result.success else "not as expected",
    )
