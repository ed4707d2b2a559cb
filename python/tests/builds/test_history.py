"""One project's life: each build meets several events at once, one to a monitor, and the tests read its tables."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import oracles
from harness import Project, assert_holds, assert_same_tables, day, days_of, monitor

rng = np.random.default_rng(3)


def traffic(count, centre=0.0):
    score = rng.random(count)
    return {
        "x": rng.normal(centre, 1, count),
        "y": rng.normal(size=count),
        "score": score,
        "won": rng.random(count) < score,
    }


REFERENCE, RETRAINED = pd.DataFrame(traffic(500)), pd.DataFrame(traffic(600, centre=2))
DAYS = [0, 1, 2, 60]
LOG = days_of(traffic, DAYS).rename_axis("id").reset_index()
LATE = days_of(traffic, [1], 30).assign(id=range(5000, 5030))
NEXT_DAY = days_of(traffic, [61]).assign(id=range(6000, 6200))
UNEXPIRED = LOG[LOG.served_at >= day(1, hours=12)]
RECENT = days_of(traffic, [68])
HOLD_THE_FILE = (
    "import duckdb, sys; held = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); input()"
)


def on_day(rows, number):
    return rows[rows.served_at.dt.floor("D") == day(number)]


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("history"))
    life = SimpleNamespace(project=project)

    def watching(name, log=LOG, reference=REFERENCE, **settings):
        files = project.file(f"{name}_log", log), project.file(f"{name}_reference", reference)
        return monitor(*files, **{"numeric": ["x"]} | settings)

    def labelled(log, labels):
        labels = project.file("labels", labels[["id", "won"]])
        return watching(
            "labelled", log.drop(columns="won"), score="score", id="id", label="won", labels=labels
        )

    def build(monitors, *flags, **variables):
        project.build(monitors, *flags, **{"as_of": day(70)} | variables)
        return project.tables()

    plain = ["late", "expiring", "emptied", "missing", "widened", "unnamed", "rebuilt", "retrained", "strict"]
    monitors = {name: watching(name) for name in plain}
    monitors |= {"narrowed": watching("narrowed", numeric=["x", "y"]), "labelled": labelled(LOG, LOG[:0])}
    monitors["rewritten"] = watching("rewritten", RECENT)
    life.first = build(monitors)

    monitors |= {
        "late": watching("late", pd.concat([LOG, LATE])),
        "expiring": watching("expiring", UNEXPIRED),
        "emptied": watching("emptied", LOG[:0]),
        "widened": watching("widened", numeric=["x", "y"]),
        "narrowed": watching("narrowed"),
        "rewritten": watching("rewritten", RECENT.assign(x=RECENT.y)),
        "added": watching("added"),
        "rebuilt": watching("rebuilt", pd.concat([LOG, NEXT_DAY]), RETRAINED),
        "retrained": watching("retrained", pd.concat([LOG, NEXT_DAY]), RETRAINED),
        "strict": watching("strict", rules={"feature_drift": {"threshold": 0.0001}}),
        "labelled": labelled(on_day(LOG, 60), LOG),
    }
    monitors["retrained"]["reference"]["version"] = 2
    (project.folder / "missing_log.parquet").unlink()
    life.second = build({name: monitors[name] for name in monitors if name != "unnamed"}, succeeds=False)

    monitors |= {"emptied": watching("emptied"), "missing": watching("missing")}
    restate = {"monitor": "expiring", "from": day(0).date(), "to": day(1).date()}
    life.third = build(monitors, "--full-refresh", restate=restate)

    restate = {"monitor": "retrained", "from": day(2).date(), "to": day(2).date()}
    life.fourth = build({name: monitors[name] for name in ["late", "retrained"]}, restate=restate)
    return life


def rows(tables, table, name, **where):
    where = {"monitor": name} | where
    found = [row for row in tables[table] if all(row[key] == value for key, value in where.items())]
    return sorted(found, key=lambda row: (str(row.get("window_start")), row.get("column_name")))


def history(tables, name, kinds=("feature_drift", "data_quality", "histograms", "reference_bins"), **where):
    found = {table: rows(tables, table, name, **where) for table in kinds}
    assert all(found.values())
    return found


def by_day(tables, table, name, column):
    return {(row["window_start"] - day(0)).days: row[column] for row in rows(tables, table, name)}


def test_a_late_row_has_only_its_old_window_recomputed(life):
    assert by_day(life.second, "plan", "late", "action") == {1: "measure"}
    [row] = rows(life.second, "feature_drift", "late", window_start=day(1))
    assert_holds(row, oracles.numeric_drift(REFERENCE.x, [*on_day(LOG, 1).x, *LATE.x]))
    before, after = (by_day(tables, "windows", "late", "computed_at") for tables in (life.first, life.second))
    assert [number for number in before if before[number] != after[number]] == [1]


def test_rows_rewritten_within_the_lookback_are_measured_again(life):
    [row] = rows(life.second, "feature_drift", "rewritten")
    assert_holds(row, oracles.numeric_drift(REFERENCE.x, RECENT.y))


def test_windows_that_lose_rows_are_sealed_and_keep_their_results(life):
    statuses = by_day(life.second, "windows", "expiring", "status")
    assert [statuses[number] for number in DAYS] == ["sealed", "sealed", "complete", "complete"]
    assert by_day(life.second, "windows", "expiring", "row_count")[1] == 200
    assert_same_tables(history(life.second, "expiring"), history(life.first, "expiring"))


@pytest.mark.parametrize("name", ["emptied", "missing"])
def test_a_log_that_is_gone_for_one_build_loses_nothing(life, name):
    assert_same_tables(history(life.second, name), history(life.first, name))
    assert_same_tables(history(life.third, name), history(life.first, name))
    assert by_day(life.third, "windows", name, "status") == by_day(life.first, "windows", name, "status")


def test_an_added_feature_is_backfilled_alone(life):
    assert by_day(life.second, "plan", "widened", "action") == dict.fromkeys(DAYS, "backfill")
    assert set(by_day(life.second, "plan", "widened", "part_count").values()) == {1}
    for number in DAYS:
        [row] = rows(life.second, "feature_drift", "widened", window_start=day(number), column_name="y")
        assert_holds(row, oracles.numeric_drift(REFERENCE.y, on_day(LOG, number).y))


def test_an_added_monitor_is_backfilled(life):
    expected = by_day(life.first, "feature_drift", "late", "psi")
    assert by_day(life.second, "feature_drift", "added", "psi") == pytest.approx(expected)


@pytest.mark.parametrize("name", ["narrowed", "unnamed"])
def test_what_is_no_longer_configured_keeps_its_history(life, name):
    assert_same_tables(history(life.second, name), history(life.first, name))
    assert rows(life.second, "plan", name) == []


def test_a_rebuilt_reference_table_does_not_move_the_bins(life):
    assert_same_tables(
        *(history(tables, "rebuilt", ["reference_bins"]) for tables in (life.second, life.first))
    )
    [row] = rows(life.second, "feature_drift", "rebuilt", window_start=day(61))
    assert_holds(row, oracles.numeric_drift(REFERENCE.x, NEXT_DAY.x))


def test_status_says_that_the_reference_changed(life):
    [rebuilt], [steady] = rows(life.second, "status", "rebuilt"), rows(life.second, "status", "late")
    assert "changed" in rebuilt["notes"]
    assert "changed" not in (steady["notes"] or "")


def test_a_new_threshold_applies_without_a_scan(life):
    assert rows(life.second, "plan", "strict") == []
    assert "high" not in by_day(life.first, "feature_drift", "strict", "drift_level").values()
    assert set(by_day(life.second, "feature_drift", "strict", "drift_level").values()) == {"high"}


def test_labels_join_after_their_log_rows_have_expired(life):
    assert {row["labelled_count"] for row in rows(life.first, "performance", "labelled")} == {0}
    found = rows(life.second, "performance", "labelled", window_start=day(0))
    expected = oracles.binary(on_day(LOG, 0).won, on_day(LOG, 0).score)
    assert_holds({(row["metric"], row["class"]): row["value"] for row in found}, expected)


def test_a_new_reference_version_judges_only_new_windows(life):
    old, new = (
        by_day(life.first, "windows", "retrained", "reference_id"),
        by_day(life.second, "windows", "retrained", "reference_id"),
    )
    assert new.pop(61) != old[60]
    assert new == old
    for number, reference, window in [(60, REFERENCE, on_day(LOG, 60)), (61, RETRAINED, NEXT_DAY)]:
        [row] = rows(life.second, "feature_drift", "retrained", window_start=day(number))
        assert_holds(row, oracles.numeric_drift(reference.x, window.x))


def test_restating_moves_a_window_to_the_new_reference(life):
    assert by_day(life.fourth, "plan", "retrained", "action") == {2: "restate"}
    for number, reference in [(1, REFERENCE), (2, RETRAINED)]:
        [row] = rows(life.fourth, "feature_drift", "retrained", window_start=day(number))
        assert_holds(row, oracles.numeric_drift(reference.x, on_day(LOG, number).x))


def test_restating_recomputes_a_sealed_window_and_says_what_it_replaced(life):
    left = on_day(UNEXPIRED, 1)
    [row] = rows(life.third, "feature_drift", "expiring", window_start=day(1))
    assert_holds(row, oracles.numeric_drift(REFERENCE.x, left.x))
    reason = by_day(life.third, "plan", "expiring", "reason")[1]
    assert "200 rows" in reason
    assert f"{len(left)} rows" in reason


def test_neither_restating_nor_a_full_refresh_erases_a_window_with_no_rows_left(life):
    kept = (
        history(tables, "expiring", ["feature_drift", "histograms"], window_start=day(0))
        for tables in (life.third, life.first)
    )
    assert_same_tables(*kept)


def test_a_build_that_names_some_monitors_keeps_the_others(life):
    assert_same_tables(
        *(history(tables, "labelled", ["performance", "windows"]) for tables in (life.fourth, life.third))
    )


@pytest.fixture
def settled(life):
    """The project, set to watch one monitor with nothing left to do."""
    files = ({"path": str(life.project.folder / f"late_{name}.parquet")} for name in ("log", "reference"))
    life.project.configure({"late": monitor(*files, numeric=["x"])}, as_of=day(70))
    return life.project


@pytest.mark.parametrize("flag", ["--empty", "--sample=3 days"])
def test_a_rehearsal_touches_nothing(settled, flag):
    before = settled.tables("driftgauge_")
    settled.build(None, flag)
    assert_same_tables(settled.tables("driftgauge_"), before)


def test_a_store_of_a_newer_format_is_refused_untouched(settled):
    settled.sql("update driftgauge_store__builds set format_version = format_version + 1")
    try:
        before = settled.tables("driftgauge_")
        [error] = settled.build(succeeds=False).errors
        assert "Upgrade" in error
        assert_same_tables(settled.tables("driftgauge_"), before)
    finally:
        settled.sql("update driftgauge_store__builds set format_version = format_version - 1")


def test_two_builds_and_a_reader_take_turns_without_damage(life, settled):
    command = [sys.executable, "-c", HOLD_THE_FILE, settled.database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader:
        reader.stdout.readline()
        with settled.start_build() as first, settled.start_build() as second:
            # dbt says what it found just before it opens the database.
            for build in (first, second):
                next(line for line in build.stdout if "Found" in line)
            with pytest.raises(subprocess.TimeoutExpired):
                first.wait(timeout=2)
            reader.communicate("\n")
            outputs = [build.communicate()[0] for build in (first, second)]
    assert 0 in (first.returncode, second.returncode), outputs
    for build, output in zip((first, second), outputs, strict=True):
        assert build.returncode == 0 or "lock" in output, output
    assert_same_tables(history(settled.tables(), "late"), history(life.fourth, "late"))
