"""Mean absolute error of the estimate without labels, beside NannyML's CBPE, as a Markdown table.

    python bench/estimate.py [--seeds 5] [--first-seed 0]

Set DRIFTGAUGE_DATA to a folder that holds `flights/` to include that data set.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from driftgauge.kernels.calibration import fit_calibrator
from driftgauge.kernels.performance import Metric, classification_metrics, expected_metrics

BENCH = Path(__file__).resolve().parent
METRICS = ("auc", "accuracy", "f1")
FLIGHT_FEATURES = ["dep_delay", "distance", "hour", "temp", "wind_speed", "precip", "visib"]
FLIGHT_FEATURES += ["carrier", "origin", "dest"]
REFERENCE_ROWS, WINDOW_ROWS, WINDOWS = 20_000, 5_000, 12


class Rows(NamedTuple):
    scores: np.ndarray
    actual: np.ndarray
    features: dict[str, np.ndarray]

    def where(self, mask: np.ndarray) -> "Rows":
        features = {name: values[mask] for name, values in self.features.items()}
        return Rows(self.scores[mask], self.actual[mask], features)


class Case(NamedTuple):
    name: str
    reference: Rows
    log: Rows
    window_rows: int


def softmax(logits: np.ndarray) -> np.ndarray:
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)


def simulated(class_count: int, flaw: str, seed: int) -> Case:
    """Inputs drift steadily for twelve windows, while the label's law given the inputs stays fixed."""
    generator = np.random.default_rng([seed, class_count])
    weights = generator.normal(size=(6, class_count))
    weights *= 1.5 / np.linalg.norm(weights - weights.mean(axis=1, keepdims=True), axis=0).mean()
    direction = generator.choice([-1, 1], 10) * generator.uniform(0.3, 1, 10)

    def draw(progress: np.ndarray) -> Rows:
        inputs = generator.normal(size=(len(progress), 10)) + progress[:, None] * direction
        inputs[:, :6] *= 1 - 0.3 * progress[:, None]
        is_mobile = generator.random(len(progress)) < 0.15 + 0.45 * progress
        modelled = true = inputs[:, :6] @ weights
        if flaw == "overconfident":
            modelled = 1.8 * true + np.linspace(0, 0.7, class_count)
        elif flaw == "weak on a growing segment":
            true = true * np.where(is_mobile, 0.3, 1.1)[:, None]
        elif flaw == "misses a curved effect":
            true = true + np.outer(0.4 * (inputs[:, 6] ** 2 - 1), np.arange(class_count) == 1)
        actual = (true + generator.gumbel(size=true.shape)).argmax(axis=1)
        features = {f"x{index}": column for index, column in enumerate(inputs.T.copy())}
        features["device"] = np.where(is_mobile, "mobile", "desktop").astype(object)
        scores = softmax(modelled)
        return Rows(scores[:, 1] if class_count == 2 else scores, actual, features)

    name = f"{'Binary' if class_count == 2 else f'{class_count} classes'}, {flaw}"
    progress = np.repeat(np.linspace(0, 1, WINDOWS), WINDOW_ROWS)
    return Case(name, draw(np.zeros(REFERENCE_ROWS)), draw(progress), WINDOW_ROWS)


def flights(folder: Path) -> Iterator[Case]:
    """Labelled flights in time order, in windows of about a week."""

    def rows(table: pa.Table, limit: int | None = None) -> Rows:
        table = table.filter(table["late"].is_valid())
        table = table.sort_by([("scheduled_at", "ascending"), ("flight_id", "ascending")]).slice(0, limit)
        features = {name: table[name].to_numpy() for name in FLIGHT_FEATURES}
        features = {name: v if v.dtype == object else v.astype(float) for name, v in features.items()}
        return Rows(table["p_late"].to_numpy(), table["late"].to_numpy().astype(int), features)

    def overconfident(part: Rows) -> Rows:
        return part._replace(scores=part.scores**2 / (part.scores**2 + (1 - part.scores) ** 2))

    window_rows = 6_000
    labels = pq.read_table(folder / "labels.parquet")
    joined = pq.read_table(folder / "log.parquet").join(labels, "flight_id", join_type="inner")
    reference = rows(pq.read_table(folder / "reference.parquet"))
    log = rows(joined, joined.num_rows // window_rows * window_rows)
    yield Case("Flights, scores as logged", reference, log, window_rows)
    yield Case("Flights, made overconfident", overconfident(reference), overconfident(log), window_rows)
    # One reference is one draw, so every run of four windows takes its turn, against all the others.
    for stretch in range(len(log.actual) // (4 * window_rows)):
        is_inside = np.arange(len(log.actual)) // (4 * window_rows) == stretch
        inside, outside = log.where(is_inside), log.where(~is_inside)
        yield Case("Flights, other references", inside, outside, window_rows)
        yield Case("The same, made overconfident", overconfident(inside), overconfident(outside), window_rows)


def pick(metrics: list[Metric], is_binary: bool) -> list[float | None]:
    """NannyML's F1 is the positive class's for a binary task, else the macro average."""
    values = {(metric.name, metric.label): metric.value for metric in metrics}
    return [values[name, "1" if name == "f1" and is_binary else "all"] for name in METRICS]


def realised_and_estimated(case: Case) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays of windows by metrics."""
    scores, actual, features = case.log
    calibrated = fit_calibrator(*case.reference).apply(scores, features)
    is_binary = scores.ndim == 1
    predicted = (scores >= 0.5).astype(int) if is_binary else scores.argmax(axis=1)
    classes = [str(code) for code in range(2 if is_binary else scores.shape[1])]
    realised, estimated = [], []
    for start in range(0, len(actual), case.window_rows):
        rows = slice(start, start + case.window_rows)
        outputs = predicted[rows], scores[rows], classes
        realised.append(pick(classification_metrics(actual[rows], *outputs), is_binary))
        estimated.append(pick(expected_metrics(calibrated[rows], *outputs), is_binary))
    return np.array(realised), np.array(estimated)


def cases(seeds: range) -> Iterator[Case]:
    if "DRIFTGAUGE_DATA" in os.environ:
        yield from flights(Path(os.environ["DRIFTGAUGE_DATA"]) / "flights")
    for class_count in (2, 4):
        for flaw in ("calibrated", "overconfident", "weak on a growing segment", "misses a curved effect"):
            yield from (simulated(class_count, flaw, seed) for seed in seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--peer-python", default=BENCH.parent / ".venv-nannyml/bin/python")
    options = parser.parse_args()

    errors: dict[str, list[np.ndarray]] = {}
    with tempfile.TemporaryDirectory() as folder:
        ours = []
        for index, case in enumerate(cases(range(options.first_seed, options.first_seed + options.seeds))):
            ours.append((case.name, *realised_and_estimated(case)))
            np.savez(
                Path(folder, f"{index}.npz"),
                reference_scores=case.reference.scores,
                reference_actual=case.reference.actual,
                scores=case.log.scores,
                window_rows=case.window_rows,
            )
        quiet = os.environ | {"DO_NOT_TRACK": "1", "NML_DISABLE_USAGE_LOGGING": "1"}
        subprocess.run(
            [options.peer_python, BENCH / "peers/nannyml_estimate.py", folder], check=True, env=quiet
        )
        for index, (name, realised, estimated) in enumerate(ours):
            theirs = json.loads(Path(folder, f"{index}.json").read_text())
            both = np.array([estimated, np.array([theirs[metric] for metric in METRICS]).T])
            errors.setdefault(name, []).append(np.abs(both - realised).mean(axis=1))

    print("| Data and scores | AUC: ours | CBPE | Accuracy: ours | CBPE | F1: ours | CBPE |")
    print("|---|" + "---:|" * 6)
    for name, runs in errors.items():
        print(f"| {name} | " + " | ".join(f"{error:.4f}" for error in np.mean(runs, axis=0).T.ravel()) + " |")


if __name__ == "__main__":
    main()
