"""What the docs tell users to type is built and run."""

import contextlib
import re
import tomllib
from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow.compute as pc
import pytest
import yaml

import driftgauge
from driftgauge.demo import churn
from harness import ROOT, Project

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, pages=PAGES):
    return [
        (page.stem, text)
        for page in pages
        for text in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
    ]


CONFIGS = [
    (page, yaml.safe_load(text)["vars"]) for page, text in blocks("yaml") if "driftgauge_monitors" in text
]


class SpamModel:
    version = "1"

    def predict(self, text):
        if not text:
            raise ValueError("no text")
        return np.random.default_rng(len(text)).normal(size=4).tolist(), len(text) / 300


def write_spam_logs(folder):
    [(_, example)] = blocks("python", [ROOT / "docs" / "logging.md"])
    names = {}
    exec(example, names)
    for name in ("spam_log", "spam_reference"):
        with (folder / f"{name}.jsonl").open("w") as file:
            for length in range(200):
                with contextlib.suppress(ValueError):
                    names["predict_and_log"](SpamModel(), "x" * length, file)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("docs"))
    write_spam_logs(project.folder)
    log = churn.log().filter(pc.field("served_at") < datetime(2026, 1, 26))
    files = {"training_set": churn.training(), "fresh_holdout": churn.holdout(), "todays_batch": log[:2000]}
    for name, rows in files.items():
        (project.folder / "models" / f"{name}.sql").write_text(
            f"select * from '{project.file(name, rows)['path']}'"
        )
    sources = []
    for source, table, rows in [
        ("serving", "predictions", log),
        ("crm", "outcomes", churn.outcomes()[: len(log)]),
    ]:
        project.table(table, rows)
        sources.append({"name": source, "schema": "raw", "tables": [{"name": table}]})
    (project.folder / "models" / "sources.yml").write_text(yaml.safe_dump({"sources": sources}))
    [tests] = [text for _, text in blocks("yaml") if "data_tests" in text]
    (project.folder / "models" / "tests.yml").write_text(tests)

    monitors, gates = {}, {}
    for page, variables in CONFIGS:
        own_names = page in ("configuration", "logging")
        monitors |= {
            name if own_names else f"{page} {name}": settings
            for name, settings in variables["driftgauge_monitors"].items()
        }
        gates |= variables.get("driftgauge_gates", {})
    project.first_build = project.build(monitors, gates=gates, as_of=datetime.now(UTC) + timedelta(hours=1))
    project.monitors = monitors
    return project


def test_every_config_builds(project):
    assert len(project.monitors) == len(CONFIGS) >= 4
    assert {row["monitor"] for row in project.rows("feature_drift")} == set(project.monitors)
    assert list(project.first_build.statuses.values()).count("pass") == 4  # the generic tests


def test_the_logging_example_logs_failures_too(project):
    health = project.rows("service_health", monitor="spam")
    assert sum(row["request_count"] for row in health) == 200
    assert sum(row["request_count"] * row["error_rate"] for row in health) == pytest.approx(1)


@pytest.mark.parametrize("query", [text for _, text in blocks("sql")])
def test_an_example_query_finds_rows(project, query):
    assert project.sql(query)


def test_every_column_of_every_result_is_described(project):
    described = {
        (model["name"], column["name"])
        for path in (ROOT / "models").glob("*/_results.yml")
        for model in yaml.safe_load(path.read_text())["models"]
        for column in model["columns"]
        if column["description"]
    }
    built = project.sql("from information_schema.columns where starts_with(table_name, 'driftgauge__')")
    assert {(row["table_name"], row["column_name"]) for row in built} == described


def test_the_runbook_has_every_rule(project):
    runbook = (ROOT / "docs" / "runbook.md").read_text()
    for rule in project.rows("rules", monitor="spam"):
        assert re.search(rf"\| `{rule['rule']}` \|[^|]+\| {rule['windows']} \|", runbook), rule["rule"]


def test_the_version_is_the_same_everywhere():
    assert (
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == driftgauge.__version__
    )
    assert yaml.safe_load((ROOT / "dbt_project.yml").read_text())["version"] == driftgauge.__version__
    assert f'"{driftgauge.__version__}"' in (ROOT / "macros" / "version.sql").read_text()
