"""Chooses the model's output, and with it the task."""

import re
from dataclasses import dataclass, field

from driftgauge.errors import UserError
from driftgauge.files.sql import identifier
from driftgauge.init.naming import GIVEN, named, only, says, words
from driftgauge.init.profiling import Column, Profile
from driftgauge.init.request import Request, Setting

PROBABILITY_WORDS = "p prob probs proba probability probabilities propensity"
PREDICTION_WORDS = "pred preds predict predicted prediction predictions yhat hat forecast"
SCORE_WORDS = "score scores"
OUTPUT_WORDS = f"{PROBABILITY_WORDS} {PREDICTION_WORDS} {SCORE_WORDS}"
POSITIVE_WORDS = "1 true yes y t pos positive"
# Whole-number predictions with more values than this are amounts.
MOST_NUMBERED_CLASSES = 20


@dataclass
class Output:
    task: str
    columns: list[Column]
    settings: list[Setting]
    classes: list[str] = field(default_factory=list)
    prediction: Column | None = None


def choose_output(log: Profile, reference: Profile, free: list[Column], request: Request) -> Output | None:
    output = _given_scores(log, request)
    if output is None and not request.prediction and request.task != "regression":
        output = _found_scores(log, reference, free)
    if request.prediction:
        prediction, reason = named(log, request.prediction, "prediction"), GIVEN
    elif output is None:
        candidates = [c for c in free if c.kind in ("number", "text") and says(c, PREDICTION_WORDS)]
        found = only("prediction", "the model's output", candidates)
        if found is None:
            return None
        prediction, reason = found, "named like a prediction"
    else:
        return output

    if output is None:
        task = request.task or _task_of(prediction)
        why = GIVEN if request.task else f"the prediction has {prediction.distinct:,} distinct values"
        output = Output(task, [], [Setting("task", task, why)], list(prediction.counts))
    output.prediction = prediction
    output.columns.append(prediction)
    output.settings.append(Setting("prediction", prediction.name, reason))
    return output


def _task_of(prediction: Column) -> str:
    is_amount = not prediction.is_whole or prediction.distinct > MOST_NUMBERED_CLASSES
    if prediction.kind == "number" and is_amount:
        return "regression"
    return "binary" if prediction.distinct <= 2 else "multiclass"


def _given_scores(log: Profile, request: Request) -> Output | None:
    if request.scores:
        return _multiclass(
            {name: named(log, column, "scores") for name, column in request.scores.items()}, GIVEN
        )
    if not request.score:
        return None
    score = named(log, request.score, "score")
    if score.kind == "vector":
        if len(request.classes) < 2:
            raise UserError(f"--score: {score.name!r} is an array; pass --class for each position, in order.")
        value = {"column": score.name, "classes": list(request.classes)}
        return Output("multiclass", [score], [Setting("scores", value, GIVEN)], list(request.classes))
    if score.kind != "number":
        raise UserError(f"--score: {score.name!r} holds no numbers; for a predicted class use --prediction.")
    return _binary(score, GIVEN)


def _found_scores(log: Profile, reference: Profile, free: list[Column]) -> Output | None:
    fractions = [
        c for c in free if c.kind == "number" and not c.is_whole and c.lowest >= 0 and c.highest <= 1
    ]
    likely = [column for column in fractions if says(column, OUTPUT_WORDS)]
    probabilities = [column for column in likely if says(column, f"{PROBABILITY_WORDS} {PREDICTION_WORDS}")]
    for group in (probabilities, likely):
        if len(group) > 1 and _sum_to_one(log, group):
            by_class = dict(zip(_class_names(group), group, strict=True))
            if len(group) > 2:
                return _multiclass(by_class, "named like probabilities, and they add up to 1")
            positive = [column for name, column in by_class.items() if name.lower() in POSITIVE_WORDS.split()]
            if len(positive) == 1:
                output = _binary(positive[0], "the positive one of two probabilities that add up to 1")
                output.columns += [column for column in group if column is not positive[0]]
                return output

    # A feature may well be called a score, so a column named as a prediction outranks one.
    amounts = [
        column
        for column in free
        if says(column, PREDICTION_WORDS) and column not in fractions and _task_of(column) == "regression"
    ]
    if amounts and probabilities:
        raise UserError(
            f"The model's output could be {probabilities[0].name!r} or {amounts[0].name!r}; "
            "pass --score COLUMN for a probability, or --prediction COLUMN for an amount."
        )
    plain = [c for c in free if c.kind == "number" and words(c.name) in (["score"], ["model", "score"])]
    tiers = [] if amounts else [probabilities, plain, likely]
    if score := only("score", "the model's score", *tiers):
        return _binary(score, "named like a score" + (", and between 0 and 1" if score in fractions else ""))
    new = [column for column in fractions if reference.find(column.name) is None]
    if len(new) == 1 and not any(says(column, PREDICTION_WORDS) for column in free):
        return _binary(new[0], "the only column between 0 and 1 that the reference lacks")
    return None


def _binary(score: Column, reason: str) -> Output:
    return Output("binary", [score], [Setting("score", score.name, reason)])


def _multiclass(by_class: dict[str, Column], reason: str) -> Output:
    setting = Setting("scores", {name: column.name for name, column in by_class.items()}, reason)
    return Output("multiclass", list(by_class.values()), [setting], list(by_class))


def _sum_to_one(log: Profile, columns: list[Column]) -> bool:
    total = " + ".join(f"{identifier(column.name)}::double" for column in columns)
    [(typical,)] = log.connection.execute(f"select median(abs({total} - 1)) from {log.sample}").fetchall()
    return typical is not None and typical < 0.02


def _class_names(columns: list[Column]) -> list[str]:
    """What is left of p_cat and p_cow without the whole words that they share."""
    pieces = [re.findall(r"[^\W_]+|[\W_]+", column.name) for column in columns]
    for end in (0, -1):
        while all(len(name) > 1 for name in pieces) and len({name[end] for name in pieces}) == 1:
            for name in pieces:
                name.pop(end)
    return ["".join(name) for name in pieces]
