"""Chooses the id, and sorts the remaining columns into kinds of feature or leaves them out."""

from statistics import median

from driftgauge.init.naming import says, words
from driftgauge.init.profiling import Column
from driftgauge.init.timing import is_time

ID_WORDS = "id uuid guid key"
CODE_WORDS = f"{ID_WORDS} code zip zipcode postcode postal type category sku"
# Retries repeat a few ids.
UNIQUE = 0.9
# In fewer rows than this, any column may be unique by chance.
ENOUGH_ROWS = 50


def choose_id(free: list[Column]) -> Column | None:
    ids = [
        c for c in free if (c.kind == "text" or c.is_whole) and says(c, ID_WORDS) and c.unique_share >= UNIQUE
    ]
    return max(ids, key=lambda c: (says(c, "request prediction event"), c.unique_share), default=None)


def sort_feature(logged: Column, reference: Column | None) -> tuple[str | None, str]:
    """The setting that the column belongs under, or None; and why, unless that is plain."""
    if reference is None:
        return None, "only the log has it"
    if not reference.filled:
        return None, "empty in the reference"
    column = logged if logged.filled else reference
    kinds = {column.kind, reference.kind}
    if is_time(column) or is_time(reference):
        return None, "a time"
    if kinds == {"vector"}:
        return "embeddings", ""
    if not kinds <= {"number", "text"}:
        return None, "neither numbers, text nor an array of floats in both files"

    is_varied = column.filled >= ENOUGH_ROWS and column.unique_share > 0.5
    if kinds == {"number"} and not (column.is_whole and reference.is_whole):
        return "numeric", ""
    has_many_values = not column.counts or (column.unique_share > 0.1 and column.distinct > 20)
    if has_many_values and _ends_with(column, ID_WORDS):
        return None, "an id"
    if kinds == {"number"}:
        return _sort_whole_numbers(column, reference)
    if column.mean_words >= 4 and (is_varied or column.distinct > 200):
        return None, "free text"
    if len(kinds) > 1 and not (column if column.kind == "number" else reference).is_whole:
        return None, "numbers in one file and text in the other"
    if is_varied and not says(column, CODE_WORDS):
        return None, "nearly every row has its own value"
    return "categorical", ""


def _sort_whole_numbers(column: Column, reference: Column) -> tuple[str | None, str]:
    if _is_row_number(column) and _is_row_number(reference):
        return None, "a row number"
    if column.counts and {*column.counts, *reference.counts} <= {"0", "1"}:
        return "categorical", "only 0 and 1"
    if _ends_with(column, CODE_WORDS):
        return "categorical", "named like a code"
    if _looks_like_codes(column):
        return "categorical", "counts jump from one number to the next, as those of codes do"
    return "numeric", ""


def _ends_with(column: Column, vocabulary: str) -> bool:
    """The last word says what a column is: `store_id` is an id, `id_length` is not."""
    return not set(words(column.name)[-1:]).isdisjoint(vocabulary.split())


def _is_row_number(column: Column) -> bool:
    return column.distinct == column.filled >= ENOUGH_ROWS and (
        column.highest - column.lowest < 2 * column.filled or says(column, "index unnamed row")
    )


def _looks_like_codes(column: Column) -> bool:
    """An amount is about as common as its neighbour. Codes are handed out in a row, but used unevenly."""
    if column.lowest < 0 or column.highest > 2**53 or len(column.counts) < 10:
        return False
    counts = {int(float(value)): count for value, count in column.counts.items()}
    is_sparse = len(counts) < 0.25 * (column.highest - column.lowest)
    # Amounts that people round are as jagged as codes.
    is_rounded = sum(count for value, count in counts.items() if value % 5 == 0) > 0.5 * column.filled
    pairs = [(count, counts[value + 1]) for value, count in counts.items() if value + 1 in counts]
    jumps = [max(pair) / min(pair) for pair in pairs if sum(pair) >= 20]
    return not is_sparse and not is_rounded and len(jumps) >= 8 and median(jumps) >= 3
