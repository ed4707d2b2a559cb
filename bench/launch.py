"""Runs a command, and prints its seconds and peak GB. A child starts with its parent's peak, so this one is small."""

import resource
import subprocess
import sys
import time

started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print([seconds, peak / (2**30 if sys.platform == "darwin" else 2**20)])
sys.exit(status)
