"""A CSV as people save it gives the tables of a clean one, or a message. Each form is one monitor of one build."""

import numpy as np
import pandas as pd
import pytest

from harness import Project, day, times

TABLES = ["windows", "feature_drift", "data_quality", "histograms", "prediction_drift", "performance"]
SETTINGS = {
    "timestamp": "served_at",
    "numeric": ["spend", "bonus"],
    "categorical": ["plan"],
    "score": "score",
    "label": "churned",
}
# The 12th and 13th of March: the second settles that the day comes first.
DAYS = (10, 11)


def traffic(number, rows=150):
    random = np.random.default_rng(number)
    return pd.DataFrame(
        {
            "served_at": times(number, rows),
            "spend": np.where(random.random(rows) < 0.1, np.nan, random.gamma(2, 600, rows).round(2)),
            "bonus": random.random(rows).round(2) if number != DAYS[0] else np.nan,
            "plan": random.choice(["gold", "NA", "Café"], rows),
            "score": random.random(rows).round(4),
            "churned": random.integers(0, 2, rows),
        }
    )


def csv(rows, **options):
    return rows.to_csv(index=False, lineterminator="\n", **options)


def daily_files(rows):
    """The later file has its columns in another order and one more; the earlier lacks any that is empty."""
    days = [part.dropna(axis="columns", how="all") for _, part in rows.groupby(rows.served_at.dt.date)]
    return [csv(days[0]), *(csv(part.iloc[:, ::-1].assign(host="a"), sep=";") for part in days[1:])]


SAME = {
    "clean": csv,
    "semicolons and decimal commas": lambda rows: csv(rows, sep=";", decimal=","),
    "bom, crlf and blank rows": lambda rows: "\ufeff" + csv(rows).replace("\n", "\r\n\r\n,,,,,\r\n"),
    "na and thousands commas": lambda rows: csv(rows, na_rep="NA", float_format="{:,}".format),
    "title and padded upper-case header": lambda rows: (
        "Scores, March\n\n" + csv(rows.rename(columns=lambda name: f" {name.upper()} "))
    ),
    "day first": lambda rows: csv(rows, date_format="%d/%m/%Y %H:%M:%S"),
    "daily files": daily_files,
    "json lines": lambda rows: rows.to_json(orient="records", lines=True, date_format="iso"),
}
REFUSED = {
    "ambiguous dates": ("served_at,spend\n03/04/2026,1\n", "`timestamp_format`"),
    "ambiguous numbers": ("served_at;spend\n2026-03-12;1.234\n", "`decimal`"),
    "other encoding": ("served_at,spend,plan\n2026-03-12,1,Café\n".encode("cp1252"), "`encoding`"),
    "ragged": ("served_at,spend\n2026-03-12,1\n2026-03-12,1,5\n", "line 3 has more fields"),
    "units": ("served_at,spend\n2026-03-12,12 kg\n", "'spend' is VARCHAR"),
}


def write(project, name, contents):
    folder = project.folder / "files" / name
    folder.mkdir(parents=True)
    for number, content in enumerate(contents if isinstance(contents, list) else [contents]):
        file = folder / f"{number}.{'jsonl' if 'json' in name else 'csv'}"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return {"path": str(folder)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("files"))
    log, reference = pd.concat(map(traffic, DAYS)), traffic(12, rows=400)
    typed = project.file("reference", reference)
    monitors = {"parquet": SETTINGS | {"log": project.file("log", log), "reference": typed}}
    for name, save in SAME.items():
        saved = {
            "log": write(project, f"{name} log", save(log)),
            "reference": write(project, name, save(reference)),
        }
        monitors[name] = SETTINGS | saved

    spend = {"timestamp": "served_at", "numeric": ["spend"], "reference": typed}
    late = "served_at,spend\n" + "2026-03-12,\n" * 50_000 + "2026-03-13,0.5\n"
    monitors["late column"] = spend | {"log": write(project, "late column", late)}
    settings = {
        "timestamp_format": "%m/%d/%Y",
        "decimal": ",",
        "encoding": "cp1252",
        "skip": 1,
        "delimiter": "~",
    }
    settled = "Café\nserved_at~spend\n03/04/2026~1.234\n".encode("cp1252")
    monitors["settled"] = spend | {"log": write(project, "settled", settled) | settings}
    for name, (content, _) in REFUSED.items():
        monitors[name] = spend | {"log": write(project, name, content)}
    project.configure(monitors, as_of=day(12))
    return project, project.dbt("build")


def results(project, table, monitor):
    own = ("monitor", "reference_id", "computed_at")
    rows = project.rows(table, monitor=monitor)
    return [{name: value for name, value in row.items() if name not in own} for row in rows]


@pytest.fixture(scope="module")
def expected(built):
    return {table: results(built[0], table, "parquet") for table in TABLES}


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_gives_the_tables_of_parquet(built, expected, form):
    for table, rows in expected.items():
        assert rows
        for found, wanted in zip(results(built[0], table, form), rows, strict=True):
            assert found == {
                name: pytest.approx(value) if isinstance(value, float) else value
                for name, value in wanted.items()
            }


def test_a_column_that_is_empty_at_first_is_still_numeric(built):
    row = built[0].row("feature_drift", monitor="late column", window_start=day(11))
    assert (row["row_count"], row["mean"]) == (1, 0.5)


def test_settings_settle_an_ambiguous_file(built):
    assert built[0].row("feature_drift", monitor="settled", window_start=day(2))["mean"] == 1234


@pytest.mark.parametrize("form", REFUSED)
def test_an_ambiguous_or_broken_file_gets_its_cause_and_no_results(built, form):
    project, _ = built
    problems = project.sql(
        f"select problem from int_driftgauge__inputs where owner = '{form}' and problem != ''"
    )
    assert [REFUSED[form][1] in row["problem"] for row in problems] == [True]
    assert not [row for row in project.rows("feature_drift", monitor=form) if row["row_count"]]


def test_the_build_fails_and_prints_each_cause(built):
    _, build = built
    assert not build.success
    assert [cause for _, cause in REFUSED.values() if cause not in build.output] == []
