"""Runs the Great Expectations guard for each monitor whose log needs it."""

import hashlib
import json
from pathlib import Path

from driftgauge.engines import Engine, Frame, Row
from driftgauge.engines.base import Column
from driftgauge.errors import UserError


def guard_logs(engine: Engine, targets: str) -> Frame:
    rows = []
    for target in engine.fetch(f"select * from {targets} as targets"):
        signature = hashlib.sha256(target["schema"].encode()).hexdigest()[:16]
        keys = {key: target[key] for key in ("build_id", "monitor", "window_start")} | {
            "signature": signature
        }
        settings, schema = json.loads(target["settings"]), json.loads(target["schema"])
        # Importing Great Expectations takes seconds, and an unchanged schema would get the same answers.
        earlier = target["schema_checks"] if target["signature"] == signature else None
        checks = earlier or _check_schema(schema)
        if target["rows_sql"] and (settings["bounds"] or settings.get("expectation_suite")):
            checks = checks + _check_values(engine, target["rows_sql"], settings, schema)
        rows += [keys | check for check in checks]
    return engine.frame(rows)


def _check_schema(schema: Row) -> list[Row]:
    from driftgauge.expectations import check_schema

    return check_schema(
        {name: Column(*column) for name, column in schema["found"].items()}, schema["accepted"]
    )


def _check_values(engine: Engine, rows_sql: str, settings: Row, schema: Row) -> list[Row]:
    from driftgauge.expectations import bounds_suite, columns_read, load_suite, validate

    found = {name: Column(*column) for name, column in schema["found"].items()}
    bounds = {
        found[column["name"]].name: column["bounds"]
        for column in settings["columns"]
        if column["bounds"] and column["name"] in found and found[column["name"]].family != "text"
    }
    suites, checks = {"bounds": bounds_suite(bounds)}, []
    if path := settings.get("expectation_suite"):
        try:
            suites["user"] = load_suite(Path(path))
        except UserError as error:
            checks.append(
                {
                    "suite": "unreadable",
                    "column_name": "all",
                    "expectation": "expectation_suite",
                    "success": False,
                    "observed": str(error),
                }
            )

    present = [Column(*column) for column in schema["present"]]
    for name, suite in suites.items():
        if suite.expectations:
            needed = columns_read(suite)
            columns = [column for column in present if needed is None or column.name in needed] or present[:1]
            selected = ", ".join(_select(engine, column) for column in columns)
            frame = engine.dataframe(f"select {selected} from ({rows_sql}) as recent")
            checks += [check | {"suite": name} for check in validate(frame, suite)]
    return checks


def _select(engine: Engine, column: Column) -> str:
    quoted = engine.quote(column.name)
    # pandas would hold decimals as objects, which cannot be compared with floats.
    return f"cast({quoted} as double) as {quoted}" if column.family == "decimal" else quoted
