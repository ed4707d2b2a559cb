"""The smallest size of each fault that is caught, and the incidents in years with no change."""

import sys
from pathlib import Path

from timing import ROOT, show

sys.path.insert(0, str(ROOT / "python" / "tests"))
import drill as faults
from harness import Project, day

_SEEDS = (101, 102, 103)


def drill(folder: Path) -> None:
    caught: dict[tuple[str, float], int] = {}
    cases = [(name, size) for name, fault in faults.FAULTS.items() for size in fault.sizes]
    for seed in _SEEDS:
        project = Project(folder / str(seed))
        names = {case: f"{case[0]} {case[1]}" for case in cases}
        traffic = {case: faults.injected([seed, number], case) for number, case in enumerate(cases)}
        project.build(
            {names[case]: faults.monitor(project, names[case], traffic[case]) for case in cases},
            as_of=day(faults.DAYS),
        )
        for case in cases:
            miss = faults.miss(project, names[case], faults.FAULTS[case[0]])
            caught[case] = caught.get(case, 0) + (miss is None)
            if miss and case[1] != faults.FAULTS[case[0]].sizes[0]:
                print(names[case], miss, file=sys.stderr)
    rows = [
        [name, *(f"{size}: {caught[name, size]}" for size in fault.sizes)]
        for name, fault in faults.FAULTS.items()
    ]
    show(f"Size: times right and on time, of {len(_SEEDS)}", ["Fault", "Small", "Medium", "Large"], rows)


def quiet(folder: Path) -> None:
    rows = []
    for rows_a_day in (200, 2000, 20_000):
        for segments in ([], ["c1", "c3"]):
            counts = []
            for seed in _SEEDS[: 2 if rows_a_day > 2000 else None]:
                project = Project(folder)
                project.database.unlink(missing_ok=True)
                project.build(
                    {"m": faults.quiet_year(project, "m", seed + len(segments) * 10, rows_a_day, segments)},
                    as_of=day(365),
                )
                counts.append(len(incidents := project.rows("incidents")))
                print(rows_a_day, segments, [row["summary"] for row in incidents], file=sys.stderr)
            rows.append([rows_a_day, "8 slices" if segments else "none", ", ".join(map(str, counts))])
    show("Incidents in a year with no change", ["Rows a day", "Segments", "Incidents, by seed"], rows)
