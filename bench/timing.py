"""Runs a command as users would, and measures its wall time and peak memory."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import yaml

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
_SILENCE = {"DO_NOT_TRACK": "1", "NML_DISABLE_USAGE_LOGGING": "1"}


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float


def timed(command: list[Any], folder: Path) -> Run:
    os.sync()  # or writing out the workload would share the cores
    launched = [sys.executable, "-S", ROOT / "bench" / "launch.py", *command]
    done = subprocess.run(launched, cwd=folder, env=os.environ | _SILENCE, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr[-3000:]}")
    return Run(*json.loads(done.stdout))


class Project:
    """A new dbt project, with driftgauge installed in it unless `monitors` is None."""

    def __init__(self, folder: Path, monitors: dict[str, Any] | None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="project", dir=folder))
        (self.folder / "models").mkdir()
        (self.folder / "profiles.yml").write_text((ROOT / "profiles.yml").read_text())
        project = {"name": "bench", "profile": "driftgauge", "vars": {"driftgauge_monitors": monitors}}
        (self.folder / "dbt_project.yml").write_text(json.dumps(project))
        if monitors is not None:
            package = self.folder / "dbt_packages" / "driftgauge"
            package.mkdir(parents=True)
            for name in ("dbt_project.yml", "macros", "models", "seeds", "tests"):
                (package / name).symlink_to(ROOT / name)

    def model(self, name: str, sql: str) -> None:
        (self.folder / "models" / f"{name}.sql").write_text(sql)

    def properties(self, content: dict[str, Any]) -> None:
        (self.folder / "models" / "properties.yml").write_text(yaml.safe_dump(content))

    def dbt(self, *arguments: str) -> Run:
        return timed([BIN / "dbt", *arguments], self.folder)

    def driftgauge(self, *arguments: str) -> Run:
        return timed([BIN / "driftgauge", *arguments], self.folder)

    def sql(self, query: str) -> list[dict[str, Any]]:
        with duckdb.connect(self.folder / "demo.duckdb") as connection:
            result = connection.sql(query)
            return [] if result is None else result.to_arrow_table().to_pylist()


def show(title: str, header: list[str], rows: list[list[Any]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
