"""Events that look alike, or follow one another, each get their own verdict."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from harness import Project, day
from traffic import DAYS, log, on, watcher

LASTING = range(10, DAYS)
LABELLED = {"score": "score", "label": "label"}
# For a log that starts two weeks early, and is its own reference.
PERIOD = {"days": range(-14, DAYS), "reference": {"from": day(-14).date(), "to": day(-1).date()}}


def blind(frame):
    return expit(2 * frame["b"])


def launch_then_recode(frame, number, _):
    frame = frame.assign(plan=np.where((frame.index < 100) & (number >= 10), "new", "old"))
    return frame.assign(kind=frame["kind"].replace("x", "X")) if number >= 13 else frame


def release(is_served, is_bad):
    """Kind x is harder to predict than the others."""

    def change(frame, number, rng):
        odds = np.where(frame["kind"] == "x", 0.8, 3) * frame["a"]
        frame = frame.assign(score=expit(odds), label=rng.random(len(frame)) < expit(odds))
        is_new = np.broadcast_to(is_served(frame, number), len(frame))
        score = frame["score"].mask(is_new & is_bad, 1 - frame["score"])
        return frame.assign(version=np.where(is_new, "v2", "v1"), score=score)

    return change


def to_kind_x(frame, number):
    return (frame["kind"] == "x") & (number >= 10)


def timeouts(frame, number, _):
    failed = (frame.index < 90) & (number >= 10)
    return frame.assign(failed=failed, score=frame["score"].mask(failed))


def mostly_zero(frame, number, _):
    return frame.assign(b=frame["b"].where((frame["b"] > 1) & (number < 10), 0))


def sign_flip(frame, number, _):
    return frame.assign(b=np.exp(frame["b"]) * (-1 if number >= 10 else 1))


def flattening_model(frame, number, rng):
    """A regression that is too low for large inputs, as trees are."""
    a = frame["a"] + 1.5 * (number >= 10)
    return frame.assign(a=a, amount=10 + a + rng.normal(0, 0.2, len(a)), guess=10 + a.clip(upper=1.5))


def drift_then_bug(frame, number, _):
    frame = frame.assign(score=expit(2 * frame["a"] + 1.5 * (number >= 5)))
    return frame.assign(b=np.nan) if number >= 10 else frame


def monitors_in(project):
    watch, rows = watcher(project), log(1)
    labels = rows[["id", "label"]].assign(known_at=rows["at"] + pd.Timedelta(hours=5))

    def labels_until(number, **settings):
        given = project.file(f"labels_{number}", labels[rows["at"] < day(number)]) | settings
        return LABELLED | {"id": "id", "labels": given}

    versions = LABELLED | PERIOD | {"model_version": "version", "segments": ["kind"], "count": 2000}
    launch = {"categorical": ["kind", "plan"], "known_changes": [{"date": day(10).date()}]}
    return dict(
        [
            watch("bug_fixed", on(range(20, DAYS - 1), a=np.nan, score=blind), **LABELLED),
            watch("harm_outlasts_bug", lambda frame, number, _: frame.assign(
                a=frame["a"].mask(np.full(len(frame), 20 <= number < 23)), score=blind(frame)
            ) if number >= 20 else None, **LABELLED),
            watch("labels_stop", **labels_until(12, known_at="known_at")),
            watch("labels_weekly", **labels_until(22, known_at="known_at")),
            watch("labels_undated", **labels_until(12)),
            watch("launch_then_recode", launch_then_recode, launch_then_recode, **launch),
            watch("bad_from_the_start", release(lambda _, number: number >= 0, is_bad=True), **versions),
            watch("routed", release(to_kind_x, is_bad=False), **versions),
            watch("routed_and_bad", release(to_kind_x, is_bad=True), **versions),
            watch("sank_on_its_third_day", lambda frame, number, _: frame.assign(
                version="v2" if number >= 10 else "v1", score=blind(frame) if number >= 12 else frame["score"]
            ), model_version="version", **LABELLED),
            watch("loaded_thrice", lambda frame, number, _: pd.concat([frame] * 3) if number == 10 else None, id="id"),
            watch("timeouts", timeouts, timeouts, score="score", serving={"error": "failed"}),
            watch("all_zero", mostly_zero, mostly_zero),
            watch("sign_flip", sign_flip, sign_flip),
            watch("flattening", flattening_model, flattening_model, task="regression", prediction="guess", label="amount"),
            watch("few_from_the_start", lambda frame, number, _: frame[::4] if number >= 0 else None, **PERIOD),
            watch("vanished", lambda frame, number, _: frame[frame["kind"] != "z"] if number >= 10 else None),
            watch("drift_then_bug", drift_then_bug, score="score"),
            watch("unscored_reference", None, lambda frame, *_: frame.drop(columns="score"), score="score"),
            watch("rare", lambda frame, number, rng: frame.assign(
                score=np.where(rng.random(len(frame)) < (0.11 if number >= 14 else 1), blind(frame), frame["score"])
            ) if number >= 10 else None, count=100, **LABELLED),
        ]
    )  # fmt: skip


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("causes"))
    project.build(monitors_in(project), as_of=day(DAYS))
    return project


@pytest.mark.parametrize(
    ("monitor", "verdict", "diagnosis", "words"),
    [
        ("bug_fixed", "watch", "none", ""),
        ("harm_outlasts_bug", "retrain", "concept_drift", "AUC"),
        ("labels_stop", "watch", "none", "Labels have stopped coming"),
        ("labels_weekly", "healthy", "none", ""),
        ("labels_undated", "healthy", "none", "No prediction since 14 March 2026 has a label"),
        ("launch_then_recode", "fix_pipeline", "pipeline_bug", "`X`, in place of `x`"),
        ("bad_from_the_start", "roll_back", "bad_release", "for version v1"),
        ("routed_and_bad", "roll_back", "bad_release", "for version v1"),
        ("sank_on_its_third_day", "retrain", "concept_drift", "AUC"),
        ("timeouts", "fix_serving", "serving_fault", "15% of requests fail"),
        ("all_zero", "fix_pipeline", "pipeline_bug", "`b` is stuck at 0"),
        ("sign_flip", "fix_pipeline", "pipeline_bug", "`b` has had its sign flipped"),
        ("flattening", "retrain", "data_drift", "MAE"),
        ("vanished", "watch", "data_drift", "to 0% of rows"),
        ("unscored_reference", "healthy", "none", "prediction drift is not measured"),
    ],
)
def test_the_standing_verdict(project, monitor, verdict, diagnosis, words):
    status = project.row("status", monitor=monitor)
    assert (status["verdict"], status["diagnosis"]) == (verdict, diagnosis), status["summary"]
    assert words in status["summary"]


def test_a_version_that_is_given_harder_traffic_is_no_fault(project):
    assert [row["summary"] for row in project.rows("incidents", monitor="routed")] == []
    assert project.row("status", monitor="routed")["verdict"] == "healthy"


def test_a_reference_period_gives_the_usual_volume(project):
    incident = project.row("incidents", monitor="few_from_the_start")
    assert (incident["rule"], incident["opened_window_start"]) == ("volume", day(0))


def test_a_repeated_load_is_one_incident(project):
    assert project.row("incidents", monitor="loaded_thrice")["rule"] == "duplicate_ids"


def test_drift_that_came_first_is_no_symptom(project):
    assert "also shows" not in project.row("incidents", monitor="drift_then_bug", rule="null_rate")["summary"]


def test_a_metric_past_its_threshold_does_not_resolve_its_incident(project):
    signals = project.rows("signals", monitor="rare", rule="task_metric")
    later = sorted((row["window_start"], row["is_large"], row["is_breach"]) for row in signals)[14:]
    pairs = list(pairwise(later))
    first_without_breach = next(second[0] for first, second in pairs if not (first[2] or second[2]))
    first_clean = next((second[0] for first, second in pairs if not (first[1] or second[1])), None)
    assert first_clean != first_without_breach
    assert project.row("verdicts", monitor="rare", window_start=first_without_breach)["verdict"] == "retrain"
