"""How incidents open, recur and resolve, and which awkward inputs deserve one."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from harness import Project, day
from traffic import DAYS, log, moved, on, watcher


def weekends(frame, number, _):
    return frame.assign(b=frame["b"] + 1.5).head(250) if number % 7 >= 5 else None


def weekday_drift(frame, number, rng):
    return (weekends if number % 7 >= 5 else on(range(10, DAYS), b=moved("b", 0.8)))(frame, number, rng)


def mostly_null(frame, _, rng):
    return frame.assign(b=frame["b"].mask(rng.random(len(frame)) < 0.94))


def postcodes(frame, _, rng):
    return frame.assign(kind=rng.integers(0, 30_000, len(frame)).astype(str))


def new_kind(*spells):
    def change(frame, number, _):
        value = next((value for days, value in spells if number in days), None)
        return frame.assign(kind=frame["kind"].mask(frame.index < 60, value)) if value else None

    return change


def spreading_kind(*shares):
    """From day 10, kind x takes each of these shares of the rows for a day, and then all of them."""

    def change(frame, number, rng):
        share = (*[0] * 10, *shares, *[1] * DAYS)[number]
        return frame.assign(kind=frame["kind"].mask(rng.random(len(frame)) < share, "x"))

    return change


def part_in_cents(drifted_days):
    def change(frame, number, _):
        amount = np.exp(frame["b"] + 2.5 * (number in drifted_days))
        return frame.assign(b=amount.mask((frame.index < 400) & (number >= 20), 100 * amount))

    return change


def monitors_in(project):
    watch = watcher(project)
    rows = log(1)
    known_at = rows["at"] + pd.to_timedelta(np.where(rows["label"], 2, 30), "D")
    slow_labels = project.file("slow", rows[["id", "label"]].assign(known_at=known_at)) | {
        "known_at": "known_at"
    }
    lasting = range(10, DAYS)
    labelled = {"score": "score", "label": "label"}
    return dict(
        [
            watch("blip", on([10], b=moved("b"))),
            watch("passing_drift", on(range(10, 14), b=moved("b"))),
            watch("across_a_gap", on([10, 13], b=moved("b")), days=[n for n in range(DAYS) if n not in (11, 12)]),
            watch("flapping", on([5, 9, 10, 16], b=np.nan)),
            watch("infinite", on([10], b=lambda frame: frame["b"].mask(frame.index % 5 == 0, np.inf))),
            watch("together", on(lasting, b=np.nan, c=np.nan)),
            watch("mostly_null", mostly_null, mostly_null),
            watch("postcodes", postcodes, postcodes),
            watch("tiny", on(range(DAYS), b=moved("b", 5)), count=27),
            watch("weekends", weekends, weekends),
            watch("weekend_masks", weekday_drift, weekends, season="weekend"),
            watch("unseen", new_kind(([5, 12], "w"), ([20], "v"))),
            watch("launch", new_kind((lasting, "w")), known_changes=[{"date": day(10).date(), "note": "Kind w"}]),
            watch("gradual", lambda frame, number, _: frame.assign(b=frame["b"] + 0.013 * number), count=20_000),
            watch("unlabelled", on(lasting, b=moved("b"), c=moved("c"))),
            watch("labelled", on(lasting, b=moved("b"), c=moved("c")), **labelled),
            watch("more_labels", None, training_rows=20_000, **labelled),
            watch("limit", None, metric={"name": "recall", "class": "1", "min": 0.9}, **labelled),
            watch("slow_labels", None, id="id", labels=slow_labels, **labelled),
            watch("bounded", on([10], b=moved("b", 4)), bounds={"b": {"max": 6}}),
            watch("taken_over", spreading_kind(0.5, 0.8, 0.9, 0.95, 0.97)),
            watch("stuck_mid_morning", spreading_kind(0.9)),
            watch("crept_up", part_in_cents(range(10, 20)), part_in_cents([])),
            watch("switched_after_drift", part_in_cents(range(10, 15)), part_in_cents([])),
            watch("silent", days=range(20)),
            watch("overridden", on([10], b=moved("b")), rules={"feature_drift": {"windows": 1, "severity": "page"}}),
            watch("disabled", on(lasting, b=np.nan), rules={"null_rate": {"enabled": False}}),
        ]
    )  # fmt: skip


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("incidents"))
    project.monitors = monitors_in(project)
    project.first_build = project.build(project.monitors, as_of=day(DAYS))
    return project


def spans(project, monitor):
    keys = ("rule", "subject", "first_window_start", "opened_window_start", "resolved_window_start")
    return sorted(tuple(row[key] for key in keys) for row in project.rows("incidents", monitor=monitor))


def standing(project, monitor):
    status = project.row("status", monitor=monitor)
    return status["verdict"], status["diagnosis"]


@pytest.mark.parametrize(
    "monitor", ["blip", "mostly_null", "postcodes", "tiny", "weekends", "slow_labels", "disabled"]
)
def test_what_deserves_no_incident(project, monitor):
    assert project.rows("incidents", monitor=monitor) == []


@pytest.mark.parametrize(
    ("monitor", "verdict"),
    [
        ("taken_over", "watch"),
        ("crept_up", "watch"),
        ("stuck_mid_morning", "fix_pipeline"),
        ("switched_after_drift", "fix_pipeline"),
    ],
)
def test_only_a_sudden_change_is_blamed_on_the_pipeline(project, monitor, verdict):
    assert standing(project, monitor)[0] == verdict


def test_drift_opens_on_its_second_window_and_resolves_on_the_second_clean_one(project):
    assert spans(project, "passing_drift") == [("feature_drift", "b", day(10), day(11), day(15))]
    verdicts = [
        project.row("verdicts", monitor="passing_drift", window_start=day(n))["verdict"]
        for n in (10, 11, 14, 15)
    ]
    assert verdicts == ["healthy", "watch", "watch", "healthy"]


def test_empty_windows_are_a_volume_incident_and_do_not_end_a_run(project):
    assert spans(project, "across_a_gap") == [
        ("feature_drift", "b", day(10), day(13), day(15)),
        ("volume", "all", day(11), day(11), day(13)),
    ]


def test_a_problem_that_comes_and_goes_is_one_incident(project):
    assert spans(project, "flapping") == [("null_rate", "b", day(5), day(5), day(17))]
    assert project.row("incidents", monitor="flapping")["times_opened"] == 3


def test_infinity_counts_as_missing(project):
    assert (
        "infinite or unreadable in 20% of rows"
        in project.row("incidents", monitor="infinite", rule="null_rate")["summary"]
    )


def test_columns_that_break_together_are_one_problem(project):
    assert "`b`, `c`" in project.row("incidents", monitor="together")["summary"]


def test_a_season_finds_drift_that_weekends_would_hide(project):
    assert project.row("incidents", monitor="weekend_masks")["opened_window_start"] == day(11)


def test_an_unseen_value_pages_once_and_another_pages_again(project):
    found = {
        row["first_window_start"]: row["times_opened"]
        for row in project.rows("incidents", monitor="unseen", severity="page")
    }
    assert found == {day(5): 2, day(20): 1}


def test_an_announced_value_is_no_bug_and_calls_for_retraining(project):
    assert project.row("incidents", monitor="launch")["severity"] == "ticket"
    assert standing(project, "launch") == ("retrain", "data_drift")


def test_a_steady_rise_is_reported_before_it_breaches_with_its_date(project):
    incident = project.row("incidents", monitor="gradual")
    assert incident["rule"] == "gradual_drift"
    # PSI is about 0.96 times the squared shift, so it reaches 0.2 on day 35.
    assert any(
        f"around {due.day} {due:%B}" in incident["summary"]
        for due in (day(35) + timedelta(n) for n in range(-5, 6))
    )


def test_drift_calls_for_retraining_only_where_no_label_can_settle_it(project):
    assert standing(project, "unlabelled") == ("retrain", "data_drift")
    assert standing(project, "labelled") == ("watch", "data_drift")
    verdict = project.row("verdicts", monitor="labelled", window_start=day(10))
    assert (verdict["drift_trigger"], verdict["drifted_share"]) == (True, 0.5)


def test_labels_that_would_grow_the_training_set_by_half_call_for_retraining(project):
    assert min(
        row["window_start"] for row in project.rows("verdicts", monitor="more_labels", verdict="retrain")
    ) == day(16)


def test_a_limit_on_the_metric_holds_even_if_the_reference_misses_it(project):
    incident = project.row("incidents", monitor="limit", rule="task_metric")
    assert (incident["subject"], incident["threshold"], incident["opened_window_start"]) == (
        "recall",
        0.9,
        day(1),
    )


def test_values_outside_declared_bounds(project):
    assert spans(project, "bounded") == [("broken_values", "b", day(10), day(10), day(11))]


def test_a_silent_log_is_not_healthy(project):
    assert spans(project, "silent") == [("stale_log", "all", day(20), day(20), None)]
    assert standing(project, "silent") == ("watch", "none")


def test_a_monitor_overrides_a_rule(project):
    assert project.row("incidents", monitor="overridden")["severity"] == "page"


def test_findings_warn_and_do_not_fail(project):
    assert project.first_build.statuses["driftgauge_has_no_open_incidents"] == "warn"


def test_a_changed_threshold_rescans_nothing_and_fail_on_fails(project, tmp_path):
    own = Project(tmp_path)
    monitor = project.monitors["unlabelled"]
    own.build({"m": monitor}, as_of=day(DAYS), lookback_days=0, fail_on="page")
    assert len(own.rows("incidents")) == 2

    looser = monitor | {"rules": {"feature_drift": {"threshold": 9}}}
    own.build({"m": looser}, as_of=day(DAYS), lookback_days=0, fail_on="ticket")
    assert own.rows("plan") == own.rows("incidents") == []
    assert {row["threshold"] for row in own.sql("from driftgauge_store__incidents")} == {0.2}

    failed = own.build({"m": monitor}, as_of=day(DAYS), lookback_days=0, fail_on="ticket", succeeds=False)
    assert failed.statuses["driftgauge_fail_on"] == "fail"
