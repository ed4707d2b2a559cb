"""Hands a window and the reference to Evidently's presets."""

from typing import Any

import numpy as np
import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, MulticlassClassification, Report
from evidently.presets import ClassificationPreset, DataDriftPreset

from driftgauge.evidently.rows import Comparison

DRIFT_SHARE = 0.3


class NothingToReport(Exception):
    """Its message says why."""


def drift_report(comparison: Comparison) -> tuple[Any, str]:
    """Evidently's result, and what it found in a sentence."""
    features = [column for column in comparison.settings["columns"] if column["role"] == "feature"]
    current, reference = (_features(rows, features) for rows in (comparison.current, comparison.reference))
    # Evidently stops at a column with no values on one side.
    usable = [f for f in features if current[f["name"]].notna().any() and reference[f["name"]].notna().any()]
    if not usable:
        raise NothingToReport("no feature has values in both the window and the reference")

    names = [feature["name"] for feature in usable]
    definition = DataDefinition(
        numerical_columns=[feature["name"] for feature in usable if feature["kind"] == "numeric"],
        categorical_columns=[feature["name"] for feature in usable if feature["kind"] == "categorical"],
    )
    result = _run(DataDriftPreset(drift_share=DRIFT_SHARE), definition, current[names], reference[names])
    drifted = result.dict()["metrics"][0]["value"]
    verdict = "drifted" if drifted["share"] >= DRIFT_SHARE else "not drifted"
    finding = f"Evidently finds drift in {drifted['count']:.0f} of {len(usable)} features: {verdict}"
    skipped = ", ".join(feature["name"] for feature in features if feature not in usable)
    return result, finding + (f"; left out for lack of values: {skipped}" if skipped else "")


def classification_report(comparison: Comparison) -> tuple[Any, str]:
    settings = comparison.settings
    if settings["task"] not in ("binary", "multiclass"):
        raise NothingToReport("the monitor is not a classifier")
    current, reference = (_outcomes(rows, settings) for rows in (comparison.current, comparison.reference))
    if current["target"].nunique() < 2:
        raise NothingToReport(
            "the window has no labels yet" if current.empty else "its labels are all one class"
        )

    has_reference = reference["target"].nunique() > 1
    sides = [current, reference] if has_reference else [current]
    preset, task = (
        ClassificationPreset(),
        MulticlassClassification(target="target", prediction_labels="prediction"),
    )
    if settings["task"] == "binary":
        task = BinaryClassification(target="target", prediction_labels="prediction", pos_label=1)
        # A logged class is the model's decision. Otherwise probabilities add the curves.
        if not settings.get("prediction") and all(side["score"].between(0, 1).all() for side in sides):
            preset = ClassificationPreset(probas_threshold=settings["threshold"])
            task = BinaryClassification(target="target", prediction_probas="score", pos_label=1)
    result = _run(preset, DataDefinition(classification=[task]), *sides)
    return result, f"{len(current):,} labelled rows" + ("" if has_reference else ", with no reference")


def _features(rows: pd.DataFrame, features: list[dict[str, Any]]) -> pd.DataFrame:
    named = rows.reindex(columns=[feature["key"] for feature in features])
    named.columns = pd.Index([feature["name"] for feature in features])
    return named.replace([np.inf, -np.inf], np.nan)


def _outcomes(rows: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    is_binary = settings["task"] == "binary"
    name = "positive" if is_binary else "predicted_class"
    key = next((c["key"] for c in settings["columns"] if c["name"] == name and c.get("derive")), "prediction")
    outcomes = rows.reindex(columns=["label", key, "score"]).set_axis(
        ["target", "prediction", "score"], axis=1
    )
    outcomes = outcomes.dropna(subset=["target", "prediction"]).reset_index(drop=True)
    if not is_binary:
        return outcomes[["target", "prediction"]]
    is_positive = outcomes["target"].astype(str).str.lower().isin(settings["positive_texts"])
    return outcomes.assign(target=is_positive.astype(int), prediction=outcomes["prediction"].astype(int))


def _run(preset: Any, definition: DataDefinition, *sides: pd.DataFrame) -> Any:
    return Report([preset]).run(*(Dataset.from_pandas(side, data_definition=definition) for side in sides))
