"""Why there is no answer: a cell that failed, a misspelt name, or no attempt."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from ..compare.explaining import joined, misspelt
from ..messages.phrases import Message, say
from ..protocol.records import Raised
from ..sandbox.limits import Limit
from ..sandbox.session import Session
from .questions import Judged, Question, failed
from .results import Status, Verdict

UNRUN = ("SyntaxError", "IndentationError", "TabError", *Limit)


def absent(
    session: Session, question: Question, stub: Verdict | None, released: Collection[str]
) -> Judged:
    """`stub` is the verdict on a placeholder, if there is one; `released`, the handout's words."""
    names = question.exercise.names
    blank = replace(question.blank, cell=question.cell)
    if session.exhausted:
        return Judged(replace(question.blank, status=Status.TIMEOUT, message=say(Limit.BUDGET)))
    if stopped := _stopped_by_a_limit(session, question):
        return failed(question, *stopped)
    if question.turn:  # what others made of its name says nothing of this answer
        return Judged(stub or blank)
    if failure := _last_failure(session, names):
        return failed(question, *failure)
    missing = [name for name in names if stub or not session.versions(name)]
    if message := _misspelling(session, missing, released):
        return Judged(replace(question.blank, status=Status.ERROR, message=message))
    is_untouched = question.cell is not None and not question.touched
    if stub or is_untouched:
        return Judged(stub or blank)
    return Judged(_undefined(blank, missing, names))


def _undefined(blank: Verdict, missing: Sequence[str], names: Sequence[str]) -> Verdict:
    """Defining only some of an exercise's names is an attempt."""
    status = Status.WRONG if len(missing) < len(names) else Status.NOT_ATTEMPTED
    message = joined(*(say("undefined", name=name) for name in missing))
    return replace(blank, status=status, message=message)


def _stopped_by_a_limit(session: Session, question: Question) -> tuple[int, Raised] | None:
    """The first of the exercise's own cells that never ended, or that took its process down."""
    for cell in sorted(question.near or ()):
        if cell not in question.own or cell in question.elsewhere:
            continue
        for failure in session.runs[cell].failures:
            if failure.kind in list(Limit) and not failure.missing:
                return cell, failure
    return None


def _last_failure(session: Session, names: Sequence[str]) -> tuple[int, Raised] | None:
    """The cell and the error of the last code that would have defined one of the names."""
    for cell in reversed(range(len(session.runs))):
        for failure in session.runs[cell].failures:
            if set(names) & set(failure.binds):
                return cell, failure
            # A cell that did not parse, or did not run at all, binds no names.
            is_unrun = not failure.binds and not failure.missing and failure.kind.endswith(UNRUN)
            if is_unrun and _seems_to_define(session.script.cells[cell], names):
                return cell, failure
    return None


def _seems_to_define(source: str, names: Sequence[str]) -> bool:
    return any(re.search(rf"(?m)(def +{name}\b|^{name} *[=,])", source) for name in names)


def _misspelling(session: Session, missing: Sequence[str], released: Collection[str]) -> Message:
    if not missing:
        return ()
    own = [name for name in session.names() if name not in released]
    return next(filter(None, (misspelt(name, own) for name in missing)), ())
