"""Evidently's share of the work: a report for each day, with PSI, Wasserstein or JSD, and missing values.

It is given fewer statistics than the others, and only the first DAYS days, since each takes as long as the
next. Usage: evidently_drift.py FOLDER OUTPUT.json DAYS
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from evidently import DataDefinition, Dataset, Report
from evidently.metrics import MissingValueCount, ValueDrift


def main(folder: Path, output: Path, days: int) -> None:
    reference = pd.read_parquet(folder / "reference.parquet").drop(columns="label")
    categorical = [name for name in reference if name.startswith("c")]
    numeric = [name for name in reference if name not in categorical]
    definition = DataDefinition(numerical_columns=numeric, categorical_columns=categorical)
    baseline = Dataset.from_pandas(reference, definition)
    metrics = [ValueDrift(column=name, method="wasserstein") for name in numeric]
    metrics += [ValueDrift(column=name, method="jensenshannon") for name in categorical]
    metrics += [ValueDrift(column=name, method="psi") for name in reference]
    metrics += [MissingValueCount(column=name) for name in reference]

    results = []
    for file in sorted((folder / "log").iterdir())[:days]:
        started = time.perf_counter()
        day = pd.read_parquet(file)
        found = Report(metrics).run(Dataset.from_pandas(day[list(reference)], definition), baseline).dict()
        keys = {"day": f"{day['served_at'].iloc[0]:%Y-%m-%d}", "seconds": time.perf_counter() - started}
        # It divides the distance by the reference's standard deviation.
        for name, metric in zip(numeric, found["metrics"], strict=False):
            results.append(
                keys | {"column": name, "wasserstein": metric["value"] * reference[name].std(ddof=0)}
            )
    output.write_text(json.dumps(results))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
