"""NannyML's share of the work: KS, Wasserstein, JSD and chi-square by day, and its two quality checks.

It has no PSI, and bins its JSD differently. Usage: nannyml_drift.py FOLDER OUTPUT.json
"""

import json
import sys
from pathlib import Path

import nannyml
import pandas as pd


def main(folder: Path, output: Path) -> None:
    reference = pd.read_parquet(folder / "reference.parquet").drop(columns="label")
    log = pd.read_parquet(folder / "log")
    columns = list(reference)
    categorical = [name for name in columns if name.startswith("c")]
    # It learns its thresholds from the reference's own days, so it is given two.
    reference["served_at"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(reference.index % 2, unit="D")
    by_day = {"timestamp_column_name": "served_at", "chunk_period": "D"}

    drift = nannyml.UnivariateDriftCalculator(
        column_names=columns,
        treat_as_categorical=categorical,
        continuous_methods=["kolmogorov_smirnov", "wasserstein", "jensen_shannon"],
        categorical_methods=["chi2", "jensen_shannon"],
        **by_day,
    )
    found = drift.fit(reference).calculate(log).filter(period="analysis").to_df()
    nannyml.MissingValuesCalculator(column_names=columns, **by_day).fit(reference).calculate(log)
    nannyml.UnseenValuesCalculator(column_names=categorical, **by_day).fit(reference).calculate(log)

    results = [
        {
            "day": row["chunk", "chunk", "key"],
            "column": name,
            "ks": row[name, "kolmogorov_smirnov", "value"],
            "wasserstein": row[name, "wasserstein", "value"],
        }
        for _, row in found.iterrows()
        for name in columns
        if name not in categorical
    ]
    output.write_text(json.dumps(results))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
