"""Keeps a Parquet copy of each text file, so that a build parses only the files that changed."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

import duckdb

from driftgauge import __version__
from driftgauge.files.convert import convert, explaining_failures
from driftgauge.files.options import Options

SCRATCH_PREFIX = "converting-"


def cached_copies(
    connection: duckdb.DuckDBPyConnection,
    files: Sequence[Path],
    options: Options,
    wanted: Mapping[str, str],
    cache_dir: Path,
) -> list[Path]:
    cache_dir.mkdir(parents=True, exist_ok=True)
    copies = {file: cache_dir / f"{_key(file, options, wanted)}.parquet" for file in files}
    _prune(cache_dir, keep=set(copies.values()))
    missing = [file for file, copy in copies.items() if not copy.exists()]
    if missing:
        with (
            tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=cache_dir) as scratch,
            private_connection(connection, Path(scratch)) as converter,
        ):
            for file in missing:
                # The rename is atomic: a killed build leaves a whole copy or none.
                convert(converter, file, options, wanted, Path(scratch)).replace(copies[file])
    return list(copies.values())


def private_connection(connection: duckdb.DuckDBPyConnection, scratch: Path) -> duckdb.DuckDBPyConnection:
    """A broken file must not abort the caller's transaction, but the caller's limits still hold."""
    [(threads, memory_limit)] = connection.execute(
        "select current_setting('threads'), current_setting('memory_limit')"
    ).fetchall()
    return duckdb.connect(
        config={
            "threads": threads,
            "memory_limit": memory_limit,
            "temp_directory": str(scratch / "spill"),
            "autoinstall_known_extensions": False,
        }
    )


def _key(file: Path, options: Options, wanted: Mapping[str, str]) -> str:
    with explaining_failures(file, options):
        stat = file.stat()
    facts = [__version__, str(file), stat.st_size, stat.st_mtime_ns, astuple(options), list(wanted.items())]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]


def _prune(cache_dir: Path, keep: set[Path]) -> None:
    for copy in set(cache_dir.glob("[0-9a-f]" * 32 + ".parquet")) - keep:
        copy.unlink(missing_ok=True)
    for abandoned in cache_dir.glob(f"{SCRATCH_PREFIX}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
