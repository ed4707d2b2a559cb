"""NannyML's CBPE on each case in a folder. Run by bench/estimate.py, in NannyML's own environment."""

import json
import sys
import warnings
from pathlib import Path

import nannyml
import numpy as np
import pandas as pd

METRICS = {"auc": "roc_auc", "accuracy": "accuracy", "f1": "f1"}


def frame(scores: np.ndarray) -> pd.DataFrame:
    if scores.ndim == 1:
        return pd.DataFrame({"score": scores, "predicted": (scores >= 0.5).astype(int)})
    return pd.DataFrame(scores).add_prefix("score_").assign(predicted=scores.argmax(axis=1))


def estimate(path: Path) -> dict[str, list[float]]:
    case = np.load(path)
    scores = case["reference_scores"]
    is_binary = scores.ndim == 1
    estimator = nannyml.CBPE(
        metrics=list(METRICS.values()),
        y_pred="predicted",
        y_pred_proba="score" if is_binary else {code: f"score_{code}" for code in range(scores.shape[1])},
        y_true="actual",
        problem_type="classification_binary" if is_binary else "classification_multiclass",
        chunk_size=int(case["window_rows"]),
    ).fit(frame(scores).assign(actual=case["reference_actual"]))
    result = estimator.estimate(frame(case["scores"])).filter(period="analysis").to_df()
    return {name: result[(theirs, "value")].tolist() for name, theirs in METRICS.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for path in Path(sys.argv[1]).glob("*.npz"):
        path.with_suffix(".json").write_text(json.dumps(estimate(path)))
