"""Any run of appends, late rows, late labels, retries, new settings and kills ends in one clean build's tables.

DRIFTGAUGE_SEEDS=20 tries more sequences.
"""

import os
import signal
import time

import numpy as np
import pandas as pd
import pytest

from harness import Project, assert_same_tables, day, days_of, monitor

DAYS, STEPS = 12, 4
REMOVED = "dropped"  # a feature whose history is kept, and so is in no clean build
# A build is killed a moment after it starts one of these. Each seed has a kill on both sides of the commit.
BEFORE_COMMIT = ["labels", "reference_bins", "ledger", "measurements", "histograms", "performance"]
AT_COMMIT = "parts"


def traffic(rng, count):
    score = rng.random(count)
    return {
        "spend": np.where(rng.random(count) < 0.02, np.nan, rng.normal(size=count) + score),
        "tenure": rng.integers(0, 5, count),
        REMOVED: rng.normal(size=count),
        "plan": rng.choice(["basic", "plus", "pro"], count),
        "region": rng.choice(["north", "south"], count),
        "release": "v1",
        "embedding": list(rng.normal(1, 1, (count, 6))),
        "latency": rng.lognormal(3, 0.5, count),
        "failed": rng.random(count) < 0.002,
        "fell_back": rng.random(count) < 0.05,
        "score": score,
        "churned": (rng.random(count) < score).astype(int),
    }


class World:
    """Everything that will ever be logged and labelled, and the step at which each row turns up."""

    def __init__(self, rng):
        self.reference = days_of(lambda count: traffic(rng, count), range(-6, 0), 150)
        log = days_of(
            lambda count: traffic(rng, count), np.delete(range(DAYS), rng.integers(1, DAYS - 1)), 260
        )
        log["id"] = [f"r{number}" for number in range(len(log))]
        turn = log.served_at >= day(rng.integers(3, 8))
        log.loc[turn, "spend"] += 1.5
        log.loc[turn, "churned"] = rng.integers(0, 2, turn.sum())
        log.loc[log.served_at >= day(9), "release"] = "v2"
        log.loc[(log.served_at.dt.floor("D") == day(2)) & (log.tenure == 0), "plan"] = "Pro"

        def turns_up(rows):
            return np.where(rng.random(len(rows)) < 0.1, rng.integers(0, STEPS + 1, len(rows)), 0)

        labels = log[["id", "churned"]].assign(known_at=log.served_at + days(rng.exponential(1, len(log))))
        corrected = labels.sample(frac=0.1, random_state=rng)
        corrected["churned"] = 1 - corrected.churned
        corrected["known_at"] += days(rng.uniform(0.1, 5, len(corrected)))
        labels = pd.concat([labels, corrected, corrected[:20]])
        log = pd.concat([log, log.sample(15, random_state=rng)])
        self.log, self.labels = log.assign(step=turns_up(log)), labels.assign(step=turns_up(labels))

    def monitors(self, project, step, settings):
        log, labels = (rows[rows.step <= step].drop(columns="step") for rows in (self.log, self.labels))
        monitors = {
            "churn": monitor(
                project.file("log", log.drop(columns="churned")),
                project.file("reference", self.reference),
                **FIXED | settings,
                labels=project.file("labels", labels) | {"known_at": "known_at"},
                review={
                    "size": 30,
                    "labels": project.file("answers", log[["id", "churned"]][log.tenure > 0]),
                },
            )
        }
        # Its labels are in the log, where they are filled in later, and its reference is a period of the log.
        inline = self.log.assign(churned=self.log.churned.where(self.log.step <= step)).drop(columns="step")
        if step >= 1:
            period = {"from": day(0).date(), "to": day(1).date()}
            monitors["inline"] = monitor(
                project.file("inline", inline), period, score="score", label="churned"
            )
        return monitors


def days(amounts):
    return pd.to_timedelta(np.round(amounts * 86_400), unit="s")


FIXED = {
    "categorical": ["plan"],
    "embeddings": ["embedding"],
    "score": "score",
    "id": "id",
    "label": "churned",
    "model_version": "release",
    "serving": {"latency_ms": "latency", "error": "failed", "flags": ["fell_back"]},
}
# setting: what it may be on the way, and what it is in the end
CHANGING = {
    "numeric": ([["spend"], ["spend", "tenure", REMOVED]], ["spend", "tenure"]),
    "segments": ([[]], ["region"]),
    "threshold": ([0.3], 0.5),
    "bounds": ([{}, {"spend": {"min": -1}}], {"spend": {"min": -10, "max": 10}}),
    "season": ([None], "weekend"),
}


def build_and_kill(project, store, delay):
    with project.start_build() as build:
        try:
            next(line for line in build.stdout if "START" in line and f"driftgauge_store__{store} " in line)
            time.sleep(delay)
        finally:
            build.kill()
    assert build.returncode == -signal.SIGKILL


def assert_same_but_for_removed(found, expected):
    kept = {row["window_start"] for row in found["feature_drift"] if row["column_name"] == REMOVED}

    def comparable(results):
        tables = {
            name: [row for row in rows if REMOVED not in (row.get("column_name"), row.get("subject"))]
            for name, rows in results.items()
        }
        # Where it was measured, it is still one of the features that the drifted ones are a share of.
        tables["verdicts"] = [
            row | {"drifted_share": bool(row["drifted_share"])} if row["window_start"] in kept else row
            for row in tables["verdicts"]
        ]
        return tables

    assert_same_tables(comparable(found), comparable(expected))


@pytest.mark.parametrize("seed", range(int(os.environ.get("DRIFTGAUGE_SEEDS", 1))))
def test_any_sequence_ends_in_the_tables_of_one_clean_build(tmp_path, seed):
    rng = np.random.default_rng(seed)
    world, lived, clean = World(rng), Project(tmp_path / "lived"), Project(tmp_path / "clean")
    final = {name: last for name, (_, last) in CHANGING.items()}
    hours = np.sort(rng.integers(24, 24 * (DAYS + 2), STEPS))
    stores = rng.permutation([rng.choice(BEFORE_COMMIT), AT_COMMIT, *[None] * (STEPS - 2)])

    for step, (hour, store) in enumerate(zip(hours, stores, strict=True)):
        settings = {
            name: earlier[rng.integers(len(earlier))] if rng.random() < 0.5 else last
            for name, (earlier, last) in CHANGING.items()
        }
        lived.configure(world.monitors(lived, step, settings), as_of=day(0, hour), rows_at_once=1000)
        if store:
            build_and_kill(lived, store, delay=rng.uniform(0, 0.3))
        if not store or rng.random() < 0.3:
            lived.build()

    monitors = world.monitors(lived, STEPS, final | {"joint_drift": True})
    lived.build(monitors, as_of=day(DAYS + 4), rows_at_once=1000)
    clean.build(monitors, as_of=day(DAYS + 4))
    expected = clean.results()
    measured = {"embedding_drift", "service_health", "flag_rates", "review_queue", "performance"}
    assert measured <= {name for name, rows in expected.items() if rows}
    assert_same_but_for_removed(lived.results(), expected)

    lived.build()
    assert_same_but_for_removed(lived.results(), expected)
