import pytest

from driftgauge.errors import UserError
from driftgauge.files.timestamps import parse_expression


@pytest.fixture
def parse(connection):
    def parse(values, timestamp_format=None):
        connection.execute('create or replace table log as select unnest(?::varchar[]) as "p"', [values])
        expression = parse_expression(connection, "log", '"p"', timestamp_format)
        return [row[0] for row in connection.execute(f"select {expression} from log").fetchall()]

    return parse


def test_iso_is_the_column_itself(parse, connection):
    parse(["2026-03-04", "2026-03-04T23:30:00-05:00", "2026-03-04 10:00:00.123456789Z", None])
    assert parse_expression(connection, "log", '"p"', None) == '"p"'


@pytest.mark.parametrize(
    ("values", "first"),
    [
        (["04/03/2026 15:05", "14/03/2026 10:00"], "2026-03-04 15:05:00"),
        (["3/4/2026 3:05:09 PM", "3/14/2026"], "2026-03-04 15:05:09"),
        (["3/4/26 12:05 am", "3/14/26 1:00"], "2026-03-04 00:05:00"),
        (["03/03/2026"], "2026-03-03 00:00:00"),
        (["04.03.2026 15:05:09,25"], "2026-03-04 15:05:09.25"),
        (["4.3.26"], "2026-03-04 00:00:00"),
        (["2026/03/04 12:05 p.m."], "2026-03-04 12:05:00"),
        (["2026-3-4 9:05"], "2026-03-04 09:05:00"),
        (["4 Mar 2026"], "2026-03-04 00:00:00"),
        (["04-MAR-26"], "2026-03-04 00:00:00"),
        (["September 4th, 2026 at 3 PM"], "2026-09-04 15:00:00"),
        (["Wed, 04 Mar 2026 15:05:09 GMT"], "2026-03-04 15:05:09Z"),
        (["04/Mar/2026:15:05:09 -0500"], "2026-03-04 15:05:09-05:00"),
        (["2026-03-04 15:05:09.5 UTC"], "2026-03-04 15:05:09.5Z"),
        (["2026-03-04T15:05+05:30"], "2026-03-04 15:05:00+05:30"),
        ([" 2026-03-04 15:05:09 "], "2026-03-04 15:05:09"),
        (["20260304"], "2026-03-04 00:00:00"),
        (["20260304150509"], "2026-03-04 15:05:09"),
        (["20260304T150509Z"], "2026-03-04 15:05:09Z"),
        (["46085.625"], "2026-03-04 15:00:00"),
        (["1772636709", "1772636709000", "2026030415"], 1772636709.0),
    ],
)
def test_written_forms(parse, values, first):
    parsed = parse(values)
    assert parsed[0] == first
    assert None not in parsed


def test_one_file_saved_again_by_a_spreadsheet(parse):
    assert parse(["2026-03-13T10:00:00Z", "14/03/2026 10:00"]) == [
        "2026-03-13T10:00:00Z",
        "2026-03-14 10:00:00",
    ]


@pytest.mark.parametrize("usual", ["2026-03-14", "14/03/2026", "20260314", "1772636709"])
def test_strays_are_null(parse, usual):
    parsed = parse([usual] * 100 + ["soon", "31/02/2026", "0", "14/03/2026 25:00", "NA", ""])
    assert None not in parsed[:100]
    assert parsed[100:] == [None] * 6


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["03/04/2026 10:00", "05/04/2026 10:00"], "`timestamp_format`, such as '%d/%m/%Y %H:%M' or '%m/%d"),
        (["26/03/04"], "`timestamp_format`"),
        (["14/03/2026", "03/14/2026"], "day first in '14/03/2026' and the month first"),
        (["2026-03-14"] * 20 + ["yesterday"] * 5, "5 of 25 values, such as 'yesterday'"),
        (["2026-03-04 10:00:00 EST"], "`timestamp_format`"),
        (["1", "2"], "not timestamps"),
    ],
)
def test_what_cannot_be_told_asks_for_a_format(parse, values, message):
    with pytest.raises(UserError, match=message):
        parse(values)


@pytest.mark.parametrize(
    ("value", "timestamp_format", "expected"),
    [
        ("03/04/2026", "%d/%m/%Y", "2026-04-03 00:00:00"),
        ("03/04/2026", "%m/%d/%Y", "2026-03-04 00:00:00"),
        ("2026-04-03", "%m/%d/%Y", "2026-04-03"),
        ("03/04/26 10:00 +0200", "%d/%m/%y %H:%M %z", "2026-04-03 08:00:00Z"),
        ("2026-04-03T10Z", "%Y-%m-%dT%HZ", "2026-04-03 10:00:00Z"),
        ("3 Apr '26", "%d %b '%y", "2026-04-03 00:00:00"),
    ],
)
def test_a_format_settles_it(parse, connection, value, timestamp_format, expected):
    connection.execute("set TimeZone = 'Asia/Tokyo'")
    assert parse([value], timestamp_format) == [expected]


@pytest.mark.parametrize("timestamp_format", ["%d/%m/%Y", "DD/MM/YY", "%Q"])
def test_a_wrong_format_is_refused(parse, timestamp_format):
    with pytest.raises(UserError, match="`timestamp_format`"):
        parse(["03/04/26"], timestamp_format)
