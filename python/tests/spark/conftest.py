"""A build takes a minute or two on Spark, so these tests share a few. `make test-spark` runs them."""

import contextlib
import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

HERE = Path(__file__).parent

if os.environ.get("DRIFTGAUGE_TEST_SPARK") == "1":
    sys.path.insert(0, str(HERE))
    import awkward_input
    from spark_harness import SparkProject

    from driftgauge.engines import spark as spark_engine
    from harness import Project
else:
    collect_ignore_glob = ["*.py"]


@pytest.fixture(scope="session")
def killed(tmp_path_factory):
    """A project whose last build was killed. The metastore admits one process at a time, so this goes first."""
    folder = tmp_path_factory.mktemp("spark") / "incremental"
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(HERE.parent), os.environ.get("PYTHONPATH", "")])
    }
    command = [sys.executable, HERE / "interrupted_builds.py", folder]
    with subprocess.Popen(command, env=environment, start_new_session=True) as builds:
        try:
            assert builds.wait() == -signal.SIGKILL
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(builds.pid, signal.SIGKILL)
    return SparkProject(folder)


@pytest.fixture(scope="session")
def scratch(killed):
    """A project that is never built, for tests that need only the cluster."""
    return SparkProject(killed.folder.parent / "scratch")


@pytest.fixture(scope="session")
def kernel_runs(tmp_path_factory):
    """A folder with a file for each tile of the clean build, which says where its kernel ran."""
    return tmp_path_factory.mktemp("kernel_runs")


@pytest.fixture(scope="session")
def clean(killed, kernel_runs):
    """One build of all the input, on Spark."""
    project, measure = SparkProject(killed.folder.parent / "clean"), spark_engine._measure

    def measure_and_note(prepare, *arguments):
        # An executor forks its Python workers from one process of its own.
        (kernel_runs / uuid.uuid4().hex).write_text(f"{prepare.func.__module__} {os.getpid()} {os.getppid()}")
        return measure(prepare, *arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spark_engine, "_measure", measure_and_note)
        awkward_input.build(project, awkward_input.whole(), publish_dir="published")
    return project


@pytest.fixture(scope="session")
def on_duckdb(tmp_path_factory):
    """The same build on DuckDB."""
    project = Project(tmp_path_factory.mktemp("duckdb"))
    awkward_input.build(project, awkward_input.whole())
    return project
