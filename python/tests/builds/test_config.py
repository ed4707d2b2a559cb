"""Bad settings stop dbt with one message that names the monitor, the key and the nearest valid one."""

import pytest

from harness import Project, monitor

GOOD = monitor({"path": "log.parquet"}, {"path": "train.parquet"}, numeric=["spend", "tenure"])
SCORED = {"score": "p", "label": "won"}
# name: what replaces or joins the good settings, and what the message must hold
MISTAKES = {
    "unknown_key": ({"categorial": ["plan"]}, ["`categorial`", "`categorical`"]),
    "unknown_inner_key": ({"serving": {"latency": "ms"}}, ["`serving.latency`", "`serving.latency_ms`"]),
    "unknown_rule": ({"rules": {"feature_drfit": {}}}, ["`rules.feature_drfit`", "`rules.feature_drift`"]),
    "unknown_choice": ({"window": "daily"}, ["`window`", "'daily'", "'day'"]),
    "unknown_zone": ({"timezone": "America/NewYork"}, ["`timezone`", "'America/New_York'"]),
    "missing_key": ({"timestamp": None}, ["`timestamp` is required"]),
    "text_for_a_list": ({"numeric": "spend"}, ["`numeric`", "a list"]),
    "impossible_date": ({"start": "2026-02-30"}, ["`start`", "2026-02-30"]),
    "two_relations": ({"log": {"path": "log.csv", "ref": "log"}}, ["`log`", "exactly one"]),
    "backwards_period": ({"reference": {"from": "2026-02-02", "to": "2026-02-01"}}, ["`reference.from`"]),
    "nothing_to_watch": ({"numeric": []}, ["nothing to watch"]),
    "named_twice": ({"categorical": ["Spend"]}, ["Spend", "`numeric`", "`categorical`"]),
    "wrong_output": ({"task": "regression", "score": "p"}, ["`score`", "`prediction`"]),
    "labels_without_id": (SCORED | {"labels": {"path": "labels.csv"}}, ["`labels` needs `id`"]),
    "metric_of_another_task": (SCORED | {"metric": {"name": "mae"}}, ["`metric.name`", "auc"]),
    "bounds_of_nothing": ({"bounds": {"spnd": {"min": 0}}}, ["`bounds.spnd`", "`bounds.spend`"]),
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """Compiles the model that reads the settings. The project is parsed once, since that takes seconds."""
    project = Project(tmp_path_factory.mktemp("config"))
    project.configure({"fine": GOOD})
    manifest = project.dbt("parse").result

    def errors(settings, **variables):
        project.configure({"fine": GOOD, "churn": GOOD | settings}, **variables)
        return project.dbt(
            "compile", "--select", "int_driftgauge__requested_inputs", manifest=manifest
        ).errors

    return errors


def test_good_settings_are_accepted(errors):
    assert errors(SCORED) == []


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named(errors, name):
    settings, phrases = MISTAKES[name]
    [error] = errors(settings)
    assert [phrase for phrase in ["monitor 'churn'", *phrases] if phrase not in error] == [], error


def test_a_bad_as_of_is_named(errors):
    [error] = errors({}, as_of="yesterday")
    assert "`driftgauge_as_of`" in error


def test_restating_an_unknown_monitor_names_the_nearest(errors):
    [error] = errors({}, restate={"monitor": "chrun", "from": "2026-03-01", "to": "2026-03-02"})
    assert "Did you mean 'churn'" in error


def test_a_build_with_bad_settings_writes_nothing(tmp_path):
    project = Project(tmp_path)
    [error] = project.build({"churn": GOOD | {"windw": "day"}}, succeeds=False).errors
    assert "monitor 'churn': unknown key `windw`. Did you mean `window`?" in error
    assert project.tables(prefix="") == {}
