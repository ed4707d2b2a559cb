"""The report, in a real browser. The `visit` fixture fails a test on any console error or request."""

import re
from datetime import datetime

import numpy as np
import pyarrow as pa
import pytest

from driftgauge import report
from driftgauge.report.budget import fair_shares, windows_that_fit
from driftgauge.report.series import to_series

SECTIONS = [
    "incidents",
    "features",
    "predictions",
    "performance",
    "quality",
    "embeddings",
    "service",
    "gates",
]


@pytest.fixture
def write(deployment):
    def write(*arguments):
        path = deployment.folder / "out" / "report.html"
        outcome = deployment.at("day 14").run("report", "--output", path, *arguments)
        assert outcome.status == 0, outcome.err
        return path

    return write


def drawn(page, figure, axis="y"):
    """What a chart was given, by the name of each trace."""
    traces = page.locator(f"{figure} .plot").evaluate(
        f"plot => plot.data.map(trace => [trace.name, trace.{axis}])"
    )
    return dict(traces)


def test_the_charts_show_the_tables_and_the_controls_move_them(deployment, write, visit):
    def column(name, table, where):
        rows = deployment.rows(
            f"select {name} as value from driftgauge__{table} where {where} order by {order}"
        )
        return pytest.approx([row["value"] for row in rows], rel=5e-3, abs=5e-4)

    # Far from UTC, where reading a window as an instant would move it to the day before.
    page = visit(write(), timezone_id="Pacific/Honolulu")
    assert all(page.locator(f"#{section}").is_visible() for section in SECTIONS)
    assert page.inner_text("#window-name") == "15 Mar 2026"

    order = "window_start"
    assert drawn(page, "#feature-trend")["PSI"] == column(
        "psi", "feature_drift", "column_name = 'spend' and slice_key = 'all'"
    )
    auc = drawn(page, "#metric-trend")
    assert {"95% interval", "Estimated", "Threshold", "Reference"} <= auc.keys()
    for trace, is_provisional in (("Realised", False), ("Provisional", True)):
        where = f"metric = 'auc' and slice_key = 'all' and is_provisional = {is_provisional}"
        assert [value for value in auc[trace] if value] == column("value", "performance", where)

    page.select_option("#pick-slice", "region = EU")
    page.select_option("#pick-feature", "tenure")
    page.click("#earlier")
    order = "bin_index"
    cell = "column_name = 'tenure' and slice_value = 'EU' and window_start = '2026-03-14'"
    assert re.search(r"\[\d\d(\.\d)?, \d\d(\.\d)?\)", page.text_content("#feature-histogram")), (
        "edges are short"
    )
    assert drawn(page, "#feature-histogram", "x") == {
        "Reference": column("reference_share", "histograms", cell),
        "14 Mar 2026": column("share", "histograms", cell),
    }

    cells = page.locator("#heat-map .nsewdrag")
    cells.scroll_into_view_if_needed()
    box = cells.bounding_box()
    cells.click(position={"x": box["width"] * 4.5 / 14, "y": box["height"] / 6}, force=True)
    page.wait_for_selector("#window-name:has-text('6 Mar 2026')")
    assert page.input_value("#pick-feature") == "spend"

    page.reload()
    page.wait_for_selector("#window-name:has-text('6 Mar 2026')")
    assert page.input_value("#pick-slice") == "region = EU"


def test_on_a_phone_a_link_opens_its_incident_and_markup_stays_text(deployment, write, visit):
    path = write()
    [incident] = deployment.rows("from driftgauge__incidents where rule = 'unseen_categories'")
    page = visit(path, f"#incident={incident['incident_id']}", viewport={"width": 375, "height": 700})

    opened = page.locator(".incident[open]")
    assert 0 < opened.bounding_box()["y"] < 700
    assert "<script>" in incident["summary"] and incident["summary"].replace("`", "") in opened.text_content()
    assert page.inner_text("#window-name") == "9 Mar 2026"
    assert "<b>other</b>" in page.locator("#feature-histogram").text_content()

    opened.get_by_text("See the evidence").click()
    page.wait_for_function(
        "() => Math.abs(document.getElementById('quality').getBoundingClientRect().top) < 200"
    )
    assert "<script>" in page.inner_text("#quality-table")
    page.select_option("#pick-slice", index=1)
    assert "<img" in page.input_value("#pick-slice")
    assert page.locator("main img, main script, main b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_verdict_shows_without_scripts(deployment, write, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto(write().as_uri())
    [status] = deployment.rows("from driftgauge__status")
    card = page.inner_text(".card")
    assert "Watch" in card and status["summary"].replace("`", "") in card and status["action"] in card
    assert "Not passed" in page.inner_text("#gates")
    page.close()


def test_what_does_not_fit_is_left_out_and_said(write, visit, monkeypatch):
    monkeypatch.setattr(report, "ROOMS", (1, 0.0008))
    monkeypatch.setattr(report, "LARGEST_BYTES", 1)
    monkeypatch.setattr(report.payload, "MOST_SLICES", 1)
    page = visit(write("--until", "2026-03-13"))
    assert "Slices: 1 of 2" in page.inner_text("#incidents .left-out")
    assert "end on 2026-03-13" in page.inner_text("#incidents .left-out")
    assert "Histograms: the latest" in page.inner_text("#features .left-out")
    assert page.locator("#feature-histogram .plot").is_visible()
    page.fill("#pick-window", "0")
    assert "left out" in page.inner_text("#feature-histogram")


def test_a_monitor_with_no_windows_still_has_a_page(write, visit):
    page = visit(write("--until", "2020-01-01"))
    assert page.locator("#incidents").is_visible() and not page.locator("#features").is_visible()


def test_an_output_that_cannot_be_written_is_one_line(deployment):
    outcome = deployment.at("day 14").run("report", "--output", deployment.database / "report.html")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert "Cannot write" in outcome.err


def test_a_small_monitor_keeps_everything_beside_a_large_one():
    shares = fair_shares(
        100, {"small": 10, "large": 900, "its slices": 900}, {"small": 3, "large": 2, "its slices": 1}
    )
    assert shares == {"small": 10, "large": 60, "its slices": 30}


def test_an_incidents_window_is_kept_however_old():
    days = [datetime(2026, 1, number) for number in range(1, 11)]
    assert windows_that_fit(dict.fromkeys(days, 10), 35, [days[1], days[2]]) == (
        [days[9], days[8]],
        [days[1]],
    )


def test_rounding_keeps_a_large_means_spread():
    days = np.array(["2026-01-01", "2026-01-02"], dtype="datetime64[us]")
    table = pa.table(
        {"key": ["a", "a"], "window_start": days, "mean": [1.7e9 + 0.25, 0.0], "stddev": [1.0, None]}
    )
    assert to_series(table, ["key"], days) == [
        {"key": "a", "steps": [0, 1], "mean": [1.7e9 + 0.25, 0.0], "stddev": [1.0, None]}
    ]
