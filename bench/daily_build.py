"""What one more day costs, with a short history and a long one, beside dbt's own floor."""

import shutil
from dataclasses import replace
from pathlib import Path

from timing import Project, Run, show
from workload import Workload

_HISTORIES = (30, 300)


def daily(folder: Path) -> None:
    trivial = Project(folder, None)
    trivial.model("one", "select 1 as one")
    trivial.dbt("build")
    floor = _median_build(trivial)
    rows = [["One trivial model", floor.seconds, 1, "", floor.gigabytes]]
    runs: dict[tuple[str, int], Run] = {}
    for days in _HISTORIES:
        for name, run in _add_a_day(folder / str(days), replace(Workload(), days=days)).items():
            runs[name, days] = run
            ratios = run.seconds / floor.seconds, run.seconds / runs[name, _HISTORIES[0]].seconds
            rows.append([f"{name}, after {days} days", run.seconds, *ratios, run.gigabytes])
    show(
        "A daily build of 100,000 new rows",
        ["", "Seconds", "Times trivial", "Times 30 days", "Peak GB"],
        rows,
    )


def _add_a_day(folder: Path, workload: Workload) -> dict[str, Run]:
    workload.write(folder)
    monitor = workload.monitor(folder)
    monitors = {"No labels": monitor, "With labels": monitor | workload.labels(folder)}
    projects = {name: Project(folder, {"model": settings}) for name, settings in monitors.items()}
    for project in projects.values():
        project.dbt("build")
    workload.write_day(folder, workload.days)
    return {name: _median_build(project) for name, project in projects.items()}


def _median_build(project: Project) -> Run:
    """Of three builds, each from the database as it is now."""
    database, runs = project.folder / "demo.duckdb", []
    before = shutil.copy(database, database.with_suffix(".before"))
    for _ in range(3):
        shutil.copy(before, database)
        runs.append(project.dbt("build"))
    return sorted(runs, key=lambda run: run.seconds)[1]
