"""The `driftgauge` command. Each subcommand imports its machinery when it runs, so `--help` is quick."""

import io
import sys
import traceback
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from driftgauge import __version__, terminal
from driftgauge.errors import UserError
from driftgauge.init.command import init

FINDINGS = 1
COULD_NOT_RUN = 2

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _as_in_dbt(name: str, text: str, metavar: str) -> Any:
    variables = [f"DBT_ENGINE_{name}", f"DBT_{name}"]
    return typer.Option(
        envvar=variables, show_envvar=False, metavar=metavar, help=f"{text} Or set DBT_{name}."
    )


ProjectDir = Annotated[
    Path | None, _as_in_dbt("PROJECT_DIR", "The dbt project; by default this folder or one above.", "DIR")
]
ProfilesDir = Annotated[
    Path | None,
    _as_in_dbt("PROFILES_DIR", "Where profiles.yml is; by default the project, here or ~/.dbt.", "DIR"),
]
Profile = Annotated[str | None, _as_in_dbt("PROFILE", "A profile other than the project's.", "NAME")]
Target = Annotated[str | None, _as_in_dbt("TARGET", "A target other than the profile's default.", "NAME")]
Schema = Annotated[
    str | None, typer.Option(metavar="NAME", help="The schema with the results, if several have them.")
]
Wait = Annotated[
    float,
    typer.Option(min=0, metavar="SECONDS", help="How long to wait for a build to release the database."),
]
Monitors = Annotated[
    list[str] | None, typer.Option("--monitor", "-m", metavar="NAME", help="Only this monitor. Repeatable.")
]
WINDOW_FORMATS = ["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m"]


class FailOn(StrEnum):
    ticket = "ticket"
    page = "page"
    never = "never"


class Format(StrEnum):
    text = "text"
    json = "json"


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """Whether a deployed model still works, why not, and what to do.

    `dbt build` does the measuring. These commands set a project up and pass on what the last build found.
    They exit with 0 (fine), 1 (`check` has findings) or 2 (could not run).
    """
    if version:
        print(f"driftgauge {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


app.command()(init)


@app.command()
def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")] = Path(
        "report.html"
    ),
    monitors: Monitors = None,
    until: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            metavar="DATE",
            help="End the charts on this day, to see older detail of a history too long for one file.",
        ),
    ] = None,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    profile: Profile = None,
    target: Target = None,
    schema: Schema = None,
    wait: Wait = 60,
) -> None:
    """Write the history as one HTML file that works offline."""
    from driftgauge.report import write_report
    from driftgauge.warehouse import Location

    location = Location(project_dir, profiles_dir, profile, target, schema, wait)
    with terminal.progress() as step:
        size = write_report(location, output, monitors or (), until, step)
    print(terminal.one_line(f"Wrote {output} ({size / 1e6:.1f} MB)."))


@app.command()
def check(
    fail_on: Annotated[
        FailOn, typer.Option(help="The lowest severity of open incident that fails the check.")
    ] = FailOn.ticket,
    output_format: Annotated[Format, typer.Option("--format", help="How to print.")] = Format.text,
    monitors: Monitors = None,
    gates: Annotated[
        list[str] | None,
        typer.Option(
            "--gate",
            metavar="NAME",
            help="Fail unless this promotion gate passed. Monitors then count only if named. Repeatable.",
        ),
    ] = None,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    profile: Profile = None,
    target: Target = None,
    schema: Schema = None,
    wait: Wait = 60,
) -> None:
    """Print the verdicts, and exit with 1 if an incident is open."""
    from driftgauge.check import as_json, as_text, run_check
    from driftgauge.warehouse import Location, connect

    with connect(Location(project_dir, profiles_dir, profile, target, schema, wait)) as warehouse:
        result = run_check(warehouse, monitors or (), gates or (), fail_on)
    print(as_json(result) if output_format is Format.json else as_text(result))
    if result.failures:
        raise typer.Exit(FINDINGS)


@app.command()
def notify(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the messages; send and record nothing.")
    ] = False,
    monitors: Monitors = None,
    report_url: Annotated[
        str | None,
        typer.Option(
            envvar="DRIFTGAUGE_REPORT_URL",
            metavar="URL",
            help="Where you host the report, so that messages link to their incident.",
        ),
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.01, metavar="SECONDS", help="How long to wait for a server's answer.")
    ] = 20,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    profile: Profile = None,
    target: Target = None,
    schema: Schema = None,
    wait: Wait = 60,
) -> None:
    """Announce opened and resolved incidents by mail or webhook.

    Each is announced once, and a failed delivery is tried again on the next run. The environment sets the
    channels:

    \b
      DRIFTGAUGE_WEBHOOK_URL      a Slack incoming webhook, or any that takes its JSON
      DRIFTGAUGE_SMTP_HOST        the mail server
      DRIFTGAUGE_MAIL_FROM        the sender
      DRIFTGAUGE_MAIL_TO          the recipients, separated by commas
      DRIFTGAUGE_SMTP_SECURITY    starttls (default), tls or none
      DRIFTGAUGE_SMTP_PORT, DRIFTGAUGE_SMTP_USER, DRIFTGAUGE_SMTP_PASSWORD
      DRIFTGAUGE_MAIL_SEVERITY, DRIFTGAUGE_WEBHOOK_SEVERITY    page, for no tickets
    """
    from driftgauge.notify import channels_from_environment, deliver, preview
    from driftgauge.warehouse import Location, connect

    channels = channels_from_environment()
    if not channels and not dry_run:
        raise UserError(
            "No channel is set up: set DRIFTGAUGE_WEBHOOK_URL or DRIFTGAUGE_SMTP_HOST; see --help."
        )
    # Writable throughout, so that a delivery can always be recorded and two runs cannot both send.
    location = Location(project_dir, profiles_dir, profile, target, schema, wait)
    with connect(location, writable=not dry_run) as warehouse:
        if dry_run:
            preview(warehouse, channels, monitors or (), report_url)
        else:
            deliver(warehouse, channels, monitors or (), report_url, timeout)


@app.command()
def evidently(
    monitor: Annotated[
        str | None, typer.Option("--monitor", "-m", metavar="NAME", help="Needed if there are several.")
    ] = None,
    window: Annotated[
        datetime | None,
        typer.Option(
            formats=WINDOW_FORMATS,
            metavar="DATE",
            help="A day or time in the window, on the monitor's clock; by default the latest complete one.",
        ),
    ] = None,
    output_dir: Annotated[
        Path, typer.Option("--output-dir", "-o", metavar="DIR", help="Where to write.")
    ] = Path("evidently"),
    max_rows: Annotated[
        int, typer.Option(min=1, metavar="N", help="Past this many rows a side, use a random sample.")
    ] = 100_000,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    profile: Profile = None,
    target: Target = None,
    schema: Schema = None,
    wait: Wait = 60,
) -> None:
    """Write Evidently's own reports for one window.

    They compare it with the reference: drift, and for a classifier with labels, its quality. Needs the
    `evidently` extra.
    """
    from driftgauge.evidently import write_reports
    from driftgauge.warehouse import Location

    location = Location(project_dir, profiles_dir, profile, target, schema, wait)
    with terminal.progress() as step:
        outcomes = write_reports(location, monitor, window, output_dir, max_rows, step)
    for outcome in outcomes:
        print(terminal.one_line(outcome))


def run(arguments: Sequence[str]) -> int:
    """Run a command and return its exit status."""
    try:
        status = app(list(arguments), prog_name="driftgauge", standalone_mode=False)
        return status if isinstance(status, int) else 0
    except UserError as error:
        reason = str(error)
    except typer.TyperException as error:
        reason = f"{error.format_message().rstrip('.')}. See --help."
        if "extra argument" in reason and arguments[0] == "init":
            reason = "init got more arguments than it takes. Put quotes around a pattern, as in --log 'logs/*.csv'."
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except Exception:
        # Left alone, Python would exit with 1, which a pipeline reads as findings.
        traceback.print_exc()
        reason = "This is a bug in driftgauge; please report it with the lines above."
    terminal.note(f"Error: {reason}")
    return COULD_NOT_RUN


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A category in another script must not stop a terminal that cannot show it.
            stream.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
