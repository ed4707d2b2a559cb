"""Converts one text file to Parquet, typing each wanted column by its role and never by a guess."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb

from driftgauge.errors import UserError
from driftgauge.files import delimited, json_lines
from driftgauge.files.listing import format_of, partition_values
from driftgauge.files.names import fold, match_columns
from driftgauge.files.numbers import read_numbers
from driftgauge.files.options import Options
from driftgauge.files.sql import literal
from driftgauge.files.text import TextTable, is_null_word

VECTOR_ELEMENT = r'[^\s,;"\[\](){}]+'


def convert(
    connection: duckdb.DuckDBPyConnection,
    file: Path,
    options: Options,
    wanted: Mapping[str, str],
    scratch: Path,
) -> Path:
    """Writes columns named `<state>_<index in wanted>`, so that the schema alone says what the file held."""
    with explaining_failures(file, options):
        table = read_table(connection, file, options, wanted, scratch)
        if table is None:
            query = "select true as no_header where false"
        else:
            columns = _typed(connection, file, table, options, wanted)
            query = f"select {', '.join(columns)} from {table.relation}"
        converted = scratch / "converted.parquet"
        connection.execute(f"copy ({query}) to {literal(str(converted))} (format parquet)")
    return converted


def read_table(
    connection: duckdb.DuckDBPyConnection,
    file: Path,
    options: Options,
    wanted: Mapping[str, str],
    scratch: Path,
) -> TextTable | None:
    if format_of(file) == "json":
        return json_lines.read_json_lines(connection, file, options, scratch)
    return delimited.read_delimited(file, options, wanted, scratch)


@contextmanager
def explaining_failures(file: Path, options: Options) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise UserError(
            f"{file}: not {options.encoding} text; set `encoding`, for example to cp1252 or utf-16."
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{file}: cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    except duckdb.InvalidInputException as error:
        reader = json_lines if format_of(file) == "json" else delimited
        raise UserError(f"{file}: {reader.explain_failure(error)}") from None


def _typed(
    connection: duckdb.DuckDBPyConnection,
    file: Path,
    table: TextTable,
    options: Options,
    wanted: Mapping[str, str],
) -> list[str]:
    cells = {name: f"c{position}" for name, position in match_columns(file, table.header, wanted).items()}
    if not cells:
        raise UserError(
            f"{file}: its header {', '.join(table.header)[:120]!r} has none of the configured columns; "
            "set `skip` or `delimiter` if that is not the header, or narrow `path`."
        )
    partitions = {fold(key): value for key, value in partition_values(file).items()}
    cells = {name: literal(partitions[fold(name)]) for name in wanted if fold(name) in partitions} | cells
    numeric = {name: cell for name, cell in cells.items() if wanted[name] == "number"}
    numbers = read_numbers(connection, file, table, numeric, options.decimal)

    columns = []
    for index, (name, role) in enumerate(wanted.items()):
        if name in numbers:
            columns.append(f"{numbers[name].sql} as {numbers[name].state}_{index}")
        elif name in cells:
            columns.append(f"{_value(cells[name], role)} as value_{index}")
    return columns


def _value(cell: str, role: str) -> str:
    if role in ("id", "category"):
        return f"nullif({cell}, '')"
    value = _vector(cell) if role == "vector" else f"trim({cell})"
    return f"case when not {is_null_word(cell)} then {value} end"


def _vector(cell: str) -> str:
    """Reads JSON's [1, 2], numpy's [1. 2.] and Postgres's {1,2}. What is not a number becomes NaN."""
    parts = f"regexp_extract_all({cell}, {literal(VECTOR_ELEMENT)})"
    return f"list_transform({parts}, lambda part: coalesce(try_cast(part as float), 'nan'::float))"
