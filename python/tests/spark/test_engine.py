"""What the builds do not reach: many tiles, times held as text, and input that is refused."""

import pytest

from driftgauge.engines import Job
from driftgauge.engines.spark import SparkEngine
from driftgauge.errors import UserError
from driftgauge.spark_session import literal, shared_session


@pytest.fixture(scope="module")
def engine(scratch):
    session = scratch.session(is_own=True)
    session.sql("create table default.sums (first bigint, total bigint) using parquet")
    return SparkEngine(session, "default.sums")


def column_of(*texts):
    return f"(select explode(array({', '.join(map(literal, texts))})) as t)"


def test_each_tile_gets_its_own_rows_and_the_whole_context(engine):
    def prepare(context):
        extra = sum(context["extra"].to_pylist())
        return lambda rows: [
            {"first": min(rows["n"].to_pylist()), "total": sum(rows["n"].to_pylist()) + extra}
        ]

    tiles = [f"id between {first} and {first + 9}" for first in (0, 10, 30, 500)]
    context_sql = "select 1000 * id as extra from range(3)"
    engine.run([Job("select id from range(50)", ["id as n"], prepare, tiles, context_sql)]).write()
    sums = {row["first"]: row["total"] for row in engine.fetch("select * from default.sums")}
    assert sums == {0: 3045, 10: 3145, 30: 3345}


@pytest.mark.parametrize(
    ("text", "time_format", "expected"),
    [
        (" 2026-03-04T23:30:00-05:00", None, "2026-03-04T23:30:00-05:00"),
        ("1772667000", None, 1772667000.0),
        ("4/3/2026 23:30", "%d/%m/%Y %H:%M", "2026-03-04 23:30:00"),
        ("Mar 4, 26 at 11:30 PM -0500", "%b %d, %y at %I:%M %p %z", "2026-03-05 04:30:00Z"),
        ("20260304233000", "%Y%m%d%H%M%S", "2026-03-04 23:30:00"),
    ],
)
def test_times_held_as_text(engine, text, time_format, expected):
    relation = column_of(text, text, "soon")
    parsed = engine.parse_times(relation, "t", time_format)
    assert [row["t"] for row in engine.fetch(f"select {parsed} as t from {relation}")] == [
        expected,
        expected,
        None,
    ]


@pytest.mark.parametrize(
    ("text", "time_format", "message"),
    [
        ("03/04/2026", None, "set `timestamp_format`"),
        ("202603042330", None, "set `timestamp_format`"),
        ("03/24/2026", "%d/%m/%Y", "such as '03/24/2026', do not fit"),
        ("2026 063", "%Y %j", "has %j"),
    ],
)
def test_times_that_cannot_be_read_are_refused(engine, text, time_format, message):
    with pytest.raises(UserError, match=message):
        engine.parse_times(column_of(text), "t", time_format)


def test_files_and_missing_tables_are_refused(engine):
    with pytest.raises(UserError, match="`path` works only on DuckDB"):
        engine.open(None, {"path": "logs/*.parquet"}, {}, "churn log")
    with pytest.raises(UserError, match="absent does not exist"):
        engine.describe("raw.absent")


def test_missing_java_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(UserError, match="Spark needs Java 17"):
        shared_session({})
