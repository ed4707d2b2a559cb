import gzip

import pytest

from driftgauge.errors import UserError

WANTED = {"id": "id", "amount": "number", "plan": "category"}
CLEAN = "id,amount,plan\n007,1.5,gold\n7,20,Café\n"
EXPECTED = {"id": ["007", "7"], "amount": [1.5, 20], "plan": ["gold", "Café"]}

SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "blank rows": '\nid,amount,plan\n\n007,1.5,gold\n   \n,,\n"","",""\n7,20,Café\n,,,,\n\n',
    "title": "Scores, by plan\n\n" + CLEAN,
    "padded title": "Scores,,\n,,\n" + CLEAN,
    "export details": "Exported by,Ann,today\n# plan: gold\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "padded upper-case header": CLEAN.replace("id,amount,plan", " ID , Amount,PLAN "),
    "space after commas": CLEAN.replace(",", ", "),
    "all quoted": '"id","amount","plan"\n"007","1.5","gold"\n"7","20","Café"\n',
    "pandas index": ",id,amount,plan\n0,007,1.5,gold\n1,7,20,Café\n",
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas in rows only": "id,amount,plan\n007,1.5,gold,\n7,20,Café,\n",
    "files joined end to end": "id,amount,plan\n007,1.5,gold\nid,amount,plan\n7,20,Café\n",
    "line break in another column": 'id,"the\nnote",amount,plan\n007,"a\n\nb",1.5,gold\n7,,20,Café\n',
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_saved_forms_give_the_same_table(read, text):
    assert read(text, WANTED) == EXPECTED


def test_gzip(read):
    assert read({"LOG.CSV.GZ": gzip.compress(CLEAN.encode())}, WANTED) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_need_the_setting(read, encoding):
    with pytest.raises(UserError, match=r"log\.csv: not utf-8 text; set `encoding`"):
        read(CLEAN.encode(encoding), WANTED)
    assert read(CLEAN.encode(encoding), WANTED, encoding=encoding) == EXPECTED


def test_skip_and_delimiter_settle_what_cannot_be_found(read):
    text = "preamble\n" * 80 + CLEAN.replace(",", "~")
    with pytest.raises(UserError, match="set `skip` or `delimiter`"):
        read(text, WANTED)
    assert read(text, WANTED, skip=80, delimiter="~") == EXPECTED


def test_text_stays_as_written(read):
    rows = ["NA", "null", "gold ", "O'Brien", "a\\b", "{{ x }}", "東京", "#1", "1.0", '5" disk', "total"]
    text = "plan,id\n" + "".join(f"{row},{2**53 + 1}\n" for row in ["total", *rows]) + ",1\n"
    table = read(text, WANTED)
    assert table["plan"] == ["total", *rows, None]
    assert table["id"][0] == "9007199254740993"


def test_awkward_column_names(read):
    wanted = {'naïve "x"': "number", "select": "category", "c0": "id", "it's": "flag"}
    table = read('"naïve ""x""",select,it\'s,c0\n1,a,true,9\n', wanted)
    assert table == {'naïve "x"': [1], "select": ["a"], "c0": ["9"], "it's": ["true"]}


def test_columns_that_differ_by_case_alone(read):
    text = "Age,age\n1,2\n"
    assert read(text, {"age": "number"}) == {"age": [2]}
    with pytest.raises(UserError, match="could be the columns 'Age' and 'age'"):
        read(text, {"AGE": "number"})
    with pytest.raises(UserError, match="letter case alone"):
        read(text, {"Age": "number", "age": "number"})


def test_daily_files_may_differ_in_columns(read):
    files = {
        "1.csv": "id,amount\n1,2\n",
        "2.csv": "plan;ID;extra\ngold;2;x\n",
        "3.csv": "",
        "4.csv": "id\n\n",
    }
    table = read(files, WANTED | {"absent": "number"})
    assert table == {"id": ["1", "2"], "amount": [2, None], "plan": [None, "gold"]}


def test_a_column_that_starts_late(read):
    assert read("id,amount\n" + "1,\n" * 50_000 + "2,0.25\n", WANTED)["amount"][-2:] == [None, 0.25]


@pytest.mark.parametrize("text", ["", "id,amount,plan\n"])
def test_no_rows_is_an_empty_table(read, text):
    assert read(text, WANTED) == {"id": [], "amount": [], "plan": []}


def test_vectors(read):
    table = read('id,v\n1,"[1, 2.5]"\n2,[ 1.  -2.]\n3,"{1,2}"\n4,\n5,[1 ... 2]\n', {"v": "vector"})
    assert str(table["v"]) == "[[1.0, 2.5], [1.0, -2.0], [1.0, 2.0], None, [1.0, nan, 2.0]]"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + CLEAN + "8,1,234.5,gold\n", "line 6 has more fields"),
        (CLEAN + "8,1", "line 4 has fewer fields"),
        (CLEAN + '8,1,"gold\n9,1,gold\n', "line 4 has a broken quote"),
        (CLEAN + "Total,21.5,\n\n", "line 4 is a row of totals"),
        ("id,amount,kg\n,EUR,kg\n1,2,3\n", "holds units"),
        ("1,2,gold\n3,4,gold\n", "none of the configured columns"),
    ],
)
def test_broken_files_are_refused_in_one_line(read, text, message):
    with pytest.raises(UserError, match=message) as refusal:
        read(text, WANTED | {"kg": "number"})
    assert "log.csv" in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_cut_off_archive_is_refused(read):
    with pytest.raises(UserError, match=r"log\.csv\.gz: cannot be read"):
        read({"log.csv.gz": gzip.compress(CLEAN.encode())[:-12]}, WANTED)


@pytest.mark.parametrize(
    "option", [{"delimiter": "ab"}, {"decimal": ";"}, {"skip": -1}, {"encoding": "hex"}, {"sheet": "1"}]
)
def test_bad_settings_are_named(read, option):
    with pytest.raises(UserError, match=f"`{next(iter(option))}`"):
        read(CLEAN, WANTED, **option)
