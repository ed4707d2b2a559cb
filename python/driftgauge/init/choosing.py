"""Puts the choices together. Each column gets one role, and a flag always beats a guess."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import duckdb

from driftgauge.errors import UserError
from driftgauge.files.names import fold
from driftgauge.init.features import choose_id, sort_feature
from driftgauge.init.labels import choose_label, choose_positive, find_labels
from driftgauge.init.naming import GIVEN, named, only, says, words
from driftgauge.init.outputs import OUTPUT_WORDS, Output, choose_output
from driftgauge.init.profiling import Column, Profile, profile
from driftgauge.init.request import Choices, Request, Source
from driftgauge.init.timing import FEWEST_ROWS, choose_timestamp, choose_window, is_time, read_clock

PERIOD = re.compile(r"(\d{4}-\d\d-\d\d)\.\.(\d{4}-\d\d-\d\d)")
FEATURE_KINDS = {
    "numeric": "numbers in both files",
    "categorical": "text or codes in both files",
    "embeddings": "arrays of floats in both files",
}


@dataclass
class Draft:
    request: Request
    log: Profile
    reference: Profile
    scratch: Path
    choices: Choices = field(default_factory=Choices)
    taken: set[str] = field(default_factory=set)

    def take(self, *names: str) -> None:
        self.taken.update(map(fold, names))

    def free(self, source: Profile) -> list[Column]:
        return [column for column in source.columns if fold(column.name) not in self.taken]


def choose(
    connection: duckdb.DuckDBPyConnection, request: Request, scratch: Path, step: Callable[[str], None]
) -> Choices:
    step(f"Reading {request.log.path}")
    log = reference = profile(connection, request.log, scratch)
    if not PERIOD.fullmatch(request.reference.path):
        step(f"Reading {request.reference.path}")
        reference = profile(connection, request.reference, scratch)
    draft = Draft(request, log, reference, scratch)

    step("Choosing settings")
    for name in request.ignore:
        draft.choices.left_out[(reference.find(name) or named(log, name, "ignore")).name] = GIVEN
    flagged = [request.timestamp, request.score, request.prediction, request.label, request.id]
    draft.take(*filter(None, flagged), *request.scores.values())
    draft.take(*request.ignore, *request.numeric, *request.categorical)
    _add_inputs_and_clock(draft)
    id_column = _add_id(draft)
    _add_serving(draft)
    output = _add_output(draft)
    if output:
        _add_label(draft, output, id_column)
    _add_features(draft, output)
    return draft.choices


def _add_inputs_and_clock(draft: Draft) -> None:
    request, log, reference, choices = draft.request, draft.log, draft.reference, draft.choices
    timestamp, reason = choose_timestamp(log, draft.free(log), request.timestamp)
    draft.take(timestamp.name)
    source, moments = read_clock(log, timestamp, request.timestamp_format)
    choices.set("log", _relation(source), f"{log.row_count:,} rows")

    if period := PERIOD.fullmatch(request.reference.path):
        choices.set("reference", _period(log, moments, period), "a period of the log, both days included")
    else:
        source, dated = reference.source, reference.find(timestamp.name)
        if dated and dated.filled:
            source, _ = read_clock(reference, dated, request.timestamp_format)
        choices.set("reference", _relation(source), f"{reference.row_count:,} rows")
        if reference.row_count < FEWEST_ROWS:
            choices.notes.append(f"The reference has under {FEWEST_ROWS} rows, too few to compare with.")

    choices.set("timestamp", timestamp.name, reason)
    window, reason, is_enough = choose_window(log, moments)
    choices.set("window", request.window or window, GIVEN if request.window else reason)
    if not is_enough:
        choices.notes.append(f"Windows with under {FEWEST_ROWS} rows are measured but not judged.")
    default_zone = "the default; windows follow this clock, and times with no offset are read in it"
    choices.set("timezone", request.timezone or "UTC", GIVEN if request.timezone else default_zone)


def _period(log: Profile, moments: str, period: re.Match[str]) -> dict[str, date]:
    try:
        first, last = map(date.fromisoformat, period.groups())
    except ValueError as error:
        raise UserError(f"--reference {period[0]}: {error}.") from None
    inside = f"select 1 from {moments} where moment::date between ? and ? limit 1"
    if not log.connection.execute(inside, [first, last]).fetchall():
        raise UserError(f"--reference {period[0]}: the log has no rows in that period.")
    return {"from": first, "to": last}


def _relation(source: Source) -> dict[str, object]:
    options = {key: int(value) if key == "skip" else value for key, value in source.options.items()}
    return {"path": source.path, **options}


def _add_id(draft: Draft) -> Column | None:
    given = draft.request.id
    id_column = named(draft.log, given, "id") if given else choose_id(draft.free(draft.log))
    if id_column:
        draft.take(id_column.name)
        draft.choices.set("id", id_column.name, GIVEN if given else "named like an id, and unique")
    return id_column


def _add_serving(draft: Draft) -> None:
    """These describe the service and not its inputs, so the reference need not have them."""
    serving: dict[str, str] = {}
    for column in draft.free(draft.log):
        name = words(column.name)
        if name == ["model", "version"]:
            draft.choices.set("model_version", column.name, "results are also kept for each version")
        elif name in (["latency", "ms"], ["latency", "millis"]) and column.kind == "number":
            serving["latency_ms"] = column.name
        elif name in (["is", "error"], ["error"]) and column.counts and column.counts.keys() <= {"0", "1"}:
            serving["error"] = column.name
        else:
            continue
        draft.take(column.name)
    if serving:
        draft.choices.set("serving", serving, "named like measures of the service")


def _add_output(draft: Draft) -> Output | None:
    request = draft.request
    output = choose_output(draft.log, draft.reference, draft.free(draft.log), request)
    if output is None:
        if request.label or request.labels or request.task:
            raise UserError(
                "No column of the log looks like the model's output; pass --score or --prediction."
            )
        draft.choices.notes.append(
            "No column looks like an output, so only inputs are watched (see --score and --prediction)."
        )
        return None
    if request.task not in (None, output.task):
        raise UserError(
            f"--task {request.task} does not fit {output.columns[0].name!r}, a {output.task} score."
        )
    draft.take(*(column.name for column in output.columns))
    draft.choices.settings += output.settings
    if output.task == "binary" and output.prediction is None:
        draft.choices.set("threshold", 0.5, "the default; set the one that your service decides by")
    return output


def _add_label(draft: Draft, output: Output, id_column: Column | None) -> None:
    request, log, choices = draft.request, draft.log, draft.choices
    labels = profile(log.connection, request.labels, draft.scratch) if request.labels else None
    label, reason = _label(draft, output, labels)
    if label:
        draft.take(label.name)
        choices.set("label", label.name, reason)
    else:
        choices.notes.append("No column looks like the label, so performance is not measured (see --label).")

    classes = label or output.prediction
    if request.positive and output.task != "binary":
        raise UserError(f"--positive is for a binary task, and this one is {output.task}.")
    if (
        output.task == "binary"
        and classes
        and (positive := request.positive or choose_positive(classes, output))
    ):
        choices.set("positive", positive, GIVEN if request.positive else "reads as the positive class")
    if label is None:
        return

    logged = log.find(label.name)
    if labels is None and not (logged and logged.filled):
        labels = (
            find_labels(log, draft.reference, id_column, label.name, draft.scratch) if id_column else None
        )
        if labels is None:
            choices.notes.append(
                f"The log has no {label.name}; once they arrive, add `labels: {{path: ...}}` to dbt_project.yml."
            )
    if labels:
        _add_labels_file(draft, labels, id_column)


def _label(draft: Draft, output: Output, labels: Profile | None) -> tuple[Column | None, str]:
    given = draft.request.label
    if given:
        column = named(labels, given, "label") if labels else draft.reference.find(given)
        return column or named(draft.log, given, "label"), GIVEN
    sources = [labels] if labels else [draft.log, draft.reference]
    candidates = {fold(column.name): column for source in sources for column in draft.free(source)}
    inputs = [
        column for column in candidates.values() if not is_time(column) and not says(column, OUTPUT_WORDS)
    ]
    label, reason = choose_label(output, inputs, draft.log)
    if labels and label is None:
        raise UserError(f"No column of {labels.source.path} looks like the label; pass --label COLUMN.")
    return label, reason


def _add_labels_file(draft: Draft, labels: Profile, id_column: Column | None) -> None:
    request = draft.request
    if id_column is None:
        raise UserError("--labels needs the log's column to join on; pass --id COLUMN.")
    extra: dict[str, str] = {}
    if labels.find(id_column.name) is None:
        theirs = only("id", "the labels' id", [c for c in labels.columns if says(c, "id uuid key")])
        extra["id"] = (theirs or named(labels, id_column.name, "id")).name

    # A time that the log has too is that of the prediction.
    times = [column for column in labels.columns if is_time(column) and draft.log.find(column.name) is None]
    known_at = (
        named(labels, request.known_at, "known-at")
        if request.known_at
        else only("known-at", "the time at which a label became known", times)
    )
    source = labels.source
    if known_at:
        source, _ = read_clock(labels, known_at, request.timestamp_format)
        extra["known_at"] = known_at.name
    reason = GIVEN if request.labels else "lies beside the inputs, and has the label for the log's ids"
    draft.choices.set("labels", _relation(source) | extra, reason)


def _add_features(draft: Draft, output: Output | None) -> None:
    request, log, reference, choices = draft.request, draft.log, draft.reference, draft.choices
    chosen: dict[str, dict[str, str]] = {setting: {} for setting in FEATURE_KINDS}
    for setting, names in [("numeric", request.numeric), ("categorical", request.categorical)]:
        for name in names:
            column = named(log, name, setting)
            named(reference, name, setting)
            if setting == "numeric" and column.kind != "number":
                raise UserError(f"--numeric: {column.name!r} holds no numbers.")
            if setting == "categorical" and column.name in chosen["numeric"]:
                raise UserError(f"{column.name!r} cannot be both --numeric and --categorical.")
            chosen[setting][column.name] = GIVEN
    for column in draft.free(log):
        kind, reason = sort_feature(column, reference.find(column.name))
        if kind and says(column, "predicted prediction pred probs probabilities"):
            kind, reason = None, "named like an output, not an input"
        if kind:
            chosen[kind][column.name] = reason
        else:
            choices.left_out[column.name] = reason
    for column in draft.free(reference):
        if log.find(column.name) is None:
            choices.left_out[column.name] = "only the reference has it"

    if output is None and not any(chosen.values()):
        raise UserError("There is nothing to watch: the log and the reference share no usable column.")
    for setting, reasons in chosen.items():
        if reasons:
            choices.set(setting, list(reasons), FEATURE_KINDS[setting])
            choices.remarks |= {name: reason for name, reason in reasons.items() if reason}
    if request.segments:
        segments = [named(log, name, "segment").name for name in request.segments]
        choices.set("segments", list(dict.fromkeys(segments)), GIVEN)
        for name in segments:
            choices.left_out.pop(name, None)
