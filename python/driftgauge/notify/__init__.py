"""`driftgauge notify`: tells each channel, once, of the incidents that opened or resolved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from driftgauge.errors import UserError
from driftgauge.findings import Monitor, read_monitors
from driftgauge.notify import ledger
from driftgauge.notify.channel import Channel, Refused, Unreachable
from driftgauge.notify.mail import mail_from_environment
from driftgauge.notify.message import Message, compose
from driftgauge.notify.news import News, find_news, judged_through
from driftgauge.notify.webhook import webhook_from_environment
from driftgauge.terminal import counted, one_line
from driftgauge.warehouse import Row, Warehouse

# Keeps a message readable, and within the 50 blocks that Slack allows.
NEWS_PER_MESSAGE = 12


@dataclass(frozen=True)
class Letter:
    monitor: str
    message: Message
    news: list[News]


def channels_from_environment() -> list[Channel]:
    return [channel for channel in (mail_from_environment(), webhook_from_environment()) if channel]


def preview(
    warehouse: Warehouse, channels: Sequence[Channel], monitor_names: Sequence[str], report_url: str | None
) -> None:
    """Print what `deliver` would send. With no channel set up, that is what a new one would get."""
    monitors = read_monitors(warehouse, monitor_names)
    audiences = {channel.name: channel.severities for channel in channels}
    for name, severities in (audiences or {"a new channel": ("page", "ticket")}).items():
        letters: list[Letter] = []
        for monitor in monitors:
            history = ledger.read_history(warehouse, name, monitor.monitor)
            letters += _letters(monitor, find_news(monitor.incidents, history, severities), report_url)
        for letter in letters:
            print(f"--- {letter.message.subject}\n\n{letter.message.text}\n")
        print(f"Dry run: {name} would get {counted(len(letters), 'message')}.")


def deliver(
    warehouse: Warehouse,
    channels: Sequence[Channel],
    monitor_names: Sequence[str],
    report_url: str | None,
    timeout_seconds: float,
) -> None:
    monitors = read_monitors(warehouse, monitor_names)
    failures = []
    for channel in channels:
        letters = [
            letter
            for monitor in monitors
            for letter in _letters(monitor, _note_what_is_owed(warehouse, channel, monitor), report_url)
        ]
        if not letters:
            print(f"{channel.name}: nothing new.")
        if failure := _send(warehouse, channel, letters, timeout_seconds):
            failures.append(failure)
    if failures:
        raise UserError(f"{'; '.join(failures)}. The next run will try again.")


def _note_what_is_owed(warehouse: Warehouse, channel: Channel, monitor: Monitor) -> list[News]:
    history = ledger.read_history(warehouse, channel.name, monitor.monitor)
    news = find_news(monitor.incidents, history, channel.severities)
    rows = _event_rows(news, "pending")
    for evidence, through in judged_through(warehouse, monitor).items():
        checked = history.checked_through
        if evidence not in checked or (through or datetime.min) > (checked[evidence] or datetime.min):
            rows.append(ledger.checked_row(evidence, through))
    # One append: the mark must never move past news that was not noted.
    ledger.record(warehouse, channel.name, monitor.monitor, rows)
    return news


def _send(
    warehouse: Warehouse, channel: Channel, letters: list[Letter], timeout_seconds: float
) -> str | None:
    """Return what went wrong, if anything did."""
    unsent, reason = len(letters), None
    for letter in letters:
        try:
            channel.send(letter.message, timeout_seconds)
        except Refused as error:
            reason = str(error)
            if isinstance(error, Unreachable):
                break
        else:
            ledger.record(warehouse, channel.name, letter.monitor, _event_rows(letter.news, "sent"))
            print(one_line(f"{channel.name}: sent {letter.message.subject}"), flush=True)
            unsent -= 1
    return reason and f"{counted(unsent, 'message')} not sent by {channel.name}: {reason}"


def _letters(monitor: Monitor, news: list[News], report_url: str | None) -> Iterator[Letter]:
    for start in range(0, len(news), NEWS_PER_MESSAGE):
        batch = news[start : start + NEWS_PER_MESSAGE]
        yield Letter(monitor.monitor, compose(monitor, batch, report_url), batch)


def _event_rows(news: list[News], status: str) -> list[Row]:
    return [
        ledger.event_row(thread, event, status)
        for item in news
        for thread in item.threads
        for event in item.events
        if status == "sent" or event not in thread.pending
    ]
