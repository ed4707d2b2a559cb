"""A fire drill: a lending model's traffic, and faults to inject into it, each with the answer that it should get."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from harness import START, day

DAYS, FAULT_DAY, ROWS = 14, 8, 2000


class Traffic:
    """`world` is what is true, and `seen` what reaches the model and the log. Faults act from FAULT_DAY on."""

    def __init__(self, seed, days=DAYS, rows=ROWS):
        self.rng = rng = np.random.default_rng(seed)
        self.day = np.repeat(np.arange(days), rows)
        self.count = count = len(self.day)
        self.late = self.day >= FAULT_DAY
        self.world = pd.DataFrame(
            {
                "income": rng.lognormal(10.5, 0.45, count),
                "debt": rng.normal(0, 1, count),
                "age": rng.integers(18, 80, count).astype(float),
                "noise": rng.normal(0, 1, count),
                "enquiries": rng.poisson(1.5, count).astype(float),
                "product": rng.choice(["card", "loan", "lease"], count, p=[0.5, 0.3, 0.2]),
                "branch": rng.choice(["north", "south", "west"], count, p=[0.4, 0.35, 0.25]),
            }
        )
        self.serving = pd.DataFrame(
            {
                "version": "1",
                "latency": rng.lognormal(3.5, 0.3, count),
                "error": rng.random(count) < 0.002,
                "undecoded": rng.random(count) < 0.002,
                "fallback": rng.random(count) < 0.01,
            }
        )
        self.ids = np.arange(count)
        self.corruptions = []
        self.debt_effect = np.full(count, 1.5)
        self.score_offset = np.zeros(count)
        self.kept = np.ones(count, bool)
        self.positive_keep = np.ones(count)

    def some(self, share):
        return self.late & (self.rng.random(self.count) < share)

    def corrupt(self, column, rows, change):
        self.corruptions.append((column, rows, change))

    def log(self):
        seen = self.world.copy()
        for column, rows, change in self.corruptions:
            seen.loc[rows, column] = change(seen.loc[rows, column])
        defaulted = self.rng.random(self.count) < expit(_logit(self.world, self.debt_effect))
        served_at = pd.Timestamp(START) + pd.to_timedelta(
            self.day * 86_400 + self.rng.integers(1, 86_400, self.count), "s"
        )
        score = expit(_logit(seen, 1.5) + self.score_offset)
        rows = seen.join(self.serving).assign(
            id=self.ids, served_at=served_at, score=score, defaulted=defaulted
        )
        return rows[self.kept & (~defaulted | (self.rng.random(self.count) < self.positive_keep))]


def _logit(rows, debt_effect):
    income = np.log(rows["income"].fillna(36_000).clip(5000, 300_000)) - 10.5
    return (
        -1.2 + debt_effect * rows["debt"].fillna(0) - 0.8 * income + 0.3 * (rows["product"] == "card")
    ).to_numpy()


def shift(column):
    def inject(traffic, size):
        traffic.world.loc[traffic.late, column] += size

    return inject


def replace(column, value):
    return lambda traffic, share: traffic.corrupt(column, traffic.some(share), lambda _: value)


def rescale(factor):
    return lambda traffic, share: traffic.corrupt(
        "income", traffic.some(share), lambda values: values * factor
    )


def flag(column):
    def inject(traffic, share):
        traffic.serving[column] |= traffic.some(share)

    return inject


def recode(traffic, share):
    traffic.corrupt(
        "product", traffic.some(share / 0.3) & (traffic.world["product"] == "loan"), lambda _: "LOAN"
    )


def branch_nulls(traffic, share):
    traffic.corrupt("age", traffic.some(share) & (traffic.world["branch"] == "west"), lambda _: np.nan)


def branch_drift(traffic, size):
    traffic.world.loc[traffic.late & (traffic.world["branch"] == "west"), "noise"] += size


def narrow(traffic, size):
    """Applicants crowd where the model cannot tell them apart."""
    traffic.world.loc[traffic.late, "debt"] *= 1 - size


def concept(traffic, size):
    traffic.debt_effect[traffic.late] *= 1 - size


def fewer_defaults(traffic, size):
    traffic.positive_keep[traffic.late] = 1 - size


def score_shift(traffic, size):
    traffic.score_offset[traffic.late] += size


def release(share):
    def inject(traffic, size):
        rows = traffic.some(share)
        traffic.serving.loc[rows, "version"] = "2"
        traffic.score_offset[rows] += traffic.rng.normal(0, size, rows.sum())

    return inject


def slow(traffic, share):
    traffic.serving.loc[traffic.some(share), "latency"] += 500


def retries(traffic, share):
    traffic.ids[traffic.some(share)] -= 1


def lose_rows(traffic, share):
    traffic.kept &= ~traffic.some(share)


@dataclass(frozen=True)
class Fault:
    inject: Callable
    sizes: tuple  # from one that may be missed up; the tests try all but the first
    rule: str
    verdict: str
    diagnosis: str
    words: str = ""
    windows: int = 1


BUG = ("fix_pipeline", "pipeline_bug")
FAULTS = {
    "nulls": Fault(replace("age", np.nan), (0.004, 0.01, 0.5), "null_rate", *BUG, "`age` is NULL"),
    "nulls in one segment": Fault(branch_nulls, (0.01, 0.05, 1), "null_rate", *BUG, "branch west"),
    "recoded category": Fault(recode, (0.004, 0.01, 0.3), "unseen_categories", *BUG, "`LOAN`"),
    "unit switch up": Fault(rescale(100), (0.03, 0.1, 1), "broken_values", *BUG, "100 times as large"),
    "unit switch down": Fault(rescale(0.001), (0.03, 0.1, 1), "broken_values", *BUG, "times as small"),
    "sentinel": Fault(replace("age", -1), (0.003, 0.01, 0.3), "broken_values", *BUG, "sentinel value -1"),
    "stuck value": Fault(replace("noise", 0.25), (0.08, 0.15, 1), "broken_values", *BUG, "stuck at 0.25"),
    "repeated ids": Fault(retries, (0.012, 0.03, 0.3), "duplicate_ids", *BUG),
    "decode failures": Fault(flag("undecoded"), (0.006, 0.015, 0.2), "decode_failures", *BUG),
    "errors": Fault(flag("error"), (0.01, 0.025, 0.2), "error_rate", "fix_serving", "serving_fault"),
    "slow requests": Fault(slow, (0.012, 0.03, 1), "latency", "fix_serving", "serving_fault"),
    "fallbacks": Fault(flag("fallback"), (0.01, 0.02, 0.3), "flag_rate", "watch", "none", windows=2),
    "lost rows": Fault(lose_rows, (0.45, 0.55, 0.9), "volume", "watch", "none"),
    "harmless input drift": Fault(
        shift("noise"), (0.4, 0.55, 2), "feature_drift", "watch", "data_drift", "`noise`", 2
    ),
    "drift in one segment": Fault(
        branch_drift, (0.4, 0.7, 1.2), "feature_drift", "watch", "data_drift", "branch west", 2
    ),
    "harmful input drift": Fault(narrow, (0.2, 0.45, 0.8), "task_metric", "retrain", "data_drift", windows=2),
    "concept drift": Fault(concept, (0.2, 0.4, 1), "task_metric", "retrain", "concept_drift", windows=2),
    "label drift": Fault(fewer_defaults, (0.3, 0.45, 0.7), "label_drift", "watch", "label_drift", windows=2),
    "changed scores": Fault(
        score_shift, (0.4, 0.6, 1.5), "prediction_drift", "watch", "prediction_drift", "input is stable", 2
    ),
    "bad release": Fault(release(1), (0.8, 1.3, 3), "task_metric", "roll_back", "bad_release", windows=2),
    "bad canary": Fault(
        release(0.25), (1.3, 2, 4), "task_metric", "roll_back", "bad_release", "model_version 2", 2
    ),
}


def monitor(project, name, traffic, **settings):
    if not (project.folder / "reference.parquet").exists():
        project.file(
            "reference", Traffic(0, days=1, rows=20_000).log().drop(columns=["served_at", "version", "id"])
        )
    return {
        "log": project.file(name.replace(" ", "_"), traffic.log()),
        "reference": {"path": str(project.folder / "reference.parquet")},
        "timestamp": "served_at",
        "numeric": ["income", "debt", "age", "noise", "enquiries"],
        "categorical": ["product", "branch"],
        "segments": ["branch"],
        "model_version": "version",
        "score": "score",
        "label": "defaulted",
        "id": "id",
        "serving": {
            "latency_ms": "latency",
            "latency_sla_ms": 200,
            "error": "error",
            "decode_failed": "undecoded",
            "flags": ["fallback"],
        },
    } | settings


def injected(seed, *faults, **shape):
    traffic = Traffic(seed, **shape)
    for name, size in faults:
        FAULTS[name].inject(traffic, size)
    return traffic


def miss(project, name, fault):
    """What is wrong with the answer that this monitor got, or None if it is right and on time."""
    due = day(FAULT_DAY + fault.windows - 1)
    incidents = project.rows("incidents", monitor=name)
    if early := [row["summary"] for row in incidents if row["opened_window_start"] < day(FAULT_DAY)]:
        return f"a false alarm: {early}"
    found = [row for row in incidents if row["rule"] == fault.rule and row["opened_window_start"] <= due]
    if not any(fault.words in row["summary"] for row in found):
        return f"no timely {fault.rule} with '{fault.words}' in {[row['summary'] for row in incidents]}"
    verdict = project.row("verdicts", monitor=name, window_start=due)
    if (verdict["verdict"], verdict["diagnosis"]) != (fault.verdict, fault.diagnosis):
        return f"the verdict is {verdict['verdict']} ({verdict['diagnosis']}): {verdict['reason']}"
    return None


def quiet_year(project, name, seed, rows_a_day, segments):
    """A monitor of 50 features, a score and labels, in which nothing ever changes."""
    rng = np.random.default_rng(seed)

    def draw(count):
        shapes = [rng.standard_normal, rng.standard_exponential, rng.random, lambda n: rng.poisson(2, n)]
        rows = {f"x{i}": shapes[i % 4](count).astype(np.float32) for i in range(40)}
        for i in range(0, 40, 5):
            rows[f"x{i + 1}"][rng.random(count) < 0.002 * (i + 1)] = np.nan
        for i, size in enumerate([2, 3, 4, 5, 8, 12, 20, 30, 60, 300]):
            rows[f"c{i}"] = (size * rng.random(count) ** 2).astype(np.int16)
        score = expit(1.5 * rows["x0"] - 1)
        return rows | {"score": score, "label": rng.random(count) < score}

    seconds = np.sort(rng.integers(0, 365 * 86_400, 365 * rows_a_day))
    log = draw(len(seconds)) | {"served_at": np.datetime64(START, "s") + seconds}
    return {
        "log": project.file(f"{name}_log", log),
        "reference": project.file(f"{name}_reference", draw(20_000)),
        "timestamp": "served_at",
        "numeric": [f"x{i}" for i in range(40)],
        "categorical": [f"c{i}" for i in range(10)],
        "segments": segments,
        "score": "score",
        "label": "label",
    }
