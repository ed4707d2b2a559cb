import json

import pytest


@pytest.mark.parametrize(
    ("moment", "arguments", "status"),
    [
        ("day 9", [], 1),
        ("day 9", ["--fail-on", "page"], 1),
        ("day 9", ["--fail-on", "never"], 0),
        ("day 14", [], 1),
        ("day 14", ["--fail-on", "page"], 0),
        ("day 14", ["--gate", "better"], 0),
        ("day 14", ["--gate", "better", "--monitor", "churn"], 1),
        ("day 14", ["--gate", "worse"], 1),
        ("day 14", ["--gate", "beter"], 2),
        ("day 14", ["--monitor", "chrun"], 2),
    ],
)
def test_exit_status(deployment, moment, arguments, status):
    assert deployment.at(moment).run("check", *arguments).status == status


def test_text_gives_the_verdict_and_keeps_a_logged_line_break_visible(deployment):
    text = deployment.at("day 9").run("check").out
    assert text.startswith("churn: Fix the pipeline (a pipeline bug), day of ")
    assert "[page] unseen_categories on plan, since 9 Mar 2026" in text
    assert "</script>\\n<!channel>" in text
    assert "null_rate" not in text
    assert "Gate worse: not passed" in text
    assert text.endswith("Check failed: 1 open page, 1 open ticket.\n")


def test_json_agrees_with_the_tables(deployment):
    document = json.loads(deployment.at("day 9").run("check", "--format", "json").out)
    [status], [monitor] = deployment.rows("from driftgauge__status"), document["monitors"]
    incidents = deployment.rows("from driftgauge__incidents where resolved_window_start is null")

    assert document["passed"] is False
    assert all(monitor[name] == status[name] for name in ("verdict", "diagnosis", "summary", "open_pages"))
    assert monitor["verdict_window_start"] == status["verdict_window_start"].isoformat()
    assert {i["incident_id"]: i["summary"] for i in monitor["incidents"]} == {
        i["incident_id"]: i["summary"] for i in incidents
    }
    assert {gate["gate"]: gate["passed"] for gate in document["gates"]} == {"better": True, "worse": False}
