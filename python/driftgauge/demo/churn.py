"""A churn model's first four months. Its scores and the customers' choices both come from the features."""

from datetime import datetime

import numpy as np
import pyarrow as pa
from scipy.special import expit

FIRST_DAY = np.datetime64(datetime(2026, 1, 1), "us")
DAYS, ROWS_A_DAY = 120, 2000

# The story, in days from the first. Everything before the campaign is quiet.
CAMPAIGN = range(20, 32)  # brings newer customers: input drift that does no harm
RECODING = range(42, 47)  # the European billing system sends "Gold " for "gold"
OUTAGE = range(54, 56)  # nothing is logged
OVERLOAD = range(63, 66)  # the service is slow
BAD_RELEASE = range(74, 82)  # v2 reads the days since login as hours, for half of the traffic
PRICE_WAR = range(95, DAYS)  # a rival courts big spenders: concept drift

Columns = dict[str, np.ndarray]
_DAY = np.timedelta64(86_400_000_000, "us")


def training() -> pa.Table:
    rng = np.random.default_rng(1)
    customers = _customers(rng, np.zeros(20_000, int))
    risk = _risk(customers)
    return pa.table(customers | {"churn_probability": risk, "churned": rng.random(len(risk)) < risk})


def log() -> pa.Table:
    return _traffic()[0]


def outcomes() -> pa.Table:
    return _traffic()[1]


def holdout() -> pa.Table:
    rng = np.random.default_rng(3)
    days = rng.integers(DAYS - 12, DAYS - 6, 4000)
    customers = _customers(rng, days)
    retrained = _risk(customers, is_price_war=True)
    return pa.table(
        {
            "served_at": FIRST_DAY + days * _DAY,
            "region": customers["region"],
            "churned": rng.random(len(days)) < retrained,
            "score_v1": _risk(customers),
            "score_v3": retrained,
            "score_v3_exported": retrained.astype(np.float32),
        }
    )


def _traffic() -> tuple[pa.Table, pa.Table]:
    rng = np.random.default_rng(2)
    days = np.repeat(np.setdiff1d(np.arange(DAYS), OUTAGE), ROWS_A_DAY)
    count = len(days)
    served_at = FIRST_DAY + np.sort(days + rng.random(count)) * _DAY
    customers = _customers(rng, days)
    churned = rng.random(count) < _risk(customers, np.isin(days, PRICE_WAR))

    is_recoded = np.isin(days, RECODING) & (customers["region"] == "EU") & (customers["plan"] == "gold")
    logged = customers | {"plan": np.where(is_recoded, "Gold ", customers["plan"])}
    is_v2 = np.isin(days, BAD_RELEASE) & (rng.random(count) < 0.5)
    as_read = logged | {"days_since_login": logged["days_since_login"] / np.where(is_v2, 24, 1)}
    # v2 was recalibrated on its own inputs, so its scores look normal.
    scores = _risk(as_read, intercept=np.where(is_v2, 0.9, 0))

    serving = {
        "model_version": np.where(is_v2, "v2", "v1"),
        "latency_ms": rng.lognormal(4, 0.4, count) * np.where(np.isin(days, OVERLOAD), 3, 1),
        "is_error": rng.random(count) < 0.001,
        "used_fallback": rng.random(count) < 0.005,
        "was_overridden": rng.random(count) < 0.02,
    }
    ids = {"request_id": np.arange(count)}
    # A customer who leaves says so at once. One who stays is known to have only after a week.
    recorded_at = served_at + np.where(churned, rng.uniform(0, 3, count), 7) * _DAY
    return (
        pa.table(ids | {"served_at": served_at, "churn_probability": scores} | logged | serving),
        pa.table(ids | {"churned": churned, "recorded_at": recorded_at}),
    )


def _customers(rng: np.random.Generator, days: np.ndarray) -> Columns:
    count = len(days)
    return {
        "tenure_months": np.round(rng.gamma(3, np.where(np.isin(days, CAMPAIGN), 5.5, 8)), 1),
        "monthly_spend": np.round(rng.lognormal(3.8, 0.5, count), 2),
        "support_tickets": rng.poisson(1.2, count),
        "days_since_login": np.round(rng.exponential(9, count), 1),
        "plan": rng.choice(["basic", "silver", "gold"], count, p=[0.45, 0.25, 0.3]),
        "region": rng.choice(["EU", "US", "APAC"], count, p=[0.45, 0.35, 0.2]),
    }


def _risk(
    customers: Columns, is_price_war: np.ndarray | bool = False, intercept: np.ndarray | float = 0
) -> np.ndarray:
    spend = np.log(customers["monthly_spend"]) - 3.8
    return expit(
        intercept
        - 2.4
        - 0.015 * customers["tenure_months"]
        + 0.45 * customers["support_tickets"]
        + 0.11 * customers["days_since_login"]
        - 0.4 * (customers["plan"] == "gold")
        + np.where(is_price_war, 1.2, -1.4) * spend
    )
