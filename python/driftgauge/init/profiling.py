"""Facts about each column of an input, from a repeatable sample. No choices are made here."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

import duckdb

from driftgauge.errors import UserError
from driftgauge.files import list_columns, open_files, time_forms
from driftgauge.files.names import fold
from driftgauge.files.sql import cause, column_types, identifier
from driftgauge.files.text import is_null_word
from driftgauge.files.timestamps import UNAMBIGUOUS_FORMATS
from driftgauge.init.request import Source

SAMPLE_ROWS = 50_000
# A column of text is of a kind when this share of its values is; the rest are strays.
MOST = 0.9
# Trying every spelling of a time is slow, so that share is taken from fewer values.
TRIED_VALUES = 2_000
COUNTED_VALUES = 2_000
DATE_FORMATS = [*UNAMBIGUOUS_FORMATS, "%d %m %Y", "%m %d %Y"]
NUMERIC_TYPES = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "FLOAT", "DOUBLE", "DECIMAL")
# A leading zero marks a code, such as a postcode.
DIGITS = r"(0|[1-9]\d*([.,'\pZ]\d{3})*)?([.,]\d*)?(e[-+]?\d+)?"
NUMBER = rf"(?i)[-+(\x{{2212}}]?((\p{{Sc}}\pZ?-?\b)?{DIGITS}(\b\pZ?[%\p{{Sc}}])?|nan|inf(inity)?)[-)]?"
VECTOR = r"""(?i)[\[{][\s"]*[-.\d][-+.\de\s,"]*[\]}]"""


@dataclass(frozen=True)
class Column:
    """`kind` is time, number, text, vector or other. Counts are within the sample."""

    name: str
    kind: str
    filled: int = 0
    distinct: int = 0
    lowest: float = math.nan
    highest: float = math.nan
    is_whole: bool = False
    mean_words: float = 0
    # Rows by value, where there are at most COUNTED_VALUES. Whole numbers and booleans read as 1, not 1.0.
    counts: Mapping[str, int] = field(default_factory=dict)

    @property
    def unique_share(self) -> float:
        return self.distinct / self.filled if self.filled else 0


@dataclass(frozen=True)
class Profile:
    source: Source
    connection: duckdb.DuckDBPyConnection
    relation: str
    sample: str
    row_count: int
    columns: list[Column]

    def find(self, name: str) -> Column | None:
        return next((column for column in self.columns if fold(column.name) == fold(name)), None)


def profile(connection: duckdb.DuckDBPyConnection, source: Source, scratch: Path) -> Profile:
    cache = Path(mkdtemp(dir=scratch))
    sample = identifier(cache.name)
    with naming_flags(source):
        names = list_columns(connection, source.path, source.options)
        if names == []:
            raise UserError(f"{source.path} is empty.")
        wanted = dict.fromkeys(names or [], "category")
        relation = open_files(connection, source.path, source.options, wanted, cache / "text")
        row_count = _draw_sample(connection, relation, sample)
        types = column_types(connection, sample)
        kinds = {name: _kind(connection, sample, name, types[name], bool(names)) for name in names or types}
        if names:
            # Read again as a build would, so that an ambiguous number is refused now.
            wanted |= {
                name: kind
                for name, kind in kinds.items()
                if kind == "vector" or (kind == "number" and not _is_digits(connection, sample, name))
            }
            relation = open_files(connection, source.path, source.options, wanted, cache / "typed")
            _draw_sample(connection, relation, sample)
        columns = [_describe(connection, sample, name, kind) for name, kind in kinds.items()]
    if not row_count:
        raise UserError(f"{source.path} has no rows, so nothing can be inferred from it.")
    return Profile(source, connection, relation, sample, row_count, columns)


@contextmanager
def naming_flags(source: Source) -> Iterator[None]:
    """The file readers name settings in YAML, which does not exist yet; say which flag stands for them."""
    try:
        yield
    except UserError as error:
        message = str(error).replace("`path`", f"--{source.flag}")
        message = message.replace("`timestamp_format`", "--timestamp-format")
        if any(f"`{setting}`" in message for setting in ("delimiter", "decimal", "encoding", "skip")):
            message += f" Pass it as --{source.flag}-option NAME=VALUE."
        raise UserError(message) from None
    except duckdb.Error as error:
        raise UserError(f"{source.path} cannot be read: {cause(error)}.") from None


def _draw_sample(connection: duckdb.DuckDBPyConnection, relation: str, sample: str) -> int:
    [(row_count,)] = connection.execute(f"select count(*) from {relation}").fetchall()
    # Only the start of a list or a long text is kept, so that embeddings do not fill the memory.
    columns = ", ".join(
        f"{_shortened(identifier(name), column_type)} as {identifier(name)}"
        for name, column_type in column_types(connection, relation).items()
    )
    # Hashed, because every nth row of an hourly log could always be the same hour.
    connection.execute(f"""
        create or replace temp table {sample} as
        select {columns} from {relation}
        qualify hash(row_number() over ()) % {max(1, math.ceil(row_count / SAMPLE_ROWS))} = 0
    """)
    return row_count


def _shortened(column: str, column_type: str) -> str:
    if column_type == "VARCHAR":
        return f"if(length({column}) > 200, {column}[:199] || {column}[-1], {column})"
    return f"{column}[:2]" if column_type.endswith("]") else column


def _kind(
    connection: duckdb.DuckDBPyConnection, sample: str, name: str, column_type: str, is_untyped: bool
) -> str:
    is_numeric = column_type.removeprefix("U").startswith(NUMERIC_TYPES)
    if column_type.endswith("]"):
        return (
            "vector"
            if column_type.startswith(("FLOAT", "DOUBLE")) and column_type.count("[") == 1
            else "other"
        )
    if is_numeric:
        return "number"
    if column_type.startswith(("TIMESTAMP", "DATE")):
        return "time"
    if column_type != "VARCHAR":
        return "text" if column_type.startswith(("BOOLEAN", "ENUM", "UUID")) else "other"

    written_time = time_forms.written("cell", DATE_FORMATS)
    tried = f"""
        select trim({identifier(name)}) as cell from {sample}
        where not {is_null_word("cell")} order by hash(rowid) limit {TRIED_VALUES}
    """
    [(numbers, vectors, times, nested)] = connection.execute(
        f"""
        select
            avg(regexp_full_match(cell, $number)::int),
            avg(regexp_full_match(cell, $vector)::int),
            avg(({written_time} is not null or regexp_matches(cell, $compact))::int),
            avg(regexp_matches(cell, '^(\\{{|\\[[\\[{{"''])')::int)
        from ({tried})
        """,
        {"number": NUMBER, "vector": VECTOR, "compact": r"^\d{8}[T_ ]\d{4}"},
    ).fetchall()
    # Where the format has types, text was meant as text.
    shares = {"time": times} | ({"number": numbers, "vector": vectors, "other": nested} if is_untyped else {})
    return next((kind for kind, share in shares.items() if (share or 0) >= MOST), "text")


def _is_digits(connection: duckdb.DuckDBPyConnection, sample: str, name: str) -> bool:
    """Such a column may hold ids, which a DOUBLE would round."""
    query = rf"select bool_and(regexp_full_match({identifier(name)}, '\d+')) from {sample}"
    return bool(connection.execute(query).fetchall()[0][0])


def _describe(connection: duckdb.DuckDBPyConnection, sample: str, name: str, kind: str) -> Column:
    column = identifier(name)
    number = f"try_cast({column} as double)" if kind == "number" else "null::double"
    is_usable = f"isfinite({number})" if kind == "number" else f"{column} is not null"
    words = f"len(split({column}::varchar, ' '))" if kind == "text" else "1"
    cells = (
        f"(select {column} as given, {number} as number, {words} as words from {sample} where {is_usable})"
    )
    [(filled, distinct, lowest, highest, is_whole, mean_words)] = connection.execute(f"""
        select count(*), count(distinct given), coalesce(min(number), 'nan'), coalesce(max(number), 'nan'),
            coalesce(bool_and(number = floor(number)), false), coalesce(avg(words), 0)
        from {cells}
    """).fetchall()
    counts: dict[str, int] = {}
    if kind in ("number", "text") and distinct <= COUNTED_VALUES:
        value = r"regexp_replace(cell, '^(-?\d+)\.0+$', '\1')"
        value = f"case lower(cell) when 'true' then '1' when 'false' then '0' else {value} end"
        counted = f"(select given::varchar as cell, count(*) as size from {cells} group by given)"
        query = f"select {value}, sum(size) from {counted} group by 1 order by 1"
        counts = dict(connection.execute(query).fetchall())
    return Column(name, kind, filled, distinct, lowest, highest, is_whole, mean_words, counts)
