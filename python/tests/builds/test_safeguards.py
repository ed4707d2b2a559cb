"""Ways of running dbt that would damage history, or leave a model unwatched."""

import re

import numpy as np
import pyarrow as pa
import pytest
import yaml

from driftgauge.cli import run
from harness import ROOT, Project, day, times


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    rows = project.file("rows", {"at": times(0, 200), "x": np.arange(200.0)})
    project.configure(
        {"m": {"log": rows, "reference": rows, "timestamp": "at", "numeric": ["x"]}}, as_of=day(1)
    )
    return project


def with_model_settings(project, settings):
    path = project.folder / "dbt_project.yml"
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | {"models": settings}))


def test_a_project_wide_materialization_is_refused_before_any_store_is_touched(project):
    with_model_settings(project, {"+materialized": "table"})
    [error] = project.build(succeeds=False).errors
    assert "move `+materialized` under your project's name" in error
    assert not project.sql("from information_schema.tables where table_name like 'driftgauge_store%'")


def test_a_build_gives_way_to_one_that_started_after_it(project):
    rival = "insert into driftgauge_store__builds select 99, timestamp '2026-01-01', 1, ''"
    with_model_settings(project, {"driftgauge": {"plan": {"int_driftgauge__census": {"+post-hook": rival}}}})
    errors = project.build(succeeds=False).errors
    assert errors and all("another build has started" in error for error in errors)
    assert project.sql("from driftgauge_store__parts") == []


def test_rows_are_freed_only_after_every_table_that_might_read_them(project):
    project.configure({}, publish_dir="published")
    nodes = project.dbt("parse").result.nodes
    before = ["model.driftgauge.int_driftgauge__finish"]
    for name in before:
        before += [parent for parent in nodes[name].depends_on_nodes if parent not in before]
    tables = {name for name, node in nodes.items() if node.config.materialized == "driftgauge_table"}
    assert "model.driftgauge.int_driftgauge__published" in tables
    assert tables <= set(before)


def test_the_scheduled_command_is_not_stopped_by_a_users_own_failing_test(project):
    project.table("log", {"at": times(0, 200), "x": pa.nulls(200, pa.float64())})
    reference = project.file("reference", {"x": np.arange(200.0)})
    (project.folder / "models" / "staged.sql").write_text("select * from {{ source('raw', 'log') }}")
    tests = [{"name": "x", "data_tests": ["not_null"]}]
    tests.append({"name": "at", "data_tests": [{"driftgauge.no_drift": {"arguments": {"monitor": "m"}}}]})
    (project.folder / "models" / "tests.yml").write_text(
        yaml.safe_dump({"models": [{"name": "staged", "columns": tests}]})
    )
    settings = {"log": {"ref": "staged"}, "reference": reference, "timestamp": "at", "numeric": ["x"]}
    project.configure({"m": settings}, as_of=day(1))
    assert any(
        "needs a finished build" in error
        for error in project.dbt("test", "--select", "test_name:no_drift").errors
    )

    [command] = re.findall(r"^dbt build (--select .*)$", (ROOT / "docs/getting-started.md").read_text(), re.M)
    build = project.build(None, *command.split())
    assert build.statuses["driftgauge_has_no_open_incidents"] == "warn"
    assert project.row("status")["verdict"] == "fix_pipeline"


def test_having_no_monitor_does_not_pass_for_healthy(project, capsys):
    assert "no monitor is configured" in project.build({}).output
    assert run(["check", "--project-dir", str(project.folder)]) == 2
    assert "no monitor to check" in capsys.readouterr().err
