import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftgauge.errors import UserError
from driftgauge.files import list_columns, open_files

WANTED = {"x": "number", "region": "category"}


def parquet(**columns):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer)
    return buffer.getvalue()


def test_parquet_files_are_joined_by_name(read):
    files = {"1.parquet": parquet(x=[1], y=["a"]), "2.parquet": parquet(z=[True], X=[2.5])}
    assert read(files, WANTED) == {"x": [1, 2.5], "y": ["a", None], "z": [None, True]}


def test_parquet_names_padded_or_differing_by_case(read):
    files = {"1.parquet": parquet(**{" x ": [1], "Age": [2], "age": [3], "x_1": [4]})}
    assert read(files, {"x": "number", "age": "number"}) == {"x": [1], "age": [3], "x_1": [4]}


@pytest.mark.parametrize(
    ("name", "content"), [("0.parquet", parquet(x=[1])), ("0.csv", "x\n1\n")], ids=["pq", "csv"]
)
def test_hive_folders_without_their_bookkeeping(read, name, content):
    files = {f"{folder}/{name}": content for folder in ["region=EU", "region=US", "_temporary", ".hidden"]}
    assert read(files | {"_SUCCESS": "", "README.txt": "hello"}, WANTED) == {
        "x": [1, 1],
        "region": ["EU", "US"],
    }


@pytest.mark.parametrize(
    ("kind", "content"), [("parquet", parquet(x=[1])), ("csv", "x\n1\n")], ids=["pq", "csv"]
)
def test_pattern_characters_in_a_name(read, kind, content):
    files = {f"it's [1]*.{kind}": content, f"it's 1.{kind}": content}
    assert read(files, WANTED, path=f"logs/it's [1]*.{kind}") == {"x": [1]}


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({"a.csv": "x\n1\n"}, "logs/*.parquet", "no Parquet, CSV or JSON Lines file matches"),
        ({"a.csv": "x\n1\n", "b.parquet": parquet(x=[1])}, "logs", "narrow `path` to one format"),
        (
            {"a.parquet": parquet(x=[1]), "b.parquet": "x\n1\n"},
            "logs",
            r"not readable as Parquet.*b\.parquet",
        ),
        ({"a.xlsx": ""}, "logs/a.xlsx", "save it as Parquet, CSV or JSON Lines"),
    ],
)
def test_refusals(read, files, path, message):
    with pytest.raises(UserError, match=message):
        read(files, WANTED, path=path)


def test_a_url_is_left_to_duckdb(tmp_path, connection):
    (tmp_path / "1.parquet").write_bytes(parquet(x=[1]))
    relation = open_files(connection, f"file://{tmp_path}/*.parquet", {}, WANTED, tmp_path / "cache")
    assert connection.execute(f"select x from {relation}").fetchall() == [(1,)]


@pytest.mark.parametrize(
    ("kind", "content"), [("parquet", parquet(x=[1])), ("csv", "x\n1\n")], ids=["pq", "csv"]
)
def test_a_file_that_arrives_later_is_not_in_the_snapshot(tmp_path, connection, kind, content):
    content = content.encode() if isinstance(content, str) else content
    (tmp_path / f"1.{kind}").write_bytes(content)
    relation = open_files(connection, str(tmp_path / f"*.{kind}"), {}, WANTED, tmp_path / "cache")
    (tmp_path / f"2.{kind}").write_bytes(content)
    assert connection.execute(f"select count(*) from {relation}").fetchall() == [(1,)]


def test_only_changed_files_are_converted_and_old_copies_go(read, tmp_path):
    def copies():
        return {(file.name, file.stat().st_mtime_ns) for file in (tmp_path / "cache").iterdir()}

    read({"1.csv": "x\n1\n", "2.csv": "x\n2\n", "3.csv": "x\n3\n"}, WANTED)
    before = copies()
    (tmp_path / "logs/1.csv").unlink()
    (tmp_path / "cache/converting-killed").mkdir()
    assert read({"3.csv": "x\n3\n4\n"}, WANTED) == {"x": [2, 3, 4]}
    assert (len(copies()), len(copies() & before)) == (2, 1)
    assert read({}, {"x": "category"}) == {"x": ["2", "3", "4"]}


def test_a_broken_file_leaves_the_callers_transaction_usable(read, connection):
    connection.begin()
    for name, content in [("a.csv", "x,y\n1,2\n1,2,3\n"), ("b.parquet", "not parquet")]:
        with pytest.raises(UserError):
            read({name: content}, WANTED, path=f"logs/{name}")
    assert connection.execute("select 1").fetchall() == [(1,)]


@pytest.mark.parametrize(
    "text",
    [
        "x,Order Total,z\n1,2,a\n",
        "Scores, by plan\n\nx;Order Total;z\n1,5;2,5;a\n1,5;2,5;b\n",
        "Scores,,\nx,Order Total,z\n1,2,a\n",
        "Exported by,Ann,\n,,\nx,Order Total,z\n1,2,a\n",
        ",x, Order Total ,z\n0,1,2,a\n",
    ],
)
def test_the_header_is_found_with_no_names_to_go_by(tmp_path, connection, text):
    (tmp_path / "log.csv").write_text(text)
    assert list_columns(connection, str(tmp_path / "log.csv"), {}) == ["x", "Order Total", "z"]
