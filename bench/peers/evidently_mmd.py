"""Seconds for Evidently's MMD test on two saved arrays. Run by bench/mmd.py, in Evidently's environment."""

import json
import sys
import time

import numpy as np
import pandas as pd
from evidently.legacy.metrics.data_drift.embedding_drift_methods import N_BOOTSTRAP, mmd

if __name__ == "__main__":
    reference, window = (pd.DataFrame(np.load(path)) for path in sys.argv[1:3])
    start = time.perf_counter()
    mmd(bootstrap=True)(window, reference)
    print(json.dumps({"seconds": time.perf_counter() - start, "resamples": N_BOOTSTRAP}))
