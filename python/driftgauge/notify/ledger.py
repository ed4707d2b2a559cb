"""What each channel is owed and has been told, kept in `driftgauge_store__notifications`.

The table is only appended to. News is written as `pending` before delivery and again as `sent` after it, so
neither a refusal nor a kill loses it. A `checked` row notes the last window that a run could judge, which is
how a later run tells an incident that it missed from old history.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime

import pyarrow as pa

from driftgauge.warehouse import Row, Warehouse

TABLE = "driftgauge_store__notifications"
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("incident_id", "monitor", "rule", "subject", "event", "channel")),
        ("status", pa.string()),
        ("first_window_start", pa.timestamp("us")),
        ("last_breach_window_start", pa.timestamp("us")),
        ("threshold", pa.float64()),
        ("sent_at", pa.timestamp("us")),
    ]
)


@dataclass
class Thread:
    """One problem as a channel knows it, under the id that it had when it was first news."""

    incident_id: str
    rule: str
    subject: str
    first_window_start: datetime
    last_breach_window_start: datetime
    threshold: float | None
    pending: set[str] = field(default_factory=set)
    sent: set[str] = field(default_factory=set)


@dataclass
class History:
    """One channel's record of one monitor."""

    threads: dict[str, Thread] = field(default_factory=dict)
    # By kind of evidence (see `news.evidence_for`). Empty before the first run.
    checked_through: dict[str, datetime | None] = field(default_factory=dict)


def read_history(warehouse: Warehouse, channel: str, monitor: str) -> History:
    history = History()
    rows = warehouse.rows(
        """
        select
            incident_id, rule, subject, event, status, max(threshold) as threshold,
            min(first_window_start) as first_window_start,
            max(last_breach_window_start) as last_breach_window_start
        from {driftgauge_store__notifications}
        where channel = ? and monitor = ?
        group by incident_id, rule, subject, event, status
        order by 8, incident_id
        """,
        [channel, monitor],
    )
    for row in rows:
        event, status = row.pop("event"), row.pop("status")
        if event == "checked":
            history.checked_through[row["subject"]] = row["last_breach_window_start"]
            continue
        thread = history.threads.setdefault(row["incident_id"], Thread(**row))
        thread.first_window_start = min(thread.first_window_start, row["first_window_start"])
        thread.last_breach_window_start = row["last_breach_window_start"]
        (thread.pending if status == "pending" else thread.sent).add(event)
    return history


def event_row(thread: Thread, event: str, status: str) -> Row:
    return {**vars(thread), "event": event, "status": status}


def checked_row(evidence: str, through: datetime | None) -> Row:
    return {
        "incident_id": "all",
        "rule": "all",
        "subject": evidence,
        "event": "checked",
        "status": "noted",
        "last_breach_window_start": through,
    }


def record(warehouse: Warehouse, channel: str, monitor: str, rows: list[Row]) -> None:
    if rows:
        stamp = {"channel": channel, "monitor": monitor, "sent_at": datetime.now(UTC).replace(tzinfo=None)}
        warehouse.append(TABLE, pa.Table.from_pylist([row | stamp for row in rows], SCHEMA))
