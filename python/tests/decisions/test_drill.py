"""Each kind of failure, alone and in pairs, gets the right verdict and diagnosis on time."""

import pytest

from drill import DAYS, FAULT_DAY, FAULTS, injected, miss, monitor
from harness import Project, day

ALONE = [(name, size) for name, fault in FAULTS.items() for size in fault.sizes[1:]]
# The first of each pair decides the verdict; both must be reported.
PAIRS = [
    (("nulls", 0.2), ("concept drift", 0.8)),
    (("recoded category", 0.2), ("harmless input drift", 1)),
    (("unit switch up", 1), ("slow requests", 0.3)),
    (("concept drift", 0.8), ("harmless input drift", 1)),
    (("concept drift", 0.8), ("errors", 0.1)),
    (("bad release", 3), ("harmless input drift", 1)),
    (("errors", 0.1), ("label drift", 0.6)),
    (("sentinel", 0.1), ("recoded category", 0.1)),
]


def name_of(*faults):
    return " and ".join(f"{name} {size}" for name, size in faults)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("drill"))
    cases = [(fault,) for fault in ALONE] + PAIRS
    monitors = {
        name_of(*case): monitor(project, name_of(*case), injected(seed, *case))
        for seed, case in enumerate(cases, 1)
    }
    project.build(monitors, as_of=day(DAYS))
    return project


@pytest.mark.parametrize("fault", ALONE, ids=name_of)
def test_a_fault_alone(project, fault):
    assert miss(project, name_of(fault), FAULTS[fault[0]]) is None


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: name_of(*pair))
def test_two_faults_at_once(project, pair):
    first, second = (FAULTS[name] for name, _ in pair)
    assert miss(project, name_of(*pair), first) is None
    incidents = project.rows("incidents", monitor=name_of(*pair), rule=second.rule)
    assert [row["opened_window_start"] for row in incidents] == [day(FAULT_DAY + second.windows - 1)]


@pytest.mark.parametrize(
    "name", ["nulls 0.5", "recoded category 0.3", "unit switch up 1", "sentinel 0.3", "stuck value 1"]
)
def test_a_bug_is_one_incident_whatever_it_moves(project, name):
    [incident] = project.rows("incidents", monitor=name)
    assert (incident["slice_key"], incident["first_window_start"]) == ("all", day(FAULT_DAY))


def test_the_drift_that_a_bug_causes_is_shown_as_its_symptom(project):
    where = {"monitor": "unit switch up 1", "window_start": day(FAULT_DAY), "is_breach": True}
    causes = {row["rule"]: row["cause_rule"] for row in project.rows("signals", **where)}
    assert causes["feature_drift"] == causes["prediction_drift"] == "broken_values"
    assert "also shows in `score`" in project.row("incidents", monitor="unit switch up 1")["summary"]


def test_a_fault_that_starts_with_a_release_names_the_version(project):
    incident = project.row("incidents", monitor="bad release 3", rule="task_metric")
    assert "Model version 2 began serving then" in incident["summary"]


def test_a_recoding_names_the_value_that_it_replaced(project):
    assert "`LOAN`, in place of `loan`" in project.row("incidents", monitor="recoded category 0.3")["summary"]


def test_only_harm_and_unseen_or_undecodable_inputs_page(project):
    assert {row["rule"] for row in project.rows("incidents", severity="page")} == {
        "task_metric",
        "unseen_categories",
        "decode_failures",
    }
