"""What one more day costs, with a short history and a long one, beside dbt's own floor."""

from dataclasses import replace
from pathlib import Path

from timing import Project, Run, show
from workload import Workload

_HISTORIES = (30, 300)


def daily(folder: Path) -> None:
    trivial = Project(folder, None)
    trivial.model("one", "select 1 as one")
    trivial.dbt("build")
    floor = trivial.dbt("build")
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
    return {name: project.dbt("build") for name, project in projects.items()}
