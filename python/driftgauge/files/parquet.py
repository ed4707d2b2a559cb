"""Parquet is queried where it lies."""

import re
from collections.abc import Iterable
from pathlib import Path

import duckdb

from driftgauge.errors import UserError
from driftgauge.files.listing import FORMATS, extension
from driftgauge.files.names import fold, match_columns
from driftgauge.files.sql import cause, column_types, identifier, literal_list


def open_parquet(connection: duckdb.DuckDBPyConnection, path: str, files: str, wanted: Iterable[str]) -> str:
    """All the columns of `files`, a SQL list, with the wanted ones answering to their configured names."""
    # Parquet's statistics leave NaN out, and DuckDB would conclude from them that there is none.
    relation = f"read_parquet({files}, union_by_name = true, can_have_nan = true)"
    try:
        # On a cursor of its own, so that a corrupt file does not abort the caller's transaction.
        with connection.cursor() as cursor:
            columns = list(column_types(cursor, relation))
            written = _names_as_written(cursor, files, columns)
    except duckdb.Error as error:
        raise UserError(
            f"{path}: not readable as Parquet: {cause(error)}; replace that file or narrow `path`."
        ) from None

    renamed = {position: name for name, position in match_columns(path, written, wanted).items()}
    has_twins = len({fold(name) for name in written}) < len(written)
    if not has_twins and all(columns[position].lower() == name.lower() for position, name in renamed.items()):
        return relation
    claimed = {fold(name) for name in renamed.values()}
    selected = [
        f"{identifier(column)} as {identifier(renamed.get(position, column))}"
        for position, column in enumerate(columns)
        if position in renamed or fold(written[position]) not in claimed
    ]
    return f"(select {', '.join(selected)} from {relation})"


def list_remote(connection: duckdb.DuckDBPyConnection, url: str) -> str:
    """The files at a URL as a SQL list, through whatever extension and secrets the user's profile loads."""
    location = url.split("?")[0] if url.startswith("http") else url
    suffix = extension(Path(location))
    if FORMATS.get(suffix, "parquet") != "parquet":
        raise UserError(f"{location}: only Parquet is read from a URL; use a dbt `source` or `ref` instead.")
    is_folder = url.endswith("/") or not (suffix or "*" in url or url.startswith("http"))
    pattern = url.rstrip("/") + "/**/*.parquet" if is_folder else url
    try:
        with connection.cursor() as cursor:
            rows = cursor.execute("select file from glob(?) order by file", [pattern]).fetchall()
    except duckdb.Error as error:
        raise UserError(
            f"{location}: {cause(error)}; check `extensions` and `secrets` in the dbt profile."
        ) from None
    if not rows:
        raise UserError(f"{location}: no file matches; check `path`.")
    return literal_list(row[0] for row in rows)


def _names_as_written(connection: duckdb.DuckDBPyConnection, files: str, columns: list[str]) -> list[str]:
    """DuckDB shows the second of `Age` and `age` as `age_1`; only the files' schema tells which it was."""
    folded = {fold(column) for column in columns}
    stems = {column: re.sub(r"_\d+$", "", column) for column in columns}
    suspects = {column for column, stem in stems.items() if stem != column and fold(stem) in folded}
    if not suspects:
        return columns
    rows = connection.execute(f"select distinct name from parquet_schema({files})").fetchall()
    invented = suspects - {row[0] for row in rows}
    return [stems[column] if column in invented else column for column in columns]
