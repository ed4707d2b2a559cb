"""Measures `driftgauge report` on a real build of generated traffic.

python bench/report.py [--windows 365] [--features 50] [--segments 0] [--window day]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1] / "python" / "tests"))
from harness import Project

START = pd.Timestamp("2025-01-01")
RUNS = 5


def traffic(rng: np.random.Generator, drift: np.ndarray, features: int, segments: int) -> pd.DataFrame:
    """A row for each entry of `drift`, which moves every fifth feature."""
    count = len(drift)
    rows = pd.DataFrame({f"x{n}": rng.normal(size=count) + drift * (n % 5 == 0) for n in range(features)})
    score = 1 / (1 + np.exp(-2 * rows.iloc[:, -1]))
    return rows.assign(
        score=score, label=rng.random(count) < score, region=rng.integers(segments or 1, size=count)
    )


def build(project: Project, options: argparse.Namespace) -> None:
    rng = np.random.default_rng(0)
    length = pd.Timedelta(**{f"{options.window}s": options.windows})
    elapsed = np.linspace(0, 1, options.windows * options.rows, endpoint=False)
    log = traffic(rng, elapsed**3, options.features, options.segments)
    reference = traffic(rng, np.zeros(20_000), options.features, options.segments)
    monitor = {
        "log": project.file(
            "log", log.assign(served_at=pd.DatetimeIndex(START + length * elapsed).floor("us"))
        ),
        "reference": project.file("reference", reference),
        "timestamp": "served_at",
        "window": options.window,
        "numeric": [f"x{n}" for n in range(options.features)],
        "segments": ["region"] if options.segments else [],
        "score": "score",
        "label": "label",
    }
    project.build({"bench": monitor}, as_of=START + length)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--windows", type=int, default=365)
    parser.add_argument("--features", type=int, default=50)
    parser.add_argument("--segments", type=int, default=0)
    parser.add_argument("--rows", type=int, default=1000, help="in each window")
    parser.add_argument("--window", choices=["hour", "day"], default="day")
    parser.add_argument("--keep", type=Path, help="a folder to build in and leave behind")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        project = Project((options.keep or Path(scratch)).resolve())
        build(project, options)
        command = [Path(sys.executable).with_name("driftgauge"), "report"]
        seconds = []
        before = os.times()
        for _ in range(RUNS):
            started = time.perf_counter()
            subprocess.run(command, cwd=project.folder, check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - started)
        after = os.times()
        cpu = (
            after.children_user + after.children_system - before.children_user - before.children_system
        ) / RUNS
        megabytes = (project.folder / "report.html").stat().st_size / 1e6

    print(
        f"{options.windows} windows, {options.features} features, {options.segments} segments:"
        f" {megabytes:.2f} MB in {statistics.median(seconds):.2f} s"
        f" (median of {RUNS}, from {min(seconds):.2f} to {max(seconds):.2f}; {cpu:.2f} CPU s each)"
    )


if __name__ == "__main__":
    main()
