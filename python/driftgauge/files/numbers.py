"""Numbers held as text: which decimal mark a file uses, and the SQL that reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from driftgauge.errors import UserError
from driftgauge.files.sql import literal
from driftgauge.files.text import TextTable, is_null_word

OTHER_MARK = {".": ",", ",": "."}
# Below this share, values with the other mark are typing slips: invalid, but no reason to stop.
STRAY_SHARE = 0.01
WIDE_DIGITS = "".join(chr(ord(character) + 0xFEE0) for character in "-.0123456789")


@dataclass
class Survey:
    """A column's values, counted by the decimal marks under which they are numbers."""

    counts: dict[str, int] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)

    @property
    def marks(self) -> set[str]:
        point, comma = self.counts.get(".", 0), self.counts.get(",", 0)
        return {mark for mark in ".," if self.counts.get(mark, 0) > STRAY_SHARE * (point + comma)}


@dataclass(frozen=True)
class NumberColumn:
    """How to read one column. `state` is 'number', 'empty', or 'text' when it has values but no number."""

    state: str
    sql: str


def read_numbers(
    connection: duckdb.DuckDBPyConnection,
    file: Path,
    table: TextTable,
    cells: Mapping[str, str],
    decimal: str | None,
) -> dict[str, NumberColumn]:
    """`cells` gives the SQL for each numeric column's text, by configured name."""
    if not cells:
        return {}
    # Between commas a point is a decimal point, unless the file turns out to use commas in numbers too.
    expects_point = table.delimiter is None or (table.delimiter == "," and decimal != ",")
    surveys = _survey(connection, table.relation, cells, expects_point)
    if expects_point and any(survey.counts.keys() & {",", "either"} for survey in surveys.values()):
        surveys = _survey(connection, table.relation, cells, expects_point=False)

    marks_in_file = set().union(*(survey.marks for survey in surveys.values()))
    columns = {}
    for name, survey in surveys.items():
        mark = "." if table.delimiter is None else decimal or _decimal_mark(file, name, survey, marks_in_file)
        columns[name] = _number_column(cells[name], survey, mark)
    return columns


def _decimal_mark(file: Path, name: str, survey: Survey, marks_in_file: set[str]) -> str:
    settle = 'set `decimal` to "." or ","'
    if len(survey.marks) == 2:
        point, comma = survey.examples["."], survey.examples[","]
        raise UserError(f"{file}: column {name!r} has both {point!r} and {comma!r}; {settle}.")
    if "either" in survey.counts and not survey.marks and len(marks_in_file) != 1:
        example = survey.examples["either"]
        raise UserError(f"{file}: {example!r} in column {name!r} may be thousands or a fraction; {settle}.")
    return max(survey.marks or marks_in_file or {"."})


def _number_column(cell: str, survey: Survey, mark: str) -> NumberColumn:
    readable = survey.counts.keys() & {"plain", "whole", "either", mark}
    if not readable:
        if survey.counts.keys() <= {"null"}:
            return NumberColumn("empty", "null::double")
        return NumberColumn("text", f"case when not {is_null_word(cell)} then {cell} end")
    if survey.counts.keys() <= {"plain"}:
        return NumberColumn("number", f"try_cast({cell} as double)")
    unreadable = f"case when not {is_null_word(cell)} then 'nan'::double end"
    if readable == {"plain"} and mark == ".":
        return NumberColumn("number", f"coalesce(try_cast({cell} as double), {unreadable})")
    return NumberColumn("number", f"coalesce({_parse(_tidy(cell), mark)}, {unreadable})")


def _survey(
    connection: duckdb.DuckDBPyConnection, relation: str, cells: Mapping[str, str], expects_point: bool
) -> dict[str, Survey]:
    """One scan. Only values that a plain cast cannot settle reach the regular expressions."""
    names = list(cells)
    selected = ", ".join(f'{cells[name]} as "{index}"' for index, name in enumerate(names))
    point, comma = _parse(_tidy("cell"), "."), _parse(_tidy("cell"), ",")
    rows = connection.execute(f"""
        select position, kind, count(*), min(cell)
        from (
            select position, cell, case
                when try_cast(cell as double) is not null and ({expects_point} or not contains(cell, '.'))
                    then 'plain'
                when {is_null_word("cell")} then 'null'
                when {point} = {comma} then 'whole'
                when {point} is not null then if({comma} is null, '.', 'either')
                when {comma} is not null then ','
                else 'text'
            end as kind
            from (select {selected} from {relation}) unpivot (cell for position in (columns(*)))
        )
        group by all
    """).fetchall()
    surveys = {name: Survey() for name in names}
    for position, kind, count, example in rows:
        survey = surveys[names[int(position)]]
        survey.counts[kind] = count
        survey.examples[kind] = example
    return surveys


def _tidy(cell: str) -> str:
    """Without a currency, with percent as an exponent, any minus sign as a leading hyphen, and plain digits."""
    bare = rf"regexp_replace(regexp_replace({cell}, '\pZ?\p{{Sc}}\pZ?', ''), '(\d)\pZ?%', '\1e-2')"
    signed = f"translate(trim({bare}), '\N{MINUS SIGN}{WIDE_DIGITS}', '--.0123456789')"
    return rf"regexp_replace({signed}, '^\((\d.*)\)$|^(\d.*)-$', '-\1\2')"


def _parse(text: str, mark: str) -> str:
    """Separators count only where they really group thousands, so `1,5` is never 15."""
    separator = f"[{OTHER_MARK[mark]} '\N{RIGHT SINGLE QUOTATION MARK}\u00a0\u202f]"
    grouped = rf"[-+]?[1-9]\d{{0,2}}({separator}\d{{2}})*({separator}\d{{3}})+([{mark}]\d*)?(e-2)?"
    return f"""try_cast(replace(case
        when regexp_full_match({text}, {literal(grouped)})
            then regexp_replace({text}, {literal(separator)}, '', 'g')
        when not contains({text}, '{OTHER_MARK[mark]}') then {text}
    end, ',', '.') as double)"""
