"""Decides what a channel has yet to hear about a monitor's incidents."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from driftgauge.findings import Incident, Monitor
from driftgauge.notify.ledger import History, Thread
from driftgauge.warehouse import Warehouse

# These rules judge a window only once its labels are mature, which can be months after the others do.
LABEL_RULES = ("task_metric", "label_drift")


@dataclass(frozen=True)
class News:
    events: tuple[str, ...]
    # None when the last build no longer finds it, as when late rows fill a gap or a threshold is raised.
    incident: Incident | None
    # More than one where a changed threshold has joined problems that were told apart.
    threads: list[Thread]


def evidence_for(rule: str) -> str:
    return "labels" if rule in LABEL_RULES else "traffic"


def judged_through(warehouse: Warehouse, monitor: Monitor) -> dict[str, datetime | None]:
    """The last window that the build could judge, by kind of evidence."""
    (latest,) = warehouse.rows(
        f"""
        select
            (select max(window_start) from {{driftgauge__windows}}
             where monitor = ? and status <> 'open') as traffic,
            (select max(window_start) from {{driftgauge__signals}}
             where monitor = ? and rule in {LABEL_RULES}) as labels
        """,
        [monitor.monitor] * 2,
    )
    for incident in monitor.incidents:
        evidence = evidence_for(incident.rule)
        latest[evidence] = max(filter(None, [latest[evidence], incident.resolved_window_start]), default=None)
    return latest


def find_news(incidents: list[Incident], history: History, severities: Collection[str]) -> list[News]:
    ids = {incident.incident_id for incident in incidents}
    matches = {
        thread.incident_id: [i for i in incidents if _is_same_problem(thread, i, history, ids)]
        for thread in history.threads.values()
    }
    news: list[News] = []
    for incident in incidents:
        threads = [history.threads[key] for key, matched in matches.items() if incident in matched]
        if incident.severity in severities and not any(thread.sent for thread in threads):
            news += _opening(incident, threads, history)
    return news + list(_closings(history, matches))


def _is_same_problem(thread: Thread, incident: Incident, history: History, ids: Collection[str]) -> bool:
    """An incident's id moves with its first window, so a problem is known by its subject and its time."""
    if thread.incident_id == incident.incident_id:
        return True
    if thread.rule != incident.rule:
        return False
    if thread.subject != incident.subject:
        # Columns that break together are one incident, named after the worst, which late rows can change.
        return thread.incident_id not in ids and thread.first_window_start == incident.first_window_start
    end = thread.last_breach_window_start
    if "resolved" not in thread.sent | thread.pending:
        # No run has seen it end, so it lasted for as long as runs have looked.
        end = max(end, history.checked_through.get(evidence_for(thread.rule)) or end)
    return (
        incident.first_window_start <= end and thread.first_window_start <= incident.last_breach_window_start
    )


def _opening(incident: Incident, pending: list[Thread], history: History) -> Iterator[News]:
    threads = [_brought_up_to(incident, thread) for thread in pending] or [_new_thread(incident)]
    if incident.resolved_window_start is None:
        yield News(("opened",), incident, threads)
    elif pending or _is_since_last_run(incident.resolved_window_start, incident.rule, history):
        yield News(("opened", "resolved"), incident, threads)


def _is_since_last_run(window_start: datetime, rule: str, history: History) -> bool:
    if not history.checked_through:
        return False
    checked = history.checked_through.get(evidence_for(rule))
    return checked is None or window_start > checked


def _closings(history: History, matches: dict[str, list[Incident]]) -> Iterator[News]:
    resolved: dict[Incident, list[Thread]] = {}
    for thread in history.threads.values():
        matched = matches[thread.incident_id]
        if "resolved" in thread.sent or any(incident.is_open for incident in matched):
            continue
        if not matched:
            yield News(("resolved",) if thread.sent else ("opened", "resolved"), None, [thread])
        elif thread.sent:
            last = max(matched, key=lambda incident: incident.last_breach_window_start)
            resolved.setdefault(last, []).append(_brought_up_to(last, thread))
    for incident, threads in resolved.items():
        yield News(("resolved",), incident, threads)


def _new_thread(incident: Incident) -> Thread:
    return Thread(
        incident.incident_id,
        incident.rule,
        incident.subject,
        incident.first_window_start,
        incident.last_breach_window_start,
        incident.threshold,
    )


def _brought_up_to(incident: Incident, thread: Thread) -> Thread:
    return replace(_new_thread(incident), incident_id=thread.incident_id, pending=thread.pending)
