"""Looks at each relation that the configuration names: is it there, and can its columns be used?"""

import difflib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from driftgauge.engines import Engine, Frame, Row
from driftgauge.engines.base import Column
from driftgauge.errors import UserError
from driftgauge.files import holds_text

_NUMBERS = {"boolean", "integer", "float", "double", "decimal", "null"}
_TIMES = {"date", "timestamp", "instant"}
_SCALARS = _NUMBERS | _TIMES | {"text", "other"}
# From the most demanding reading to the least. Text files are parsed for the first that a column needs.
_ACCEPTED = {
    "time": _TIMES | {"integer", "double", "decimal", "text"},
    "vector": {"list"},
    "number": _NUMBERS | {"text"},
    "id": _SCALARS,
    "flag": _NUMBERS | {"text"},
    "category": _SCALARS,
}
_NOUNS = {"time": "a time", "vector": "an array of numbers", "number": "a number", "flag": "a flag"}


@dataclass
class Input:
    """One relation, as the rest of the build will see it."""

    request: Row
    setting: dict[str, Any]
    readings: dict[str, list[str]]  # configured name -> the ways in which it is read
    required: set[str]
    sql: str | None = None
    is_text_file: bool = False
    present: list[Column] = field(default_factory=list)
    found: dict[str, Column] = field(default_factory=dict)
    usable: dict[str, Row] = field(default_factory=dict)
    accepted: dict[str, list[str]] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)  # by column; '' for the relation itself


def inspect_inputs(engine: Engine, requests: str, known_types: str) -> Frame:
    known: defaultdict[tuple[str, str], dict[str, Column]] = defaultdict(dict)
    for row in engine.fetch(f"select * from {known_types} as known"):
        known[row["monitor"], row["source"]][row["column_name"]] = Column(*json.loads(row["data_type"]))

    inputs = {
        (row["owner"], row["source"]): _open(engine, row)
        for row in engine.fetch(f"select * from {requests} as requests")
    }
    for (owner, source), given in inputs.items():
        other = inputs.get((owner, {"log": "reference", "reference": "log"}.get(source, "")))
        counterparts = other.found if other else {}
        if source == "log":
            counterparts = counterparts | known[owner, "reference"]
            # A label may be absent from the log, but not vanish from it.
            given.required |= given.readings.keys() & known[owner, "log"].keys()
        elif source == "reference":
            # A column that is already frozen is not needed again.
            given.required -= known[owner, "reference"].keys()
        if given.sql:
            _check_columns(engine, given, given.sql, counterparts)
    return engine.frame([row for given in inputs.values() for row in _rows(given)])


def _open(engine: Engine, request: Row) -> Input:
    readings: defaultdict[str, list[str]] = defaultdict(list)
    columns = json.loads(request["wanted_columns"])
    for name, reading, _ in columns:
        readings[name].append(reading)
    required = {name for name, _, is_required in columns if is_required}
    given = Input(request, json.loads(request["setting"]), dict(readings), required)
    wanted = {name: min(ways, key=list(_ACCEPTED).index) for name, ways in readings.items()}
    try:
        sql = engine.open(
            request["relation"], given.setting, wanted, f"{request['owner']} {request['source']}"
        )
        given.sql, given.present = sql, engine.describe(sql)
        given.is_text_file = "path" in given.setting and holds_text(given.setting["path"])
    except UserError as error:
        given.problems[""] = f"the {request['source']} cannot be read: {error}"
    exact = {column.name: column for column in given.present}
    folded = {column.name.strip().casefold(): column for column in given.present}
    for name in readings:
        if column := exact.get(name) or folded.get(name.strip().casefold()):
            given.found[name] = column
    return given


def _check_columns(engine: Engine, given: Input, sql: str, counterparts: dict[str, Column]) -> None:
    source = given.request["source"]
    for name, readings in given.readings.items():
        column, counterpart = given.found.get(name), counterparts.get(name)
        accepted = set.intersection(*(_ACCEPTED[reading] for reading in readings))
        was_number = (
            source == "log" and "number" in readings and counterpart and counterpart.family in _NUMBERS
        )
        # A text file's reader leaves a column as text only if it holds no number at all.
        if was_number or ("number" in readings and given.is_text_file):
            accepted.discard("text")
        if column or name in given.required:
            given.accepted[name] = sorted(accepted)

        if column is None:
            if name in given.required:
                given.problems[name] = f"column '{name}' is missing from the {source}.{_suggest(name, given)}"
        elif column.family not in accepted:
            noun = next((_NOUNS[reading] for reading in readings if reading in _NOUNS), "a single value")
            given.problems[name] = f"column '{name}' is {column.type} in the {source}, but " + (
                f"{counterpart.type} in the reference." if counterpart and was_number else f"must be {noun}."
            )
        else:
            try:
                given.usable[name] = _usable(engine, given, sql, name, counterpart)
            except UserError as error:
                given.problems[name] = f"column '{name}' of the {source} cannot be read: {error}"


def _usable(engine: Engine, given: Input, sql: str, name: str, counterpart: Column | None) -> Row:
    column = given.found[name]
    quoted = engine.quote(column.name)
    # A text file has no types, so its `1.0` may well be the other side's `1`.
    is_loose = given.is_text_file or bool(counterpart and counterpart.family != "text")
    usable = {"sql": quoted, "family": column.family, "type": json.dumps(column), "is_loose": is_loose}
    if "time" not in given.readings[name]:
        return usable
    if column.family != "text":
        return usable | {"time_sql": quoted, "time_family": column.family}
    parsed = engine.parse_times(sql, quoted, given.setting.get("timestamp_format"))
    [result] = engine.describe(f"(select {parsed} as parsed from {sql} as given)")
    return usable | {"time_sql": f"({parsed})", "time_family": result.family}


def _suggest(name: str, given: Input) -> str:
    unclaimed = [column.name for column in given.present if column not in given.found.values()]
    close = difflib.get_close_matches(name, unclaimed, n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def _rows(given: Input) -> list[Row]:
    """One row for the relation, and one for each of its problems."""
    keys = {"owner": given.request["owner"], "source": given.request["source"]}
    columns = {"columns": given.usable, "broken_columns": list(given.problems)}
    schema = {"present": given.present, "found": given.found, "accepted": given.accepted}
    return [
        keys | {"relation_sql": given.sql, "columns": json.dumps(columns), "schema": json.dumps(schema)}
    ] + [keys | {"column_name": name or None, "problem": problem} for name, problem in given.problems.items()]
