"""Chooses the timestamp and the window."""

from dataclasses import replace
from datetime import datetime, timedelta

from driftgauge.errors import UserError
from driftgauge.files.sql import column_types, identifier
from driftgauge.files.time_forms import SERIAL_DAYS, SMALLEST_EPOCH
from driftgauge.files.timestamps import parse_expression
from driftgauge.init.naming import GIVEN, named, only, says
from driftgauge.init.profiling import Column, Profile, naming_flags
from driftgauge.init.request import Source

# The dbt package does not judge a window with fewer rows.
FEWEST_ROWS = 100
JUDGED_SHARE = 0.9
TIME_WORDS = "time timestamp ts date datetime dt at on day epoch"
SERVING_WORDS = "served scored predicted prediction inference request requested event logged timestamp ts"


def is_time(column: Column) -> bool:
    """Numbers count only when both their name and their size say so."""
    if column.kind != "number" or not says(column, TIME_WORDS):
        return column.kind == "time"
    # Strays such as 0 are common, so only the largest value is held to the range of epochs.
    is_epoch = column.highest >= 5 * SMALLEST_EPOCH
    return is_epoch or any(
        first <= column.lowest and column.highest <= last
        for first, last in [SERIAL_DAYS, (19800101, 21000101)]
    )


def choose_timestamp(log: Profile, free: list[Column], given: str | None) -> tuple[Column, str]:
    if given:
        return named(log, given, "timestamp"), GIVEN
    times = [column for column in free if is_time(column) and column.filled]
    serving = [column for column in times if says(column, SERVING_WORDS)]
    chosen = only("timestamp", "the time of the prediction", serving, times)
    if chosen is None:
        raise UserError(f"No column of {log.source.path} looks like a time; pass --timestamp COLUMN.")
    return chosen, "the log's only time column" if len(times) == 1 else "named like the time of a prediction"


def read_clock(profile: Profile, column: Column, timestamp_format: str | None) -> tuple[Source, str]:
    """The input's settings, with the format if its times need it, and a relation of rough `moment`s."""
    source, connection, time = profile.source, profile.connection, identifier(column.name)
    if column_types(connection, profile.relation)[column.name].startswith(("TIMESTAMP", "DATE")):
        return source, f"(select try_cast({time} as timestamp) as moment from {profile.relation})"

    text = f"(select {time}::varchar as {time} from {profile.relation})"
    timestamp_format = source.options.get("timestamp_format", timestamp_format)
    with naming_flags(source):
        parsed = parse_expression(connection, text, time, timestamp_format)
    if timestamp_format:
        source = replace(source, options={**source.options, "timestamp_format": timestamp_format})
    # An epoch number's size gives its unit.
    seconds = "epoch / pow(1000, floor((log10(epoch) - 8) / 3))"
    moment = f"coalesce(to_timestamp({seconds})::timestamp, try_cast(parsed as timestamp))"
    values = f"select ({parsed})::varchar as parsed from {text}"
    return (
        source,
        f"(select {moment} as moment from (select *, try_cast(parsed as double) as epoch from ({values})))",
    )


def choose_window(log: Profile, moments: str) -> tuple[str, str, bool]:
    """The shortest window that nearly always has enough rows, why, and whether any has."""
    hours = log.connection.execute(f"""
        select date_trunc('hour', moment), count(*)
        from {moments}
        where year(moment) between 1980 and 2199
        group by 1
        order by 1
    """).fetchall()
    if not hours:
        raise UserError(f"{log.source.path} has no usable time in its timestamp column; check --timestamp.")
    first, last = _span(hours)
    # Hours differ too much from one another to be the default, unless there is hardly a day to judge.
    windows = ["hour"] if timedelta(hours=2) <= last - first < timedelta(days=2) else []
    for window in [*windows, "day", "week", "month"]:
        sizes = dict.fromkeys(range(_ordinal(first, window), _ordinal(last, window) + 1), 0)
        for hour, count in hours:
            if first <= hour <= last:
                sizes[_ordinal(hour, window)] += count
        # The first and last windows are usually cut short.
        whole = sorted(list(sizes.values())[1:-1] or [max(sizes.values())])
        typical = f"about {whole[len(whole) // 2]:,} rows each"
        if sum(size >= FEWEST_ROWS for size in whole) >= JUDGED_SHARE * len(whole):
            return window, f"the shortest that nearly always has {FEWEST_ROWS} rows: {typical}", True
    return "month", f"the longest there is: {typical}", False


def _span(hours: list[tuple[datetime, int]]) -> tuple[datetime, datetime]:
    """The first and last hour, without the outer half percent of rows, where strays lie."""
    total, seen, inner = sum(count for _, count in hours), 0, []
    for hour, count in hours:
        if seen + count > 0.005 * total and seen < 0.995 * total:
            inner.append(hour)
        seen += count
    return inner[0], inner[-1]


def _ordinal(moment: datetime, window: str) -> int:
    day = moment.toordinal() - 1  # Day 0 is a Monday.
    month = moment.year * 12 + moment.month
    return {"hour": day * 24 + moment.hour, "day": day, "week": day // 7, "month": month}[window]
