"""From Arrow columns to the numpy arrays that the kernels take."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Rows = slice | np.ndarray


def floats(column: pa.ChunkedArray) -> np.ndarray:
    """NULL becomes NaN."""
    return column.cast(pa.float64()).to_numpy()


def groups(column: pa.ChunkedArray) -> Iterator[tuple[Any, Rows]]:
    """Each distinct value, and an index for the rows that hold it."""
    encoded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    codes = encoded.indices.to_numpy()
    # Logs mostly come in time order, and then no row need be moved.
    is_grouped = bool((codes[1:] >= codes[:-1]).all())
    order = (
        None
        if is_grouped
        else np.argsort(codes.astype(np.min_scalar_type(len(encoded.dictionary))), kind="stable")
    )
    ends = np.cumsum(np.bincount(codes))
    for value, start, end in zip(encoded.dictionary.to_pylist(), [0, *ends], ends, strict=False):
        yield value, slice(start, end) if order is None else order[start:end]


def tables(table: pa.Table, column: str) -> Iterator[tuple[Any, pa.Table]]:
    for value, rows in groups(table[column]):
        yield value, table[rows] if isinstance(rows, slice) else table.take(rows)


def slices(keys: Sequence[str], values: pa.ChunkedArray) -> Iterator[tuple[str, str, Rows]]:
    """All rows, then each slice's. `values` holds an array a row, with a value for each key after 'all'."""
    yield "all", "all", slice(None)
    for position, key in enumerate(keys[1:]):
        for value, rows in groups(pc.list_element(values, position)):
            yield key, value, rows


def lengths(vectors: pa.ChunkedArray) -> np.ndarray:
    """-1 for NULL."""
    return pc.list_value_length(vectors).fill_null(-1).to_numpy()


def matrix(vectors: pa.ChunkedArray, width: int) -> np.ndarray:
    """One row a vector. A NULL or one of another length is all NaN, and so is a NULL inside one."""
    fits = lengths(vectors) == width
    values = pc.list_flatten(vectors if fits.all() else vectors.filter(fits))
    values = values if values.type == pa.float32() else values.cast(pa.float64())
    fitting = values.to_numpy().reshape(-1, width)
    if fits.all():
        return fitting
    result = np.full((len(fits), width), np.nan, fitting.dtype)
    result[fits] = fitting
    return result
