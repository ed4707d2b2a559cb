"""What the CSV and JSON readers share."""

import gzip
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from driftgauge.files.sql import literal_list

# How programs and spreadsheets spell "no value" in a column that is not text.
NULL_WORDS = ("", "na", "n/a", "#n/a", "<na>", "null", "none", "nat", "\\n")


@dataclass(frozen=True)
class TextTable:
    """One file as DuckDB reads it before any typing: VARCHAR columns c0, c1, ... in the header's order."""

    header: list[str]
    relation: str
    delimiter: str | None = None


def open_text(file: Path, encoding: str) -> TextIO:
    """Python decodes because DuckDB needs a downloaded extension for most encodings."""
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    if file.suffix.lower() == ".gz":
        return gzip.open(file, "rt", encoding=codec)
    return file.open(encoding=codec)


def is_null_word(cell: str) -> str:
    return f"list_contains({literal_list(NULL_WORDS)}, lower(trim({cell})))"
