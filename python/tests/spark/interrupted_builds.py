"""A program that finishes one build, starts another on late rows, and is killed with its cluster halfway through."""

import os
import signal
import sys
import threading
import time

import awkward_input
from spark_harness import SparkProject


def kill_after_next_append(project, store):
    before = project.files(store)
    while project.files(store) == before:
        time.sleep(0.01)
    os.killpg(os.getpid(), signal.SIGKILL)


def main(folder):
    project, tables = SparkProject(folder), awkward_input.whole()
    awkward_input.build(project, awkward_input.before_late_rows(tables), as_of="2026-03-10 12:00")
    threading.Thread(
        target=kill_after_next_append, args=(project, "driftgauge_store__ledger"), daemon=True
    ).start()
    awkward_input.build(project, tables, as_of="2026-03-13")


if __name__ == "__main__":
    main(sys.argv[1])
