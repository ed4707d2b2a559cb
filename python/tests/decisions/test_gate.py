"""Each check of the promotion gate fails alone; and the generic tests and the Parquet copies, on the same build."""

import duckdb
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.special import expit, softmax
from sklearn.metrics import roc_auc_score

from drill import DAYS, Traffic, injected, monitor
from harness import Project, day

CHECKS = ["primary_metric", "protected_slice", "parity", "fresh_holdout", "canary"]


def holdout():
    rng, count = np.random.default_rng(5), 8000
    truth, group = rng.normal(-0.5, 2, count), rng.choice(["young", "old"], count, p=[0.88, 0.12])
    rows = pd.DataFrame({"served_at": day(20), "group": group, "defaulted": rng.random(count) < expit(truth)})
    for name, noise in {"old": 1.5, "good": 0.3, "unfair": np.where(group == "old", 3.5, 0.1)}.items():
        rows[name] = expit(truth + noise * rng.normal(size=count))
    rows["same"] = (rows["old"] + rng.normal(0, 0.001, count)).clip(0, 1)
    rows["exported"] = rows["good"].astype(np.float32)
    return rows.assign(miscompiled=rows["exported"].mask(rows.index == 7, 0.123))


def other_tasks(project):
    rng, count = np.random.default_rng(6), 3000
    logits, amount = rng.normal(0, 2, (count, 3)), rng.normal(100, 20, count)
    rows = {
        "at": [day(0, 1)] * count,
        "amount": amount,
        "pet": np.array(list("abc"))[(logits + rng.gumbel(size=logits.shape)).argmax(1)],
    }
    for name, noise in {"old": 2, "new": 0.2}.items():
        rows[f"{name}_amount"] = amount + 5 * noise * rng.normal(size=count)
        rows[f"{name}_pet"] = list(softmax(logits + noise * rng.normal(size=logits.shape), axis=1))
    file = project.file("other", rows)
    shared = {"log": file, "reference": file, "timestamp": "at"}
    monitors = {
        "amount": shared | {"task": "regression", "prediction": "old_amount", "label": "amount"},
        "pet": shared | {"scores": {"column": "old_pet", "classes": list("abc")}, "label": "pet"},
    }
    return monitors, {
        name: {"monitor": name, "holdout": file, "incumbent": f"old_{name}", "candidate": f"new_{name}"}
        for name in monitors
    }


def write_generic_tests(project):
    clean = Traffic(7, days=1).log()
    broken = clean.assign(
        noise=clean["noise"] + 1,
        age=clean["age"].mask(clean.index % 10 == 0),
        product=clean["product"].replace("loan", "Loan"),
    )
    models = []
    for name, rows in {"clean": clean, "broken": broken}.items():
        path = project.file(name, rows)["path"]
        (project.folder / "models" / f"{name}.sql").write_text(f"select * from '{path}'")

        def check(kind, name=name, label=None, **arguments):
            return [
                {
                    f"driftgauge.{kind}": {
                        "name": f"{name}_{label or kind}",
                        "arguments": arguments,
                        "config": {"severity": "warn"},
                    }
                }
            ]

        tested = {"noise": "no_drift", "age": "null_rate", "product": "no_unseen_categories"}
        columns = [
            {"name": column, "data_tests": check(kind, monitor="live")} for column, kind in tested.items()
        ]
        columns.append(
            {
                "name": "debt",
                "data_tests": check("no_drift", label="typo", monitor="live" if name == "clean" else "lvie"),
            }
        )
        gate = check("gate_passed", gate="sound" if name == "clean" else "parity")
        models.append({"name": name, "columns": columns, "data_tests": gate})
    (project.folder / "models" / "tests.yml").write_text(yaml.safe_dump({"models": models}))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("gate"))
    monitors, gates = other_tasks(project)
    monitors["live"] = monitor(project, "live", injected(1, ("bad canary", 0)))
    monitors["faulty"] = monitor(project, "faulty", injected(2, ("bad canary", 4)))
    sound = {
        "monitor": "live",
        "holdout": project.file("holdout", holdout()),
        "incumbent": "old",
        "candidate": "good",
        "protected": ["group"],
        "exported": "exported",
        "trained_until": day(19).date(),
        "candidate_version": 2,
    }
    gates |= {
        "sound": sound,
        "primary_metric": sound | {"candidate": "same", "exported": "same"},
        "protected_slice": sound | {"candidate": "unfair", "exported": "unfair"},
        "parity": sound | {"exported": "miscompiled"},
        "fresh_holdout": sound | {"trained_until": day(20).date()},
        "canary": sound | {"monitor": "faulty"},
        "unserved": sound | {"candidate_version": 3},
    }
    write_generic_tests(project)
    project.first_build = project.build(monitors, gates=gates, as_of=day(DAYS), publish_dir="published")
    return project


def failed(project, gate):
    return {row["check_name"] for row in project.rows("promotion_gate", gate=gate, passed=False)}


def test_a_sound_candidate_passes_every_check(project):
    rows = project.rows("promotion_gate", gate="sound")
    assert {row["check_name"] for row in rows if row["passed"]} == {*CHECKS, "overall"}
    assert failed(project, "sound") == set()
    expected = [roc_auc_score(holdout()["defaulted"], holdout()[name]) for name in ("old", "good")]
    primary = project.row("promotion_gate", gate="sound", check_name="primary_metric")
    assert [primary["incumbent_value"], primary["candidate_value"]] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("check", CHECKS)
def test_each_check_fails_alone(project, check):
    assert failed(project, check) == {check, "overall"}


def test_a_candidate_that_never_served_fails_its_canary(project):
    assert failed(project, "unserved") == {"canary", "overall"}


@pytest.mark.parametrize("gate", ["amount", "pet"])
def test_regression_and_multiclass_candidates(project, gate):
    assert project.row("promotion_gate", gate=gate, check_name="overall")["passed"]


@pytest.mark.parametrize("kind", ["no_drift", "null_rate", "no_unseen_categories", "gate_passed", "typo"])
def test_a_generic_test_tells_a_clean_model_from_a_broken_one(project, kind):
    statuses = project.first_build.statuses
    assert (statuses[f"clean_{kind}"], statuses[f"broken_{kind}"]) == ("pass", "warn")


def test_a_reader_of_the_published_files_does_not_disturb_a_build(project):
    windows = project.folder / "published" / "driftgauge__windows.parquet"
    query = f"select max(computed_at), count(*) from '{windows}'"
    [(first_time, count)] = duckdb.sql(query).fetchall()
    assert count == len(project.rows("windows"))
    with windows.open("rb") as held:
        before = windows.read_bytes()
        project.build()
        assert held.read() == before
    assert duckdb.sql(query).fetchall()[0][0] > first_time
