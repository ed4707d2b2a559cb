"""Writes the project, and says what is in it."""

import math
import os
import re
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path

import yaml

from driftgauge.errors import UserError
from driftgauge.files.listing import is_remote
from driftgauge.init.dbt_package import INSTALLED, PLACE, copy_package
from driftgauge.init.request import Choices

PROJECT = """\
# Written by `driftgauge init`, and yours to edit. In this folder:
#   dbt build                       measures what is new in the log; run it on a schedule
#   driftgauge report               writes report.html
#   driftgauge init . --refresh     updates the dbt package after a pip upgrade
name: {project}
config-version: 2
profile: {project}

flags:
  send_anonymous_usage_stats: false

vars:
  driftgauge_monitors:
    {monitor}:
{settings}
"""
PROFILE = """\
{project}:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: monitoring.duckdb # the history, which outlives the log: back it up
      threads: 4
      retries:
        connect_attempts: 30 # about a second each, while another process holds the file
      config_options:
        storage_compatibility_version: v1.4.0 # so that the DuckDB drivers of BI tools can open it
        autoinstall_known_extensions: false
"""
GITIGNORE = ".user.yml\n*.duckdb\n*.duckdb.wal\ndbt_packages/\nlogs/\nreport.html\ntarget/\n"
SUGGESTIONS = {
    "segments": "segments: [region]  # also judge each value of these columns on its own",
    "bounds": "bounds: {age: {min: 0, max: 120}}  # by default, the reference's extremes",
    "known_changes": "known_changes: [{date: 2026-04-01, note: New market}]",
}


def refuse_to_overwrite(directory: Path) -> None:
    if directory.exists() and not directory.is_dir():
        raise UserError(f"{directory} is a file; name a folder for the project.")
    for name in ("dbt_project.yml", "profiles.yml", "packages.yml", "monitoring.duckdb", PLACE, INSTALLED):
        if os.path.lexists(directory / name):
            raise UserError(
                f"{directory / name} exists, and init overwrites nothing; edit that project, or name another folder."
            )


def write_project(directory: Path, monitor: str, choices: Choices) -> None:
    # dbt takes only such names, and this one cannot clash with the package's.
    project = "monitor_" + (re.sub(r"[^a-z0-9]+", "_", monitor.lower()).strip("_") or "model")
    settings = "\n".join(f"      {line}".rstrip() for line in _setting_lines(directory, choices))
    copy_package(directory)
    files = {
        ".gitignore": GITIGNORE,
        "packages.yml": f"packages:\n  - local: {PLACE.as_posix()}\n",
        "profiles.yml": PROFILE.format(project=project),
        "dbt_project.yml": PROJECT.format(project=project, monitor=_yaml(monitor), settings=settings),
    }
    for name, text in files.items():
        if not (directory / name).exists():
            (directory / name).write_text(text, encoding="utf-8")


def describe(choices: Choices) -> Iterator[str]:
    for setting in choices.settings:
        yield f"  {setting.key:<14}{_shown(setting.value)}"
        yield f"  {'':<14}  ({setting.reason})"
        for name, remark in _remarks(choices, setting.key, setting.value).items():
            yield f"  {'':<14}  ({name}: {remark})"
    if choices.left_out:
        yield ""
        yield "Left out:"
        yield from (f"  {name}: {reason}" for name, reason in choices.left_out.items())
    if choices.notes:
        yield ""
        yield from choices.notes


def _setting_lines(directory: Path, choices: Choices) -> Iterator[str]:
    for setting in choices.settings:
        value, remarks = setting.value, _remarks(choices, setting.key, setting.value)
        if isinstance(value, Mapping) and setting.key in ("log", "reference", "labels") and "path" in value:
            value = {**value, "path": _from_project(directory, value["path"])}
        if isinstance(value, list):
            yield f"{setting.key}:{_comment(setting.reason)}"
            yield from (f"  - {_yaml(name)}{_comment(remarks.get(name))}" for name in value)
        else:
            yield f"{setting.key}: {_yaml(value)}{_comment(setting.reason)}"
    if choices.left_out:
        yield ""
        yield "# Left out:"
        yield from (f"#   {_printable(name)}: {reason}" for name, reason in choices.left_out.items())
    yield ""
    yield "# Worth adding, with your own columns and dates:"
    chosen = {setting.key for setting in choices.settings}
    yield from (f"# {line}" for key, line in SUGGESTIONS.items() if key not in chosen)


def _remarks(choices: Choices, key: str, value: object) -> dict[str, str]:
    names = value if isinstance(value, list) and key != "segments" else []
    return {name: choices.remarks[name] for name in names if name in choices.remarks}


def _from_project(directory: Path, path: str) -> str:
    """Files inside the project move with it; others stay where they are."""
    if is_remote(path):
        return path
    absolute, project = Path(os.path.abspath(os.path.expanduser(path))), Path(os.path.abspath(directory))
    return (absolute.relative_to(project) if absolute.is_relative_to(project) else absolute).as_posix()


def _yaml(value: object) -> str:
    """One line of YAML. Text is quoted unless it is a plain word that reads back as itself, unlike `no`."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_yaml(key)}: {_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_yaml, value)) + "]"
    if isinstance(value, int | float | date):
        return str(value)
    text = str(value)
    if re.fullmatch(r"[A-Za-z_/][\w./-]*", text, flags=re.ASCII) and yaml.safe_load(text) == text:
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=math.inf).rstrip("\n")


def _comment(text: str | None) -> str:
    return f"  # {_printable(text)}" if text else ""


def _printable(text: str) -> str:
    """A line break in a column's name must not end a comment."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(
            _shown(item) if key == "path" else f"{key}: {_shown(item)}" for key, item in value.items()
        )
    return ", ".join(value) if isinstance(value, list) else str(value)
