"""Pointing at the student's line: one that an edit would put right, or that failed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

from ...authoring.exercises import Kind
from ...compare.labels import as_code
from ...compare.matching import assess, fits
from ...messages import wording
from ...messages.phrases import Message, say
from ...protocol.projections import Named
from ...protocol.records import Trial
from ...sandbox.launcher import LaunchError
from ...sandbox.session import Session, value_of
from ..questions import Judged, Question
from ..results import Verdict

SMALL = 12
BATCH, MAX_BATCHES = 25, 40
MAX_PROMISING = 25  # edits that are right on one input, and so are tried on all


def located(session: Session, question: Question, judged: Judged, own: Collection[str]) -> Verdict:
    """`own` holds the student's lines: a worker may name no other. The score stays as it is."""
    line, said = evidence(session, question, judged, own)
    return replace(judged.verdict, line=line, message=judged.verdict.message + said)


def evidence(
    session: Session, question: Question, judged: Judged, own: Collection[str]
) -> tuple[str | None, Message]:
    lead = None if judged.explained else judged.lead
    trial = right_edit(session, question, judged) if lead else None
    if trial and trial.line in own and (code := f"slip.{trial.kind}") in wording("en").catalogue:
        return trial.line, say("slip.line", line=as_code(trial.line[:200])) + say(code)
    if lead and not judged.error and question.exercise.kind is Kind.FUNCTION:
        only = session.only_line(question.exercise.names[0], lead[0], judged.wrong_parts)
        if only and only in own:
            return only, say("only-line", line=as_code(only[:200]))
    start = judged.error.line if judged.error else ""
    return next((line for line in own if start and line[:200] == start), None), ()


def right_edit(session: Session, question: Question, judged: Judged) -> Trial | None:
    try:
        if judged.lead and not (judged.error and judged.error.missing) and _is_telling(question):
            with _searching(session, question, judged.lead[0]) as searched:
                return _search(searched, question, *judged.lead)
    except LaunchError:
        raise
    except OSError:
        pass  # an edit has filled the disk, or the like
    return None


def _is_telling(question: Question) -> bool:
    """Many edits of the wrong line would hit on a small whole number, or on a word."""
    right = question.key.rights[0][0]
    is_small = isinstance(right, str) or (isinstance(right, int) and abs(right) <= SMALL)
    return question.exercise.kind is Kind.FUNCTION or not is_small


@contextmanager
def _searching(session: Session, question: Question, version: int) -> Iterator[Session]:
    """Where to try edits. If a cell's inputs have since changed, a run that stops before it."""
    runs, cell = session.runs, version
    if question.exercise.kind is Kind.VARIABLE:
        earlier, later = (
            {n for run in part for n in run.binds} for part in (runs[:cell], runs[cell:])
        )
        if question.exercise.cell or earlier & later & set(runs[cell].needs):
            script = replace(session.script, stop=cell, pictures=False)
            with session.sequel(script, (), session.budget) as before:
                yield before
                session.budget = before.budget
            return
    yield session


def _search(session: Session, question: Question, version: int, case: int) -> Trial | None:
    found = right_edits(session, question, version, case, MAX_PROMISING)
    return next((trial for trial, is_right in found if is_right), None)


def right_edits(
    session: Session, question: Question, version: int, case: int, most: int
) -> Iterator[tuple[Trial, bool]]:
    """Each edit that runs, and whether it is right, until `most` have been so on one case."""
    exercise, key = question.exercise, question.key
    inputs = question.key.arguments or [""]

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
            return
        for trial in trials:
            if not is_right(trial.values, False):
                yield trial, False
                continue
            whole = session.trials(exercise.names, version, [trial.number], inputs)
            if whole is None or next(promising) > most:
                return
            yield (whole[0], is_right(whole[0].values, True)) if whole else (trial, False)
