"""Three monitors and a gate that between them use every feature, on input chosen to set the engines apart."""

import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness import day

DAYS, ROWS_A_DAY = 12, 500  # New York's clocks go forward on day 6
DRIFTS_FROM = 7
ODD_NAME = 'naïve "x" `y` ${z}'
CATEGORIES = [
    "other",
    "unseen",
    "all",
    "NA",
    "null",
    "O'Brien",
    "a\\b",
    "{{ x }}",
    "${env:HOME}",
    "東京",
    "5%s",
    None,
]
SUITE = {
    "expectations": [
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "select"}},
        {"type": "expect_column_values_to_be_between", "kwargs": {"column": "Order Total", "max_value": 1e6}},
        {
            "type": "expect_column_values_to_be_in_set",
            "kwargs": {"column": "region", "value_set": ["all", "it's"]},
        },
    ]
}


def build(project, tables, *flags, as_of="2026-03-15", **variables):
    monitors, gates = load(project, tables)
    return project.build(monitors, *flags, gates=gates, as_of=as_of, **variables)


def load(project, tables):
    """Writes the tables, and returns the monitors and gates that read them."""
    given = {name: project.table(name, rows) for name, rows in tables.items()}
    (project.folder / "suite.json").write_text(json.dumps(SUITE))
    churn = {
        "log": given["churn_log"],
        "reference": given["churn_reference"],
        "timestamp": "served_at",
        "timezone": "America/New_York",
        "numeric": ["Order Total", "select", ODD_NAME, "row_count"],
        "categorical": ["plan", "code"],
        "embeddings": ["embedding"],
        "segments": ["region"],
        "model_version": "version",
        "score": "score",
        "id": "id",
        "label": "churned",
        "positive": "yes",
        "labels": given["churn_labels"] | {"known_at": "known_at"},
        "review": {"size": 20},
        "serving": {
            "latency_ms": "latency",
            "latency_sla_ms": 250,
            "error": "failed",
            "flags": ["fell_back"],
        },
        "bounds": {"Order Total": {"min": 0, "max": 1000}},
        "expectation_suite": "suite.json",
        "known_changes": [{"date": "2026-03-12", "note": "O'Neil's C:\\new ${launch}"}],
    }
    pets = {
        "log": given["pets_log"],
        "reference": {"from": "2026-03-02", "to": "2026-03-05"},
        "timestamp": "seen_at",
        "season": "weekend",
        "numeric": ["weight", "age"],
        "joint_drift": True,
        "task": "multiclass",
        "scores": {"column": "chances", "classes": ["cat", "dog's", "a\\b"]},
        "label": "animal",
    }
    prices = {
        "log": given["prices_log"],
        "reference": given["prices_reference"],
        "timestamp": "quoted_at",
        "timezone": "America/New_York",
        "window": "hour",
        "task": "regression",
        "prediction": "quote",
        "label": "paid",
    }
    gate = {
        "monitor": "churn",
        "holdout": given["churn_reference"],
        "incumbent": "score",
        "candidate": "next_score",
        "protected": ["region"],
    }
    return {"churn": churn, "pets": pets, "prices": prices}, {"churn_next": gate}


def whole():
    """Every row that ever arrives."""
    rng = np.random.default_rng(8)
    days = np.repeat(np.arange(DAYS), ROWS_A_DAY)
    times = pd.Timestamp(day(0)) + pd.to_timedelta(
        days * 86_400 + rng.integers(0, 86_400, len(days)), unit="s"
    )
    log = _customers(rng, is_drifted=days >= DRIFTS_FROM)
    ids = np.arange(len(days)) + 2**53
    ids[1] = ids[0]
    instants = times.tz_localize("UTC") + pd.Timedelta(hours=5)
    strays = [None, pd.Timestamp("1970-01-01", tz="UTC"), pd.Timestamp("2200-01-01", tz="UTC")]
    served_at = pa.array([*instants[:-3], *strays], pa.timestamp("us", "UTC"))
    labels = pd.DataFrame({"id": ids, "churned": log.pop("churned").to_pylist()})
    labels["known_at"] = (instants + pd.to_timedelta(rng.integers(1, 60, len(ids)), unit="h")).as_unit("us")
    corrections = labels[:40].assign(churned="yes", known_at=pd.Timestamp(day(10), tz="UTC").as_unit("us"))
    labels.loc[100:110, "churned"] = None
    log["code"] = log["code"].cast(pa.float64())
    return {
        "churn_log": pa.table(log | {"id": ids, "served_at": served_at}),
        "churn_reference": pa.table(_customers(rng, is_drifted=np.zeros(2000, bool))),
        "churn_labels": pa.Table.from_pandas(pd.concat([labels, corrections]), preserve_index=False),
        "pets_log": _pets(rng, times.as_unit("us")).filter(days != 8),
        "prices_log": _prices(rng, 1500),
        "prices_reference": _prices(rng, 500).drop_columns("quoted_at"),
    }


def before_late_rows(tables):
    """A tenth of the churn rows of day 2 have yet to arrive, and so have its labels."""
    log, labels = tables["churn_log"], tables["churn_labels"]
    position = np.arange(log.num_rows)
    late_ids = log["id"].filter(position // ROWS_A_DAY == 2)
    return tables | {
        "churn_log": log.filter((position // ROWS_A_DAY != 2) | (position % 10 != 0)),
        "churn_labels": labels.filter(pc.invert(pc.is_in(labels["id"], late_ids))),
    }


def after_purge(tables):
    """Day 0 of the churn log has expired, and so has the first half of day 1."""
    return tables | {"churn_log": tables["churn_log"][3 * ROWS_A_DAY // 2 :]}


def _customers(rng, is_drifted):
    count = len(is_drifted)
    total = rng.gamma(4, 30, count) * np.where(is_drifted, 1.6, 1)
    score = 1 / (1 + np.exp(1.5 - total / 100 - rng.normal(0, 1, count)))
    total[rng.random(count) < 0.02] = np.nan
    total[-200] = np.inf
    plans = rng.choice(np.array(CATEGORIES), count)
    plans[is_drifted & (rng.random(count) < 0.1)] = "Gold\\' ${new}"
    vectors = (
        (rng.normal(1, 1, (count, 8)) + is_drifted[:, None] * np.arange(8) / 8).astype("float32").tolist()
    )
    vectors[5], vectors[6], vectors[7] = None, [1.0, 2.0], [float("nan")] * 8
    return {
        "Order Total": pa.array(total, mask=rng.random(count) < 0.03),
        "select": pa.array([Decimal(int(n)) / 4 for n in rng.poisson(2, count)], pa.decimal128(8, 2)),
        ODD_NAME: pa.array(1.7e9 + rng.normal(0, 1, count)),
        "row_count": pa.array(rng.normal(0, 1e-5, count).astype("float32"), mask=is_drifted),
        "plan": pa.array(plans, pa.string()),
        "code": pa.array(rng.integers(0, 30, count)),
        "embedding": pa.array(vectors, pa.list_(pa.float32())),
        "region": pa.array(
            rng.choice(np.array(["all", "it's", None]), count, p=[0.5, 0.45, 0.05]), pa.string()
        ),
        "version": pa.array(np.where(is_drifted, "007", "7")),
        "score": pa.array(score),
        "next_score": pa.array(np.clip(score + rng.normal(0, 0.05, count), 0, 1)),
        "churned": pa.array(np.where(rng.random(count) < np.where(is_drifted, 0.4, score), "yes", "no")),
        "latency": pa.array(rng.lognormal(4 + is_drifted, 0.4).astype("int32")),
        "failed": pa.array(rng.random(count) < 0.004),
        "fell_back": pa.array(np.where(rng.random(count) < 0.02 + 0.1 * is_drifted, "True", "false")),
    }


def _pets(rng, times):
    count = len(times)
    chances = rng.dirichlet([0.6, 0.6, 0.3], count)
    animals = np.array(["cat", "dog's", "a\\b"])[
        (chances.cumsum(axis=1)[:, :2] < rng.random((count, 1))).sum(axis=1)
    ]
    return pa.table(
        {
            "seen_at": pa.array(times),
            "weight": rng.normal(10, 2, count),
            "age": rng.integers(0, 15, count).astype("int16"),
            "chances": pa.array([None, *chances[1:].tolist()]),
            "animal": animals,
        }
    )


def _prices(rng, count):
    """Six hours around the clock change, as text with an offset."""
    times = pd.Timestamp("2026-03-08 09:30") + pd.to_timedelta(rng.integers(0, 6 * 3600, count), unit="s")
    quotes = rng.normal(3e7, 4e6, count)
    return pa.table(
        {
            "quoted_at": list(times.strftime("%Y-%m-%dT%H:%M:%S+05:30")),
            "quote": quotes,
            "paid": quotes + rng.normal(0, 1e6, count),
        }
    )
