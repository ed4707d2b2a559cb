"""Measures a first build on Spark at several sizes: its time, and the driver's peak memory. Linux only.

.venv-spark/bin/python bench/spark.py [--millions 1 3 10]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workload import Workload

sys.path[:0] = [str(Path(__file__).parents[1] / "python" / folder) for folder in ("tests", "tests/spark")]

DAYS = 20
# The demo's profile is tuned for tiny queries. These are Spark's own ways, with a partition count for two cores.
PARAMETERS = {
    "spark.master": "local-cluster[2,1,2048]",
    "spark.executor.memory": "2g",
    "spark.driver.memory": "1g",
    "spark.executor.extraJavaOptions": "",
    "spark.sql.adaptive.enabled": "true",
    "spark.sql.constraintPropagation.enabled": "true",
    "spark.sql.codegen.wholeStage": "true",
    "spark.sql.shuffle.partitions": "8",
}


def workload(millions: float) -> Workload:
    return Workload(DAYS, int(millions * 1e6 / DAYS), reference_rows=100_000, numeric=4, categorical=2)


def build(folder: Path, millions: float) -> dict[str, float]:
    from spark_harness import SparkProject

    project = SparkProject(folder / "bench", PARAMETERS)
    monitor = workload(millions).monitor(folder) | {
        "log": project.external_table("log", folder / "log"),
        "reference": project.external_table("reference", folder / "reference.parquet"),
        "labels": project.external_table("labels", folder / "labels") | {"known_at": "known_at"},
        "id": "request_id",
        "label": "label",
    }
    started, used = time.perf_counter(), cpu_seconds()
    project.build({"bench": monitor})
    seconds, used = time.perf_counter() - started, cpu_seconds() - used
    [counted] = project.sql("select sum(row_count) as row_count from driftgauge__windows")
    java = project.session()._jvm.java.lang.ProcessHandle.current().pid()
    return counted | {
        "seconds": seconds,
        "cpu_seconds": used,
        "java_mb": peak_megabytes(java),
        "python_mb": peak_megabytes(os.getpid()),
    }


def cpu_seconds() -> float:
    """Of this process and all below it: the driver, the executors and their Python workers."""
    ticks, family = 0, [os.getpid()]
    for process in family:
        try:
            fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
            family += [child for child, parent in parents().items() if parent == process]
        except OSError:  # it has just ended
            continue
    return ticks / os.sysconf("SC_CLK_TCK")


def parents() -> dict[int, int]:
    listing = subprocess.run(["ps", "-eo", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
    return {int(child): int(parent) for child, parent in map(str.split, listing.splitlines())}


def peak_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def measure(millions: float) -> dict[str, float]:
    """Builds in a new process, so that each size starts with a cold JVM and its own peak."""
    with tempfile.TemporaryDirectory() as folder:
        workload(millions).write(Path(folder))
        command = [sys.executable, __file__, "--millions", str(millions), "--build-in", folder]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        return json.loads(output.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=float, nargs="+", default=[1, 3, 10], help="of logged rows")
    parser.add_argument("--build-in", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.build_in:
        print(json.dumps(build(options.build_in, options.millions[0])))
        return
    print("| Rows | Seconds | CPU seconds | Driver's JVM, MB | Driver's Python, MB |\n|---|---|---|---|---|")
    for millions in options.millions:
        print("| " + " | ".join(f"{value:,.0f}" for value in measure(millions).values()) + " |", flush=True)


if __name__ == "__main__":
    main()
