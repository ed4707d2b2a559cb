import pytest

from driftgauge.errors import UserError

WANTED = {"id": "id", "x": "number", "a/b.c": "category", "v": "vector", "ok": "flag"}
RECORDS = [
    '{"id": 18446744073709551617, "x": 1.234, "a/b.c": "NA", "v": [1, 2.5], "ok": true}',
    '{"ok": null, "x": "2.5", "id": "007", "v": ["1", "2"]}',
]
EXPECTED = {
    "id": ["18446744073709551617", "007"],
    "x": [1.234, 2.5],
    "a/b.c": ["NA", None],
    "v": [[1, 2.5], [1, 2]],
    "ok": ["true", None],
}


@pytest.mark.parametrize(
    "text", ["\n".join(RECORDS), "\ufeff" + "\r\n \r\n".join(RECORDS) + "\n{}\n", f"[{','.join(RECORDS)}]"]
)
def test_saved_forms_give_the_same_table(read, text):
    assert read({"log.jsonl": text}, WANTED) == EXPECTED


def test_a_key_that_starts_late(read):
    table = read({"log.jsonl": '{"id": 1}\n' * 50_000 + '{"id": 2, " X": 0.5}\n'}, WANTED)
    assert table["x"][-2:] == [None, 0.5]


def test_pythons_nan_and_text_are_invalid(read):
    text = '{"x": NaN}\n{"x": Infinity}\n{"x": "oops"}\n{"x": 1}\n{"x": null}\n'
    assert str(read({"log.jsonl": text}, WANTED)["x"]) == "[nan, inf, nan, 1.0, None]"


def test_json_numbers_ignore_the_decimal_setting(read):
    assert read({"log.jsonl": '{"x": 1.234}'}, WANTED, decimal=",") == {"x": [1.234]}


@pytest.mark.parametrize("text", ['{"x": 1}\n{"x": 2', "[1, 2]"])
def test_broken_files_are_refused(read, text):
    with pytest.raises(UserError, match=r"log\.jsonl: .*JSON object"):
        read({"log.jsonl": text}, WANTED)
