"""A build that cannot do all of its job does the rest, and then fails by name."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import oracles
from harness import Project, assert_holds, assert_same_tables, day, days_of, monitor

rng = np.random.default_rng(13)
SUITE = {
    "name": "ours",
    "expectations": [
        {"type": "expect_column_values_to_be_in_set", "kwargs": {"column": "channel", "value_set": ["web"]}},
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "spend"}},
    ],
}


def traffic(count):
    score = rng.random(count)
    return {
        "spend": rng.normal(size=count),
        "tenure": rng.random(count),
        "channel": rng.choice(["web", "app"], count),
        "score": score,
        "outcome": np.where(rng.random(count) < score, "won", "lost"),
    }


REFERENCE, LOG = pd.DataFrame(traffic(400)), days_of(traffic, [0, 1, 2])
EARLIER, LATEST = LOG[:400], LOG[400:]
BREAKING = ["no_table", "no_column", "retyped"]


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """A sound build, one after the logs broke, and one after they were mended."""
    project = Project(tmp_path_factory.mktemp("guard"))
    (project.folder / "suite.json").write_text(json.dumps(SUITE))
    reference = project.table("training", REFERENCE)

    def watching(name, rows):
        return monitor(project.table(name, rows), reference, numeric=["spend", "tenure"])

    def logs(rows):
        return {name: watching(name, rows) for name in [*BREAKING, "sound"]}

    builds = SimpleNamespace(project=project)
    project.build(logs(EARLIER), as_of=day(2))
    builds.before = project.results()

    monitors = logs(LOG)
    project.sql("drop table raw.no_table")
    project.table("no_column", LOG.rename(columns={"spend": "spent"}))
    project.table("retyped", LOG.astype({"spend": str}))
    sound = monitors["sound"]
    unfinished = {
        "empty_reference": sound | {"reference": project.table("blank", REFERENCE[:0])},
        "no_positive": sound | {"score": "score", "label": "outcome", "positive": "win"},
        "no_suite": sound | {"expectation_suite": "absent.json"},
    }
    unscored = project.table("unscored", REFERENCE.assign(score=np.nan))
    monitors["unscored"] = unfinished["no_positive"] | {"reference": unscored, "positive": "won"}
    builds.broken = project.build(monitors | unfinished, succeeds=False, as_of=day(3))
    builds.during = project.results()

    project.table("blank", REFERENCE)
    unfinished["no_positive"]["positive"] = "won"
    del unfinished["no_suite"]
    checked = {
        "bounds": {"spend": {"min": -1}, "tenure": {"min": 0, "max": 1}},
        "expectation_suite": "suite.json",
    }
    project.build(logs(LOG) | unfinished | {"checked": sound | checked}, as_of=day(3))
    return builds


def of(results, table, name, **where):
    where = {"monitor": name} | where
    return [row for row in results[table] if all(row[key] == value for key, value in where.items())]


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("no_table", ["log cannot be read", "no_table"]),
        ("no_column", ["'spend' is missing", "'spent'"]),
        ("retyped", ["'spend' is VARCHAR", "DOUBLE"]),
        ("empty_reference", ["reference is empty"]),
        ("no_positive", ["`positive` never occurs"]),
        ("no_suite", ["absent.json"]),
    ],
)
def test_one_message_names_each_monitor_and_its_problem(builds, name, phrases):
    [error] = builds.broken.errors
    [line] = [line for line in error.splitlines() if f"'{name}'" in line]
    assert [phrase for phrase in phrases if phrase not in line] == [], line
    assert "'sound'" not in error


@pytest.mark.parametrize(
    ("name", "column"), [("sound", "spend"), ("no_column", "tenure"), ("retyped", "tenure")]
)
def test_everything_else_is_measured_first(builds, name, column):
    [row] = of(builds.during, "feature_drift", name, column_name=column, window_start=day(2))
    assert_holds(row, oracles.numeric_drift(REFERENCE[column], LATEST[column]))


@pytest.mark.parametrize("name", BREAKING)
def test_nothing_is_lost_while_a_log_is_broken(builds, name):
    kept, earlier = (
        {table: of(results, table, name, column_name="spend") for table in ["feature_drift", "histograms"]}
        for results in (builds.during, builds.before)
    )
    assert len(earlier["feature_drift"]) == 2
    assert_same_tables(kept, earlier)


@pytest.mark.parametrize("name", [*BREAKING, "empty_reference"])
def test_the_next_build_catches_up(builds, name):
    row = builds.project.row("feature_drift", monitor=name, column_name="spend", window_start=day(2))
    assert_holds(row, oracles.numeric_drift(REFERENCE.spend, LATEST.spend))
    assert {row["success"] for row in builds.project.rows("schema_checks", monitor=name)} == {True}


def test_a_corrected_positive_applies_to_stored_windows(builds):
    found = builds.project.metrics(monitor="no_positive", window_start=day(2))
    assert_holds(found, oracles.binary(LATEST.outcome == "won", LATEST.score))


def test_a_reference_whose_scores_are_all_null_is_no_error(builds):
    assert "'unscored'" not in builds.broken.errors[0]
    assert of(builds.during, "performance", "unscored")


def test_an_empty_reference_freezes_nothing(builds):
    assert of(builds.during, "reference_bins", "empty_reference") == []
    assert of(builds.during, "windows", "empty_reference") == []


@pytest.mark.parametrize(
    ("name", "expectation", "observed"),
    [
        ("no_column", "expect_column_to_exist", "missing"),
        ("retyped", "expect_column_values_to_be_in_type_list", "VARCHAR"),
    ],
)
def test_schema_checks_show_the_one_that_failed(builds, name, expectation, observed):
    [check] = of(builds.during, "schema_checks", name, success=False)
    assert_holds(check, {"column_name": "spend", "expectation": expectation, "observed": observed})


def test_declared_bounds_are_checked_and_counted(builds):
    checks = builds.project.rows("schema_checks", monitor="checked", suite="bounds")
    assert {check["column_name"]: check["success"] for check in checks} == {"spend": False, "tenure": True}
    row = builds.project.row("data_quality", monitor="checked", column_name="spend", window_start=day(2))
    assert row["out_of_range_rate"] == pytest.approx((LATEST.spend < -1).mean())


def test_the_users_suite_runs_beside_the_derived_one(builds):
    checks = builds.project.rows("schema_checks", monitor="checked", suite="user")
    assert {check["column_name"]: check["success"] for check in checks} == {"channel": False, "spend": True}
    assert "app" in checks[0]["observed"]


@pytest.fixture(scope="module")
def unconfigured(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("unconfigured"))
    (project.folder / "dbt_project.yml").write_text(
        "name: shop\nprofile: driftgauge\nflags: {send_anonymous_usage_stats: false}\n"
    )
    return project, project.build()


def test_no_monitors_build_empty_tables(unconfigured):
    tables = unconfigured[0].tables()
    assert {"status", "windows", "feature_drift", "performance", "incidents"} <= tables.keys()
    assert [name for name, rows in tables.items() if rows] == []


def test_an_installed_package_builds_no_demo_and_runs_no_unit_tests(unconfigured):
    project, build = unconfigured
    assert [name for name in build.statuses if "demo" in name] == []
    assert "unit_test" not in build.output
    assert (
        project.sql("select table_name from information_schema.tables where table_name like '%demo%'") == []
    )
