"""The same input gives the same result tables on both engines."""

import os

import pyarrow.parquet as pq
import pytest
from spark_harness import differences, result_tables

from harness import day


@pytest.mark.parametrize("table", result_tables())
def test_table_is_the_same_on_both_engines(clean, on_duckdb, table):
    query = f"select * from {table}"
    if table == "driftgauge__schema_checks":
        # What a check of the schema observes is the engine's own name for the type.
        query = f"select monitor, suite, column_name, expectation, success, case when suite <> 'schema' then observed end as observed from {table}"  # noqa: E501
    expected = on_duckdb.sql(query)
    assert expected, "the input leaves this table empty, so nothing is compared"
    assert differences(clean.sql(query), expected, ignored=["computed_at"]) == []


def test_the_day_of_the_clock_change_is_an_hour_short(clean):
    short = clean.sql("select window_start from driftgauge__windows where duration_seconds = 23 * 3600")
    assert short == [{"window_start": day(6)}]


def test_text_stays_text(clean):
    labels = clean.sql("select bin_label from driftgauge__reference_bins where column_name = 'plan'")
    assert {"O'Brien", "a\\b", "{{ x }}", "${env:HOME}", "東京"} <= {row["bin_label"] for row in labels}


def test_published_copies_match_the_tables(clean):
    copy = pq.read_table(clean.folder / "published" / "driftgauge__windows.parquet").to_pylist()
    assert differences(copy, clean.sql("select * from driftgauge__windows")) == []


def test_kernels_ran_in_more_than_one_executor_and_never_in_the_driver(clean, kernel_runs):
    modules, workers, executors = zip(
        *(run.read_text().split() for run in kernel_runs.iterdir()), strict=True
    )
    assert {"driftgauge.measure.numeric", "driftgauge.measure.vectors"} <= set(modules)
    assert len(set(executors)) > 1
    assert str(os.getpid()) not in workers
