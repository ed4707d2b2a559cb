"""Ways of running dbt that would damage history are refused."""

import numpy as np
import pytest
import yaml

from harness import Project, day, times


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
