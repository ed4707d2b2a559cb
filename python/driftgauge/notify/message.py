"""Words a monitor's news, the same for every channel."""

from collections import Counter
from dataclasses import dataclass
from urllib.parse import quote

from driftgauge.findings import Incident, Monitor, problem_title
from driftgauge.notify.news import News
from driftgauge.terminal import counted, one_line

STATES = {("opened",): "Opened", ("resolved",): "Resolved", ("opened", "resolved"): "Opened and resolved"}


@dataclass(frozen=True)
class Section:
    heading: str
    lines: list[str]
    link: str | None = None


@dataclass(frozen=True)
class Message:
    """Plain text with no control characters. Each channel escapes it for its own markup."""

    subject: str
    sections: list[Section]

    @property
    def text(self) -> str:
        return "\n\n".join(
            "\n".join(filter(None, [section.heading, *section.lines, section.link]))
            for section in self.sections
        )


def compose(monitor: Monitor, news: list[News], report_url: str | None) -> Message:
    sections = [_verdict_section(monitor), *(_news_section(monitor, item, report_url) for item in news)]
    return Message(
        one_line(f"[driftgauge] {monitor.monitor}: {_tally(news)}. Verdict: {monitor.verdict_words}"),
        [Section(one_line(s.heading), [one_line(line) for line in s.lines], s.link) for s in sections],
    )


def _tally(news: list[News]) -> str:
    kinds = Counter(
        (item.incident.severity if item.incident else "incident", STATES[item.events].lower())
        for item in news
    )
    return ", ".join(f"{counted(count, kind)} {state}" for (kind, state), count in kinds.items())


def _verdict_section(monitor: Monitor) -> Section:
    lines = [monitor.finding]
    if monitor.action:
        lines.append(f"Next step: {monitor.action}")
    if monitor.aside:
        lines.append(f"Note: {monitor.aside}")
    if monitor.verdict_window_start:
        window = monitor.window_name(monitor.verdict_window_start)
        lines.append(f"Window: {monitor.window_grain} of {window} ({monitor.timezone})")
    return Section(f"{monitor.monitor}: {monitor.headline}", lines)


def _news_section(monitor: Monitor, news: News, report_url: str | None) -> Section:
    state, incident = STATES[news.events], news.incident
    if incident is None:
        thread = news.threads[0]
        began = monitor.window_name(thread.first_window_start)
        explanation = f"First window: {began}. With the latest rows and settings it is no longer an incident."
        return Section(f"{state}: {problem_title(thread.rule, thread.subject)}", [explanation])

    # The most pressing incident often is the monitor's own finding and next step, given just above.
    lines = [] if incident.summary == monitor.finding else [incident.summary]
    lines.append(_span(monitor, incident))
    if incident.value is not None and incident.threshold is not None:
        lines.append(f"Measured {_number(incident.value)}; the threshold is {_number(incident.threshold)}.")
    if incident.is_open and incident.action != monitor.action:
        lines.append(f"To do: {incident.action}")
    link = f"{report_url}#incident={quote(incident.incident_id)}" if report_url else None
    return Section(f"{state} ({incident.severity}): {incident.title}", lines, link)


def _span(monitor: Monitor, incident: Incident) -> str:
    first = monitor.window_name(incident.first_window_start)
    last = monitor.window_name(incident.last_breach_window_start)
    span = f"Window: {first}" if first == last else f"Windows: {first} to {last}"
    if incident.resolved_window_start:
        span += f"; resolved from {monitor.window_name(incident.resolved_window_start)}"
    return f"{span}."


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
