"""The way in: from a path to SQL."""

import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

import duckdb

from driftgauge.errors import UserError
from driftgauge.files.cache import cached_copies, private_connection
from driftgauge.files.convert import explaining_failures, read_table
from driftgauge.files.header import find_header
from driftgauge.files.listing import format_of, is_remote, list_files, partition_values
from driftgauge.files.names import fold
from driftgauge.files.options import read_options
from driftgauge.files.parquet import list_remote, open_parquet
from driftgauge.files.sql import column_types, file_list, identifier

EMPTY_TYPES = {"number": "double", "vector": "float[]"}


def open_files(
    connection: duckdb.DuckDBPyConnection,
    path: str,
    options: Mapping[str, str],
    wanted: Mapping[str, str],
    cache_dir: Path,
) -> str:
    """SQL to stand after FROM, on any connection, over the files that `path` matches now.

    `wanted` gives each configured column's role: time, number, category, id, vector or flag. Text files
    yield only those columns, under their configured names; one that no file has is left out. `cache_dir`
    belongs to this one input and one `wanted`: copies made for any other are removed.
    """
    settings = read_options(path, options)
    if is_remote(path):
        return open_parquet(connection, path.split("?")[0], list_remote(connection, path), wanted)
    files = list_files(path)
    if _is_parquet(path, files):
        return open_parquet(connection, path, file_list(files), wanted)

    wanted = dict(sorted(wanted.items()))
    copies = cached_copies(connection, files, settings, wanted, cache_dir.absolute())
    relation = f"read_parquet({file_list(copies)}, union_by_name = true, hive_partitioning = false)"
    stored = column_types(connection, relation)
    selected: dict[str, str] = {}
    for index, (name, role) in enumerate(wanted.items()):
        if column := _combined(index, role, stored):
            selected.setdefault(fold(name), f"{column} as {identifier(name)}")
    return f"(select {', '.join(selected.values())} from {relation})"


def holds_text(path: str) -> bool:
    """Whether the files have no types of their own."""
    return not (is_remote(path) or _is_parquet(path, list_files(path)))


def list_columns(
    connection: duckdb.DuckDBPyConnection, path: str, options: Mapping[str, str]
) -> list[str] | None:
    """The column names in text files, for a caller with no configuration yet. Parquet gives None."""
    settings = read_options(path, options)
    if is_remote(path) or _is_parquet(path, files := list_files(path)):
        return None
    names: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as scratch, private_connection(connection, Path(scratch)) as reader:
        for file in files:
            with explaining_failures(file, settings):
                if format_of(file) == "csv":
                    header = find_header(file, settings, names.values())
                    found = header.names if header else []
                else:
                    table = read_table(reader, file, settings, {}, Path(scratch))
                    found = table.header if table else []
            for name in [*found, *partition_values(file)]:
                names.setdefault(fold(name), name.strip())
    return [name for name in names.values() if name]


def _is_parquet(path: str, files: list[Path]) -> bool:
    examples = {format_of(file) == "parquet": file for file in files}
    if len(examples) > 1:
        raise UserError(
            f"{path}: matches both {examples[True].name} and {examples[False].name}; "
            "narrow `path` to one format, as in *.parquet."
        )
    return True in examples


def _combined(index: int, role: str, stored: Collection[str]) -> str | None:
    """One column over all the files. Text in a numeric column is invalid once any file holds a number."""
    value, number, text, empty = (f"{state}_{index}" for state in ("value", "number", "text", "empty"))
    if set(stored) == {"no_header"}:
        return f"null::{EMPTY_TYPES.get(role, 'varchar')}"
    if number in stored and text in stored:
        return f"case when {text} is null then {number} else 'nan'::double end"
    return next((column for column in (value, number, text, empty) if column in stored), None)
