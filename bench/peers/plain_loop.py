"""What a careful person writes in an afternoon: numpy and scipy, a day and a column at a time.

It is also the independent check of driftgauge's answers. Usage: plain_loop.py FOLDER OUTPUT.json DAYS
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import jensenshannon


def numeric_edges(reference: np.ndarray) -> np.ndarray:
    values, counts = np.unique(reference, return_counts=True)
    heavy = values[counts >= len(reference) / 10]
    deciles = np.quantile(reference, np.arange(1, 10) / 10)
    return np.unique(np.concatenate([deciles, heavy, np.nextafter(heavy, np.inf)]))


def compare_counts(window: np.ndarray, reference: np.ndarray) -> dict[str, float]:
    used = window + reference > 0
    window, reference = window[used], reference[used]
    p, q = window / window.sum(), reference / reference.sum()
    smooth_p = np.where(p == 0, np.minimum(0.5 / window.sum(), q), p)
    smooth_q = np.where(q == 0, np.minimum(0.5 / reference.sum(), p), q)
    return {
        "psi": float(((smooth_p - smooth_q) * np.log(smooth_p / smooth_q)).sum()),
        "jsd": float(jensenshannon(p, q, base=2) ** 2),
        "chi_square": float(stats.chi2_contingency([window, reference], correction=False).statistic),
    }


class Numeric:
    def __init__(self, reference: pd.Series) -> None:
        self.values = reference.dropna().to_numpy()
        self.edges = numeric_edges(self.values)
        self.counts = self.count(self.values)

    def count(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(np.searchsorted(self.edges, values, "right"), minlength=len(self.edges) + 1)

    def compare(self, column: pd.Series) -> dict[str, float]:
        values = column.dropna().to_numpy()
        return compare_counts(self.count(values), self.counts) | {
            "ks": float(stats.ks_2samp(values, self.values, method="asymp").statistic),
            "wasserstein": float(stats.wasserstein_distance(values, self.values)),
            "mean": float(values.mean()),
            "stddev": float(values.std(ddof=1)),
        }


class Categorical:
    def __init__(self, reference: pd.Series) -> None:
        self.counts = reference.value_counts()

    def compare(self, column: pd.Series) -> dict[str, float]:
        window, reference = column.value_counts().align(self.counts, fill_value=0)
        return compare_counts(window.to_numpy(), reference.to_numpy())


def main(folder: Path, output: Path, days: int) -> None:
    reference = pd.read_parquet(folder / "reference.parquet").drop(columns="label")
    baselines = {
        name: (Categorical if name.startswith("c") else Numeric)(reference[name]) for name in reference
    }
    results = []
    for file in sorted((folder / "log").iterdir())[:days]:
        started = time.perf_counter()
        day = pd.read_parquet(file)
        found = [
            {"column": name, "null_rate": float(day[name].isna().mean())} | baseline.compare(day[name])
            for name, baseline in baselines.items()
        ]
        keys = {"day": f"{day['served_at'].iloc[0]:%Y-%m-%d}", "seconds": time.perf_counter() - started}
        results += [keys | row for row in found]
    output.write_text(json.dumps(results))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
