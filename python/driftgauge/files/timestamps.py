"""Timestamps held as text: finds how a column writes them, and gives the SQL that makes them ISO 8601."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

import duckdb

from driftgauge.errors import UserError
from driftgauge.files import time_forms
from driftgauge.files.sql import cause, literal
from driftgauge.files.text import is_null_word

# More unreadable values than both of these mean a wrong column or format, not a few strays.
STRAY_ROWS = 3
STRAY_SHARE = 0.05

UNAMBIGUOUS_FORMATS = ["%Y %m %d", "%Y %b %d", "%d %b %Y", "%b %d %Y"]


@dataclass(frozen=True)
class Group:
    """Values of one kind. Written dates are grouped by their date, so there are few groups."""

    kind: str
    date: str | None
    count: int
    example: str


def parse_expression(
    connection: duckdb.DuckDBPyConnection, relation_sql: str, quoted_column: str, timestamp_format: str | None
) -> str:
    """SQL that gives ISO 8601 text with any offset kept, or a DOUBLE for epoch numbers. Strays are NULL."""
    column = quoted_column
    iso = f"case when {time_forms.is_iso(column)} then {column} end"
    if timestamp_format:
        expression = f"coalesce({time_forms.formatted(column, timestamp_format)}, {iso})"
        _check_format(connection, relation_sql, column, expression, timestamp_format)
        return expression

    groups = _survey(connection, relation_sql, column)
    rows: Counter[str] = Counter()
    for group in groups:
        rows[group.kind] += group.count
    if rows.keys() <= {"iso"}:
        return column

    values = [group for group in groups if group.kind != "null"]
    if rows["epoch"] * 2 > sum(group.count for group in values):
        # Some epoch numbers look like compact dates by chance.
        _refuse_if_many(column, values, [group for group in values if group.kind not in ("epoch", "compact")])
        return f"case when {time_forms.is_epoch(column)} then try_cast({column} as double) end"

    formats = _date_formats(column, values)
    unread = [
        group
        for group in values
        if group.kind == "epoch" or (group.kind == "written" and not _is_date(group.date, formats))
    ]
    _refuse_if_many(column, values, unread)
    readers = {
        "iso": iso,
        "written": time_forms.written(column, formats),
        "compact": time_forms.compact(column),
    }
    readers["serial"] = time_forms.serial(column)
    return f"coalesce({', '.join(sql for kind, sql in readers.items() if rows[kind] or kind == 'iso')})"


def _survey(connection: duckdb.DuckDBPyConnection, relation: str, column: str) -> list[Group]:
    rows = connection.execute(f"""
        select kind, if(kind = 'written', {time_forms.written_date("cell")}, null), count(*), min(cell)
        from (
            select {column} as cell, case
                when {time_forms.is_iso(column)} then 'iso'
                when {is_null_word(column)} then 'null'
                when {time_forms.compact(column)} is not null then 'compact'
                when {time_forms.is_epoch(column)} then 'epoch'
                when {time_forms.serial(column)} is not null then 'serial'
                else 'written'
            end as kind
            from {relation}
            where {column} is not null
        )
        group by all
        order by all
    """).fetchall()
    return [Group(*row) for row in rows]


def _date_formats(column: str, values: list[Group]) -> list[str]:
    """The formats that read this column's dates. Day or month first is settled once, by all of them."""
    numeric = [
        (int(found[1]), int(found[3]), found[2] == ".", len(found[4]) == 2, group)
        for group in values
        if (found := re.fullmatch(r"(\d\d?)(\D)(\d\d?) (\d\d|\d{4})", group.date or ""))
    ]
    day_first = [group for a, b, _, _, group in numeric if b <= 12 < a <= 31]
    month_first = [group for a, b, _, _, group in numeric if a <= 12 < b <= 31]
    if day_first and month_first:
        raise UserError(
            f"column {column} has the day first in {day_first[0].example!r} and the month first in "
            f"{month_first[0].example!r}; write them all one way, or set `timestamp_format`."
        )
    # Dots go with the day first. Without them, 26/03/04 may also have the year first.
    unsettled = [
        group
        for a, b, dotted, short_year, group in numeric
        if not (month_first or dotted) and 0 < min(a, b) <= 12 and (short_year or (a != b and not day_first))
    ]
    if not unsettled:
        return [*UNAMBIGUOUS_FORMATS, "%m %d %Y" if month_first else "%d %m %Y"]
    if _count(unsettled) > min(STRAY_ROWS, STRAY_SHARE * _count(values)):
        example = unsettled[0].example
        raise UserError(
            f"column {column}: nothing tells the order of day and month in {example!r}; "
            f"set `timestamp_format`, such as {_suggest(example, '%d', '%m')!r} "
            f"or {_suggest(example, '%m', '%d')!r}."
        )
    return UNAMBIGUOUS_FORMATS


def _suggest(example: str, first: str, second: str) -> str:
    has_half = re.search("[AP]M", example, flags=re.IGNORECASE)
    year = "%Y" if re.match(r"\s*\d+\D+\d+\D+\d{4}", example) else "%y"
    fields = iter([first, second, year, "%I" if has_half else "%H", "%M", "%S", "%f"])
    pattern = re.sub(r"(?<=:\d\d)( ?)[+-]\d\d:?\d\d$", r"\1%z", example.strip())
    pattern = re.sub(r"\d+", lambda digits: next(fields, digits[0]), pattern)
    return re.sub("[AP]M", "%p", pattern, flags=re.IGNORECASE)


def _is_date(date: str | None, formats: list[str]) -> bool:
    if date is None:
        return False
    a, b, c = re.split("[-/., ]", date)
    year = f"20{c}" if len(c) == 2 and len(a) < 4 else c
    for candidate in formats:
        try:
            datetime.strptime(f"{a} {b} {year}", candidate)
        except ValueError:
            continue
        return True
    return False


def _count(groups: list[Group]) -> int:
    return sum(group.count for group in groups)


def _refuse_if_many(column: str, values: list[Group], unread: list[Group]) -> None:
    if too_many(_count(unread), _count(values)):
        raise UserError(
            f"column {column}: {_count(unread):,} of {_count(values):,} values, "
            f"such as {unread[0].example[:60]!r}, are not timestamps in a known form; "
            "set `timestamp_format`, such as '%d/%m/%Y %H:%M'."
        )


def too_many(unread: int, total: int) -> bool:
    return unread > max(STRAY_ROWS, STRAY_SHARE * total) or unread * 2 > total


def _check_format(
    connection: duckdb.DuckDBPyConnection, relation: str, column: str, expression: str, timestamp_format: str
) -> None:
    try:
        # On a cursor of its own, so that a malformed format does not abort the caller's transaction.
        with connection.cursor() as cursor:
            cursor.execute(f"select try_strptime('', {literal(timestamp_format)})").fetchall()
    except duckdb.Error as error:
        raise UserError(f"`timestamp_format` {timestamp_format!r}: {cause(error)}.") from None
    [(total, unread, example)] = connection.execute(f"""
        select count(*), count(*) filter (unread), min(cell) filter (unread)
        from (select {column} as cell, {expression} is null as unread from {relation})
        where not {is_null_word("cell")}
    """).fetchall()
    if too_many(unread, total):
        raise UserError(
            f"column {column}: {unread:,} of {total:,} values, such as {example[:60]!r}, "
            f"do not fit `timestamp_format` {timestamp_format!r}."
        )
