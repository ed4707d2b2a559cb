"""`driftgauge evidently`: Evidently's own reports for one window, for teams that already read those."""

import os
import re
import warnings
from collections.abc import Callable
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

from driftgauge.errors import UserError
from driftgauge.warehouse import Location, connect

INSTALL = "pip install 'driftgauge[evidently]'"
NO_REQUESTS = (
    '<meta http-equiv="Content-Security-Policy"'
    " content=\"default-src data: blob: 'unsafe-inline' 'unsafe-eval'\">"
)


def write_reports(
    location: Location,
    monitor: str | None,
    time: datetime | None,
    folder: Path,
    max_rows: int,
    step: Callable[[str], None],
) -> list[str]:
    """Return a line for each report: where it is, or why there is none."""
    if find_spec("evidently") is None:
        raise UserError(f"Evidently is not installed; add it with: {INSTALL}")

    step("Reading the rows")
    from driftgauge.evidently.rows import fetch_comparison

    with connect(location) as warehouse:
        comparison = fetch_comparison(warehouse, monitor, time, max_rows)

    step("Loading Evidently")
    os.environ.setdefault("DO_NOT_TRACK", "1")
    try:
        from driftgauge.evidently.reports import NothingToReport, classification_report, drift_report
    except ImportError as error:
        raise UserError(f"Evidently does not load ({error}); get versions that fit with: {INSTALL}") from None

    start = comparison.window["window_start"]
    stamp = f"{start:%Y-%m-%dT%H%M}" if comparison.settings["window"] == "hour" else f"{start:%Y-%m-%d}"
    stem = re.sub(r"[^\w-]", "_", f"{comparison.monitor}-{stamp}")
    lines = [f"Window {stamp}: {len(comparison.current):,} of its {comparison.window['row_count']:,} rows."]
    has_written = False
    for kind, make in (("drift", drift_report), ("classification", classification_report)):
        step(f"Making the {kind} report")
        try:
            # Its tests warn of divisions by zero on rare categories, which nobody can act on.
            with warnings.catch_warnings(action="ignore"):
                result, finding = make(comparison)
        except NothingToReport as reason:
            lines.append(f"No {kind} report: {reason}.")
            continue
        path = folder / f"{stem}-{kind}.html"
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(_safe_to_open(result.get_html_str(as_iframe=False)), encoding="utf-8")
        lines.append(f"Wrote {path} ({finding}).")
        has_written = True
    if not has_written:
        raise UserError(" ".join(lines[1:]))
    return lines


def _safe_to_open(page: str) -> str:
    """Evidently puts two lines of JSON in a script as they are, so a logged `</script>` would end it."""
    page = re.sub(r"(?m)^ *var \w+ = \{.*$", lambda line: line[0].replace("<", "\\u003c"), page, count=2)
    return page.replace("<head>", f"<head>{NO_REQUESTS}", 1)
