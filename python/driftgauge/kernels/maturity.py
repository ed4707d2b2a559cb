"""How long after a window's end its labels can be trusted, learnt from the delays seen so far."""

import math
from typing import NamedTuple

import numpy as np

_ARRIVED_SHARE = 0.95  # of each class's eventual labels
_FULL_COVERAGE = 0.97  # of rows: too few are left for more labels to matter
_QUIET_FACTOR = 2  # arrivals have stopped once rows have been watched for this many times the wait
_FEWEST_LABELS = 5
_FEWEST_ROWS = 100
_IMPLAUSIBLE_ODDS = 3  # a class this many times rarer than in the reference may be still to come
_LONGEST_WAIT_FOR_A_CLASS_DAYS = 180


class WindowDelays(NamedTuple):
    """A window's labels so far: `count[i]` of class `label[i]` came `delay_days[i]` whole days late."""

    age_days: float  # from the window's end to now; negative while it is open
    length_days: float
    row_count: int
    delay_days: np.ndarray
    label: np.ndarray
    count: np.ndarray  # type: ignore[assignment]


def learn_maturity(windows: list[WindowDelays], expected_shares: dict[str, float] | None) -> float:
    """Days past its end for which a window is provisional; infinite while that cannot be known.

    `expected_shares` holds the reference's class shares, or None for regression.
    """
    windows = _since_labelling_began(windows)
    if not windows:
        return math.inf
    ages, rows_older = _rows_older_than(windows)
    # A handful of very old rows says little about what happens at their age.
    enough_rows = max(min(_FEWEST_ROWS, rows_older[0] / 2), rows_older[0] / 100)
    watched_days = float(np.interp(-enough_rows, -rows_older, ages))

    delays = np.concatenate([window.delay_days for window in windows]).astype(np.int64)
    counts = np.concatenate([window.count for window in windows]).astype(np.float64)
    # Only rows old enough can have shown a delay, so each label counts as a share of those rows.
    shares = counts / np.maximum(np.interp(delays + 0.5, ages, rows_older), enough_rows)
    wait = _days_until_arrived(delays, shares, _ARRIVED_SHARE)
    if expected_shares:
        labels = np.concatenate([np.asarray(window.label, dtype=object) for window in windows])
        wait = max(wait, _slowest_class(delays, shares, counts, labels))

    settled = [window for window in windows if window.age_days >= wait]
    if not settled:
        return math.inf
    coverage = sum(np.sum(window.count) for window in settled) / sum(window.row_count for window in settled)
    if coverage < _FULL_COVERAGE and watched_days < _QUIET_FACTOR * wait:
        return math.inf
    may_wait = watched_days < _LONGEST_WAIT_FOR_A_CLASS_DAYS
    if expected_shares and may_wait and _a_class_is_still_out(settled, expected_shares):
        return math.inf
    return wait


def _since_labelling_began(windows: list[WindowDelays]) -> list[WindowDelays]:
    """Oldest first. Windows from before anyone labelled would pass for a long silence."""
    ordered = sorted((window for window in windows if window.row_count), key=lambda window: -window.age_days)
    first = next((index for index, window in enumerate(ordered) if np.sum(window.count)), len(ordered))
    return ordered[first:]


def _rows_older_than(windows: list[WindowDelays]) -> tuple[np.ndarray, np.ndarray]:
    """Ages in days, and the rows older than each, taking rows to be spread evenly over their window."""
    youngest = np.array([max(window.age_days, 0.0) for window in windows])
    oldest = np.maximum([window.age_days + window.length_days for window in windows], youngest + 1e-3)
    rows = np.array([window.row_count for window in windows])
    rows_per_day = rows / (oldest - youngest)
    ages, position = np.unique(np.concatenate([youngest, oldest]), return_inverse=True)
    density = np.cumsum(np.bincount(position, np.concatenate([rows_per_day, -rows_per_day])))
    younger = np.concatenate([[0], np.cumsum(np.maximum(density[:-1], 0) * np.diff(ages))])
    return ages, rows.sum() - younger


def _days_until_arrived(delays: np.ndarray, shares: np.ndarray, level: float) -> float:
    order = np.argsort(delays)
    arrived = np.cumsum(shares[order])
    # Delays are rounded down, so one of d days is over after d + 1.
    return float(delays[order[np.searchsorted(arrived, level * arrived[-1])]] + 1)


def _slowest_class(delays: np.ndarray, shares: np.ndarray, counts: np.ndarray, labels: np.ndarray) -> float:
    codes: dict[str, int] = {}
    classes = np.array([codes.setdefault(label, len(codes)) for label in labels])
    totals = np.bincount(classes, counts)
    waits = [0.0]
    for code in np.flatnonzero(totals >= _FEWEST_LABELS):
        # Two standard errors lower, or the unluckiest of many small classes would set the wait.
        level = _ARRIVED_SHARE - 2 * math.sqrt(_ARRIVED_SHARE * (1 - _ARRIVED_SHARE) / totals[code])
        rows = classes == code
        waits.append(_days_until_arrived(delays[rows], shares[rows], level))
    return max(waits)


def _a_class_is_still_out(settled: list[WindowDelays], expected_shares: dict[str, float]) -> bool:
    """Whether some class has been far too rare from the first window on, with room among the unlabelled.

    A slow class shows in the oldest windows first. If they hold it, its later absence is real drift.
    """
    codes = {label: code for code, label in enumerate(expected_shares)}
    seen = np.zeros((len(settled), len(codes) + 1))
    for row, window in zip(seen, settled, strict=True):
        row += np.bincount(
            np.array([codes.get(label, len(codes)) for label in window.label], dtype=np.intp),
            window.count,
            len(row),
        )
    seen = seen.cumsum(axis=0)
    labelled, seen = seen.sum(axis=1, keepdims=True), seen[:, :-1]
    unlabelled = sum(window.row_count for window in settled) - labelled[-1]
    expected = np.clip(list(expected_shares.values()), 0, 1 - 1e-9)

    due = (labelled - seen) * expected / (1 - expected)  # judging by the other classes' labels
    is_rare = seen * _IMPLAUSIBLE_ODDS < due
    was_plausible = (~is_rare & (seen >= 4 * _FEWEST_LABELS)).any(axis=0)
    beyond_noise = labelled[-1] * expected - seen[-1] > 3 * np.sqrt(labelled[-1] * expected * (1 - expected))
    has_room = unlabelled >= (due[-1] - seen[-1]) / 2
    return bool((is_rare[-1] & ~was_plausible & beyond_noise & has_room).any())
