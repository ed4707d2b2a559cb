"""Turns a sorted table into series that are small as compressed JSON."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

# Digits that nobody can read off a chart would make up most of the file.
SIGNIFICANT_DIGITS = 4
ROUGH_COLUMNS = {"psi", "share", "reference_share", "wasserstein"}
MOST_DECIMALS = {"psi": 3, "psi_noise_floor": 3, "ks": 3, "jsd": 4}
# A mean near 1.7e9 with a spread of 1 needs twelve digits, so these are rounded by the spread instead.
SPREAD_OF = {"mean": "stddev", "reference_mean": "reference_stddev"}


def to_series(table: pa.Table, keys: Sequence[str], window_starts: np.ndarray) -> list[dict[str, Any]]:
    """Each run of equal keys becomes its keys, `steps` and a list per column.

    The running sum of `steps` gives places in `window_starts`; being mostly ones, they compress to nothing.
    A column that is the same throughout a series is given as that one value.
    """
    if not table.num_rows:
        return []
    is_boundary = np.zeros(table.num_rows - 1, dtype=bool)
    for key in keys:
        codes = _codes(table[key])
        is_boundary |= codes[1:] != codes[:-1]
    starts = np.flatnonzero(np.r_[True, is_boundary])

    series = table.select(keys).take(starts).to_pylist()
    windows = np.searchsorted(window_starts, table["window_start"].to_numpy())
    columns = {
        name: _values(table, name) for name in table.column_names if name not in (*keys, "window_start")
    }
    for entry, (start, end) in zip(series, pairwise([*starts, table.num_rows]), strict=True):
        entry["steps"] = np.diff(windows[start:end], prepend=0).tolist()
        for name, values in columns.items():
            run = values[start:end]
            entry[name] = run[0] if run.count(run[0]) == len(run) else run
    return series


def _codes(column: pa.ChunkedArray) -> np.ndarray:
    return column.combine_chunks().dictionary_encode(null_encoding="encode").indices.to_numpy()


def _values(table: pa.Table, name: str) -> list[Any]:
    column = table[name]
    if not (pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)):
        return column.to_pylist()
    values = _floats(column)
    scale = np.abs(values)
    if SPREAD_OF.get(name) in table.column_names:
        spread = _floats(table[SPREAD_OF[name]])
        scale = np.where(spread > 0, spread, scale)
    digits = SIGNIFICANT_DIGITS - (name in ROUGH_COLUMNS)
    with np.errstate(all="ignore"):
        decimals = np.clip(digits - 1 - np.floor(np.log10(scale)), 0, MOST_DECIMALS.get(name, 20))
        rounded = np.round(values * 10**decimals) / 10**decimals
    return np.ma.masked_invalid(rounded).tolist()


def _floats(column: pa.ChunkedArray) -> np.ndarray:
    return column.cast(pa.float64()).to_numpy()
