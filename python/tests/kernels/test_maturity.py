import math
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from driftgauge.kernels.maturity import WindowDelays, learn_maturity

SHARES = {"0": 0.7, "1": 0.3}


def window(age, length, row_count, delays, labels):
    counts = pd.DataFrame({"delay": delays, "label": labels}).value_counts().reset_index()
    return WindowDelays(age, length, row_count, *(counts[name].to_numpy() for name in counts))


def learn(days, delay_of, positive_share=0.3, labelled_share=1.0):
    generator = np.random.default_rng(0)
    windows = []
    for age in range(days):
        is_positive = generator.random(400) < positive_share
        delays = delay_of(generator, is_positive)
        seen = (delays <= age + generator.random(400)) & (generator.random(400) < labelled_share)
        windows.append(window(age, 1, 400, delays[seen].astype(int), np.where(is_positive, "1", "0")[seen]))
    return learn_maturity(windows, SHARES)


def exponential(generator, is_positive):
    return generator.exponential(10, len(is_positive))


def slow_negatives(generator, is_positive):
    return np.where(is_positive, 2.0, 30.0)


def prompt(generator, is_positive):
    return np.full(len(is_positive), 0.1)


def test_nothing_matures_without_labels():
    assert learn_maturity([], None) == learn(5, prompt, labelled_share=0) == math.inf


def test_allows_for_the_labels_still_out():
    assert learn(20, exponential) == math.inf
    assert learn(70, exponential) == pytest.approx(-10 * math.log(0.05), abs=2)


def test_matures_when_few_rows_ever_get_a_label():
    assert learn(90, exponential, labelled_share=0.1) == pytest.approx(30, abs=4)


def test_waits_for_a_class_that_has_not_begun_to_arrive():
    assert learn(20, slow_negatives) == math.inf
    assert learn(35, slow_negatives) == 31


def test_label_drift_does_not_block_for_ever():
    assert learn(10, prompt, positive_share=0.02) == 1
    assert learn(190, prompt, positive_share=0.02, labelled_share=0.1) == 1


@pytest.mark.skipif("DRIFTGAUGE_DATA" not in os.environ, reason="needs the real data sets")
@pytest.mark.parametrize(("now", "is_mature"), [("2016-03-01 12:00", False), ("2027-01-01", True)])
def test_hotel(now, is_mature):
    folder, now, day = Path(os.environ["DRIFTGAUGE_DATA"], "hotel"), pd.Timestamp(now), pd.Timedelta(days=1)
    rows = pd.read_parquet(folder / "log.parquet").merge(pd.read_parquet(folder / "labels.parquet"))
    rows = rows.astype({"booked_on": "datetime64[s]", "known_on": "datetime64[s]", "is_canceled": str})
    rows = rows[rows.booked_on <= now]
    windows = []
    for month, booked in rows.groupby(rows.booked_on.dt.to_period("M")):
        known = booked[booked.known_on <= now]
        age, delays = (now - (month + 1).start_time) / day, (known.known_on - known.booked_on) // day
        windows.append(window(age, month.days_in_month, len(booked), delays, known.is_canceled))
    wait = learn_maturity(windows, {"0": 0.62, "1": 0.38})
    assert {month.age_days >= wait for month in windows} == {is_mature}
