"""Pointing at the student's line: one that an edit would put right, or that failed."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

from ..authoring.exercises import Kind
from ..compare.labels import as_code
from ..compare.matching import assess, fits
from ..compare.phrases import Message, say
from ..compare.projections import Named
from ..compare.records import Trial
from ..messages import wording
from ..sandbox.launcher import LaunchError
from ..sandbox.session import Session, value_of
from .questions import Judged, Question
from .results import Verdict

BATCH, MAX_BATCHES = 25, 40
MAX_PROMISING = 25  # edits that are right on one input, and so are tried on all


def located(session: Session, question: Question, judged: Judged, own: Collection[str]) -> Verdict:
    """`own` holds the student's lines: a worker may name no other. The score stays as it is."""
    line, said = evidence(session, question, judged, own)
    return replace(judged.verdict, line=line, message=judged.verdict.message + said)


def evidence(
    session: Session, question: Question, judged: Judged, own: Collection[str]
) -> tuple[str | None, Message]:
    trial = None
    try:
        if judged.lead and not (judged.error and judged.error.missing):
            trial = _search(session, question, *judged.lead)
    except LaunchError:
        raise
    except OSError:
        pass  # an edit has filled the disk, or the like
    if trial and trial.line in own and (code := f"slip.{trial.kind}") in wording("en").catalogue:
        return trial.line, say("slip.line", line=as_code(trial.line[:200])) + say(code)
    if judged.lead and not judged.error and question.exercise.kind is Kind.FUNCTION:
        only = session.only_line(question.exercise.names[0], judged.lead[0], judged.wrong_parts)
        if only and only in own:
            return only, say("only-line", line=as_code(only[:200]))
    start = judged.error.line if judged.error else ""
    return next((line for line in own if start and line[:200] == start), None), ()


def _search(session: Session, question: Question, version: int, case: int) -> Trial | None:
    exercise, key = question.exercise, question.calls.key
    inputs = question.calls.arguments or [""]

    def value(text: str) -> Any:
        found = value_of(text)
        if exercise.kind is Kind.FUNCTION:
            return found
        parts = [value_of(part) for part in found]
        return Named.of(exercise.names, parts) if parts[1:] else parts[0]

    @cache
    def is_right(texts: tuple[str, ...], on_all: bool) -> bool:
        with suppress(Exception):  # a check may break on what an edit gives
            values = [value(text) for text in texts]
            return not assess(key, values).refusals if on_all else fits(key, case, values[0])
        return False

    promising = count(1)
    for start in range(0, BATCH * MAX_BATCHES, BATCH):
        numbers = range(start, start + BATCH)
        if (trials := session.trials(exercise.names, version, numbers, [inputs[case]])) is None:
            return None
        for trial in (trial for trial in trials if is_right(trial.values, False)):
            whole = session.trials(exercise.names, version, [trial.number], inputs)
            if whole is None or next(promising) > MAX_PROMISING:
                return None
            if whole and is_right(whole[0].values, True):
                return whole[0]
    return None
