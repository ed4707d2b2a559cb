import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
import yaml

from driftgauge.cli import run

ROWS = 1_500


def traffic(seed=0, rows=ROWS, every="5min", **columns):
    """A log with nothing but a time and two features; `columns` adds to them, and None removes."""
    random = np.random.default_rng(seed)
    frame = {
        "served_at": pd.date_range("2026-03-10", periods=rows, freq=every),
        "spend": random.gamma(2, 30, rows).round(2),
        "plan": random.choice(["gold", "silver"], rows),
    } | {name: values(random, rows) if callable(values) else values for name, values in columns.items()}
    return pd.DataFrame({name: values for name, values in frame.items() if values is not None})


def fraction(random, rows):
    return random.random(rows).round(4)


def one_of(*values):
    return lambda random, rows: random.choice(values, rows)


@pytest.fixture
def init(tmp_path, monkeypatch, capsys):
    """Runs init on two frames, and returns the monitor's settings or else the error."""
    monkeypatch.chdir(tmp_path)

    def init(log, reference, *flags, directory="churn", kind="parquet", **csv):
        for name, frame in [("log", log), ("train", reference)]:
            if kind == "csv":
                frame.to_csv(f"{name}.csv", index=False, **csv)
            elif kind == "jsonl":
                frame.to_json(f"{name}.jsonl", orient="records", lines=True, date_format="iso")
            else:
                frame.to_parquet(f"{name}.parquet")
        if run(["init", directory, "--log", f"log.{kind}", "--reference", f"train.{kind}", *flags]):
            return capsys.readouterr().err
        return settings_in(Path(directory))

    return init


def settings_in(project):
    [settings] = yaml.safe_load((project / "dbt_project.yml").read_bytes())["vars"][
        "driftgauge_monitors"
    ].values()
    return settings


def codes(random, rows):
    popularity = np.random.default_rng(1).lognormal(0, 2, 60)
    return random.choice(60, rows, p=popularity / popularity.sum())


@pytest.mark.parametrize(
    ("kind", "csv"),
    [("parquet", {}), ("csv", {"sep": ";", "decimal": ","}), ("jsonl", {})],
    ids=["pq", "csv", "json"],
)
def test_columns_get_their_roles(init, capsys, kind, csv):
    rows = 6_000
    shared = {
        "request_id": np.arange(rows) + 2**60,
        "user_id": lambda random, rows: random.integers(0, 10**6, rows),
        "store_id": one_of(3, 4, 5),
        "broker": codes,
        "visits": lambda random, rows: random.poisson(20, rows),
        "postcode": one_of("02134", "00501"),
        "app": one_of("1.2.3", "2.0.1"),
        "is_new": one_of(True, False),
        "note": [f"a customer wrote in about order {row}" for row in range(rows)],
        "signed_up": pd.date_range("2020-01-01", periods=rows, freq="h"),
        "embedding": lambda random, rows: random.random((rows, 30)).tolist(),
        "credit_score": fraction,
        "p_churn": fraction,
        "churned": one_of("yes", "no"),
    }
    log = traffic(0, rows, **shared, host=one_of("a", "b"), model_version="v7", latency_ms=fraction)
    settings = init(log, traffic(1, rows, **shared, fold=one_of(1, 2, 3)), kind=kind, **csv)
    assert {key: sorted(settings.pop(key)) for key in ("numeric", "categorical", "embeddings")} == {
        "numeric": ["credit_score", "spend", "visits"],
        "categorical": ["app", "broker", "is_new", "plan", "postcode", "store_id"],
        "embeddings": ["embedding"],
    }
    assert settings == {
        "log": {"path": str(Path(f"log.{kind}").absolute())},
        "reference": {"path": str(Path(f"train.{kind}").absolute())},
        "timestamp": "served_at",
        "window": "day",
        "timezone": "UTC",
        "id": "request_id",
        "model_version": "model_version",
        "serving": {"latency_ms": "latency_ms"},
        "score": "p_churn",
        "threshold": 0.5,
        "label": "churned",
        "positive": "yes",
    }
    printed = capsys.readouterr().out
    for line in ["user_id: an id", "note: free text", "host: only the log", "fold: only the reference"]:
        assert line in printed


@pytest.mark.parametrize(
    ("every", "window"), [("20s", "hour"), ("5min", "day"), ("1h", "week"), ("1D", "month")]
)
def test_the_window_has_enough_rows(init, every, window):
    log = traffic(every=every)
    log.loc[0, "served_at"] = pd.Timestamp("1999-01-01")
    assert init(log, traffic(1))["window"] == window


def test_epoch_numbers_are_a_time(init):
    log = traffic(served_at=None, event_ts=1_773_100_800_000 + np.arange(ROWS) * 3_600_000)
    settings = init(log, traffic(1), kind="csv")
    assert (settings["timestamp"], settings["window"]) == ("event_ts", "week")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {"predicted_price": fraction(np.random.default_rng(0), ROWS) * 90, "price": fraction},
            {"task": "regression", "prediction": "predicted_price", "label": "price"},
        ),
        (
            {"prediction": one_of("a", "b", "c"), "target": one_of("a", "b", "c")},
            {"task": "multiclass", "prediction": "prediction", "label": "target"},
        ),
        (
            {"p_cat": 0.2, "p_cow": 0.3, "p_dog": 0.5, "label": one_of("cat", "cow", "dog")},
            {"scores": {"cat": "p_cat", "cow": "p_cow", "dog": "p_dog"}, "label": "label"},
        ),
        ({"prob_0": 0.2, "prob_1": 0.8, "y": one_of(0, 1)}, {"score": "prob_1", "label": "y"}),
    ],
)
def test_other_kinds_of_model(init, columns, expected):
    settings = init(traffic(**columns), traffic(1, **columns))
    assert settings.items() >= expected.items()
    assert settings["numeric"] == ["spend"]


@pytest.mark.parametrize(
    ("columns", "flag", "value"),
    [
        (
            {"served_at": None, "a": pd.Timestamp("2026-01-01"), "b": pd.Timestamp("2026-01-02")},
            "timestamp",
            "b",
        ),
        ({"rain_prob": fraction, "forecast": one_of(1.5, 70.5)}, "prediction", "forecast"),
        ({"p_old": fraction, "p_new": fraction}, "score", "p_new"),
        ({"score": fraction, "label": one_of(0, 1), "target": one_of(0, 1)}, "label", "target"),
        ({"score": fraction, "label": one_of("kept", "left")}, "positive", "left"),
    ],
)
def test_it_asks_where_it_cannot_tell(init, columns, flag, value):
    frames = traffic(**columns), traffic(1, **columns)
    assert f"--{flag} " in init(*frames)
    assert not Path("churn").exists()
    assert init(*frames, f"--{flag}", value)[flag] == value


def test_file_settings_are_asked_for_as_flags(init):
    frames = traffic(), traffic(1, served_at=None, plan=one_of("Café"))
    csv = {"kind": "csv", "date_format": "03/%m/%Y", "encoding": "cp1252"}
    frames[0]["served_at"] += pd.Timedelta(days=30)
    flags = ["--reference-option", "encoding=cp1252", "--timestamp-format", "%d/%m/%Y"]
    assert "--reference-option NAME=VALUE" in init(*frames, **csv)
    assert "set --timestamp-format" in init(*frames, *flags[:2], **csv)
    settings = init(*frames, *flags, **csv)
    assert (settings["log"]["timestamp_format"], settings["reference"]["encoding"]) == ("%d/%m/%Y", "cp1252")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--score", "spnd"], "Did you mean 'spend'?"),
        (["--timezone", "Europe/Berln"], "Did you mean Europe/Berlin?"),
        (["--label", "plan"], "pass --score or --prediction"),
        (["--numeric", "plan"], "holds no numbers"),
        (["--ignore", "plan", "--ignore", "spend"], "nothing to watch"),
        (["--reference", "2020-01-01..2020-01-31"], "no rows in that period"),
        (["--log", "nothing/*.csv"], "check --log"),
    ],
)
def test_mistakes_get_one_line(init, flags, message):
    error = init(traffic(), traffic(1), *flags)
    assert message in error
    assert error.count("\n") == 1


def test_labels_beside_the_log_are_found(init):
    log = traffic(request_id=np.arange(ROWS), score=fraction)
    reference = traffic(1, request_id=-np.arange(ROWS) - 1, score=fraction, defaulted=one_of(0, 1))
    log.assign(defaulted=0).to_csv("holdout.csv")
    reference[["request_id", "defaulted"]].to_csv("train_labels.csv")
    Path("broken.parquet").write_text("not Parquet")
    log[["request_id"]].assign(defaulted=1, recorded="2026-04-01").to_csv("crm.csv", index=False)
    assert init(log, reference)["labels"] == {"path": str(Path("crm.csv").absolute()), "known_at": "recorded"}


def test_flags_reach_the_settings(init):
    log = traffic(key=np.arange(ROWS), probs=[[0.2, 0.8]] * ROWS, floor=one_of(1, 2, 3))
    pd.DataFrame({"row_id": [1, 2], "animal": ["cat", "dog"]}).to_csv("answers.csv", index=False)
    flags = "--reference 2026-03-10..2026-03-11 --score probs --class cat --class dog --labels answers.csv"
    flags += " --categorical floor --segment plan --timezone Asia/Tokyo --window week"
    assert init(log, log, *flags.split()) == {
        "log": {"path": str(Path("log.parquet").absolute())},
        "reference": {"from": date(2026, 3, 10), "to": date(2026, 3, 11)},
        "timestamp": "served_at",
        "window": "week",
        "timezone": "Asia/Tokyo",
        "id": "key",
        "scores": {"column": "probs", "classes": ["cat", "dog"]},
        "label": "animal",
        "labels": {"path": str(Path("answers.csv").absolute()), "id": "row_id"},
        "numeric": ["spend"],
        "categorical": ["floor", "plan"],
        "segments": ["plan"],
    }


def test_nothing_is_overwritten(init):
    Path(".gitignore").write_text("mine")
    assert init(traffic(), traffic(1), directory=".")["log"] == {"path": "log.parquet"}
    written = Path("dbt_project.yml").read_text()
    assert "overwrites nothing" in init(traffic(), traffic(1), "--window", "month", directory=".")
    assert (Path("dbt_project.yml").read_text(), Path(".gitignore").read_text()) == (written, "mine")


def test_refresh_replaces_the_package_and_nothing_else(init):
    settings = init(traffic(), traffic(1))
    package = Path("churn/dbt_packages/driftgauge")
    files = set(package.rglob("*"))
    (package / "models/removed_by_the_upgrade.sql").write_text("select 1")
    (package / "dbt_project.yml").unlink()
    assert run(["init", "churn", "--refresh"]) == 0
    assert set(package.rglob("*")) == files
    assert settings_in(Path("churn")) == settings


def test_a_spreadsheets_currency_and_percent_are_numbers(init):
    def formatted(seed):
        rows = traffic(seed, churn_probability=fraction)
        return rows.assign(
            spend=(30 * rows.spend).map("${:,.2f}".format),
            churn_probability=rows.churn_probability.map("{:.1%}".format),
        )

    settings = init(formatted(0), formatted(1), kind="csv")
    assert (settings["numeric"], settings["score"]) == (["spend"], "churn_probability")


def test_a_pattern_that_the_shell_expanded_is_explained(capsys):
    assert run(["init", "churn", "--log", "a.csv", "b.csv", "--reference", "train.csv"]) == 2
    assert "Put quotes around a pattern" in capsys.readouterr().err


def test_dbt_deps_keeps_the_package_and_refresh_still_works(init):
    init(traffic(), traffic(1))
    dbt = Path(sys.executable).with_name("dbt")
    subprocess.run([dbt, "deps", "--no-send-anonymous-usage-stats"], cwd="churn", check=True)
    assert Path("churn/dbt_packages/driftgauge/dbt_project.yml").is_file()
    assert run(["init", "churn", "--refresh"]) == 0
    assert Path("churn/vendor/driftgauge/dbt_project.yml").is_file()


def test_the_command_imports_nothing_heavy():
    code = (
        "import sys, driftgauge.init.command; sys.exit(bool({'duckdb', 'pandas', 'dbt'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_plain_dbt_build_works_and_names_stay_text(init):
    names = ["no", "1e3", "{{ x }}", "{% if", 'naïve "x"', "it's: #1", "a\nb", "a\\b"]
    columns = dict.fromkeys(names, fraction) | {"p_churn": fraction, "churned": one_of("yes", "no")}
    log, reference = traffic(**columns, **{"left\nout {{": 1}), traffic(1, **columns)
    assert init(log, reference, directory="my {{ model }}", kind="csv")["numeric"] == ["spend", *names]

    project = Path("my {{ model }}")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("DBT_")}
    dbt = Path(sys.executable).with_name("dbt")
    build = subprocess.run(
        [dbt, "build"], cwd=project, env=environment, capture_output=True, text=True, check=False
    )
    assert build.returncode == 0, build.stdout[-3000:]
    with duckdb.connect(project / "monitoring.duckdb", read_only=True) as results:
        measured = results.sql("select distinct column_name from driftgauge__feature_drift where psi >= 0")
        assert {name for (name,) in measured.fetchall()} == {"spend", "plan", *names}


REAL = {
    "flights": {
        "window": "day",
        "score": "p_late",
        "label": "late",
        "categorical": ["carrier", "origin", "dest"],
    },
    "hotel": {
        "window": "week",
        "label": "is_canceled",
        "numeric": ["lead_time", "adr", "adults", "stays_in_week_nights", "total_of_special_requests"],
    },
    "bikes": {"window": "week", "task": "regression", "prediction": "predicted_rentals", "label": "rentals"},
    "speeches": {"window": "day", "embeddings": ["embedding"]},
}


@pytest.mark.skipif(
    "DRIFTGAUGE_DATA" not in os.environ, reason="DRIFTGAUGE_DATA names the real data's folder"
)
@pytest.mark.parametrize(
    ("name", "kind"),
    [(name, "parquet") for name in REAL] + [(name, "csv") for name in REAL if name != "speeches"],
)
def test_real_data_needs_no_flags(tmp_path, name, kind):
    folder = Path(os.environ["DRIFTGAUGE_DATA"], name)
    if kind == "csv":
        for file in folder.glob("*.parquet"):
            duckdb.read_parquet(str(file)).write_csv(str(tmp_path / f"{file.stem}.csv"))
        folder = tmp_path
    files = ["--log", f"{folder}/log.{kind}", "--reference", f"{folder}/reference.{kind}"]
    assert run(["init", str(tmp_path / name), *files]) == 0
    settings = settings_in(tmp_path / name)
    assert settings.items() >= REAL[name].items()
    assert ("labels" in settings) == (folder / f"labels.{kind}").exists()
