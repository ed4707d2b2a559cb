from importlib.util import find_spec

import pytest

from driftgauge.evidently.rows import fetch_comparison
from driftgauge.warehouse import Location, connect
from harness import day

HAS_EXTRA = find_spec("evidently") is not None


def test_the_rows_are_the_windows_own_with_their_labels(deployment, story):
    with connect(Location(deployment.at("day 14").folder)) as warehouse:
        comparison = fetch_comparison(warehouse, None, day(7, hours=5), max_rows=1500)
    logged = story.log[story.log["served_at"].dt.date == day(7).date()]
    fetched = comparison.current.set_index("request_id")["label"].to_dict()
    assert fetched == dict(zip(logged["id"].astype(str), logged["churned"].astype(str), strict=True))
    assert len(comparison.reference) == 1500


@pytest.mark.skipif(HAS_EXTRA, reason="the evidently extra is installed")
def test_without_the_extra_it_says_how_to_get_it(run):
    outcome = run("evidently")
    assert outcome.status == 2 and "driftgauge[evidently]" in outcome.err


@pytest.mark.skipif(not HAS_EXTRA, reason="the evidently extra is not installed")
def test_both_reports_are_written_and_safe_to_open(deployment, visit):
    folder = deployment.at("day 14").folder
    assert "windows run from 2026-03-02" in deployment.run("evidently", "--window", "2025-01-01").err
    outcome = deployment.run("evidently", "--window", "2026-03-09", "--output-dir", folder)
    assert outcome.status == 0, outcome.err
    assert "400 labelled rows" in outcome.out

    drift = visit(folder / "churn-2026-03-09-drift.html", ready="text=Dataset Drift is detected")
    assert "threshold is 0.3" in drift.inner_text("body")
    visit(folder / "churn-2026-03-09-classification.html", ready="text=Accuracy")
