"""Drift statistics from one build, against worked values and against numpy and scipy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import oracles
from harness import Project, assert_holds, day, days_of, monitor, times

RAMP = np.arange(1.0, 1001)
# name: reference, window, PSI, JSD
SHAPES = {
    "half_times_100": (RAMP, np.where(RAMP % 2, RAMP, RAMP * 100), 1.0623, 0.1762),
    "all_out_of_range": (RAMP, RAMP + 5000, 6.8170, 0.7583),
    "sentinel": (RAMP, np.where(RAMP % 10 < 3, -999, RAMP), 0.4496, 0.0768),
    "shifted": (RAMP, RAMP + 500, 3.5318, 0.3929),
    "shifted_with_outlier": (RAMP, np.append(RAMP[:-1] + 500, 1e12), 3.5318, 0.3929),
    "rare_flag": (1.0 * (RAMP <= 50), 1.0 * (RAMP <= 500), 1.3250, 0.2053),
    "constant": (np.full(1000, 5.0), np.full(1000, 5.0), 0.0, 0.0),
    "constant_splits": (np.full(1000, 5.0), np.repeat([5.0, 7.0], 500), 3.7970, 0.3113),
}
rng = np.random.default_rng(42)
NORMAL, STEADY, MOVED = rng.normal(120, 40, 2000), rng.normal(118, 41, 500), rng.normal(85, 60, 500)
CLASSES = ["owl", "cat", "dog"]  # not in sorted order, so that a mix-up of positions shows


def traffic(count, shift=0.0):
    region = rng.choice(["north", "south", "isles"], count, p=[0.6, 0.38, 0.02])
    chances = rng.dirichlet([1 + shift, 2, 3], count)
    return {
        "region": region,
        "release": rng.choice(["v1", "v2" if shift else "v1"], count),
        "spend": rng.normal(shift + 2 * (region == "south")),
        "shop": [f"shop {number}" for number in rng.geometric(0.1 - shift / 20, count)],
        "score": rng.beta(2 + shift, 4, count).round(2),
        "price": rng.lognormal(shift, 1, count),
        "chances": list(chances),
    } | {f"p_{name}": chances[:, index] for index, name in enumerate(CLASSES)}


REFERENCE = pd.DataFrame(traffic(2000))
LOG = days_of(lambda count: traffic(count, shift=0.5), [0, 1], 900)
SECOND_DAY = LOG[LOG.served_at >= day(1)]
FORTNIGHTS = days_of(lambda count: {"visits": rng.normal(size=count)}, range(21), 2400)
FORTNIGHTS["visits"] += 3 * (FORTNIGHTS.served_at.dt.day_of_week >= 5) + (FORTNIGHTS.served_at.dt.hour >= 12)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("distributions"))

    def pair(name, log, reference, **settings):
        return monitor(project.file(f"{name}_log", log), project.file(name, reference), **settings)

    mixed = pair("mixed", LOG, REFERENCE)
    seasonal = monitor(
        project.file("seasons", FORTNIGHTS), {"from": day(0).date(), "to": day(13).date()}, numeric=["visits"]
    )
    project.build(
        {
            "normal": pair(
                "normal",
                {"x": [*STEADY, *MOVED], "served_at": times(0, 500).append(times(1, 500))},
                {"x": NORMAL},
                numeric=["x"],
            ),
            "plans": pair(
                "plans",
                {"plan": np.repeat(["a", "b", "c"], [650, 280, 70]), "served_at": times(0, 1000)},
                {"plan": np.repeat(["a", "b", "c"], [800, 350, 150])},
                categorical=["plan"],
            ),
            "shapes": pair(
                "shapes",
                {name: case[1] for name, case in SHAPES.items()} | {"served_at": times(0, 1000)},
                {name: case[0] for name, case in SHAPES.items()},
                numeric=list(SHAPES),
            ),
            "binary": mixed
            | {"numeric": ["spend"], "categorical": ["shop"], "score": "score", "threshold": 0.4}
            | {"segments": ["region"], "model_version": "release"},
            "columns": mixed | {"scores": {name: f"p_{name}" for name in CLASSES}},
            "array": mixed | {"scores": {"column": "chances", "classes": CLASSES}},
            "regression": mixed | {"task": "regression", "prediction": "price"},
            "weekday": seasonal | {"season": "weekday"},
            "weekend": seasonal | {"season": "weekend"},
            "hour": seasonal | {"season": "hour", "window": "hour", "start": day(20).date()},
        }
    )
    return project


@pytest.mark.parametrize(
    ("number", "psi", "jsd", "ks", "wasserstein", "level"),
    [(0, 0.012545, 0.002257, 0.0235, 1.665442, "none"), (1, 0.500112, 0.085964, 0.2795, 29.893858, "high")],
)
def test_worked_normal_windows(project, number, psi, jsd, ks, wasserstein, level):
    row = project.row("feature_drift", monitor="normal", window_start=day(number))
    expected = {"psi": psi, "jsd": jsd, "ks": ks, "wasserstein": wasserstein, "drift_level": level}
    assert_holds(row, expected, 5e-7)


def test_moments_noise_floor_and_p_value_match_scipy(project):
    row = project.row("feature_drift", monitor="normal", window_start=day(0))
    assert_holds(row, oracles.numeric_drift(NORMAL, STEADY) | {"reference_stddev": NORMAL.std(ddof=1)})
    assert row["ks_p_value"] == pytest.approx(stats.ks_2samp(NORMAL, STEADY, method="asymp").pvalue, abs=1e-4)


def test_worked_category_counts(project):
    row = project.row("feature_drift", monitor="plans")
    assert_holds(row, {"psi": 0.024999, "jsd": 0.004466, "ks": None, "mean": None}, 5e-7)
    assert (round(row["chi_square"], 4), round(row["chi_square_p_value"], 5)) == (13.4849, 0.00118)


@pytest.mark.parametrize("name", SHAPES)
def test_worked_shapes(project, name):
    reference, window, psi, jsd = SHAPES[name]
    row = project.row("feature_drift", column_name=name)
    assert_holds(row, {"psi": psi, "jsd": jsd}, 5e-5)
    expected = oracles.numeric_drift(reference, window)
    assert {key: row[key] for key in expected} == pytest.approx(expected, rel=1e-9, abs=1e-12)


def test_bins_are_open_ended_deciles(project):
    bins = project.rows("reference_bins", monitor="normal")
    edges = np.percentile(NORMAL, range(10, 100, 10))
    assert [row["lower_bound"] for row in bins] == pytest.approx([None, *edges], abs=1e-12)
    assert [row["upper_bound"] for row in bins] == pytest.approx([*edges, None], abs=1e-12)
    assert {(row["row_count"], row["share"]) for row in bins} == {(200, 0.1)}


def test_histogram_terms_add_up_to_the_psi(project):
    bins = project.rows("histograms", monitor="normal", window_start=day(1))
    [counts] = oracles.numeric_counts(NORMAL, MOVED)
    assert [row["row_count"] for row in bins] == list(counts)
    assert [row["share"] for row in bins] == pytest.approx(counts / 500)
    assert sum(row["psi_term"] for row in bins) == pytest.approx(0.500112, abs=5e-7)


def test_categories_past_the_twentieth_are_pooled(project):
    where = {"monitor": "binary", "window_start": day(1), "column_name": "shop"}
    counts = oracles.category_counts(REFERENCE.shop, REFERENCE.shop, SECOND_DAY.shop)
    bins = project.rows("histograms", **where)
    assert [row["row_count"] for row in bins] == list(counts[1])
    assert [row["bin_label"] for row in bins[20:]] == ["other", "unseen"]
    tested = dict(zip(["chi_square", "chi_square_p_value"], oracles.chi_square(*counts), strict=True))
    assert_holds(project.row("feature_drift", **where), oracles.binned_drift(*counts) | tested)


@pytest.mark.parametrize(
    ("key", "column", "value", "has_own_baseline"),
    [
        ("region", "region", "south", True),
        ("region", "region", "isles", False),
        ("model_version", "release", "v1", True),
        ("model_version", "release", "v2", False),
    ],
)
def test_a_slice_meets_its_own_baseline_or_else_the_whole(project, key, column, value, has_own_baseline):
    window = SECOND_DAY[SECOND_DAY[column] == value]
    baseline = REFERENCE[REFERENCE[column] == value] if has_own_baseline else REFERENCE
    where = {"monitor": "binary", "window_start": day(1), "slice_key": key, "slice_value": value}
    assert_holds(
        project.row("feature_drift", column_name="spend", **where),
        oracles.binned_drift(*oracles.numeric_counts(REFERENCE.spend, baseline.spend, window.spend))
        | {"row_count": len(window), "mean": window.spend.mean(), "reference_mean": baseline.spend.mean()},
    )
    assert_holds(
        project.row("feature_drift", column_name="shop", **where),
        oracles.binned_drift(*oracles.category_counts(REFERENCE.shop, baseline.shop, window.shop)),
    )
    assert_holds(
        project.row("prediction_drift", output_name="score", **where),
        {"positive_rate": (window.score >= 0.4).mean(), "p50": window.score.median()},
    )


@pytest.mark.parametrize(
    ("season", "start", "is_alike"),
    [
        ("weekday", day(19), lambda time: time.day_of_week == 5),
        ("weekend", day(19), lambda time: time.day_of_week >= 5),
        ("weekend", day(15), lambda time: time.day_of_week < 5),
        ("hour", day(20, 13), lambda time: time.hour == 13),
    ],
)
def test_a_season_compares_like_with_like(project, season, start, is_alike):
    period = FORTNIGHTS[FORTNIGHTS.served_at < day(14)]
    baseline = period.visits[is_alike(period.served_at.dt)]
    window = FORTNIGHTS.visits[FORTNIGHTS.served_at.dt.floor("h" if season == "hour" else "D") == start]
    row = project.row("feature_drift", monitor=season, window_start=start)
    assert_holds(row, oracles.binned_drift(*oracles.numeric_counts(period.visits, baseline, window)))
    assert_holds(row, {"reference_mean": baseline.mean(), "reference_stddev": baseline.std()})


def test_a_season_leaves_no_distance_measured_against_other_seasons(project):
    row = project.row("feature_drift", monitor="weekend", window_start=day(19))
    assert row["psi"] < 0.02
    assert row["ks"] is None or row["ks"] < 0.05


def output_drift(reference, window):
    quantiles = dict(zip(["p10", "p50", "p90"], np.percentile(window, [10, 50, 90]), strict=True))
    return oracles.numeric_drift(reference, window) | quantiles


def output_row(project, name, output):
    return project.row("prediction_drift", monitor=name, window_start=day(1), output_name=output)


def test_binary_prediction_drift(project):
    before, after = REFERENCE.score >= 0.4, SECOND_DAY.score >= 0.4
    rates = {"positive_rate": after.mean(), "reference_positive_rate": before.mean()}
    assert_holds(
        output_row(project, "binary", "score"), output_drift(REFERENCE.score, SECOND_DAY.score) | rates
    )
    assert_holds(output_row(project, "binary", "predicted_class"), oracles.category_drift(before, after))


@pytest.mark.parametrize(("form", "template"), [("columns", "p_{}"), ("array", "chances[{}]")])
def test_multiclass_prediction_drift(project, form, template):
    before, after = np.stack(REFERENCE.chances), np.stack(SECOND_DAY.chances)
    for index, name in enumerate(CLASSES):
        row = output_row(project, form, template.format(name))
        assert_holds(row, output_drift(before[:, index], after[:, index]))
    assert_holds(output_row(project, form, "confidence"), output_drift(before.max(1), after.max(1)))
    assert_holds(
        output_row(project, form, "predicted_class"),
        oracles.category_drift(before.argmax(1), after.argmax(1)),
    )
    bins = project.rows("histograms", monitor=form, window_start=day(1), column_name="predicted_class")
    counts = {row["bin_label"]: row["row_count"] for row in bins}
    assert [counts[name] for name in CLASSES] == list(np.bincount(after.argmax(1)))


def test_regression_prediction_drift(project):
    expected = output_drift(REFERENCE.price, SECOND_DAY.price) | {"positive_rate": None}
    assert_holds(output_row(project, "regression", "price"), expected)
