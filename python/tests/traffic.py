"""Four weeks of a small model's traffic, and ways to change some of its days."""

import numpy as np
import pandas as pd
from scipy.special import expit

from harness import times

DAYS = 28


def log(seed, change=None, days=range(DAYS), count=600):
    rng = np.random.default_rng(seed)
    frames = []
    for number in days:
        frame = pd.DataFrame({name: rng.normal(size=count) for name in "abc"})
        frame = frame.assign(
            at=times(number, count), kind=rng.choice(["x", "y", "z"], count), id=number * count + frame.index
        )
        frame = frame.assign(score=expit(2 * frame["a"]), label=rng.random(count) < expit(2 * frame["a"]))
        changed = change(frame, number, rng) if change else None
        frames.append(frame if changed is None else changed)
    return pd.concat(frames)


def on(days, **columns):
    return lambda frame, number, _: frame.assign(**columns) if number in days else None


def moved(column, size=1.5):
    return lambda frame: frame[column] + size


def watcher(project):
    def watch(name, change=None, reference_change=None, days=range(DAYS), count=600, **settings):
        reference = log(0, reference_change, range(-28, 0))
        return name, {
            "log": project.file(name, log(1, change, days, count)),
            "reference": project.file(f"{name}_reference", reference),
            "timestamp": "at",
            "numeric": ["a", "b", "c"],
            "categorical": ["kind"],
        } | settings

    return watch
