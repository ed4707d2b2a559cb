"""CSV and TSV: hands DuckDB the data rows alone, as UTF-8 with one kind of line end."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

from driftgauge.files.header import Header, find_header
from driftgauge.files.options import Options
from driftgauge.files.sql import cause, file_list, literal
from driftgauge.files.text import TextTable, open_text

LONGEST_ROW_BYTES = 2_000_000


def read_delimited(file: Path, options: Options, wanted: Collection[str], scratch: Path) -> TextTable | None:
    header = find_header(file, options, wanted)
    if header is None:
        return None
    rows = scratch / "rows.csv"
    with open_text(file, options.encoding) as lines, rows.open("w", encoding="utf-8", newline="") as copy:
        copy.writelines(_data_lines(lines, header))

    positions = range(len(header.names))
    columns = ", ".join(f"c{position}: 'VARCHAR'" for position in positions)
    relation = (
        f"read_csv({file_list([rows])}, auto_detect = false, header = false, columns = {{{columns}}}, "
        f"delim = {literal(header.delimiter)}, quote = '\"', escape = '\"', new_line = '\\n', "
        f"hive_partitioning = false, max_line_size = {LONGEST_ROW_BYTES}, buffer_size = {2 * LONGEST_ROW_BYTES})"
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


def _data_lines(lines: Iterable[str], header: Header) -> Iterator[str]:
    """Lines that hold no data are emptied, not dropped, so that DuckDB's line numbers stay the file's."""
    remaining = iter(lines)
    top = list(islice(remaining, header.lines_above + header.line_count))
    yield "\n" * len(top)
    # Files joined end to end repeat their header.
    header_lines = {top[-1], "\ufeff" + top[-1]}
    filler = header.delimiter + ' \t\n"'
    for line in remaining:
        is_blank = not line.lstrip(filler) and line.count('"') % 2 == 0
        yield "\n" if is_blank or line in header_lines else line
