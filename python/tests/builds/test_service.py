"""The health of the service, and the rates of flags and proxies."""

import numpy as np
import pandas as pd
import pytest

from harness import Project, assert_holds, day, days_of, monitor

rng = np.random.default_rng(9)


def traffic(count):
    return {
        "region": rng.choice(["north", "south"], count),
        "latency": np.where(rng.random(count) < 0.05, np.nan, rng.lognormal(3, 1, count)),
        "failed": pd.array(rng.choice([True, False, None], count, p=[0.03, 0.9, 0.07]), "boolean"),
        "undecodable": rng.choice([0, 1], count, p=[0.98, 0.02]),
        "fell_back": rng.choice(["no", "Yes"], count, p=[0.9, 0.1]),
        "retries": rng.poisson(0.2, count),
    }


REFERENCE, LOG = pd.DataFrame(traffic(1000)), days_of(traffic, [0, 1], 5000)
SLICES = {
    "all": (LOG[:5000], REFERENCE),
    "south": (LOG[:5000].query("region == 'south'"), REFERENCE.query("region == 'south'")),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("service"))
    serving = {
        "latency_ms": "latency",
        "error": "failed",
        "decode_failed": "undecodable",
        "flags": ["fell_back"],
    }
    relations = project.table("log", LOG), project.table("training", REFERENCE)
    watched = monitor(*relations, segments=["region"], serving=serving, proxies=["retries"])
    project.build({"api": watched}, as_of=day(1, hours=6))
    return project


@pytest.mark.parametrize("name", SLICES)
def test_requests_latency_and_errors(project, name):
    rows, _ = SLICES[name]
    assert_holds(
        project.row("service_health", window_start=day(0), slice_key=..., slice_value=name),
        {
            "request_count": len(rows),
            "requests_per_second": len(rows) / 86_400,
            "latency_p50_ms": np.nanpercentile(rows.latency, 50),
            "latency_p99_ms": np.nanpercentile(rows.latency, 99),
            "error_rate": rows.failed.sum() / len(rows),
            "decode_failure_rate": rows.undecodable.mean(),
        },
    )


def test_an_open_window_has_the_rate_of_its_hours_so_far(project):
    row = project.row("service_health", window_start=day(1))
    assert row["requests_per_second"] == pytest.approx(5000 / 86_400, rel=0.01)


@pytest.mark.parametrize("name", SLICES)
@pytest.mark.parametrize(
    ("column", "is_set"),
    [("fell_back", lambda values: values == "Yes"), ("retries", lambda values: values > 0)],
)
def test_flags_and_proxies_beside_the_reference(project, name, column, is_set):
    rate, reference_rate = (is_set(rows[column]).mean() for rows in SLICES[name])
    row = project.row("flag_rates", window_start=day(0), slice_key=..., slice_value=name, column_name=column)
    assert_holds(row, {"rate": rate, "reference_rate": reference_rate})
