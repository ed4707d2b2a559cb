"""How long each monitor's labels take to come, from the delays stored with its performance."""

import math
from collections import defaultdict

import numpy as np

from driftgauge.engines import Engine, Frame, Row
from driftgauge.kernels.maturity import WindowDelays, learn_maturity


def learn_maturities(engine: Engine, delays: str) -> Frame:
    windows = defaultdict(list)
    shares: dict[str, dict[str, float]] = {}
    for row in engine.fetch(f"select * from {delays} as delays order by window_start"):
        if row["source"] == "reference":
            shares[row["monitor"]] = {entry["class"]: entry["value"] for entry in row["entries"]}
        else:
            windows[row["monitor"]].append(_window(row))
    learnt = {monitor: learn_maturity(own, shares.get(monitor)) for monitor, own in windows.items()}
    return engine.frame(
        [
            {"monitor": name, "learnt_days": None if math.isinf(days) else days}
            for name, days in learnt.items()
        ]
    )


def _window(row: Row) -> WindowDelays:
    entries = [entry for entry in row["entries"] if entry["value"] is not None]
    return WindowDelays(
        row["age_days"],
        row["length_days"],
        row["row_count"],
        np.array([entry["value"] for entry in entries], dtype=int),
        np.array([entry["class"] for entry in entries], dtype=str),
        np.array([entry["labelled_count"] for entry in entries], dtype=int),
    )
