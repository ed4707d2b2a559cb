"""CSV and TSV: hands DuckDB the data rows alone, as UTF-8 with one kind of line end."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from driftgauge.errors import UserError
from driftgauge.files.header import Header, find_header
from driftgauge.files.names import fold
from driftgauge.files.options import Options
from driftgauge.files.sql import cause, file_list, literal
from driftgauge.files.text import NULL_WORDS, TextTable, open_text

LONGEST_ROW_BYTES = 2_000_000
TOTALS_ROW = re.compile(r"""(grand )?(totals?|sum):?"?[,;\t|][-\d\s.,;|"]*""", re.IGNORECASE)


def read_delimited(
    file: Path, options: Options, wanted: Mapping[str, str], scratch: Path
) -> TextTable | None:
    header = find_header(file, options, wanted)
    if header is None:
        return None
    _refuse_units_row(file, header, wanted)
    rows = scratch / "rows.csv"
    with open_text(file, options.encoding) as lines, rows.open("w", encoding="utf-8", newline="") as copy:
        copy.writelines(_data_lines(file, lines, header))

    positions = range(len(header.names))
    columns = ", ".join(f"c{position}: 'VARCHAR'" for position in positions)
    relation = (
        f"read_csv({file_list([rows])}, auto_detect = false, header = false, columns = {{{columns}}}, "
        f"delim = {literal(header.delimiter)}, quote = '\"', escape = '\"', new_line = '\\n', "
        f"max_line_size = {LONGEST_ROW_BYTES}, buffer_size = {2 * LONGEST_ROW_BYTES}, "
        "hive_partitioning = false)"
    )
    if header.is_spaced:
        trimmed = ", ".join(f"ltrim(c{position}, ' ') as c{position}" for position in positions)
        relation = f"(select {trimmed} from {relation})"
    if len(header.names) == 1:
        # With a single column, DuckDB reads an empty line as a NULL.
        relation = f"(select * from {relation} where c0 is not null)"
    return TextTable(header.names, relation, header.delimiter)


def explain_failure(error: Exception) -> str:
    line = re.search(r"CSV Error on Line: (\d+)", str(error))
    if line is None:
        return f"{cause(error)}."
    if counts := re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", str(error)):
        amount = "more" if int(counts[2]) > int(counts[1]) else "fewer"
        return (
            f"line {line[1]} has {amount} fields than the header's {counts[1]}; mend that line, "
            "or set `delimiter` or `skip` if the header was misread."
        )
    if "Maximum line size" in str(error):
        return (
            f"line {line[1]} is over {LONGEST_ROW_BYTES:,} bytes long; look for a quote that is never closed."
        )
    return f'line {line[1]} has a broken quote; close it, and write a quote inside a value as "".'


def _data_lines(file: Path, lines: Iterable[str], header: Header) -> Iterator[str]:
    """Lines that hold no data are emptied, not dropped, so that DuckDB's line numbers stay the file's."""
    remaining = iter(lines)
    top = list(islice(remaining, header.lines_above + header.line_count))
    yield "\n" * len(top)
    # Files joined end to end repeat their header.
    header_lines = {top[-1], "\ufeff" + top[-1]}
    filler = header.delimiter + ' \t\n"'
    totals: list[int] = []
    last_row = 0
    for number, line in enumerate(remaining, len(top) + 1):
        content = line.lstrip(filler)
        if line in header_lines or (not content and line.count('"') % 2 == 0):
            yield "\n"
            continue
        last_row = number
        if len(totals) < 2 and TOTALS_ROW.fullmatch(content):
            totals.append(number)
        yield line
    # On any other line too, `total` is a category.
    if totals == [last_row]:
        raise UserError(f"{file}: line {last_row} is a row of totals, which would count as data; remove it.")


def _refuse_units_row(file: Path, header: Header, wanted: Mapping[str, str]) -> None:
    """A first row with no digit anywhere, and words where the next row has numbers."""
    if len(header.rows_below) < 2 or re.search(r"\d", "".join(header.rows_below[0])):
        return
    numeric = {fold(name) for name, role in wanted.items() if role == "number"}
    above_numbers = [
        fold(first)
        for name, first, second in zip(header.names, *header.rows_below[:2], strict=False)
        if fold(name) in numeric and re.search(r"\d", second)
    ]
    if len(above_numbers) > 1 and not set(above_numbers) <= {*NULL_WORDS, "nan", "inf", "-inf"}:
        row = header.delimiter.join(header.rows_below[0])
        raise UserError(f"{file}: the row below the header, {row[:60]!r}, holds units or notes; remove it.")
