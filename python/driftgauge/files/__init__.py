"""Turns the `path` in a user's configuration into a relation that DuckDB can query."""

from driftgauge.files.opening import holds_text, list_columns, open_files

__all__ = ["holds_text", "list_columns", "open_files"]
