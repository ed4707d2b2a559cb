"""Late rows, a killed build, a purge and a full refresh end with the tables of one clean build."""

import shutil

import awkward_input
import pytest
from spark_harness import differences, result_tables

from harness import day

PURGED = [day(0), day(1)]


def leave_unpublished_insert(project, store):
    """As a kill between a task's end and its job's would. These rows would be duplicates."""
    task = (
        project.table_folder(store)
        / "_temporary"
        / "0"
        / "task_202603130000000000000000000000000_0001_m_000000"
    )
    task.mkdir(parents=True)
    for file in project.files(store):
        shutil.copy(file, task / f"part-killed-{file.name}")


def leave_folder_without_table(project, table):
    """As a kill in the middle of a drop or a create would."""
    project.sql(f"drop table if exists {table}")
    project.table_folder(table).mkdir(exist_ok=True)
    (project.table_folder(table) / "part-killed.parquet").write_text("cut short")


def once_purged(table, row):
    """A clean build's row, with the two marks that a purge should leave: sealed windows, and a shorter log."""
    if table == "driftgauge__windows" and row["monitor"] == "churn" and row["window_start"] in PURGED:
        return row | {"status": "sealed"}
    return {
        name: value.replace("the log's 6000 rows", "the log's 5250 rows") if isinstance(value, str) else value
        for name, value in row.items()
    }


@pytest.fixture(scope="module")
def recovered(killed):
    builds = "select count(distinct build_id) as builds from driftgauge_store__"
    assert (killed.sql(builds + "builds"), killed.sql(builds + "parts")) == ([{"builds": 2}], [{"builds": 1}])
    # One kill lands in one place, so what the others could leave is added.
    for store in ("labels", "parts", "measurements", "performance"):
        leave_unpublished_insert(killed, f"driftgauge_store__{store}")
    for table in ("int_driftgauge__census", "int_driftgauge__distances", "driftgauge_default_rules"):
        leave_folder_without_table(killed, table)
    awkward_input.build(
        killed, awkward_input.after_purge(awkward_input.whole()), "--full-refresh", rows_at_once=5000
    )
    return killed


@pytest.mark.parametrize("table", [name for name in result_tables() if name != "driftgauge__plan"])
def test_table_is_that_of_a_clean_build(recovered, clean, table):
    found, expected = (project.sql(f"select * from {table}") for project in (recovered, clean))
    assert differences(found, [once_purged(table, row) for row in expected], ignored=["computed_at"]) == []


def test_the_last_build_did_only_what_was_left(recovered):
    plan = recovered.sql("select window_start, action from driftgauge__plan where monitor = 'churn'")
    actions = {row["window_start"]: row["action"] for row in plan}
    assert [actions.get(day(number)) for number in range(4)] == ["seal", "seal", "measure", None]


def test_no_label_is_stored_twice(recovered):
    query = "select request_id from driftgauge_store__labels group by monitor, request_id, known_at having count(*) > 1"
    assert recovered.sql(query) == []


def test_the_files_of_the_killed_build_are_gone(recovered):
    assert (
        recovered.sql(
            "select distinct part_id from driftgauge_store__ledger where part_id div 10000000000 = 2"
        )
        == []
    )
