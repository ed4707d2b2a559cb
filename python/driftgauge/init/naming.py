"""What a column's name says about it, and how to ask when that is not enough."""

import difflib
import re
from collections.abc import Iterable, Sequence

from driftgauge.errors import UserError
from driftgauge.init.profiling import Column, Profile

GIVEN = "as you asked"


def words(name: str) -> list[str]:
    """`requestID`, `request_id` and `Request Id` all give request, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def says(column: Column, vocabulary: str) -> bool:
    return not set(words(column.name)).isdisjoint(vocabulary.split())


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))


def named(profile: Profile, name: str, flag: str) -> Column:
    """The column that a flag names."""
    if column := profile.find(name):
        return column
    nearest = difflib.get_close_matches(name, [column.name for column in profile.columns], n=1, cutoff=0)
    raise UserError(
        f"--{flag}: {profile.source.path} has no column {name!r}. Did you mean {listed(nearest)}?"
    )


def only(flag: str, role: str, *tiers: Sequence[Column]) -> Column | None:
    """The one candidate in the first tier that has any. A tie is for the user to settle."""
    for tier in tiers:
        if len(tier) > 1:
            names = listed(column.name for column in tier)
            raise UserError(f"Any of {names} could be {role}; pass --{flag} COLUMN.")
        if tier:
            return tier[0]
    return None
