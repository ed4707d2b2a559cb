"""Finding the profile, the database and the tables, as dbt would."""

import subprocess
import sys
import threading

import duckdb
import pytest
import yaml

from driftgauge.errors import UserError
from driftgauge.warehouse import Location, connect


def write_project(folder, outputs=None, profiles_dir=None, **project):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "dbt_project.yml").write_text(yaml.safe_dump({"name": "shop", "profile": "shop", **project}))
    outputs = {
        name: {"type": "duckdb", "path": "a.duckdb"} | given
        for name, given in (outputs or {"dev": {}}).items()
    }
    (profiles_dir or folder).mkdir(exist_ok=True)
    profile = {"shop": {"target": next(iter(outputs)), "outputs": outputs}}
    ((profiles_dir or folder) / "profiles.yml").write_text(yaml.safe_dump(profile))
    return folder


def write_database(path, *schemas):
    with duckdb.connect(path) as connection:
        for schema in schemas or ["main"]:
            connection.execute(f'create schema if not exists "{schema}"')
            connection.execute(
                f'create table "{schema}".driftgauge__status as select ? as place', [f"{path.stem}.{schema}"]
            )


def found(**location):
    with connect(Location(**location)) as warehouse:
        return warehouse.rows("select place from {driftgauge__status}")[0]["place"]


def test_the_project_is_found_from_a_folder_inside_it(tmp_path, monkeypatch):
    write_database(write_project(tmp_path) / "a.duckdb")
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path / "models")
    assert found() == "a.main"


def test_the_profile_may_be_in_the_home_folder(tmp_path, monkeypatch):
    project = write_project(tmp_path / "shop", profiles_dir=tmp_path / ".dbt")
    write_database(project / "a.duckdb")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(project)
    assert found() == "a.main"


def test_a_relative_path_is_read_from_where_dbt_was_run(tmp_path, monkeypatch):
    project = write_project(tmp_path / "shop")
    write_database(tmp_path / "a.duckdb")
    monkeypatch.chdir(tmp_path)
    assert found(project_dir=project) == "a.main"


def test_another_projects_database_of_the_same_name_is_not_read(tmp_path, monkeypatch):
    write_database(write_project(tmp_path / "other") / "a.duckdb")
    monkeypatch.chdir(tmp_path / "other")
    with pytest.raises(UserError, match="does not exist; run `dbt build` first"):
        found(project_dir=write_project(tmp_path / "shop"))


def test_only_the_chosen_target_needs_its_variables(tmp_path, monkeypatch):
    outputs = {
        "dev": {
            "path": "{{ env_var('FILE', 'a') }}.duckdb",
            "threads": "{{ env_var('N', '2') | as_number }}",
        },
        "prod": {"path": "{{ env_var('PROD_FILE') }}", "schema": "{{ env_var('PROD_SCHEMA', 'main') }}"},
    }
    write_project(tmp_path, outputs)
    write_database(tmp_path / "a.duckdb")
    write_database(tmp_path / "b.duckdb")
    assert found(project_dir=tmp_path) == "a.main"
    with pytest.raises(UserError, match="environment variable PROD_FILE"):
        found(project_dir=tmp_path, target="prod")
    monkeypatch.setenv("PROD_FILE", "b.duckdb")
    assert found(project_dir=tmp_path, target="prod") == "b.main"


def test_the_database_may_be_an_attached_one(tmp_path):
    write_project(
        tmp_path, {"dev": {"database": "results", "attach": [{"path": "b.duckdb", "alias": "results"}]}}
    )
    write_database(tmp_path / "b.duckdb")
    assert found(project_dir=tmp_path) == "b.main"


@pytest.mark.parametrize(
    ("custom", "schemas", "expected"),
    [
        ("ml", ["dev", "dev_ml"], "dev_ml"),  # the old table stays behind after a move
        ("ml", ["ml", "prod"], "ml"),  # the project has its own generate_schema_name
        ("{{ var('where') }}", ["dev_ML ops", "prod_ml"], "dev_ML ops"),
        (None, ["dev", "dev_ml"], "dev"),
    ],
)
def test_custom_schemas(tmp_path, custom, schemas, expected):
    outputs = {"dev": {"schema": "dev"}, "prod": {"schema": "prod"}}
    write_project(tmp_path, outputs, models={"driftgauge": {"+schema": custom}})
    write_database(tmp_path / "a.duckdb", *schemas)
    assert found(project_dir=tmp_path) == f"a.{expected}"


def test_another_targets_tables_are_never_taken(tmp_path):
    write_project(tmp_path, {"dev": {"schema": "shop"}, "prod": {"schema": "shop_prod"}})
    write_database(tmp_path / "a.duckdb", "shop_prod")
    with pytest.raises(UserError, match="Target 'dev' has no table"):
        found(project_dir=tmp_path)


def test_a_doubt_between_schemas_is_put_to_the_user(tmp_path):
    write_database(write_project(tmp_path) / "a.duckdb", "x", "y")
    with pytest.raises(UserError, match="x, y; choose one with --schema"):
        found(project_dir=tmp_path)
    assert found(project_dir=tmp_path, schema="y") == "a.y"


def test_a_locked_database_is_waited_for(tmp_path, capsys):
    write_database(write_project(tmp_path) / "a.duckdb")
    holding = "import duckdb, sys; held = duckdb.connect('a.duckdb'); print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holding], cwd=tmp_path, **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(UserError, match="in use by another process"):
            found(project_dir=tmp_path, wait_seconds=0.3)
        assert "Waiting" in capsys.readouterr().err
        threading.Timer(0.2, holder.stdin.close).start()
        assert found(project_dir=tmp_path) == "a.main"


def test_the_users_attached_tables_can_be_reached(tmp_path):
    write_project(
        tmp_path, {"dev": {"attach": [{"path": "b.duckdb"}], "settings": {"TimeZone": "Asia/Tokyo"}}}
    )
    write_database(tmp_path / "a.duckdb")
    write_database(tmp_path / "b.duckdb")
    with connect(Location(tmp_path)) as warehouse:
        warehouse.engine.reach_sources()
        rows = warehouse.rows("select place, current_setting('TimeZone') as zone from b.driftgauge__status")
    assert rows == [{"place": "b.main", "zone": "Asia/Tokyo"}]


@pytest.mark.parametrize(
    ("output", "arguments", "message"),
    [
        ({}, [], "does not exist; run `dbt build` first"),
        ({}, ["--target", "prd"], "no target 'prd'; it has: dev"),
        ({}, ["--profile", "other"], "no profile 'other'"),
        ({}, ["--profiles-dir", "nowhere"], "no profiles.yml in nowhere"),
        ({}, ["--fail-on", "all"], "'all' is not one of"),
        ({}, ["--nonsense"], "No such option"),
        ({"path": ":memory:"}, [], "in memory"),
        ({"path": "md:shop?motherduck_token=hunter2"}, [], "not a local DuckDB file"),
        ({"path": "dbt_project.yml"}, [], "Cannot open"),
        ({"path": "{{ oops"}, [], "Jinja"),
        ({"type": "postgres", "password": "hunter2"}, [], "of type 'postgres'"),
    ],
)
def test_a_mistake_gives_one_line_and_no_secret(tmp_path, run, output, arguments, message):
    outcome = run("check", "--project-dir", write_project(tmp_path, {"dev": output}), *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
    assert "hunter2" not in outcome.err


def test_broken_yaml_is_not_quoted(tmp_path, run):
    (write_project(tmp_path) / "profiles.yml").write_text("shop:\n  password: hunter2: x\n")
    assert run("check", "--project-dir", tmp_path).err.endswith("is not valid YAML (line 2).\n")


def test_dbts_own_variables_are_followed(tmp_path, run, monkeypatch):
    monkeypatch.setenv("DBT_PROJECT_DIR", str(write_project(tmp_path)))
    monkeypatch.setenv("DBT_TARGET", "nightly")
    assert "no target 'nightly'" in run("check").err


def test_help_loads_nothing_heavy():
    program = "import sys; from driftgauge.cli import run; run(['--help']); print(*sys.modules)"
    *help_lines, modules = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert {line.split()[0] for line in help_lines[-5:]} == {"init", "report", "check", "notify", "evidently"}
    assert not set(modules.split()) & {"dbt", "duckdb", "numpy", "pandas", "pyarrow", "requests"}
