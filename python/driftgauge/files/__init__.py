"""Turns the `path` in a user's configuration into a relation that DuckDB can query."""

from driftgauge.files.opening import list_columns, open_files

__all__ = ["list_columns", "open_files"]
