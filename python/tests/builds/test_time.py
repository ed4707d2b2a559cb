"""Clocks and calendars: which window each row lands in."""

import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import yaml

from harness import Project, assert_holds, day, days_of, monitor, times

NEW_YORK = "America/New_York"
AS_OF = datetime(2026, 11, 3, 17, tzinfo=UTC)  # noon in New York


def every(minutes, first, last):
    return pd.date_range(first, last, freq=f"{minutes}min", tz="UTC", inclusive="left", unit="us")


SPRING, AUTUMN = (
    every(10, "2026-03-07 05:00", "2026-03-10 04:00"),
    every(10, "2026-10-31 04:00", "2026-11-05"),
)
MICROSECONDS = SPRING.asi8
FORMS = {
    "instant": SPRING,
    "offset_text": [moment.isoformat() for moment in SPRING.tz_convert("Pacific/Honolulu")],
    "zulu_text": SPRING.strftime("%Y-%m-%dT%H:%M:%SZ"),
    "wall_clock": SPRING.tz_convert(NEW_YORK).tz_localize(None),
    "wall_clock_text": SPRING.tz_convert(NEW_YORK).strftime("%Y-%m-%d %H:%M:%S"),
    "date": SPRING.tz_convert(NEW_YORK).date,
    "seconds": MICROSECONDS // 10**6,
    "fractional_seconds": MICROSECONDS / 10**6 + 0.25,
    "milliseconds": MICROSECONDS // 1000,
    "nanoseconds": MICROSECONDS * 1000,
}
STRAYS = [None, None, None, datetime(1970, 1, 1), datetime(1970, 1, 1), datetime(9999, 12, 31)]
LONG = every(45, "2025-12-20", "2026-03-10")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("time"))
    reference = project.file("reference", {"x": np.arange(200.0)})

    def watching(name, moments, **settings):
        log = project.file(name, {"served_at": pa.array(moments), "x": np.arange(len(moments), dtype=float)})
        return monitor(log, reference, numeric=["x"], **settings)

    rising = days_of(lambda count: {"x": np.zeros(count)}, range(6))
    rising["x"] = rising.served_at.dt.day.astype(float)
    rising = project.file("rising", rising)
    monitors = {name: watching(name, moments, timezone=NEW_YORK) for name, moments in FORMS.items()} | {
        "autumn": watching("autumn", AUTUMN, timezone=NEW_YORK),
        "autumn_hours": watching("autumn", AUTUMN, timezone=NEW_YORK, window="hour"),
        "spring_hours": watching("instant", SPRING, timezone=NEW_YORK, window="hour"),
        "kathmandu": watching("long", LONG, timezone="Asia/Kathmandu", window="week"),
        "months": watching("long", LONG, timezone="Australia/Lord_Howe", window="month"),
        "strays": watching("strays", [*times(0, 200).to_pydatetime(), *STRAYS]),
        "gap": watching("gap", times(0, 200).append(times(3, 200))),
        "period": monitor(
            rising, {"from": day(2).date(), "to": day(3).date()}, numeric=["x"], start=day(0).date()
        ),
        "after_period": monitor(rising, {"from": day(2).date(), "to": day(3).date()}, numeric=["x"]),
    }
    # Neither the machine's zone nor the session's may decide anything.
    profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
    profiles["driftgauge"]["outputs"]["duckdb"]["settings"] = {"TimeZone": "Asia/Tokyo"}
    (project.folder / "profiles.yml").write_text(yaml.safe_dump(profiles))
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", "Pacific/Auckland")
            time.tzset()
            project.build(monitors, as_of=AS_OF.isoformat())
    finally:
        time.tzset()
    return project


def windows(project, name, column="row_count"):
    return {row["window_start"]: row[column] for row in project.rows("windows", monitor=name)}


def tally(moments, zone, period):
    local = moments[moments <= AS_OF].tz_convert(ZoneInfo(zone)).tz_localize(None)
    return Counter(local.to_period(period).start_time.to_pydatetime())


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_time_lands_in_its_local_day(project, form):
    expected = {day(5): 24 * 6, day(6): 23 * 6, day(7): 24 * 6}
    assert windows(project, form) == expected
    measured = project.rows("feature_drift", monitor=form)
    assert [row["mean"] for row in measured] == pytest.approx([71.5, 144 + 68.5, 282 + 71.5])


def test_days_are_23_and_25_hours_long_when_the_clocks_change(project):
    assert windows(project, "instant", "duration_seconds")[day(6)] == pytest.approx(23 * 3600)
    assert windows(project, "autumn", "duration_seconds")[datetime(2026, 11, 1)] == pytest.approx(25 * 3600)
    assert windows(project, "autumn")[datetime(2026, 11, 1)] == 25 * 6


@pytest.mark.parametrize(
    ("name", "moments", "zone", "period"),
    [
        ("autumn", AUTUMN, NEW_YORK, "D"),
        ("autumn_hours", AUTUMN, NEW_YORK, "h"),
        ("spring_hours", SPRING, NEW_YORK, "h"),
        ("kathmandu", LONG, "Asia/Kathmandu", "W-SUN"),
        ("months", LONG, "Australia/Lord_Howe", "M"),
    ],
)
def test_each_row_is_in_exactly_one_window(project, name, moments, zone, period):
    expected = tally(moments, zone, period)
    assert windows(project, name) == expected
    assert {
        row["window_start"]: row["row_count"] for row in project.rows("data_quality", monitor=name)
    } == expected


@pytest.mark.parametrize("name", ["autumn_hours", "spring_hours"])
def test_steady_traffic_has_a_steady_rate_over_a_clock_change(project, name):
    rates = [row["requests_per_second"] for row in project.rows("service_health", monitor=name)][:-1]
    assert rates == pytest.approx([1 / 600] * len(rates))


def test_rows_after_as_of_do_not_exist_yet(project):
    *_, closed, latest = project.rows("windows", monitor="autumn")
    assert closed["status"] == "complete"
    assert_holds(latest, {"window_start": datetime(2026, 11, 3), "status": "open", "row_count": 12 * 6 + 1})


def test_stray_timestamps_make_no_windows(project):
    assert windows(project, "strays") == {day(0): 200}


def test_stray_timestamps_are_counted_in_the_status(project):
    notes = project.row("status", monitor="strays")["notes"]
    assert "6 of the log's 206 rows" in notes
    assert "3 NULL or unreadable, 2 before 1980, 1 in the future" in notes


def test_days_without_rows_are_empty_windows(project):
    assert list(windows(project, "gap", "status").values()) == ["complete", "empty", "empty", "complete"]
    assert [row["request_count"] for row in project.rows("service_health", monitor="gap")] == [200, 0, 0, 200]


def test_no_window_is_compared_with_a_period_that_includes_it(project):
    assert list(windows(project, "period")) == [day(0), day(1), day(4), day(5)]
    assert {row["reference_mean"] for row in project.rows("feature_drift", monitor="period")} == {4.5}


def test_windows_start_the_day_after_a_reference_period(project):
    assert windows(project, "after_period", "window_end") == {
        start: start + timedelta(days=1) for start in (day(4), day(5))
    }
