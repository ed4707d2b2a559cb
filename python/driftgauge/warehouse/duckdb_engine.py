"""The engine for a dbt-duckdb target."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from driftgauge import terminal
from driftgauge.errors import UserError
from driftgauge.warehouse.profile import Target

RETRY_SECONDS = 0.25


class DuckDBEngine:
    def __init__(self, target: Target, writable: bool, wait_seconds: float) -> None:
        self._target = target
        self._path = _database_file(target)
        config = {"autoinstall_known_extensions": False, **(target.settings.get("config_options") or {})}
        self._connection = _connect(self._path, config, writable, wait_seconds)

    def query(self, sql: str, parameters: Sequence[str | int] = ()) -> pa.Table:
        with self._explained():
            return self._connection.sql(sql, params=list(parameters)).to_arrow_table()

    def append(self, relation: str, rows: pa.Table) -> None:
        with self._explained():
            self._connection.register("appended_rows", rows)
            self._connection.execute(f"insert into {relation} by name select * from appended_rows")

    def tables(self) -> list[tuple[str, str]]:
        found = self.query(
            "select table_schema, table_name from information_schema.tables"
            " where table_catalog = current_database() and table_name like '%driftgauge%'"
        )
        return [(row["table_schema"], row["table_name"]) for row in found.to_pylist()]

    def quote(self, identifier: str) -> str:
        return '"' + identifier.replace('"', '""') + '"'

    def reach_sources(self) -> None:
        settings = self._target.settings
        statements = [f"set file_search_path = {_literal(self._target.project_dir)}"]
        for extension in settings.get("extensions") or ():
            name = extension["name"] if isinstance(extension, dict) else extension
            statements.append(f"load {self.quote(name)}")
        for name, value in (settings.get("settings") or {}).items():
            statements.append(f"set {self.quote(name)} = {_literal(value)}")
        if settings.get("secrets") or settings.get("attach"):
            statements += self._secrets_and_attachments()
        try:
            for statement in statements:
                self._connection.execute(statement)
        except duckdb.Error as error:
            # DuckDB quotes the failing statement, which may hold a secret.
            raise UserError(
                f"DuckDB refused the profile's extensions, settings, secrets or attachments"
                f" ({type(error).__name__}); `dbt debug` shows why."
            ) from None

    def close(self) -> None:
        self._connection.close()

    def _secrets_and_attachments(self) -> list[str]:
        # Slow to import, and only profiles with these settings need it.
        from dbt.adapters.duckdb.credentials import Attachment, DuckDBCredentials

        settings = self._target.settings
        statements = DuckDBCredentials(secrets=settings.get("secrets")).secrets_sql()
        for attachment in settings.get("attach") or ():
            file = self._target.resolve(attachment["path"])
            if file != self._path:
                path = str(file) if file.exists() else attachment["path"]
                statements.append(Attachment.from_dict({**attachment, "path": path}).to_sql())
        return statements

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.BinderException, duckdb.CatalogException) as error:
            raise UserError(
                f"{self._path} does not have what this version expects; run `dbt build` again."
                f" {_first_line(error)}"
            ) from None
        except duckdb.Error as error:
            raise UserError(f"A query on {self._path} failed. {_first_line(error)}") from None


def _database_file(target: Target) -> Path:
    """The profile's `path`, or the attached file that its `database` names."""
    path = str(target.settings.get("path", ":memory:"))
    for attachment in target.settings.get("attach") or ():
        if target.settings.get("database") == (attachment.get("alias") or Path(attachment["path"]).stem):
            path = attachment["path"]
    if path.startswith(":memory:"):
        raise UserError(f"Target '{target.name}' is in memory, so it keeps no results; give it a `path`.")
    if path.startswith(("md:", "motherduck:", "ducklake:")) or "://" in path:
        raise UserError(f"Target '{target.name}' is not a local DuckDB file, which this command needs.")
    file = target.resolve(path)
    if not file.is_file():
        raise UserError(f"{file} does not exist; run `dbt build` first.")
    return file


def _connect(
    path: Path, config: dict[str, Any], writable: bool, wait_seconds: float
) -> duckdb.DuckDBPyConnection:
    deadline = time.monotonic() + wait_seconds
    has_said_so = False
    while True:
        try:
            return duckdb.connect(path, read_only=not writable, config=config)
        except duckdb.Error as error:
            if not any(sign in str(error) for sign in ("Could not set lock", "used by another process")):
                raise UserError(f"Cannot open {path}. {_first_line(error)}") from None
        if time.monotonic() >= deadline:
            raise UserError(
                f"{path} is in use by another process, such as a `dbt build`;"
                " try again when it ends, or raise --wait."
            )
        if not has_said_so:
            terminal.note(f"Waiting up to {wait_seconds:g} s for another process to release {path.name}.")
            has_said_so = True
        time.sleep(RETRY_SECONDS)


def _literal(value: Any) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
