"""Finds a CSV file's header. DuckDB's sniffer can take a title or a data row for it without a word."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from driftgauge.files.names import fold
from driftgauge.files.options import Options
from driftgauge.files.text import open_text

DELIMITERS = (",", ";", "\t", "|")
LINES_SEARCHED = 50
# A value such as an embedding says all that matters here in its first characters.
LONGEST_LINE = 100_000
FRACTION_OR_DATE = re.compile(r"-?\d+[.,/-]\d[\d.,:/TZ +-]*")


@dataclass(frozen=True)
class Header:
    names: list[str]
    delimiter: str
    lines_above: int
    line_count: int
    rows_below: list[list[str]]

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows every delimiter, and so belongs to no value."""
        rows = [self.names, *self.rows_below]
        return len(self.names) > 1 and all(cell.startswith(" ") for row in rows for cell in row[1:] if cell)


def find_header(file: Path, options: Options, wanted: Collection[str]) -> Header | None:
    """The row that holds the most wanted names, or else the first that looks like the top of a table."""
    skip = options.skip or 0
    with open_text(file, options.encoding) as text:
        lines = [line[:LONGEST_LINE] for line in islice(text, skip, skip + LINES_SEARCHED)]
    candidates = [
        header
        for delimiter in ([options.delimiter] if options.delimiter else DELIMITERS)
        for header in islice(_candidates(lines, delimiter, skip), None if options.skip is None else 1)
    ]
    folded = {fold(name) for name in wanted} - {""}
    matches = [len(folded.intersection(map(fold, header.names))) for header in candidates]
    most = max(matches, default=0)
    best = [header for header, count in zip(candidates, matches, strict=True) if count == most]
    return max(best, key=_merit, default=None)


def _candidates(lines: Sequence[str], delimiter: str, skip: int) -> Iterator[Header]:
    reader = csv.reader(lines, delimiter=delimiter)
    rows: list[tuple[list[str], int, int]] = []
    start = 0
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                rows.append((row, start, reader.line_num - start))
            start = reader.line_num
    except csv.Error:
        pass  # A field too long for this module ends the search; DuckDB judges the data.
    for index, (row, start, line_count) in enumerate(rows):
        names = [re.sub(r'^ +"(.*)"$', r" \1", name) for name in row]
        yield Header(names, delimiter, skip + start, line_count, [below[0] for below in rows[index + 1 :]])


def _merit(header: Header) -> tuple[bool, int, int]:
    return _heads_a_table(header), -header.lines_above, len(header.names)


def _heads_a_table(header: Header) -> bool:
    """Names every column in use below it, with words. The first may be blank: pandas writes its index so."""
    width = max(_used_width(row) for row in [header.names, *header.rows_below])
    names = [name.strip() for name in header.names[:width]]
    fitting = sum(width <= len(row) <= len(header.names) + 1 for row in header.rows_below)
    return (
        len(names) == width > 1
        and all(names[1:])
        and not any(FRACTION_OR_DATE.fullmatch(name) for name in names)
        and fitting * 2 >= len(header.rows_below)
    )


def _used_width(row: Sequence[str]) -> int:
    return max(position for position, cell in enumerate(row, 1) if cell.strip())
