"""Parquet copies of the result tables, for BI tools that must never hold the database's lock.

Each table's name is a link into `.current`, itself a link to one build's folder. Replacing that one link
switches every table at once, and a reader that has a file open goes on reading the build that it opened.
"""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from driftgauge.engines import Engine, Frame


def publish(engine: Engine, tables: Mapping[str, Any], folder: str) -> Frame:
    root = Path(folder).absolute()
    root.mkdir(parents=True, exist_ok=True)
    build = Path(tempfile.mkdtemp(prefix=".build-", dir=root))
    build.chmod(root.stat().st_mode)
    files = [f"{name}.parquet" for name in tables]
    for file, table in zip(files, tables.values(), strict=True):
        engine.export(engine.name(table), build / file)

    current = root / ".current"
    previous = current.resolve().name
    _link(current, Path(build.name))
    for file in files:
        _link(root / file, Path(current.name, file))
    # The build before is kept for a reader that has found its files but not yet opened them.
    for old in root.glob(".build-*"):
        if old.name not in (build.name, previous):
            shutil.rmtree(old, ignore_errors=True)
    return engine.frame([{"path": str(root / file)} for file in files])


def _link(path: Path, target: Path) -> None:
    staged = path.with_name(".link")
    staged.unlink(missing_ok=True)
    staged.symlink_to(target)
    staged.replace(path)
