"""Seconds per window for the MMD test, beside Evidently's with as many resamples, as a Markdown table."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from driftgauge.kernels.embeddings import SAMPLE_SIZE, MmdTest, freeze

BENCH = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--dimensions", type=int, default=1_280)
    parser.add_argument("--peer-python", default=BENCH.parent / ".venv-evidently/bin/python")
    options = parser.parse_args()
    shape = (2, options.rows, options.dimensions)
    reference, window = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "reference.npy"), Path(folder, "window.npy")]
        np.save(paths[0], reference)
        np.save(paths[1], window)
        command = [options.peer_python, BENCH / "peers/evidently_mmd.py", *paths]
        output = subprocess.check_output(command, env=os.environ | {"DO_NOT_TRACK": "1"})
    peer = json.loads(output.splitlines()[-1])

    start = time.perf_counter()
    test = MmdTest(freeze(reference))
    ready = time.perf_counter()
    test.compare(window, permutations=peer["resamples"])
    seconds = time.perf_counter() - ready

    print("| Vectors | Resamples | Ours, once per reference | Ours per window | Evidently | Ratio |")
    print("|---|---:|---:|---:|---:|---:|")
    print(
        f"| {options.rows:,} x {options.dimensions:,} | {peer['resamples']} | {ready - start:.2f} s "
        f"| {seconds:.2f} s | {peer['seconds']:.1f} s | {peer['seconds'] / seconds:.0f} |"
    )
    print(f"\nOurs samples at most {SAMPLE_SIZE:,} vectors a side; Evidently uses every one.")


if __name__ == "__main__":
    main()
