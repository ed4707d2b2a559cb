"""Matches configured column names to the names in a file."""

import unicodedata
from collections.abc import Iterable, Sequence

from driftgauge.errors import UserError


def fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def match_columns(source: object, header: Sequence[str], wanted: Iterable[str]) -> dict[str, int]:
    """The position in `header` of each wanted name that is there. An exact spelling settles a tie."""
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(header):
        positions.setdefault(fold(name), []).append(position)

    matched: dict[str, int] = {}
    taken: dict[str, int] = {}
    for name in wanted:
        candidates = positions.get(fold(name), [])
        if not candidates:
            continue
        exact = [position for position in candidates if header[position].strip() == name.strip()]
        best = exact or candidates
        if len(best) > 1:
            twins = " and ".join(repr(header[position]) for position in best)
            raise UserError(f"{source}: {name!r} could be the columns {twins}; rename one in the file.")
        if taken.setdefault(fold(name), best[0]) != best[0]:
            raise UserError(
                f"{source}: two watched columns differ from {name!r} by letter case alone, "
                "which DuckDB cannot tell apart; rename one in the file."
            )
        matched[name] = best[0]
    return matched
