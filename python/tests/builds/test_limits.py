"""Each stated limit is refused by name, within a cap on time and memory, and stores nothing."""

import re
import subprocess
import sys

import pytest
import yaml

from harness import ROOT, Project, monitor

LIMITS = {
    name: int(size)
    for name, size in re.findall(r'"(\w+)": (\d+)', (ROOT / "macros/config/limits.sql").read_text())
}
SECONDS, MEGABYTES = 240, 1500
# A process of its own, so that its peak is this build's alone.
BUILD_AND_WEIGH = """
import resource, sys
from dbt.cli.main import dbtRunner
dbtRunner().invoke(["build", "--quiet", "--no-write-json", "--log-level-file", "none"])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10))
"""


def capped_build(project, monitors):
    project.configure(monitors, as_of="2026-04-01")
    profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
    profiles["driftgauge"]["outputs"]["duckdb"]["settings"] = {"memory_limit": "1GB", "threads": 2}
    (project.folder / "profiles.yml").write_text(yaml.safe_dump(profiles))
    command = [sys.executable, "-c", BUILD_AND_WEIGH]
    output = subprocess.check_output(command, cwd=project.folder, text=True, timeout=SECONDS)
    assert int(output.split()[-1]) < MEGABYTES
    return output


def ids(project, name, count, step="1 millisecond", first="2026-03-02"):
    query = f"select timestamp '{first}' + id * interval '{step}' as served_at, id, id % 7 as x from range({count}) as ids(id)"
    return project.table(name, query)


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("limits"))
    small, huge = ids(project, "small", 200), ids(project, "huge", LIMITS["categories"] + 1)
    hours = ids(project, "hours", LIMITS["windows"] + 1, "1 hour", "2010-01-01")
    monitors = {
        "segment_values": monitor(huge, small, numeric=["x"], segments=["id"]),
        "model_versions": monitor(huge, small, numeric=["x"], model_version="id"),
        "categories": monitor(small, huge, categorical=["id"]),
        "windows": monitor(hours, small, numeric=["x"], window="hour"),
        "at_the_limit": monitor(
            ids(project, "full", LIMITS["segment_values"]), small, numeric=["x"], segments=["id"]
        ),
        "ids_in_the_log": monitor(huge, small, categorical=["id"]),
    }
    return project, capped_build(project, monitors)


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("segment_values", "`segments`"),
        ("model_versions", "`model_version`"),
        ("categories", "`categorical`"),
        ("windows", "`start`"),
    ],
)
def test_too_much_data_is_refused_by_name_and_not_stored(refused, name, setting):
    project, output = refused
    message = project.row("problems", monitor=name, severity="error")["message"]
    assert setting in message
    assert f"The limit is {LIMITS[name]}" in message
    assert message in output
    for store in ["parts", "measurements", "reference_counts"]:
        assert project.sql(f"from driftgauge_store__{store} where monitor = '{name}' limit 1") == []


def test_a_monitor_at_the_limit_is_measured(refused):
    project, _ = refused
    assert (
        len(project.rows("feature_drift", monitor="at_the_limit", slice_key="id")) == LIMITS["segment_values"]
    )


def test_a_million_unseen_categories_leave_small_tables(refused):
    project, _ = refused
    assert project.row("data_quality", monitor="ids_in_the_log")["unseen_rate"] > 0.999
    assert project.sql("select count(*) as size from driftgauge_store__reference_categories") == [
        {"size": 200}
    ]


@pytest.mark.parametrize(("name", "setting"), [("columns", "numeric"), ("segments", "segments")])
def test_too_many_names_are_refused_before_anything_runs(tmp_path, name, setting):
    project, names = Project(tmp_path), [f"c{number}" for number in range(LIMITS[name] + 1)]
    watched = monitor({"path": "log.csv"}, {"path": "train.csv"}, numeric=["x"]) | {setting: names}
    assert f"the limit is {LIMITS[name]}" in capped_build(project, {"wide": watched})
    assert not project.database.exists()
