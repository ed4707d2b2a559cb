"""Awkward values, each a column or a monitor of one build."""

import math
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest

import oracles
from harness import Project, assert_holds, assert_same_tables, day, days_of, monitor, times

SIZE = 1000
ODD_CATEGORIES = ["other", "unseen", "all", "NA", "null", "O'Brien", "a\\b", "{{ x }}", "東京", ""]
ODD_NAMES = ["Order Total", "select", "row_count", 'naïve "x"', "it's 100%", "bucket", "given", "{x}"]
rng = np.random.default_rng(7)
BEFORE, AFTER = rng.normal(size=SIZE), rng.normal(0.3, 1, SIZE)
FIFTH = np.arange(SIZE) % 5 == 0
CODES = np.arange(SIZE) % 2


def nulled(values, where):
    return pa.array(values, mask=np.broadcast_to(where, SIZE).copy())


def cents(values):
    return pa.array([Decimal(f"{value:.2f}") for value in values], pa.decimal128(9, 2))


# name: reference, log
NUMERIC = {
    "plain": (BEFORE, AFTER),
    "null_in_window": (BEFORE, nulled(AFTER, True)),
    "null_in_reference": (nulled(BEFORE, True), AFTER),
    "infinite": (BEFORE, np.where(FIFTH, np.where(CODES, np.inf, -np.inf), AFTER)),
    "nan": (BEFORE, np.where(FIFTH, np.nan, AFTER)),
    "nan_in_reference": (np.where(FIFTH, np.nan, BEFORE), AFTER),
    "unparseable": (BEFORE.astype(str), np.where(FIFTH, "oops", AFTER.astype(str))),
    "mostly_null": (nulled(BEFORE, np.arange(SIZE) >= 60), nulled(AFTER, np.arange(SIZE) >= 60)),
    "three_values": (np.repeat([0.5, 1.5, 2.5], [800, 150, 50]), np.repeat([0.5, 1.5, 2.5], [800, 50, 150])),
    "epoch_sized": (1.7e9 + BEFORE, 1.7e9 + AFTER),
    "tiny": (1e-12 * BEFORE, 1e-12 * AFTER),
    "decimal": (cents(BEFORE), cents(AFTER)),
    "float_and_double": (BEFORE.astype(np.float32), AFTER),
    "signed_zero": (np.where(FIFTH, 0.0, BEFORE), np.where(FIFTH, -0.0, AFTER)),
    "extremes": (BEFORE, np.where(FIFTH, 1.7e308, AFTER)),
} | dict.fromkeys(ODD_NAMES, (BEFORE, AFTER))
CATEGORICAL = {
    "one_category": (["a"] * SIZE, ["a"] * SIZE),
    "integer_to_double": (CODES, CODES.astype(float)),
    "boolean_to_integer": (CODES.astype(bool), CODES),
    "integer_to_text": (CODES, CODES.astype(float).astype(str)),
    "tier": (["Gold", "Silver"] * 500, ["gold ", "Silver"] * 500),
    "odd": (ODD_CATEGORIES * 100, ODD_CATEGORIES * 100),
    "no_category_in_window": (["a"] * SIZE, pa.nulls(SIZE, pa.string())),
    "no_category_in_reference": (pa.nulls(SIZE, pa.string()), ["a"] * SIZE),
}


def postcodes(count):
    # One row in twenty has a code that is never seen again.
    codes = np.where(
        rng.random(count) < 0.05, rng.integers(10**5, 10**9, count), rng.zipf(1.05, count) % 30_000
    )
    return {"postcode": codes.astype(str)}


def scored(count):
    score = rng.random(count)
    return {
        "x": rng.normal(size=count),
        "score": score,
        "late": score > 0.9,
        "won": rng.random(count) < score,
    }


POSTCODES, SCORED = days_of(postcodes, range(14), 20_000), days_of(scored, [0, 1], 300)


def configure(project, order):
    def write(name, rows):
        rows = pa.table(rows)
        return project.file(name, rows.take(order(rows.num_rows)))

    reference, log = (
        {name: sides[side] for name, sides in (NUMERIC | CATEGORICAL).items()} for side in (0, 1)
    )
    log, reference = write("log", log | {"served_at": times(0, SIZE)}), write("reference", reference)
    few = days_of(lambda count: {"plain": 9 + AFTER[:count]}, [0, 1, 2], 27)
    return {
        "values": monitor(log, reference, numeric=list(NUMERIC), categorical=list(CATEGORICAL)),
        "odd_slices": monitor(log, reference, numeric=["PLAIN"], segments=["odd", "no_category_in_window"]),
        "few": monitor(write("few", few), reference, numeric=["plain"]),
        "empty": monitor(write("empty", few[:0]), reference, numeric=["plain"]),
        "postcodes": monitor(
            write("postcodes", POSTCODES),
            {"from": day(0).date(), "to": day(9).date()},
            categorical=["postcode"],
        ),
        "bare_reference": monitor(
            write("scored", SCORED),
            write("bare", {"x": BEFORE}),
            numeric=["x"],
            score="score",
            label="won",
            serving={"flags": ["late"]},
        ),
    }


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("values"))
    project.build(configure(project, np.arange), as_of=day(14))
    return project


def measured(project, name):
    where = {"monitor": "values", "column_name": name}
    return project.row("data_quality", **where) | project.row("feature_drift", **where)


@pytest.mark.parametrize("name", ["null_in_window", "no_category_in_window"])
def test_a_column_that_is_all_null_in_a_window(project, name):
    undefined = dict.fromkeys(["psi", "drift_level", "jsd", "ks", "mean", "chi_square"])
    assert_holds(measured(project, name), {"null_rate": 1, "invalid_rate": 0, "row_count": 0} | undefined)


@pytest.mark.parametrize("name", ["null_in_reference", "no_category_in_reference"])
def test_a_column_that_is_all_null_in_the_reference(project, name):
    undefined = dict.fromkeys(["psi", "jsd", "ks", "wasserstein", "reference_mean", "out_of_range_rate"])
    assert_holds(measured(project, name), {"row_count": SIZE, "reference_null_rate": 1} | undefined)


def test_status_says_why_a_column_has_no_comparisons(project):
    assert "null_in_reference" in project.row("status", monitor="values")["notes"]


@pytest.mark.parametrize("name", ["plain", *ODD_NAMES])
def test_a_column_is_unmoved_by_its_name_and_by_nulls_beside_it(project, name):
    outside = ((BEFORE.min() > AFTER) | (BEFORE.max() < AFTER)).mean()
    assert_holds(
        measured(project, name), oracles.numeric_drift(BEFORE, AFTER) | {"out_of_range_rate": outside}
    )


@pytest.mark.parametrize("name", ["infinite", "nan", "unparseable", "extremes"])
def test_invalid_values_are_counted_and_left_out(project, name):
    expected = oracles.numeric_drift(BEFORE, AFTER[~FIFTH]) | {"invalid_rate": 0.2, "null_rate": 0}
    assert_holds(measured(project, name), expected)


def test_a_mostly_null_column_is_as_null_as_its_reference(project):
    assert_holds(measured(project, "mostly_null"), {"null_rate": 0.94, "reference_null_rate": 0.94})


def test_one_category_on_both_sides(project):
    assert_holds(
        measured(project, "one_category"), {"psi": 0, "chi_square": None, "chi_square_p_value": None}
    )


def test_a_float_with_three_values_stays_numeric(project):
    assert_holds(measured(project, "three_values"), {"column_kind": "numeric", "psi": 0.2 * math.log(3)})


@pytest.mark.parametrize(
    "name", ["epoch_sized", "tiny", "decimal", "float_and_double", "signed_zero", "nan_in_reference"]
)
def test_statistics_are_those_of_float64(project, name):
    expected = oracles.numeric_drift(*(np.array(pa.array(side).to_pylist(), float) for side in NUMERIC[name]))
    row = measured(project, name)
    assert {key: row[key] for key in expected} == pytest.approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize("name", ["integer_to_double", "boolean_to_integer", "integer_to_text", "odd"])
def test_the_same_categories_are_seen(project, name):
    assert_holds(
        measured(project, name), {"unseen_rate": 0, "null_rate": 0, "psi": 0, "top_unseen_values": None}
    )


def test_a_respelt_category_is_unseen_and_named(project):
    row = measured(project, "tier")
    assert row["unseen_rate"] == 0.5
    assert '"gold "' in row["top_unseen_values"]


def test_odd_categories_each_get_a_bin(project):
    bins = project.rows("histograms", monitor="values", column_name="odd")
    assert sorted(row["bin_label"] for row in bins if row["row_count"] == 100) == sorted(ODD_CATEGORIES)


def test_odd_categories_and_null_are_each_a_slice(project):
    rows = project.rows("data_quality", monitor="odd_slices", slice_key=...)
    assert {(row["slice_key"], row["slice_value"]): row["row_count"] for row in rows} == {
        ("all", "all"): SIZE,
        ("no_category_in_window", "(null)"): SIZE,
    } | {("odd", value): 100 for value in ODD_CATEGORIES}


def test_new_postcodes_come_at_the_rate_that_the_reference_foresees(project):
    assert POSTCODES.postcode.nunique() > 30_000
    row = project.row("data_quality", monitor="postcodes", window_start=day(13))
    known, latest = POSTCODES.postcode[:200_000], POSTCODES.postcode[-20_000:]
    assert row["unseen_rate"] == pytest.approx(1 - latest.isin(known).mean())
    assert row["reference_unseen_rate"] == pytest.approx(row["unseen_rate"], abs=0.005)
    assert len(project.rows("histograms", monitor="postcodes")) == 4 * 22
    assert len(row["top_unseen_values"]) < 200


def test_a_small_window_is_measured_and_marked(project):
    assert_holds(project.row("windows", monitor="few", window_start=day(0)), {"status": "too_few_rows"})
    row = project.row("feature_drift", monitor="few", window_start=day(0))
    assert_holds(row, oracles.numeric_drift(BEFORE, 9 + AFTER[:27]))


def test_an_empty_log_has_no_windows(project):
    assert project.rows("windows", monitor="empty") == []


def test_status_says_that_a_log_is_empty(project):
    assert "log is empty" in project.row("status", monitor="empty")["notes"]


def test_what_the_reference_lacks_is_measured_but_not_compared(project):
    where, rows = {"monitor": "bare_reference", "window_start": day(0)}, SCORED[:300]
    assert_holds(
        project.row("prediction_drift", output_name="score", **where),
        {"mean": rows.score.mean(), "positive_rate": (rows.score >= 0.5).mean()}
        | dict.fromkeys(["psi", "ks", "reference_positive_rate"]),
    )
    assert_holds(project.row("flag_rates", **where), {"rate": rows.late.mean(), "reference_rate": None})
    assert_holds(project.metrics(**where), oracles.binary(rows.won, rows.score))
    assert set(project.metrics("reference_value", **where).values()) == {None}


def test_no_table_holds_nan_or_infinity_or_a_null_key(project):
    keys = {"monitor", "window_start", "slice_key", "slice_value", "bin_index", "metric", "class"}
    assert not {
        (name, column)
        for name, rows in project.results().items()
        for row in rows
        for column, value in row.items()
        if (isinstance(value, float) and not math.isfinite(value)) or (value is None and column in keys)
    }


def test_another_row_order_gives_the_same_tables(project):
    ordered = project.results()
    project.database.unlink()
    project.build(configure(project, rng.permutation), as_of=day(14))
    shuffled = project.results()
    # A double near 1.7e9 has seven digits after the point, so the order of a sum shows in its spread.
    for row in ordered["feature_drift"] + shuffled["feature_drift"]:
        if row["column_name"] == "epoch_sized":
            row.update(stddev=round(row["stddev"], 5), reference_stddev=round(row["reference_stddev"], 5))
    assert_same_tables(shuffled, ordered)
