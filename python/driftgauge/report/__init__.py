"""`driftgauge report`: the whole history as one HTML file that works offline."""

import os
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from driftgauge.errors import UserError
from driftgauge.findings import read_gates, read_monitors
from driftgauge.report.page import render
from driftgauge.report.payload import collect
from driftgauge.warehouse import Location, connect

# Small enough to send by mail.
LARGEST_BYTES = 5_000_000
# The row budgets suit usual data. Where they give too large a file, as long labels can, they shrink.
ROOMS = (1, 0.6, 0.25, 0.05)


def write_report(
    location: Location,
    output: Path,
    monitor_names: Sequence[str] = (),
    until: datetime | None = None,
    step: Callable[[str], None] = lambda name: None,
) -> int:
    """Return the file's size in bytes."""
    if output.is_dir():
        raise UserError(f"{output} is a folder; --output takes a file, such as {output / 'report.html'}.")
    with connect(location) as warehouse:
        monitors = read_monitors(warehouse, monitor_names, retired=True)
        gates = read_gates(warehouse)
        for room in ROOMS:
            payload = collect(warehouse, monitors, until, room, step)
            step("Compressing")
            page = render(warehouse.target.project_name, monitors, gates, payload)
            if len(page) < LARGEST_BYTES:
                break
    _replace(output, page)
    return len(page)


def _replace(path: Path, content: bytes) -> None:
    """Whoever serves the old report sees it or the new one, never half of either."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            # A device or a pipe is written to, not replaced.
            path.write_bytes(content)
            return
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None
