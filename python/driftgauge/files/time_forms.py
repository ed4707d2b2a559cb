"""SQL that rewrites each way of writing a time as ISO 8601 text, and gives NULL for any other."""

from driftgauge.files.sql import literal, literal_list

ISO = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)?)?)?"
COMPACT = r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:[T_ -]?([0-2]\d)([0-5]\d)?([0-5]\d)?)?(?:\.0)?"
# Upper-cased text as weekday, date, clock and zone. The date's three fields are told apart later.
WRITTEN = (
    r"^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*[.,]* +)?"
    r"(\d{1,4}|[A-Z]{3,9})(?:ST|ND|RD|TH)?([-/., ]+)(\d{1,2}|[A-Z]{3,9})(?:ST|ND|RD|TH)?[-/., ]+(\d{1,4})"
    r"(?:(?:,? +AT +|[T,_: ]+)(\d{1,2})(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?)? *(?:([AP])\.?M\.?)?"
    r" *(Z|UTC|GMT)? *(?:([+-]\d\d):?(\d\d)?)?(?: UTC|\[[A-Z_/]+\])?)?$"
)
WRITTEN_PARTS = ["a", "mark", "b", "c", "h", "m", "s", "fraction", "half", "utc", "offset_h", "offset_m"]
# Spreadsheets count days from the end of 1899. These are the years 2000 to 2099.
SERIAL_DAYS = (36_526, 73_051)
# Anything smaller is before 1973 even in seconds: more likely a counter than a time.
SMALLEST_EPOCH = 1e8


def is_iso(cell: str) -> str:
    return f"(regexp_full_match({cell}, '{ISO}') and try_cast({cell} as timestamp) is not null)"


def is_epoch(cell: str) -> str:
    return f"try_cast({cell} as double) between {SMALLEST_EPOCH} and 1e19"


def compact(cell: str) -> str:
    """20260304, 20260304101500 and 20260304T101500Z."""
    names = literal_list(["y", "mo", "d", "h", "m", "s", "zone"])
    clock = ", ':', ".join(f"lpad(_p.{part}, 2, '0')" for part in "hms")
    moment = f"try_cast(concat(_p.y, '-', _p.mo, '-', _p.d, ' ', {clock}) as timestamp)"
    parts = rf"regexp_extract(trim({cell}), '^{COMPACT}(Z|[+-]\d\d:?\d\d)?$', {names})"
    return _let(parts, f"{moment}::varchar || _p.zone")


def serial(cell: str) -> str:
    days = f"try_cast({cell} as double)"
    moment = f"timestamp '1899-12-30' + to_seconds(round({days} * 86400))"
    return f"case when {days} between {SERIAL_DAYS[0]} and {SERIAL_DAYS[1]} then ({moment})::varchar end"


def written(cell: str, date_formats: list[str]) -> str:
    """A date in one of `date_formats`, whatever its separators, with any clock and offset after it."""
    year = "if(length(_p.c) = 2 and length(_p.a) < 4, if(_p.c < '69', '20', '19'), '') || _p.c"
    # DuckDB's %Y also takes short numbers, so the year-first formats have to come last.
    ordered = sorted(date_formats, key=lambda date_format: date_format.startswith("%Y"))
    date = f"try_strptime(concat(_p.a, ' ', _p.b, ' ', {year}), {literal_list(ordered)})"
    offset = "_p.offset_h || ':' || lpad(_p.offset_m, 2, '0')"
    zone = f"case when _p.offset_h != '' then {offset} when _p.utc != '' then 'Z' else '' end"
    day = f"case when year({date}) >= 1000 then strftime({date}, '%Y-%m-%d ') end"
    return _let(_written_parts(cell), f"{day} || {_clock()} || {zone}")


def written_date(cell: str) -> str:
    """Only the date of a written time, as `4/3 26` or `4-MAR 2026`: enough to choose the formats."""
    date = "concat(_p.a, _p.mark[1], _p.b, ' ', _p.c)"
    return _let(_written_parts(cell), f"case when _p.a != '' and {_clock()} is not null then {date} end")


def formatted(cell: str, timestamp_format: str) -> str:
    moment = f"try_strptime(trim({cell}), {literal(timestamp_format)})"
    has_zone = "%z" in timestamp_format.lower()
    if has_zone:
        moment = f"timezone('UTC', {moment})"
    suffix = "Z" if has_zone or timestamp_format.endswith(("Z", "UTC", "GMT")) else ""
    # %Y takes the 26 of 03/04/26 for the year 26.
    return f"case when year({moment}) >= 1000 then {moment}::varchar || '{suffix}' end"


def _written_parts(cell: str) -> str:
    months = "(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]*"
    text = rf"regexp_replace(replace(upper(trim({cell})), chr(8239), ' '), '{months}', '\1')"
    return f"regexp_extract({text}, '{WRITTEN}', {literal_list(WRITTEN_PARTS)})"


def _clock() -> str:
    hour = "coalesce(try_cast(_p.h as integer), 0)"
    of_twelve = f"{hour} % 12 + if(_p.half = 'P', 12, 0)"
    hour = f"case when _p.half = '' then {hour} when {hour} <= 12 then {of_twelve} end"
    rest = "':' || lpad(_p.m, 2, '0') || ':' || lpad(_p.s, 2, '0') || '.' || _p.fraction || '0'"
    return f"try_cast(({hour})::varchar || {rest} as time)::varchar"


def _let(parts: str, body: str) -> str:
    """Runs the regular expression once per value, however often `body` reads its result `_p`."""
    return f"list_transform([{parts}], lambda _p: {body})[1]"
