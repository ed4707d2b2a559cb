"""Few alerts: none when nothing changes, and a readable handful on real data."""

from datetime import datetime

import pytest

from drill import quiet_year
from harness import Project, day, real_data


def test_a_year_without_change_opens_at_most_one_incident(tmp_path):
    project = Project(tmp_path)
    shapes = {"small": (200, []), "small_segments": (200, ["c0", "c1"]), "medium_segments": (1000, ["c2"])}
    project.build(
        {name: quiet_year(project, name, seed, *shape) for seed, (name, shape) in enumerate(shapes.items())},
        as_of=day(365),
    )
    for name in shapes:
        assert len(project.rows("verdicts", monitor=name)) == 365
        assert len(project.rows("incidents", monitor=name)) <= 1, project.rows("incidents", monitor=name)


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    def files(name, known_at=None):
        found = {part: {"path": str(real_data(name) / f"{part}.parquet")} for part in ("log", "reference")}
        return found | (
            {"labels": {"path": str(real_data(name) / "labels.parquet"), "known_at": known_at}}
            if known_at
            else {}
        )

    monitors = {
        "flights": files("flights", "known_at")
        | {
            "timestamp": "scheduled_at",
            "timezone": "America/New_York",
            "score": "p_late",
            "id": "flight_id",
            "label": "late",
        }
        | {
            "numeric": ["dep_delay", "distance", "hour", "temp", "wind_speed", "precip", "visib"],
            "categorical": ["carrier", "origin", "dest"],
        },
        "hotel": files("hotel", "known_on")
        | {
            "timestamp": "booked_on",
            "window": "month",
            "score": "p_cancel",
            "id": "booking_id",
            "label": "is_canceled",
        }
        | {
            "numeric": ["lead_time", "adr", "adults"],
            "categorical": ["hotel", "deposit_type", "customer_type"],
        },
        "bikes": files("bikes")
        | {
            "timestamp": "hour_start",
            "window": "week",
            "task": "regression",
            "prediction": "predicted_rentals",
            "label": "rentals",
        }
        | {"numeric": ["hr", "temp", "hum", "windspeed"], "categorical": ["workingday", "weathersit"]},
    }
    project = Project(tmp_path_factory.mktemp("real"))
    project.build({"hotel": monitors["hotel"]}, as_of="2016-04-01T12:00:00")
    project.early_hotel = project.rows("signals", monitor="hotel", rule="task_metric")
    project.build(monitors)
    return project


def test_a_sound_model_in_changing_weather_raises_few_incidents(real):
    incidents = real.rows("incidents", monitor="flights")
    assert len(incidents) <= 30
    assert sum(row["severity"] == "page" for row in incidents) <= 4
    assert not [row for row in incidents if row["rule"] == "broken_values"]


def test_the_blizzard_is_an_incident(real):
    blizzard = real.row(
        "incidents", monitor="flights", subject="dep_delay", first_window_start=datetime(2013, 2, 8)
    )
    assert blizzard["rule"] == "null_rate"


def test_the_hotel_decay_pages_once_and_not_on_provisional_labels(real):
    assert real.early_hotel == []
    assert real.row("incidents", monitor="hotel", severity="page")["rule"] == "task_metric"


def test_more_demand_for_bikes_is_not_blamed_on_the_weather(real):
    status = real.row("status", monitor="bikes")
    assert (status["verdict"], status["diagnosis"]) == ("retrain", "concept_drift")
