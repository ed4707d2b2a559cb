"""A whole first build, start-up included, beside the peers on the same files."""

import json
import sys
from pathlib import Path
from typing import Any

from timing import ROOT, Project, Run, show, timed
from workload import Workload

_RESULTS = """
    select strftime(window_start, '%Y-%m-%d') as day, *
    from (
        from driftgauge__feature_drift
        union all by name
        select output_name as column_name, * from driftgauge__prediction_drift
    )
    inner join driftgauge__data_quality using (window_start, column_name)
"""


def peers(folder: Path) -> None:
    _compare(folder, Workload(), {"plain_loop": 30, "nannyml_drift": 30, "evidently_drift": 2})


def large(folder: Path) -> None:
    _compare(folder, Workload(rows_per_day=1_000_000), {"plain_loop": 4})


def labels(folder: Path) -> None:
    workload = Workload()
    workload.write(folder)
    monitor = workload.monitor(folder)
    monitors = {"No labels": monitor, "3 million labels": monitor | workload.labels(folder)}
    runs = {name: Project(folder, {"model": settings}).dbt("build") for name, settings in monitors.items()}
    rows = [
        [name, run.seconds, run.seconds / runs["No labels"].seconds, run.gigabytes]
        for name, run in runs.items()
    ]
    show("A first build with and without labels", ["", "Seconds", "Ratio", "Peak GB"], rows)


def _compare(folder: Path, workload: Workload, scripts: dict[str, int]) -> None:
    """`scripts` gives the days that each peer is really run on."""
    workload.write(folder)
    project = Project(folder, {"model": workload.monitor(folder)})
    ours = project.dbt("build")
    answers = {(row["day"], row["column_name"]): row for row in project.sql(_RESULTS)}
    rows: list[list[Any]] = [["driftgauge", ours.seconds, 1, ours.gigabytes, ""]]
    for script, days_run in scripts.items():
        run, results = _run_peer(folder, script, days_run, workload.days)
        rows.append(
            [script, run.seconds, run.seconds / ours.seconds, run.gigabytes, _largest_gap(results, answers)]
        )
    title = f"A first build on {workload.days * workload.rows_per_day:,} rows"
    show(title, ["", "Seconds", "Times as long", "Peak GB", "Largest gap in answers"], rows)


def _run_peer(folder: Path, script: str, days_run: int, days: int) -> tuple[Run, list[dict[str, Any]]]:
    environment = ROOT / f".venv-{script.split('_')[0]}"
    python = environment / "bin" / "python" if script != "plain_loop" else sys.executable
    output = folder / f"{script}.json"
    run = timed([python, ROOT / "bench" / "peers" / f"{script}.py", folder, output, str(days_run)], folder)
    results = json.loads(output.read_text())
    # A peer that ran on only a few days is charged its fastest day for each of the rest.
    day_seconds = {row["day"]: row.pop("seconds") for row in results if "seconds" in row}
    rest = min(day_seconds.values()) * (days - len(day_seconds)) if day_seconds else 0
    return Run(run.seconds + rest, run.gigabytes), results


def _largest_gap(results: list[dict[str, Any]], answers: dict[tuple[str, str], dict[str, Any]]) -> float:
    """Relative above 1, and absolute below. Every statistic that both sides give is compared."""
    return max(
        abs(value - ours[name]) / max(abs(value), 1)
        for row in results
        for ours in [answers[row["day"], row["column"]]]
        for name, value in row.items()
        if isinstance(value, float) and ours.get(name) is not None
    )
