import pytest

from driftgauge.errors import UserError

WANTED = {"x": "number", "y": "number"}
NAN = float("nan")


def column(*cells, delimiter=","):
    return f"row{delimiter}x\n" + "".join(f'1{delimiter}"{cell}"\n' for cell in cells)


@pytest.mark.parametrize(
    ("cells", "delimiter", "expected"),
    [
        (["1.5", "NA", "n/a", "NULL", "", " "], ",", [1.5, None, None, None, None, None]),
        (["1.5", "oops", "#DIV/0!", "nan", "-inf"], ",", [1.5, NAN, NAN, NAN, float("-inf")]),
        (["1e3", " 2 ", "+3", ".5"], ",", [1000.0, 2.0, 3.0, 0.5]),
        (["1.234", "2.500"], ",", [1.234, 2.5]),
        (["1,234", "2.5"], ",", [1234.0, 2.5]),
        (["1,234,567.5", "1,23,456"], ",", [1234567.5, 123456.0]),
        (["1,5", "1,234"], ",", [1.5, 1.234]),
        (["1,5", "1.234"], ",", [1.5, 1234.0]),
        (["1.234,5", "2.000", "1,5e2"], ";", [1234.5, 2000.0, 150.0]),
        (["1\u00a0234,5", "1 000"], ";", [1234.5, 1000.0]),
        (["1'234.5", "1.234"], ";", [1234.5, 1.234]),
        (["0.123", "1.234"], ";", [0.123, 1.234]),
        (["(3.5)", "4-", "\N{MINUS SIGN}5", "\uff11\uff12"], ",", [-3.5, -4.0, -5.0, 12.0]),
        (["1.5", "1,2,3", "1 2", "1.2.3"], ",", [1.5, NAN, NAN, NAN]),
        (["$1,522.69", "-$3", "($4.50)", "£ 2", "$"], ",", [1522.69, -3.0, -4.5, 2.0, NAN]),
        (["1.522,69 €", "27,1 %", "1.200,5%"], ";", [1522.69, 0.271, 12.005]),
        (["27.1%", "100%", "-0.7%", "%"], ",", [0.271, 1.0, -0.007, NAN]),
        (["NA", ""], ",", [None, None]),
    ],
)
def test_numbers_as_people_write_them(read, cells, delimiter, expected):
    assert str(read(column(*cells, delimiter=delimiter), WANTED)["x"]) == str(expected)


@pytest.mark.parametrize(
    ("cell", "delimiter", "with_point", "with_comma"),
    [("1,234", ",", 1234, 1.234), ("1.234", ";", 1.234, 1234)],
)
def test_thousands_or_a_fraction_asks(read, cell, delimiter, with_point, with_comma):
    text = column(cell, "7", delimiter=delimiter)
    with pytest.raises(UserError, match=f"'{cell}' in column 'x' .* set `decimal`"):
        read(text, WANTED)
    assert read(text, WANTED, decimal=".")["x"] == [with_point, 7]
    assert read(text, WANTED, decimal=",")["x"] == [with_comma, 7]


def test_another_column_settles_the_mark(read):
    assert read("x;y\n1.234;0,5\n", WANTED) == {"x": [1234], "y": [0.5]}


def test_both_marks_in_one_column_ask(read):
    with pytest.raises(UserError, match=r"both '1\.5' and '2,5'"):
        read(column("1.5", "2,5"), WANTED)


def test_one_slip_among_many_is_invalid(read):
    assert str(read(column(*["1.5"] * 200, "2,5"), WANTED)["x"][-2:]) == "[1.5, nan]"


def test_a_column_stays_text_until_some_file_has_a_number(read):
    files = {"1.csv": column("low", "NA"), "2.csv": column("")}
    assert read(files, WANTED)["x"] == ["low", None, None]
    assert str(read({"3.csv": column("2")}, WANTED)["x"]) == "[nan, None, None, 2.0]"
