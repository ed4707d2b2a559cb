"""Quoting, so that users' paths, names and values stay text in DuckDB's SQL."""

import glob
from collections.abc import Iterable
from pathlib import Path

import duckdb


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal_list(texts: Iterable[str]) -> str:
    return "[" + ", ".join(map(literal, texts)) + "]"


def file_list(files: Iterable[Path]) -> str:
    """DuckDB takes every file name for a pattern, so `log[1].csv` has to be escaped."""
    return literal_list(glob.escape(str(file)) for file in files)


def column_types(connection: duckdb.DuckDBPyConnection, relation: str) -> dict[str, str]:
    return {row[0]: row[1] for row in connection.execute(f"describe select * from {relation}").fetchall()}


def cause(error: Exception) -> str:
    """DuckDB's message, without its category and the advice about options that users cannot set."""
    return str(error).strip().splitlines()[0].split(" Error: ", 1)[-1].rstrip(". ")
