"""Which files a `path` means, and what format each has."""

import glob
import os
import re
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from driftgauge.errors import UserError

Format = Literal["parquet", "csv", "json"]

FORMATS: dict[str, Format] = {
    ".parquet": "parquet",
    ".parq": "parquet",
    ".pq": "parquet",
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "json",
    ".ndjson": "json",
    ".json": "json",
}
# Data when a path or pattern names them; in a folder they are more often notes.
FORMATS_WHEN_NAMED: dict[str, Format] = {".txt": "csv", ".tab": "csv", ".dat": "csv", "": "parquet"}


def is_remote(path: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", path) is not None


def extension(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def format_of(file: Path) -> Format:
    found = (FORMATS | FORMATS_WHEN_NAMED).get(extension(file))
    if found is None:
        raise UserError(
            f"{file}: {extension(file)} files cannot be read; "
            "save it as Parquet, CSV or JSON Lines, or narrow `path` so that it is left out."
        )
    return found


def list_files(path: str) -> list[Path]:
    """Every local file that `path` names, in a fixed order."""
    expanded = os.path.expanduser(path)
    matches = [expanded] if os.path.exists(expanded) else glob.glob(expanded, recursive=True)
    files: set[Path] = set()
    for match in (Path(os.path.abspath(match)) for match in matches):
        if match.is_dir():
            files.update(_data_files_under(match))
        elif match.name != "_SUCCESS":
            files.add(match)
    if not files:
        looked_in = "" if os.path.isabs(expanded) else f" from {Path.cwd()}"
        raise UserError(f"{path}: no Parquet, CSV or JSON Lines file matches{looked_in}; check `path`.")
    return sorted(files)


def partition_values(file: Path) -> dict[str, str]:
    """The columns that hive folders such as `region=EU/` stand for."""
    pairs = (folder.split("=") for folder in file.parent.parts if folder.count("=") == 1)
    return {
        unquote(key): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for key, value in pairs
    }


def _data_files_under(folder: Path) -> list[Path]:
    """Writers keep unfinished work and bookkeeping under names that start with `_` or `.`."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_raise_unreadable):
        folders[:] = [name for name in folders if "=" in name or not name.startswith(("_", "."))]
        visible = (Path(parent, name) for name in names if not name.startswith(("_", ".")))
        files += [file for file in visible if extension(file) in FORMATS]
    return files


def _raise_unreadable(error: OSError) -> None:
    raise UserError(f"{error.filename}: cannot be listed: {error.strerror}.")
