"""Timestamps held as text in a Spark table: ISO 8601, epoch numbers, or a given `timestamp_format`."""

import re

from pyspark.sql import SparkSession

from driftgauge.errors import UserError
from driftgauge.spark_session import literal

_ISO = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?( ?(Z|UTC|[+-]\d\d(:?\d\d)?))?)?)?$"
_EPOCH = r"^(\d{9,11}|\d{13}|\d{16}|\d{19})(\.\d+)?$"  # other lengths are dates written without separators
_JAVA_PATTERNS = {
    "Y": "yyyy", "y": "yy", "m": "M", "b": "MMM", "B": "MMMM", "d": "d", "H": "H", "I": "h", "p": "a",
    "M": "mm", "S": "ss", "f": "SSSSSS", "z": "[XXX][XX]", "%": "'%'",
}  # fmt: skip


def parse_expression(session: SparkSession, relation: str, column: str, time_format: str | None) -> str:
    """SQL that gives ISO 8601 text, or a DOUBLE for epoch numbers. A few strays become NULL."""
    # Imported here because executors load this module too, and have no use for the file readers.
    from driftgauge.files.timestamps import too_many

    text = f"trim({column})"
    iso = f"case when {text} rlike {literal(_ISO)} then {text} end"
    epoch = f"case when {text} rlike {literal(_EPOCH)} then cast({text} as double) end"
    for reader in [f"coalesce({_formatted(text, time_format)}, {iso})"] if time_format else [iso, epoch]:
        [(total, unread, example)] = session.sql(
            f"select count(*), count_if({reader} is null), min(case when {reader} is null then {text} end)"
            f" from {relation} as given where lower({text}) not in ('', 'na', 'n/a', 'null')"
        ).collect()
        if not too_many(unread, total):
            return reader
    if time_format:
        raise UserError(
            f"{unread:,} of {total:,} values, such as {example[:60]!r}, do not fit `timestamp_format` {time_format!r}."
        )
    raise UserError(
        f"its values, such as {example[:60]!r}, are neither all ISO 8601 nor all epoch numbers;"
        " set `timestamp_format`, such as '%d/%m/%Y %H:%M'."
    )


def _formatted(text: str, time_format: str) -> str:
    pieces = []
    for directive, plain in re.findall("%-?(.?)|([^%]+)", time_format):
        if not plain and directive not in _JAVA_PATTERNS:
            known = " ".join(f"%{name}" for name in _JAVA_PATTERNS)
            raise UserError(f"`timestamp_format` has %{directive}, but on Spark it can have only {known}.")
        pieces.append("'" + plain.replace("'", "''") + "'" if plain else _JAVA_PATTERNS[directive])
    # Fields that touch can be told apart only by their widths.
    if re.search("%[A-Za-z]%[mdHIMS]|%[mdHI]%[YyM]", time_format):
        pieces = [piece * 2 if piece in ("M", "d", "H", "h") else piece for piece in pieces]
    is_utc = "%z" in time_format or time_format.endswith(("Z", "UTC", "GMT"))
    moment = f"cast(to_timestamp_ltz({text}, {literal(''.join(pieces))}) as string)"
    return f"{moment} || 'Z'" if is_utc else moment
