"""What the last build concluded, and the words that every command uses for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from itertools import groupby
from typing import TypeVar

from driftgauge.errors import UserError
from driftgauge.warehouse import Warehouse

# Most urgent first, which is the order in which monitors are shown.
VERDICTS = {
    "fix_pipeline": "Fix the pipeline",
    "roll_back": "Roll back",
    "retrain": "Retrain",
    "fix_serving": "Fix serving",
    "watch": "Watch",
    "not_enough_data": "Not enough data",
    "healthy": "Healthy",
}
DIAGNOSES = {
    "pipeline_bug": "a pipeline bug",
    "bad_release": "a bad release",
    "concept_drift": "concept drift",
    "label_drift": "label drift",
    "data_drift": "input drift",
    "prediction_drift": "prediction drift",
    "serving_fault": "a serving fault",
}
WINDOW_FORMATS = {"hour": "%d %b %Y, %H:%M", "day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y"}


@dataclass(frozen=True)
class Incident:
    incident_id: str
    monitor: str
    rule: str
    subject: str
    slice_key: str
    slice_value: str
    severity: str
    first_window_start: datetime
    opened_window_start: datetime
    last_breach_window_start: datetime
    resolved_window_start: datetime | None
    times_opened: int
    value: float | None
    threshold: float | None
    summary: str
    action: str

    @property
    def is_open(self) -> bool:
        return self.resolved_window_start is None

    @property
    def title(self) -> str:
        """For the person on call, with the rule as the configuration and the runbook spell it."""
        return problem_title(self.rule, self.subject) + self._where

    @property
    def label(self) -> str:
        """For readers of the report, who may never have seen the configuration."""
        rule = self.rule.replace("_", " ").capitalize()
        return (rule if self.subject in ("all", self.rule) else f"{rule}: {self.subject}") + self._where

    @property
    def _where(self) -> str:
        return "" if self.slice_key == "all" else f" where {self.slice_key} = {self.slice_value}"


@dataclass(frozen=True)
class Monitor:
    monitor: str
    is_configured: bool
    window_grain: str
    timezone: str
    task: str | None
    metric_name: str | None
    metric_class: str | None
    latest_window_start: datetime | None
    verdict_window_start: datetime | None
    verdict: str
    diagnosis: str
    summary: str
    action: str | None
    notes: str | None
    open_pages: int
    open_tickets: int
    error_count: int
    # Open before resolved, pages before tickets, then the newest first.
    incidents: list[Incident]

    @property
    def open_incidents(self) -> list[Incident]:
        return [incident for incident in self.incidents if incident.is_open]

    @property
    def finding(self) -> str:
        """The summary without the notes that it ends in, unless they are all of it."""
        return self.summary.removesuffix(self.notes or "").strip() or self.summary

    @property
    def aside(self) -> str | None:
        return None if self.notes == self.finding else self.notes

    @property
    def verdict_words(self) -> str:
        return VERDICTS.get(self.verdict, self.verdict)

    @property
    def cause_words(self) -> str | None:
        return DIAGNOSES.get(self.diagnosis)

    @property
    def headline(self) -> str:
        return self.verdict_words + (f" ({self.cause_words})" if self.cause_words else "")

    def window_name(self, start: datetime) -> str:
        return start.strftime(WINDOW_FORMATS[self.window_grain]).removeprefix("0")


@dataclass(frozen=True)
class GateCheck:
    check_name: str
    subject: str
    incumbent_value: float | None
    candidate_value: float | None
    passed: bool | None
    reason: str | None


@dataclass(frozen=True)
class Gate:
    gate: str
    passed: bool
    reason: str | None
    checks: list[GateCheck]


def problem_title(rule: str, subject: str) -> str:
    return rule if subject in ("all", rule) else f"{rule} on {subject}"


def read_monitors(warehouse: Warehouse, names: Sequence[str] = (), retired: bool = False) -> list[Monitor]:
    """The named monitors, or all of them. `retired` includes those that the last build did not configure."""
    incidents = [
        Incident(**row)
        for row in warehouse.rows(f"""
            select {_columns(Incident)} from {{driftgauge__incidents}}
            order by resolved_window_start is not null, severity, first_window_start desc, incident_id
        """)
    ]
    monitors = [
        Monitor(**row, incidents=[incident for incident in incidents if incident.monitor == row["monitor"]])
        for row in warehouse.rows("""
            select
                s.monitor, s.is_configured, m.window_grain, m.timezone, m.task, m.metric_name, m.metric_class,
                s.latest_window_start, s.verdict_window_start, s.verdict, s.diagnosis, s.summary, s.action,
                s.notes, s.open_pages, s.open_tickets, s.error_count
            from {driftgauge__status} as s
            inner join {driftgauge__monitors} as m on m.monitor = s.monitor
        """)
        if retired or row["is_configured"]
    ]
    urgency = {verdict: rank for rank, verdict in enumerate(VERDICTS)}
    monitors.sort(key=lambda m: (not m.is_configured, urgency.get(m.verdict, 0), m.monitor))
    return _choose({monitor.monitor: monitor for monitor in monitors}, names, "monitor")


def read_gates(warehouse: Warehouse, names: Sequence[str] = ()) -> list[Gate]:
    rows = warehouse.rows(
        f"select gate, {_columns(GateCheck)} from {{driftgauge__promotion_gate}}"
        " order by gate, passed nulls last, check_name, subject"
    )
    gates = {}
    for name, group in groupby(rows, key=lambda row: row.pop("gate")):
        checks = [GateCheck(**row) for row in group]
        overall = next(check for check in checks if check.check_name == "overall")
        checks.remove(overall)
        gates[name] = Gate(name, bool(overall.passed), overall.reason, checks)
    return _choose(gates, names, "gate")


Item = TypeVar("Item")


def _choose(items: dict[str, Item], names: Iterable[str], kind: str) -> list[Item]:
    for name in names:
        if name not in items:
            raise UserError(f"The last build has no {kind} '{name}'; it has: {', '.join(items) or 'none'}.")
    return [item for name, item in items.items() if not names or name in names]


def _columns(record: type) -> str:
    return ", ".join(field.name for field in fields(record))
