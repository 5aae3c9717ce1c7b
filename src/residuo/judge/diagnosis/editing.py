"""Finding a small edit of the student's code that makes the answer right.

The worker makes and runs the edits. Only this side knows which result is right.
"""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from numbers import Real
from typing import Any

from ...authoring.exercises import Kind
from ...compare.matching import assess, fits
from ...compare.near_misses import SAME_METHOD, unrounded_gap
from ...protocol.projections import Named
from ...protocol.records import Trial
from ...sandbox.launcher import LaunchError
from ...sandbox.session import Session, value_of
from ..questions import Judged, Question

SMALL = 12
NEARLY_RIGHT = 0.01  # a relative gap
MAX_EDITS = 1_000
FIRST_BATCH, MAX_BATCH = 2, 25  # a batch of one would be taken for a promising edit
MAX_PROMISING = 25  # edits that are right on one input, and so are tried on all
# Kinds of edit that work on a result, and so can undo a mistake that was made elsewhere.
MAKE_UP_FOR_OTHERS = ("factor", "missing-call", "sign")

log = logging.getLogger(__name__)


def right_edit(session: Session, question: Question, judged: Judged) -> Trial | None:
    """The likeliest edit that passes on every input, unless it may do so by chance."""
    lacks_a_name = judged.error and judged.error.missing
    has_name = bool(question.exercise.names)  # by which the worker reads an edit's result
    if not judged.lead or not has_name or lacks_a_name or _is_easy_to_hit(question):
        return None
    version, case = judged.lead
    try:
        with _session_for_edits(session, question, version) as searched:
            for trial, is_right in right_edits(searched, question, version, case, MAX_PROMISING):
                if is_right and not _may_be_luck(trial, question, judged):
                    return trial
    except LaunchError:
        raise
    except OSError:  # an edit has filled the disk, or the like
        log.debug("The search for an edit of %s ended", question.exercise.id, exc_info=True)
    return None


def _is_easy_to_hit(question: Question) -> bool:
    """Many edits of the wrong line would hit on a small whole number, or on a word."""
    if question.exercise.kind is Kind.FUNCTION:
        return False
    expected = question.key.rights[0][0]
    return isinstance(expected, str) or (_is_whole(expected) and abs(expected) <= SMALL)


def _may_be_luck(trial: Trial, question: Question, judged: Judged) -> bool:
    """Whether an edit that gives a variable's right value may have nothing to do with the mistake.

    `len(rows) - 1` mends a count of one row too many, wherever that row came from. And many edits
    nudge a value that was nearly right into the tolerance, so they must hit it exactly.
    """
    if question.exercise.kind is Kind.FUNCTION:
        return False
    expected = question.key.rights[0][0]
    if _is_whole(expected) and trial.kind in ("off-by-one", *MAKE_UP_FOR_OTHERS):
        return True
    was_nearly_right = unrounded_gap(judged.outcomes, expected) < NEARLY_RIGHT
    allowed = SAME_METHOD if was_nearly_right else question.key.compare_options.rtol
    edited = _decoded(question, trial.values[0])
    gap = min(unrounded_gap(edited, right) for [right] in question.key.rights)
    return allowed < gap < math.inf


def _is_whole(value: Any) -> bool:
    return isinstance(value, Real) and value % 1 == 0


@contextmanager
def _session_for_edits(session: Session, question: Question, version: int) -> Iterator[Session]:
    """The same one or, if the cell cannot be run again in it, one that stops before the cell."""
    if question.exercise.kind is Kind.FUNCTION or _can_run_again(session, question, version):
        yield session
        return
    script = replace(session.script, stop=version, pictures=False)
    with session.sequel(script, (), session.budget) as before:
        yield before
        session.budget = before.budget


def _can_run_again(session: Session, question: Question, cell: int) -> bool:
    """Whether its inputs are still as it found them, and its answer as it left it."""
    runs = session.runs
    earlier = {name for run in runs[:cell] for name in run.binds}
    later = {name for run in runs[cell + 1 :] for name in run.binds}
    inputs = earlier.intersection(runs[cell].needs)
    return inputs.isdisjoint([*runs[cell].binds, *later]) and later.isdisjoint(
        question.exercise.names
    )


def right_edits(
    session: Session, question: Question, version: int, case: int, most: int
) -> Iterator[tuple[Trial, bool]]:
    """Each edit that runs, and whether it is right, until `most` have been so on one case."""
    names = question.exercise.names
    inputs = question.key.arguments or [""]

    @cache
    def passes(texts: tuple[str, ...], only_case: int | None) -> bool:
        return _passes(question, texts, only_case)

    promising = 0
    for batch in _batches():
        trials = session.trials(names, version, batch, [inputs[case]])
        if trials is None:
            return
        for trial in trials:
            if not passes(trial.values, case):
                yield trial, False
                continue
            promising += 1
            on_all = session.trials(names, version, [trial.number], inputs)
            if on_all is None or promising > most:
                return
            if on_all:
                yield on_all[0], passes(on_all[0].values, None)
            else:
                yield trial, False


def _batches() -> Iterator[range]:
    """They start small, since the right edit is often among the first, and each may be slow."""
    start = 0
    while start < MAX_EDITS:
        size = min(FIRST_BATCH + start // 3, MAX_BATCH)
        yield range(start, start + size)
        start += size


def _passes(question: Question, texts: tuple[str, ...], only_case: int | None) -> bool:
    try:
        values = [_decoded(question, text) for text in texts]
        if only_case is None:
            return not assess(question.key, values).refusals
        return fits(question.key, only_case, values[0])
    except Exception:  # a check may break on what an edit gives
        log.debug("The check of %s broke on an edit", question.exercise.id, exc_info=True)
        return False


def _decoded(question: Question, text: str) -> Any:
    """A function's result, or the value of the variable or variables."""
    value, exercise = value_of(text), question.exercise
    if exercise.kind is Kind.FUNCTION:
        return value
    parts = [value_of(part) for part in value]
    return Named.of(exercise.names, parts) if len(parts) > 1 else parts[0]
