"""`driftgauge check`: the last build's findings, as text or JSON, and whether they should stop a pipeline."""

import json
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from driftgauge.errors import UserError
from driftgauge.findings import Gate, Monitor, problem_title, read_gates, read_monitors
from driftgauge.terminal import counted, one_line
from driftgauge.warehouse import Warehouse

FAILING_SEVERITIES = {"never": (), "page": ("page",), "ticket": ("page", "ticket")}
WIDEST_LINE = 110


@dataclass(frozen=True)
class Result:
    monitors: list[Monitor]
    gates: list[Gate]
    # Why the check fails, a phrase each. Empty when it passes.
    failures: list[str]


def run_check(
    warehouse: Warehouse, monitor_names: Sequence[str], gate_names: Sequence[str], fail_on: str
) -> Result:
    # A release job asks about its candidate. The incumbent's incidents are often why there is one.
    monitors = read_monitors(warehouse, monitor_names) if monitor_names or not gate_names else []
    gates = read_gates(warehouse, gate_names) if gate_names or not monitor_names else []
    if not monitors and not gates:
        raise UserError("The last build had no monitor to check; they go under `vars: driftgauge_monitors:`.")

    severities = [incident.severity for monitor in monitors for incident in monitor.open_incidents]
    failures = [
        counted(severities.count(severity), f"open {severity}")
        for severity in FAILING_SEVERITIES[fail_on]
        if severity in severities
    ]
    unread = sum(monitor.error_count for monitor in monitors)
    if unread and fail_on != "never":
        failures.append(f"{counted(unread, 'input')} that could not be read")
    failures += [f"gate {gate.gate} did not pass" for gate in gates if gate_names and not gate.passed]
    return Result(monitors, gates, failures)


def as_json(result: Result) -> str:
    document = {
        "passed": not result.failures,
        "failures": result.failures,
        "monitors": [
            {**vars(monitor), "incidents": [asdict(incident) for incident in monitor.open_incidents]}
            for monitor in result.monitors
        ],
        "gates": [asdict(gate) for gate in result.gates],
    }
    return json.dumps(document, indent=2, default=datetime.isoformat)


def as_text(result: Result) -> str:
    sections = [*map(_monitor_lines, result.monitors), *map(_gate_lines, result.gates)]
    paragraphs = ["\n".join(_wrap(depth, text) for depth, text in lines) for lines in sections]
    closing = f"Check failed: {', '.join(result.failures)}." if result.failures else "Check passed."
    return "\n\n".join([*paragraphs, one_line(closing)])


def _monitor_lines(monitor: Monitor) -> Iterator[tuple[int, str]]:
    start = monitor.verdict_window_start
    when = f", {monitor.window_grain} of {monitor.window_name(start)}" if start else ""
    yield 0, f"{monitor.monitor}: {monitor.headline}{when}"
    yield 1, monitor.finding
    if monitor.action:
        yield 1, f"Next step: {monitor.action}"
    if monitor.aside:
        yield 1, f"Note: {monitor.aside}"
    for incident in monitor.open_incidents:
        since = monitor.window_name(incident.first_window_start)
        yield 1, f"[{incident.severity}] {incident.title}, since {since}"
        # The most pressing incident often is the monitor's own summary and next step.
        if incident.summary not in monitor.summary:
            yield 2, f"When it opened: {incident.summary}"
        if incident.action != monitor.action:
            yield 2, f"To do: {incident.action}"


def _gate_lines(gate: Gate) -> Iterator[tuple[int, str]]:
    yield 0, f"Gate {gate.gate}: {'passed' if gate.passed else 'not passed'}"
    failed = [check for check in gate.checks if check.passed is False]
    for check in failed:
        yield 1, f"[{problem_title(check.check_name, check.subject)}] {check.reason}"
    if gate.reason and not failed:
        yield 1, gate.reason


def _wrap(depth: int, text: str) -> str:
    indent = "    " * depth
    width = max(40, min(shutil.get_terminal_size((WIDEST_LINE, 0)).columns, WIDEST_LINE))
    return textwrap.fill(
        one_line(text),
        width,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
