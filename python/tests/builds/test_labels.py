"""Labels, and all that is computed from them, against scikit-learn."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import oracles
from harness import Project, assert_holds, day, days_of, monitor

rng = np.random.default_rng(11)
CLASSES = ["cat", "dog", "owl"]
AS_OF = 50


def scored(count, spread=1.0):
    score = rng.beta(spread, spread, count).round(2).clip(0.01, 0.99)  # rounded, for ties
    return {"score": score, "won": (rng.random(count) < score).astype(int)}


def classified(count):
    chances = rng.dirichlet([1, 1, 0.5], count)
    actual = (rng.random((count, 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
    return {
        "chances": list(chances[:, ::-1]),
        "animal": np.array(CLASSES)[actual],
        "guess": np.array(CLASSES)[chances.argmax(axis=1)],
        "site": rng.choice(["farm", "town", "zoo"], count, p=[0.5, 0.45, 0.05]),
        "release": rng.choice(["v1", "v2"], count),
    } | {f"p_{name}": chances[:, index] for index, name in enumerate(CLASSES)}


def numbered(rows):
    return rows.rename_axis("id").reset_index()


REFERENCE, LOG = pd.DataFrame(scored(4000)), numbered(days_of(scored, [0], 400))
EXPECTED = oracles.binary(LOG.won, LOG.score)
PETS, PET_LOG = pd.DataFrame(classified(1200)), days_of(classified, [0, 1], 600)
PET_LOG.loc[::7, "animal"] = None
# Day 0 is like the reference, day 1 has harder inputs, and on day 2 the labels no longer follow the scores.
SHIFTING = pd.concat(
    [
        days_of(scored, [0], 4000),
        days_of(lambda count: scored(count, 6), [1], 4000),
        days_of(scored, [2], 4000),
    ]
)
SHIFTING.loc[SHIFTING.served_at >= day(2), "won"] = rng.integers(0, 2, 4000)
SHIFTING = numbered(SHIFTING.reset_index(drop=True))
SLOW = numbered(days_of(scored, range(AS_OF), 150))
SLOW["known_at"] = SLOW.served_at + pd.to_timedelta(np.where(SLOW.won, 2, 30), unit="D")
SPELLINGS = {
    "yes_no": (["no", "yes"], "yes"),
    "yaml_yes": (["No", "Yes"], True),
    "true_false": (["false", "true"], None),
    "floats": ([0.0, 1.0], None),
    "zero_is_positive": ([1, 0], 0),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("labels"))
    reference = project.file("reference", REFERENCE)

    def inline(name, log, reference=reference, **settings):
        return monitor(project.file(name, log), reference, score="score", label="won", **settings)

    def joined(name, log, labels, **label_settings):
        labels = project.file(f"{name}_labels", labels) | label_settings
        return inline(name, log.drop(columns="won"), id="id", labels=labels)

    def spelt(name, words, positive):
        log, own = (rows.assign(won=np.array(words)[rows.won]) for rows in (LOG, REFERENCE))
        return inline(name, log, project.file(f"{name}_reference", own), positive=positive)

    labels = LOG[["id", "won"]].assign(known_at=day(2))
    wrong = labels.assign(won=1 - labels.won)
    untidy = pd.concat(
        [
            wrong[:50].assign(known_at=day(1)),
            labels[:300],
            wrong[50:60].assign(known_at=day(AS_OF + 1)),
            labels[300:340].assign(won=None),
            labels[:7].assign(id=range(9000, 9007)),
        ]
    ).astype({"won": "Int64"})
    huge = LOG.assign(id=LOG.id + 2**53)
    hashed = LOG.assign(id=[Decimal(2**64 + number) for number in LOG.id])
    padded = LOG.assign(id=[f"{number // 2:0{6 if number % 2 else 1}}" for number in LOG.id])
    pets = monitor(project.file("pet_log", PET_LOG), project.file("pets", PETS), label="animal")
    pets |= {"segments": ["site"], "model_version": "release"}
    answers = project.file("answers", SHIFTING[SHIFTING.served_at < day(2)][["id", "won"]])
    project.build(
        {name: spelt(name, *spelling) for name, spelling in SPELLINGS.items()}
        | {
            "one_class": inline("one_class", LOG.assign(won=1)),
            "untidy": joined("untidy", pd.concat([LOG, LOG[:5]]), untidy, known_at="known_at"),
            "huge_ids": joined("huge_ids", huge, huge[["id", "won"]].astype({"id": "uint64"})),
            "decimal_ids": joined("decimal_ids", hashed, hashed[["id", "won"]]),
            "binary_class": monitor(
                project.file(
                    "decided",
                    LOG.assign(
                        call=np.where(LOG.score >= 0.5, "yes", "no"), won=np.where(LOG.won, "yes", "no")
                    ),
                ),
                project.file("calls", {"call": ["yes", "no"]}),
                task="binary",
                prediction="call",
                label="won",
                positive="yes",
            ),
            "padded_ids": joined("padded_ids", padded, padded[["id", "won"]]),
            "logits": inline("logits", LOG.assign(score=8 * LOG.score - 3.5)),
            "learnt": joined("learnt", SLOW, SLOW, known_at="known_at"),
            "stated": joined("stated", SLOW, SLOW, known_at="known_at", mature_after_days=35),
            "shifting": inline("shifting", SHIFTING),
            "reviewed": inline(
                "reviewed", SHIFTING.drop(columns="won"), id="id", review={"size": 200, "labels": answers}
            ),
            "columns": pets | {"scores": {name: f"p_{name}" for name in CLASSES}},
            "array": pets | {"scores": {"column": "chances", "classes": CLASSES[::-1]}},
            "class_only": pets | {"task": "multiclass", "prediction": "guess"},
        },
        as_of=day(AS_OF),
    )
    return project


@pytest.mark.parametrize("name", [*SPELLINGS, "huge_ids", "decimal_ids", "padded_ids"])
def test_labels_and_ids_of_each_form_give_the_same_metrics(project, name):
    assert_holds(project.metrics(monitor=name), EXPECTED)
    assert_holds(
        project.metrics("reference_value", monitor=name), oracles.binary(REFERENCE.won, REFERENCE.score)
    )
    assert set(project.metrics("label_coverage", monitor=name).values()) == {1}


def test_a_binary_model_that_logs_only_its_class(project):
    unscored = {(metric, "all"): None for metric in ["auc", "log_loss", "brier"]}
    assert_holds(project.metrics(monitor="binary_class"), EXPECTED | unscored)


def test_one_class_leaves_only_what_needs_both_undefined(project):
    expected = oracles.binary(np.ones(len(LOG)), LOG.score)
    assert_holds(
        project.metrics(monitor="one_class"), expected | {("auc", "all"): None, ("recall", "0"): None}
    )


def test_the_latest_label_wins_and_no_row_is_multiplied(project):
    labelled = pd.concat([LOG[:300], LOG[:5]])
    assert_holds(project.metrics(monitor="untidy"), oracles.binary(labelled.won, labelled.score))
    row = project.row("performance", monitor="untidy", metric="auc")
    assert_holds(row, {"labelled_count": 305, "label_coverage": 305 / 405})


def test_repeated_null_and_unmatched_labels_are_counted(project):
    expected = {"row_count": 397, "duplicate_count": 50, "null_count": 40, "unmatched_count": 7}
    assert_holds(project.row("label_counts", monitor="untidy"), expected)


def test_ids_logged_twice_are_counted(project):
    row = project.row("signals", monitor="untidy", rule="duplicate_ids")
    assert row["value"] == pytest.approx(5 / 405)


def test_scores_that_are_no_probabilities_give_auc_and_drift_only(project):
    expected = {("auc", "all"): EXPECTED["auc", "all"], ("log_loss", "all"): None, ("brier", "all"): None}
    assert_holds(project.metrics(monitor="logits"), expected)
    assert set(project.metrics("estimated_value", monitor="logits").values()) == {None}
    row = project.row("prediction_drift", monitor="logits", output_name="score")
    assert_holds(row, oracles.numeric_drift(REFERENCE.score, 8 * LOG.score - 3.5))


def provisional_days(project, name):
    rows = project.rows("performance", monitor=name, metric="accuracy")
    return {(row["window_start"] - day(0)).days for row in rows if row["is_provisional"]}


def test_windows_are_provisional_until_the_slow_class_has_had_time(project):
    provisional = provisional_days(project, "learnt")
    assert provisional >= set(range(AS_OF - 30, AS_OF))
    assert not provisional & set(range(15))


def test_a_stated_maturity_counts_from_the_end_of_the_window(project):
    assert provisional_days(project, "stated") == set(range(AS_OF - 35, AS_OF))


def test_early_labels_are_shown_with_their_bias(project):
    row = project.row("label_drift", monitor="learnt", window_start=day(40), **{"class": "1"})
    assert_holds(row, {"rate": 1, "is_provisional": True})


def pet_metrics(rows):
    rows = rows.dropna(subset="animal")
    chances = rows[[f"p_{name}" for name in CLASSES]].to_numpy()
    return oracles.classification(rows.animal.tolist(), rows.guess.tolist(), chances, CLASSES)


@pytest.mark.parametrize("name", ["columns", "array", "class_only"])
def test_multiclass_metrics_in_every_window_and_slice(project, name):
    for start, window in PET_LOG.assign(all="all").groupby(PET_LOG.served_at.dt.floor("D")):
        for key, column in [("all", "all"), ("site", "site"), ("model_version", "release")]:
            for value, rows in window.groupby(column):
                expected = pet_metrics(rows)
                if name == "class_only":
                    expected |= {(metric, "all"): None for metric in ["auc", "log_loss", "brier"]}
                found = project.metrics(monitor=name, window_start=start, slice_key=key, slice_value=value)
                assert_holds(found, expected)


def test_each_class_has_its_own_auc(project):
    rows = PET_LOG[:600].dropna(subset="animal")
    expected = {("auc", name): roc_auc_score(rows.animal == name, rows[f"p_{name}"]) for name in CLASSES}
    assert_holds(project.metrics(monitor="array", window_start=day(0)), expected)


@pytest.mark.parametrize(("site", "baseline"), [("farm", PETS[PETS.site == "farm"]), ("zoo", PETS)])
def test_a_slice_has_its_own_reference_value_where_there_are_enough_rows(project, site, baseline):
    where = {"monitor": "columns", "window_start": day(0), "slice_key": "site", "slice_value": site}
    assert_holds(project.metrics("reference_value", **where), pet_metrics(baseline))


def test_bounds_enclose_their_value(project):
    rows = [row for row in project.rows("performance", slice_key=...) if row["lower_bound"] is not None]
    assert {row["metric"] for row in rows} == {metric for metric, _ in EXPECTED}
    assert not [
        row for row in rows if not row["lower_bound"] - 1e-12 <= row["value"] <= row["upper_bound"] + 1e-12
    ]


def test_label_drift_puts_base_rates_beside_mean_scores(project):
    window = PET_LOG[:600]
    for name in CLASSES:
        assert_holds(
            project.row("label_drift", monitor="array", window_start=day(0), **{"class": name}),
            {
                "rate": (window.animal.dropna() == name).mean(),
                "reference_rate": (PETS.animal == name).mean(),
                "mean_score": window[f"p_{name}"].mean(),
            },
        )


def test_the_estimate_sees_input_drift_and_is_blind_to_concept_drift(project):
    steady, harder, broken = project.rows("performance", monitor="shifting", metric="auc")
    assert harder["value"] < steady["value"] - 0.1
    for row in (steady, harder):
        assert row["estimated_value"] == pytest.approx(row["value"], abs=0.025)
    assert broken["value"] < 0.55
    assert broken["estimated_value"] == pytest.approx(steady["value"], abs=0.025)


def test_multiclass_models_get_an_estimate_in_each_slice(project):
    where = {"monitor": "array", "window_start": day(0), "slice_key": "site", "slice_value": "farm"}
    rows = PET_LOG[:600].query("site == 'farm'")
    confidence = np.stack(rows.chances).max(axis=1).mean()
    assert project.metrics("estimated_value", **where)["accuracy", "all"] == pytest.approx(
        confidence, abs=0.03
    )


def queue(project, number):
    rows = pd.DataFrame(project.rows("review_queue", monitor="reviewed", window_start=day(number)))
    return rows.assign(id=rows.request_id.astype(int)).merge(SHIFTING, on="id")


def test_the_review_queue_is_weighted_and_favours_uncertain_rows(project):
    sample = queue(project, 0)
    assert sample.id.nunique() == len(sample) == 200
    assert (sample.served_at < day(1)).all()
    assert sample.weight.sum() == pytest.approx(4000)
    doubt = (sample.score - 0.5).abs()
    assert sample.weight[doubt.idxmin()] < sample.weight[doubt.idxmax()]


def test_reviewed_labels_give_weighted_metrics(project):
    sample = queue(project, 0)
    expected = oracles.binary(sample.won, sample.score, weights=sample.weight)
    assert_holds(project.metrics(monitor="reviewed", window_start=day(0)), expected)


def test_a_window_without_labels_still_has_an_estimate(project):
    row = project.row("performance", monitor="reviewed", window_start=day(2), metric="auc")
    assert_holds(row, {"value": None, "labelled_count": 0})
    assert row["estimated_value"] == pytest.approx(row["reference_value"], abs=0.025)
