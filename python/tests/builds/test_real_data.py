"""Four public data sets, against their published figures and against numpy, scipy and scikit-learn.

DRIFTGAUGE_DATA names the folder that holds them.
"""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest

import oracles
from harness import Project, assert_holds, real_data

FLIGHT_NUMBERS = ["dep_delay", "distance", "hour", "temp", "wind_speed", "precip", "visib"]
FLIGHT_CATEGORIES = ["carrier", "origin", "dest"]
JANUARY, JUNE = datetime(2016, 1, 1), datetime(2016, 6, 1)


def path(name, part):
    return {"path": str(real_data(name) / f"{part}.parquet")}


def read(name, part):
    return pd.read_parquet(path(name, part)["path"])


def watching(name, timestamp, **settings):
    return {"log": path(name, "log"), "reference": path(name, "reference"), "timestamp": timestamp} | settings


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """The hotel's January as it looked on 1 March 2016, and then the project with everything in it."""
    flights = watching("flights", "scheduled_at", timezone="America/New_York", segments=["origin"])
    flights |= {
        "numeric": FLIGHT_NUMBERS,
        "categorical": FLIGHT_CATEGORIES,
        "score": "p_late",
        "label": "late",
    }
    flights |= {"id": "flight_id", "labels": path("flights", "labels") | {"known_at": "known_at"}}
    hotel = watching("hotel", "booked_on", window="month", segments=["hotel"], numeric=["lead_time", "adr"])
    hotel |= {"categorical": ["agent", "company"], "score": "p_cancel", "label": "is_canceled"}
    hotel |= {"id": "booking_id", "labels": path("hotel", "labels") | {"known_at": "known_on"}}
    bikes = watching("bikes", "hour_start", window="week", segments=["workingday"], numeric=["temp"])
    bikes |= {"task": "regression", "prediction": "predicted_rentals", "label": "rentals"}
    speeches = watching("speeches", "served_at", embeddings=["embedding"])

    project = Project(tmp_path_factory.mktemp("real"))
    project.build({"hotel": hotel}, as_of="2016-03-01T12:00:00")
    early = project.row("label_drift", window_start=JANUARY, **{"class": "1"})
    project.build({"flights": flights, "hotel": hotel, "bikes": bikes, "speeches": speeches})
    return early, project


@pytest.fixture
def project(builds):
    return builds[1]


def by_window(name, timestamp, period, key=None):
    log = read(name, "log")
    moments = pd.to_datetime(log[timestamp])
    if moments.dt.tz:
        moments = moments.dt.tz_convert("America/New_York").dt.tz_localize(None)
    log["window_start"] = moments.dt.to_period(period).dt.start_time
    return log.merge(read(name, "labels"), on=key, how="left") if key else log


def test_flights_have_their_published_figures(project):
    def on(table, month, number, **where):
        return project.row(table, monitor="flights", window_start=datetime(2013, month, number), **where)

    assert len(project.rows("windows", monitor="flights")) == 334
    assert on("windows", 7, 15)["row_count"] == 999
    assert_holds(on("feature_drift", 7, 15, column_name="temp"), {"psi": 6.488519, "ks": 1.0}, 5e-7)
    assert_holds(on("feature_drift", 7, 15, column_name="distance"), {"psi": 0.023109, "ks": 0.027569}, 5e-7)
    assert_holds(on("prediction_drift", 7, 15, output_name="p_late"), {"psi": 0.058416, "ks": 0.084159}, 5e-7)
    assert_holds(on("performance", 7, 15, metric="auc"), {"reference_value": 0.915}, 5e-4)
    for number, rate in [(8, 0.5075), (9, 0.5746)]:
        row = on("data_quality", 2, number, column_name="dep_delay")
        assert (round(row["null_rate"], 4), round(row["reference_null_rate"], 3)) == (rate, 0.019)
    destinations = project.rows("data_quality", monitor="flights", column_name="dest")
    assert sum(row["unseen_rate"] * row["row_count"] for row in destinations) == pytest.approx(1430)


@pytest.mark.parametrize("column", [*FLIGHT_NUMBERS, *FLIGHT_CATEGORIES, "p_late"])
def test_every_flight_distance_matches_scipy(project, column):
    table, key = (
        ("prediction_drift", "output_name") if column == "p_late" else ("feature_drift", "column_name")
    )
    found = {row["window_start"]: row for row in project.rows(table, monitor="flights", **{key: column})}
    oracle = oracles.category_drift if column in FLIGHT_CATEGORIES else oracles.numeric_drift
    reference = read("flights", "reference")[column]
    for start, window in by_window("flights", "scheduled_at", "D").groupby("window_start")[column]:
        assert_holds(found.pop(start), oracle(reference, window) if window.count() else {"psi": None}, 1e-6)
    assert not found


@pytest.mark.parametrize(
    ("name", "windowing", "segment", "label", "output"),
    [
        ("flights", ("scheduled_at", "D", "flight_id"), "origin", "late", "p_late"),
        ("hotel", ("booked_on", "M", "booking_id"), "hotel", "is_canceled", "p_cancel"),
        ("bikes", ("hour_start", "W-SUN"), "workingday", "rentals", "predicted_rentals"),
    ],
)
def test_every_metric_matches_scikit_learn(project, name, windowing, segment, label, output):
    found = {}
    for row in project.rows("performance", monitor=name, slice_key=...):
        found.setdefault((row["window_start"], row["slice_value"]), {})[row["metric"], row["class"]] = row[
            "value"
        ]
    log = by_window(name, *windowing).dropna(subset=label).assign(all="all")
    oracle = oracles.regression if name == "bikes" else oracles.binary
    for column in ["all", segment]:
        for (start, value), rows in log.groupby(["window_start", column]):
            assert_holds(found[start, str(value)], oracle(rows[label].to_numpy(), rows[output].to_numpy()))


def test_the_hotels_january_is_provisional_on_the_first_of_march(builds):
    assert_holds(builds[0], {"labelled_count": 3464, "is_provisional": True, "rate": 0.506}, 5e-4)


def test_the_hotels_model_has_decayed_by_june(project):
    for start, auc in [(JANUARY, 0.858), (JUNE, 0.709)]:
        row = project.row("performance", monitor="hotel", window_start=start, metric="auc")
        assert_holds(row, {"value": auc, "reference_value": 0.961, "is_provisional": False}, 5e-4)


def test_regression_has_a_reference_value_and_no_estimate(project):
    rows = project.rows("performance", monitor="bikes", metric="mae")
    assert {(round(row["reference_value"], 3), row["estimated_value"]) for row in rows} == {(29.161, None)}
    mean = np.average([row["value"] for row in rows], weights=[row["labelled_count"] for row in rows])
    assert mean == pytest.approx(89.249, abs=5e-4)


def test_speeches_have_their_published_figures(project):
    rows = pd.DataFrame(project.rows("embedding_drift", monitor="speeches"))
    assert_holds(rows.iloc[0], {"sigma": 1.290149, "reference_mean_cosine_distance": 0.583447}, 1e-6)
    mmd, distance = rows.mmd.round(5), rows.mean_cosine_distance.round(3)
    assert (mmd[:6].min(), mmd[:6].max(), distance[:6].min(), distance[:6].max()) == (
        -0.00016,
        0.00003,
        0.584,
        0.595,
    )
    assert list(mmd[6:]) == [
        0.00033,
        0.00009,
        0.00596,
        0.0058,
        0.01627,
        0.01658,
        0.02767,
        0.02914,
        0.03967,
        0.03844,
    ]
    assert list(distance[6:]) == [0.608, 0.593, 0.569, 0.568, 0.643, 0.639, 0.723, 0.723, 0.702, 0.697]
    assert rows.share_beyond_p99.max() < 0.03
