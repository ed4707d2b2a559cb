"""Runs benchmarks by name and prints their tables. `shapes=TEXT` runs the shapes whose name holds the text."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from alerts import drill, quiet
from daily_build import daily
from first_build import labels, large, peers
from shapes import shapes

BENCHMARKS: dict[str, Callable[..., None]] = {
    each.__name__: each for each in (peers, large, labels, daily, shapes, drill, quiet)
}

if __name__ == "__main__":
    for request in sys.argv[1:] or ["peers"]:
        name, *options = request.split("=", 1)
        if name not in BENCHMARKS:
            sys.exit(f"There is no benchmark '{name}'. Choose from {', '.join(BENCHMARKS)}.")
        with tempfile.TemporaryDirectory(prefix="driftgauge-bench-") as folder:
            BENCHMARKS[name](Path(folder), *options)
