"""Chooses the label, its positive value, and the file that labels arrive in."""

import re
from collections.abc import Iterator
from pathlib import Path

from driftgauge.errors import UserError
from driftgauge.files import list_columns, open_files
from driftgauge.files.listing import FORMATS, extension, is_remote, list_files
from driftgauge.files.names import fold
from driftgauge.files.sql import column_types, identifier
from driftgauge.init.naming import listed, only, words
from driftgauge.init.outputs import OUTPUT_WORDS, POSITIVE_WORDS, Output
from driftgauge.init.profiling import Column, Profile, profile
from driftgauge.init.request import Source

LABEL_WORDS = {"label", "target", "y", "actual", "outcome", "truth", "ground", "true", "class"}
FILLER_WORDS = {"is", "was", "has", "did", "will", "of", "model", "flag", "observed", "value"}
LABEL_FILE = re.compile(r"label|outcome|truth|actual|target|feedback", re.IGNORECASE)
MOST_FILES_TRIED = 30


def choose_label(output: Output, candidates: list[Column], log: Profile) -> tuple[Column | None, str]:
    fitting = [column for column in candidates if _fits(column, output)]
    namesakes = [column for column in fitting if _same_subject(column.name, output.columns[0].name)]
    usual = [column for column in fitting if _is_named_as_label(column)]
    unlogged = [column for column in fitting if log.find(column.name) is None]
    label = only("label", "the label", namesakes, usual, unlogged)
    if namesakes:
        return label, f"named after {output.columns[0].name}"
    return label, "named like a label" if usual else "the only column that fits and is not in the log"


def choose_positive(label: Column, output: Output) -> str | None:
    """None where the default, 1 or true, is right."""
    if ("1" in label.counts and "2" not in label.counts) or set(label.counts) <= {"0"}:
        return None
    positive = [
        value
        for value in label.counts
        if (value.lower() in POSITIVE_WORDS.split() and value != "1")
        or _same_subject(value, output.columns[0].name)
    ]
    if len(positive) != 1:
        values = listed(list(label.counts)[:5])
        raise UserError(
            f"Which value of {label.name!r} is the positive class ({values})? Pass --positive VALUE."
        )
    return positive[0]


def find_labels(
    log: Profile, reference: Profile, id_column: Column, label: str, scratch: Path
) -> Profile | None:
    """A file or folder beside the inputs that has the label for some of the log's ids."""
    found = []
    for path in _neighbours(log.source, reference.source):
        try:
            if {fold(id_column.name), fold(label)} <= _folded_names(log, path, scratch):
                candidate = profile(log.connection, Source("labels", path), scratch)
                if _shares_ids(log, candidate, id_column):
                    found.append(candidate)
        except UserError:
            continue  # The user did not name this file, so it need not be readable.
    # A test set may hold the same ids, but it also holds the features.
    found = [one for one in found if LABEL_FILE.search(Path(one.source.path).name)] or [
        one for one in found if sum(log.find(column.name) is not None for column in one.columns) <= 2
    ]
    if len(found) > 1:
        paths = listed(one.source.path for one in found)
        raise UserError(f"Any of {paths} could hold the labels; pass --labels PATH, which may be a pattern.")
    return found[0] if found else None


def _is_named_as_label(column: Column) -> bool:
    return set() < set(words(column.name)) - FILLER_WORDS <= LABEL_WORDS


def _fits(column: Column, output: Output) -> bool:
    if not column.filled or column.kind not in ("number", "text"):
        return False
    if output.task == "regression":
        return column.kind == "number" and column.distinct > 2
    if output.task == "binary":
        return len(set(column.counts) - {"NA", "null"}) == 2 or set(column.counts) in ({"0"}, {"1"})
    return len(column.counts.keys() & set(output.classes)) * 2 > len(column.counts) > 0


def _same_subject(name: str, output_name: str) -> bool:
    """Whether `is_churned` is about what `p_churn` is about."""
    ours = [word for word in words(name) if word not in FILLER_WORDS | LABEL_WORDS]
    theirs = [
        word
        for word in words(output_name)
        if word not in {*FILLER_WORDS, *LABEL_WORDS, *OUTPUT_WORDS.split()}
    ]
    return len(ours) == len(theirs) > 0 and all(
        a == b or (min(len(a), len(b)) > 3 and (a.startswith(b) or b.startswith(a)))
        for a, b in zip(ours, theirs, strict=True)
    )


def _neighbours(log: Source, reference: Source) -> Iterator[str]:
    inputs = [list_files(source.path) for source in (log, reference) if not is_remote(source.path)]
    taken = {file for files in inputs for file in files}
    folders = {files[0].parent for files in inputs}
    # A log of many files has a folder to itself, and its labels lie beside that folder.
    folders |= {files[0].parent.parent for files in inputs if len(files) > 1}
    entries = [
        entry
        for folder in folders
        for entry in folder.glob("[!._]*")
        if entry not in taken | folders
        and (LABEL_FILE.search(entry.name) if entry.is_dir() else extension(entry) in FORMATS)
    ]
    entries.sort(key=lambda entry: (not LABEL_FILE.search(entry.name), entry))
    yield from map(str, entries[:MOST_FILES_TRIED])


def _folded_names(log: Profile, path: str, scratch: Path) -> set[str]:
    names = list_columns(log.connection, path, {})
    if names is None:
        names = list(column_types(log.connection, open_files(log.connection, path, {}, {}, scratch)))
    return set(map(fold, names))


def _shares_ids(log: Profile, labels: Profile, id_column: Column) -> bool:
    theirs = labels.find(id_column.name)
    assert theirs is not None
    ours, other = (
        rf"select regexp_replace({identifier(name)}::varchar, '\.0$', '') from {relation}"
        for name, relation in [(id_column.name, log.relation), (theirs.name, labels.sample)]
    )
    return bool(log.connection.execute(f"({ours} intersect {other}) limit 1").fetchall())
