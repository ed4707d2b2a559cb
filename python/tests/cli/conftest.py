"""One story, built for real at three moments, and ways to run the command line on a copy of each.

The monitor `churn` has 400 rows a day:

    day 1        a third of `tenure` is null
    day 3 on     `spend` drifts, and further from day 6
    days 7 to 8  `plan` has a new value, full of markup
    day 11       latency is over the SLA
"""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
import yaml

from driftgauge import cli
from harness import Project, day, times

ODD_VALUE = "</script><script>window.loggedValueRan=1</script>\n<!channel> *a&b*"
ODD_REGION = "<img src=x onerror=window.loggedValueRan=1>'東京"
ROWS_A_DAY = 400


def traffic(rng, count):
    signal = rng.normal(size=count)
    score = 1 / (1 + np.exp(-2 * signal))
    return pd.DataFrame(
        {
            "spend": rng.normal(100, 20, count),
            "tenure": 24 + 6 * signal,
            "plan": rng.choice(["basic", "gold", "<b>other</b>"], count),
            "region": rng.choice(["EU", ODD_REGION], count),
            "vector": list(rng.normal(1, 1, (count, 4))),
            "score": score,
            "churned": (rng.random(count) < score).astype(int),
            "latency": rng.uniform(20, 90, count),
            "fallback": rng.random(count) < 0.05,
        }
    )


def logged_day(rng, number):
    rows = traffic(rng, ROWS_A_DAY)
    rows["served_at"] = times(number, ROWS_A_DAY)
    rows["id"] = number * ROWS_A_DAY + rows.index
    rows["spend"] += 30 if number >= 6 else 16 if number >= 3 else 0
    if number == 1:
        rows.loc[::3, "tenure"] = None
    if number in (7, 8):
        rows.loc[::20, "plan"] = ODD_VALUE
    if number == 11:
        rows["latency"] += 400
    return rows


class Story:
    """Builds each moment when a test first asks for it, and keeps a copy of the database."""

    def __init__(self, folder):
        rng = np.random.default_rng(7)
        self.project = Project(folder)
        self.log = pd.concat([logged_day(rng, number) for number in range(14)])
        holdout = traffic(rng, 1000)
        labels = self.log[["id", "churned"]].assign(known_at=self.log["served_at"])
        self.monitor = {
            "log": self.project.file("log", self.log.drop(columns="churned")),
            "reference": self.project.file("reference", traffic(rng, 2000)),
            "timestamp": "served_at",
            "numeric": ["spend", "tenure"],
            "categorical": ["plan"],
            "embeddings": ["vector"],
            "segments": ["region"],
            "score": "score",
            "id": "id",
            "label": "churned",
            "labels": self.project.file("labels", labels) | {"known_at": "known_at", "mature_after_days": 2},
            "serving": {"latency_ms": "latency", "latency_sla_ms": 250, "flags": ["fallback"]},
        }
        gate = {
            "monitor": "churn",
            "holdout": self.project.file("holdout", holdout.assign(noise=rng.random(1000))),
        }
        self.gates = {
            "better": gate | {"incumbent": "noise", "candidate": "score"},
            "worse": gate | {"incumbent": "score", "candidate": "noise"},
        }

    def database(self, moment):
        as_of, rules = {
            "day 9": (day(9), {}),
            "day 14": (day(14), {}),
            "higher threshold": (day(14), {"feature_drift": {"threshold": 1.2}}),
        }[moment]
        copy = self.project.folder / f"{moment}.duckdb"
        if not copy.exists():
            if moment == "day 9":
                # History does not run backwards, so the earliest moment starts afresh.
                self.project.database.unlink(missing_ok=True)
            self.project.build({"churn": self.monitor | {"rules": rules}}, as_of=as_of, gates=self.gates)
            self.project.sql("checkpoint")
            shutil.copy(self.project.database, copy)
        return copy


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class Deployment:
    """A project of a test's own, whose database can be moved to any moment of the story."""

    NOTIFICATIONS = "driftgauge_store__notifications"

    def __init__(self, story, folder, run):
        self.story, self.folder, self._run = story, Path(folder), run
        self.database = self.folder / story.project.database.name
        output = {"type": "duckdb", "path": self.database.name}
        (self.folder / "profiles.yml").write_text(yaml.safe_dump({"shop": {"outputs": {"default": output}}}))
        (self.folder / "dbt_project.yml").write_text("{name: shop, profile: shop}")

    def at(self, moment):
        """As a build would, this keeps what was sent."""
        sent = self.table(f"from {self.NOTIFICATIONS}") if self.database.exists() else None
        shutil.copy(self.story.database(moment), self.database)
        if sent is not None:
            with duckdb.connect(self.database) as connection:
                connection.from_arrow(sent).insert_into(self.NOTIFICATIONS)
        return self

    def table(self, query):
        with duckdb.connect(self.database) as connection:
            return connection.sql(query).to_arrow_table()

    def rows(self, query):
        return self.table(query).to_pylist()

    def run(self, *arguments):
        return self._run(*arguments, "--project-dir", self.folder)


@pytest.fixture(scope="session")
def story(tmp_path_factory):
    return Story(tmp_path_factory.mktemp("story"))


@pytest.fixture(scope="session")
def odd_value():
    return ODD_VALUE


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """A developer's own channels must get no test messages, and local servers need no proxy."""
    for name in list(os.environ):
        if name.startswith(
            ("DRIFTGAUGE_SMTP", "DRIFTGAUGE_MAIL", "DRIFTGAUGE_WEBHOOK", "DRIFTGAUGE_REPORT", "DBT_")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def run(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = cli.run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def deployment(story, tmp_path, run):
    return Deployment(story, tmp_path, run)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file in a page, and afterwards fails on any error, request or script from a logged value."""
    pages, problems = [], []

    def visit(path, link="", ready="body[data-ready]", **options):
        page = browser.new_page(**options)
        page.set_default_timeout(20_000)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        local = (path.as_uri(), "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(local) or problems.append(request.url))
        pages.append(page)
        page.goto(path.as_uri() + link)
        page.wait_for_selector(ready)
        return page

    yield visit
    for page in pages:
        if page.evaluate("window.loggedValueRan"):
            problems.append("a logged value ran as a script")
        page.close()
    assert problems == []
