"""Embedding drift and joint drift."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import oracles
from harness import Project, assert_holds, day, monitor, times

rng = np.random.default_rng(5)
SIZE = 240
STATISTICS = ["mmd", "mmd_p_value", "mean_cosine_distance", "share_beyond_p99"]


def vectors(count, width, centre=1.0):
    # Every float type holds these exactly.
    return rng.normal(centre, 1, (count, width)).astype(np.float16)


def column(values, element=np.float32, is_fixed=False):
    fixed = pa.FixedSizeListArray.from_arrays(values.astype(element).ravel(), values.shape[1])
    return fixed if is_fixed else fixed.cast(pa.list_(fixed.type.value_type))


BEFORE, AFTER = vectors(300, 8), vectors(SIZE, 8, 0.6)
WIDE_BEFORE, WIDE_AFTER = vectors(300, 4096), vectors(SIZE, 4096, 0.9)
MANY_BEFORE, MANY_AFTER = vectors(3000, 8), vectors(3000, 8, 0.8)
FORMS = {
    f"{element.__name__}_{shape}": (element, shape == "array")
    for element in (np.float16, np.float32, np.float64)
    for shape in ("list", "array")
}
BROKEN = [
    None,
    [],
    [0] * 8,
    [np.nan] + [1] * 7,
    [np.inf] * 8,
    [None] + [1] * 7,
    [1] * 5,
    [1] * 5,
    [1] * 5,
    [1] * 9,
]
CAMERAS = np.array(["front", "front", "rear"])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("embeddings"))

    def watching(name, reference, log, write=project.file, **settings):
        log = log | {"served_at": times(0, len(next(iter(log.values()))))}
        return monitor(
            write(f"{name}_log", log), write(name, reference), **settings or {"embeddings": list(reference)}
        )

    def forms(narrow, wide):
        return {name: column(narrow, *form) for name, form in FORMS.items()} | {
            "wide": column(wide, np.float16)
        }

    def with_broken(values):
        return pa.array([*BROKEN, *values.astype(float).tolist()], pa.list_(pa.float32()))

    x = rng.normal(size=1000)
    y = 1000 * (0.9 * x + 0.44 * rng.normal(size=1000))
    opposed = np.sort(y)[::-1][y.argsort().argsort()]
    joint = {"numeric": ["x", "y"], "joint_drift": True}
    project.build(
        {
            "forms": watching("forms", forms(BEFORE, WIDE_BEFORE), forms(AFTER, WIDE_AFTER)),
            "table": watching(
                "fixed",
                {"v": column(WIDE_BEFORE, is_fixed=True)},
                {"v": column(WIDE_AFTER, is_fixed=True)},
                project.table,
            ),
            "broken": watching("broken", {"v": with_broken(BEFORE)}, {"v": with_broken(AFTER)}),
            "new_space": watching("new_space", {"v": column(BEFORE)}, {"v": column(vectors(SIZE, 12))}),
            "ordered": watching("ordered", {"v": column(MANY_BEFORE)}, {"v": column(MANY_AFTER)}),
            "shuffled": watching(
                "shuffled",
                {"v": column(rng.permutation(MANY_BEFORE))},
                {"v": column(rng.permutation(MANY_AFTER))},
            ),
            "sliced": watching(
                "sliced",
                {"v": column(BEFORE), "camera": np.resize(CAMERAS, 300)},
                {"v": column(AFTER), "camera": np.resize(CAMERAS, SIZE)},
                embeddings=["v"],
                segments=["camera"],
            ),
            "flipped": watching("flipped", {"x": x, "y": y}, {"x": x, "y": opposed}, **joint),
            "unflipped": watching(
                "unflipped",
                {"x": x[:500], "y": y[:500]},
                {"x": x[500:], "y": pa.array(pd.Series(y[500:]).mask(np.arange(500) < 5))},
                **joint,
            ),
        },
        as_of=day(1),
    )
    return project


def statistics(row):
    return {name: row[name] for name in STATISTICS}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_of_vector_matches_scipy(project, name):
    row = project.row("embedding_drift", monitor="forms", column_name=name)
    assert_holds(row, oracles.embedding_drift(BEFORE, AFTER) | {"invalid_rate": 0}, 1e-5)
    assert row["mmd_p_value"] < 0.02


@pytest.mark.parametrize(("name", "column_name"), [("forms", "wide"), ("table", "v")])
def test_vectors_of_4096_dimensions(project, name, column_name):
    row = project.row("embedding_drift", monitor=name, column_name=column_name)
    expected = oracles.embedding_drift(WIDE_BEFORE, WIDE_AFTER)
    assert row["sigma"] == pytest.approx(expected.pop("sigma"), rel=1e-6)
    assert_holds(row, expected, 1e-5)


def test_invalid_vectors_change_only_the_invalid_rate(project):
    clean = project.row("embedding_drift", monitor="forms", column_name="float32_list")
    expected = statistics(clean) | {"invalid_rate": len(BROKEN) / (SIZE + len(BROKEN))}
    assert_holds(project.row("embedding_drift", monitor="broken"), expected)


def test_wrong_lengths_are_counted_and_named(project):
    expected = {"wrong_length_count": 5, "commonest_wrong_length": 5, "reference_dimensions": 8}
    assert_holds(project.row("embedding_drift", monitor="broken"), expected)


def test_a_new_embedding_space_shows_as_one(project):
    expected = {"invalid_rate": 1, "wrong_length_count": SIZE, "commonest_wrong_length": 12}
    assert_holds(project.row("embedding_drift", monitor="new_space"), expected | dict.fromkeys(STATISTICS))


def test_row_order_does_not_matter_where_rows_are_sampled(project):
    ordered, shuffled = (project.row("embedding_drift", monitor=name) for name in ("ordered", "shuffled"))
    assert_holds(shuffled, statistics(ordered))
    expected = oracles.embedding_drift(MANY_BEFORE, MANY_AFTER)
    assert ordered["mmd"] == pytest.approx(expected["mmd"], rel=0.25)
    assert_holds(ordered, {name: expected[name] for name in STATISTICS[2:]}, 1e-6)


def test_a_slice_is_tested_where_it_has_enough_rows(project):
    front, rear = project.rows("embedding_drift", monitor="sliced", slice_key="camera")
    expected = oracles.embedding_drift(*(side[np.arange(len(side)) % 3 < 2] for side in (BEFORE, AFTER)))
    assert_holds(front, expected, 1e-5)
    assert_holds(rear, {"row_count": 80, "mmd": None})


def test_joint_drift_catches_a_flipped_correlation_that_no_psi_sees(project):
    assert [row["psi"] for row in project.rows("feature_drift", monitor="flipped")] == [0, 0]
    row = project.row("embedding_drift", monitor="flipped")
    assert row["mmd"] > 0.05
    assert row["mmd_p_value"] < 0.02


def test_joint_drift_is_quiet_on_like_data_with_a_few_nulls(project):
    row = project.row("embedding_drift", monitor="unflipped")
    assert abs(row["mmd"]) < 0.005
    assert row["invalid_rate"] == 0
