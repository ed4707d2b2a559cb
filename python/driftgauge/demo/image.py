"""A model that grades fruit from photographs. No column holds the picture: only its embedding and a few statistics."""

from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import softmax

FIRST_DAY = np.datetime64(datetime(2026, 4, 1), "us")
DAYS, ROWS_A_DAY = 30, 400
NEW_CAMERA = range(20, DAYS)  # the east line's camera is replaced by a darker one with more pixels
GRADES = np.array(["ripe", "unripe", "bruised"])

_SHARES = np.array([0.6, 0.25, 0.15])
_DIMENSIONS = 32
_SPACE = np.random.default_rng(10).normal(size=(len(GRADES) + 2, _DIMENSIONS))
_GRADE_CENTRES, _FRUIT, _CAMERA_TINT = 0.4 * _SPACE[:-2], _SPACE[-2], _SPACE[-1]


def validation() -> pa.Table:
    return pa.table(_photographs(np.random.default_rng(11), np.zeros(2000, int)))


def log() -> pa.Table:
    rng = np.random.default_rng(12)
    days = np.repeat(np.arange(DAYS), ROWS_A_DAY)
    taken_at = FIRST_DAY + np.sort(days + rng.random(len(days))) * np.timedelta64(86_400_000_000, "us")
    logged = {
        "image_id": np.arange(len(days)),
        "taken_at": taken_at,
        "decode_failed": rng.random(len(days)) < 0.002,
    }
    return pa.table(logged | _photographs(rng, days))


def _photographs(rng: np.random.Generator, days: np.ndarray) -> dict[str, Any]:
    count = len(days)
    grades = rng.choice(len(GRADES), count, p=_SHARES)
    camera = rng.choice(["east", "west"], count)
    is_new = np.isin(days, NEW_CAMERA) & (camera == "east")
    vectors = (
        _GRADE_CENTRES[grades] + rng.normal(size=(count, _DIMENSIONS)) + 0.6 * is_new[:, None] * _CAMERA_TINT
    )
    distances = ((vectors[:, None, :] - _GRADE_CENTRES) ** 2).sum(axis=2)
    return {
        "embedding": list(vectors + _FRUIT),
        "brightness": rng.normal(np.where(is_new, 0.45, 0.55), 0.08),
        "width": np.round(rng.normal(np.where(is_new, 420, 380), 60)),
        "camera": camera,
        "probabilities": list(softmax(np.log(_SHARES) - distances / 2, axis=1)),
        "grade": GRADES[grades],
    }
