"""The flags of `driftgauge init`. Its machinery is imported when it runs, so that `--help` is quick."""

import os
import shlex
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from driftgauge import __version__, terminal
from driftgauge.errors import UserError
from driftgauge.init.request import Request, Source


class Window(StrEnum):
    hour = "hour"
    day = "day"
    week = "week"
    month = "month"


class Task(StrEnum):
    binary = "binary"
    multiclass = "multiclass"
    regression = "regression"


def _flag(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


Text = str | None
Texts = list[str] | None


def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the dbt project.")],
    log: Annotated[
        Text,
        _flag("PATH", "The serving log: a file, folder or quoted pattern of Parquet, CSV or JSON Lines."),
    ] = None,
    reference: Annotated[
        Text, _flag("PATH", "Known-good rows, or a period of the log such as 2026-01-01..2026-01-31.")
    ] = None,
    labels: Annotated[Text, _flag("PATH", "Labels that are kept apart from the log.")] = None,
    name: Annotated[Text, _flag("TEXT", "The monitor's name; by default the folder's.")] = None,
    timestamp: Annotated[Text, _flag("COLUMN", "When each prediction was made.")] = None,
    timestamp_format: Annotated[Text, _flag("FORMAT", "How times are written, such as %d/%m/%Y.")] = None,
    window: Annotated[Window | None, typer.Option(help="The period that is judged as one.")] = None,
    timezone: Annotated[Text, _flag("ZONE", "The clock that windows follow; by default UTC.")] = None,
    task: Annotated[Task | None, typer.Option(help="What kind of model it is.")] = None,
    score: Annotated[Text, _flag("COLUMN", "The positive class's probability, or an array of all.")] = None,
    classes: Annotated[
        Texts, _flag("NAME", "The classes in that array, in order. Repeatable.", "--class")
    ] = None,
    scores: Annotated[Texts, _flag("CLASS=COLUMN", "One class's probability. Repeatable.")] = None,
    prediction: Annotated[Text, _flag("COLUMN", "The predicted amount or class.")] = None,
    label: Annotated[Text, _flag("COLUMN", "What really happened.")] = None,
    positive: Annotated[Text, _flag("VALUE", "The label's positive class.")] = None,
    id_column: Annotated[Text, _flag("COLUMN", "What joins labels to the log.", "--id")] = None,
    known_at: Annotated[Text, _flag("COLUMN", "When each label in --labels became known.")] = None,
    numeric: Annotated[Texts, _flag("COLUMN", "Watch this as a number. Repeatable.")] = None,
    categorical: Annotated[Texts, _flag("COLUMN", "Watch this as a category. Repeatable.")] = None,
    segment: Annotated[Texts, _flag("COLUMN", "Also judge each of its values apart. Repeatable.")] = None,
    ignore: Annotated[Texts, _flag("COLUMN", "Leave this out. Repeatable.")] = None,
    log_option: Annotated[
        Texts, _flag("NAME=VALUE", "The log's delimiter, decimal, encoding or skip. Repeatable.")
    ] = None,
    reference_option: Annotated[Texts, _flag("NAME=VALUE", "The same for the reference.")] = None,
    labels_option: Annotated[Texts, _flag("NAME=VALUE", "The same for the labels.")] = None,
    refresh: Annotated[
        bool,
        typer.Option("--refresh", help="Only update DIR's copy of the dbt package, after a pip upgrade."),
    ] = False,
) -> None:
    """Write a dbt project that monitors your files.

    It infers what it can, says what it chose and why, and asks for a flag where it cannot tell. It overwrites
    nothing. Afterwards, run `dbt build` in DIR.
    """
    if refresh:
        if log or reference:
            raise UserError(
                "--refresh only updates the dbt package; edit dbt_project.yml to change settings."
            )
        _refresh(directory)
        return
    if not log or not reference:
        raise UserError("Pass both --log and --reference. See --help.")
    request = Request(
        log=Source("log", log, _pairs("log-option", log_option)),
        reference=Source("reference", reference, _pairs("reference-option", reference_option)),
        labels=Source("labels", labels, _pairs("labels-option", labels_option)) if labels else None,
        timestamp=timestamp,
        timestamp_format=timestamp_format,
        window=window,
        timezone=_checked_zone(timezone) if timezone else None,
        task=task,
        score=score,
        scores=_pairs("scores", scores),
        classes=classes or (),
        prediction=prediction,
        label=label,
        positive=positive,
        id=id_column,
        known_at=known_at,
        numeric=numeric or (),
        categorical=categorical or (),
        segments=segment or (),
        ignore=ignore or (),
    )
    _create(directory, name or Path(os.path.abspath(directory)).name or "model", request)


def _create(directory: Path, monitor: str, request: Request) -> None:
    import duckdb

    from driftgauge.init.choosing import choose
    from driftgauge.init.writing import describe, refuse_to_overwrite, write_project

    refuse_to_overwrite(directory)
    with (
        tempfile.TemporaryDirectory() as scratch,
        duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": scratch}
        ) as connection,
        terminal.progress() as step,
    ):
        connection.execute("set enable_progress_bar = false")
        connection.execute("set TimeZone = ?", [request.timezone or "UTC"])
        choices = choose(connection, request, Path(scratch), step)
    write_project(directory, monitor, choices)
    lines = [
        f"Wrote {directory / 'dbt_project.yml'}, with the monitor {monitor}:",
        "",
        *describe(choices),
        "",
        f"Next: cd {shlex.quote(str(directory))} && dbt build && driftgauge report",
    ]
    print("\n".join(map(terminal.one_line, lines)))


def _refresh(directory: Path) -> None:
    from driftgauge.init.dbt_package import PLACE, copy_package

    if not (directory / PLACE).is_dir():
        raise UserError(f"{directory} has no {PLACE}, so init did not write it. To upgrade, use `dbt deps`.")
    copy_package(directory)
    print(terminal.one_line(f"{directory / PLACE} is now version {__version__}."))


def _pairs(flag: str, items: Texts) -> dict[str, str]:
    pairs = [item.partition("=") for item in items or ()]
    for key, _, value in pairs:
        if not key or not value:
            raise UserError(f"--{flag} takes two parts joined by =, not {key + value!r}.")
    return {key: value for key, _, value in pairs}


def _checked_zone(name: str) -> str:
    import difflib

    import duckdb

    # Java's three-letter aliases, such as PST, are in DuckDB's list but not in the one that dbt checks.
    known = "select name from pg_timezone_names() where length(name) != 3 or name in ('UTC', 'GMT')"
    zones = [zone for (zone,) in duckdb.execute(known).fetchall()]
    if name not in zones:
        [nearest] = difflib.get_close_matches(name, zones, n=1, cutoff=0)
        raise UserError(f"--timezone: {name!r} is not a time zone. Did you mean {nearest}?")
    return name
