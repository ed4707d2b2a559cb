"""A model's outputs and labels, from the ledger's columns to the class codes and floats that the kernels take."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftgauge.engines import Row
from driftgauge.kernels.distances import LARGEST_USABLE
from driftgauge.measure.arrays import floats, matrix

OUTPUT_COLUMNS = ["score", "scores", "prediction"]


@dataclass(frozen=True)
class Task:
    name: str
    classes: list[str]
    threshold: float
    positive_texts: list[str]

    @classmethod
    def of(cls, settings: Row) -> "Task":
        return cls(settings["task"], settings["classes"], settings["threshold"], settings["positive_texts"])

    def with_classes_in(self, *columns: pa.ChunkedArray) -> "Task":
        """Labels and logged predictions may name classes that have no score. They go last."""
        if self.name != "multiclass":
            return self
        found = {value for column in columns for value in column.unique().drop_null().to_pylist()}
        return Task(
            self.name, self.classes + sorted(found - set(self.classes)), self.threshold, self.positive_texts
        )

    def decode(self, texts: pa.ChunkedArray) -> np.ndarray:
        """Class codes or, for regression, numbers; as floats, with NaN for none."""
        if self.name == "regression":
            return floats(texts)
        encoded = texts.combine_chunks().dictionary_encode()
        values = encoded.dictionary.to_pylist()
        codes = [
            value.lower() in self.positive_texts if self.name == "binary" else self.classes.index(value)
            for value in values
        ]
        return np.array([*codes, np.nan], dtype=float)[encoded.indices.fill_null(len(values)).to_numpy()]

    def outputs(self, rows: pa.Table) -> tuple[np.ndarray, np.ndarray | None]:
        """What was predicted, as `decode` gives it, and the scores if any were logged."""
        scores = None
        if rows["score"].null_count < rows.num_rows:
            scores = floats(rows["score"])
        elif rows["scores"].null_count < rows.num_rows:
            scores = matrix(rows["scores"], pc.max(pc.list_value_length(rows["scores"])).as_py())
        if scores is not None:
            scores = np.where(np.abs(scores) < LARGEST_USABLE, scores, np.nan)
        if scores is None or rows["prediction"].null_count < rows.num_rows:
            return self.decode(rows["prediction"]), scores
        if scores.ndim == 1:
            return np.where(np.isnan(scores), np.nan, scores >= self.threshold), scores
        return np.where(np.isnan(scores).any(axis=1), np.nan, scores.argmax(axis=1)), scores
