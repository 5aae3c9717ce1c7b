"""Why there is no answer: a cell that failed, a misspelt name, or no attempt."""

import re
from collections.abc import Collection
from dataclasses import replace

from ..compare.explaining import joined, misspelt
from ..messages.phrases import say
from ..sandbox.limits import Limit
from ..sandbox.session import Session
from .questions import Judged, Question, failed
from .results import Status, Verdict

UNRUN = ("SyntaxError", "IndentationError", "TabError", *Limit)


def absent(
    session: Session, question: Question, stub: Verdict | None, released: Collection[str]
) -> Judged:
    """`released` holds the words of the statement's own code."""
    names, blank = question.exercise.names, question.blank
    if session.exhausted:
        return Judged(replace(blank, status=Status.TIMEOUT, message=say(Limit.BUDGET)))
    if question.turn:  # what others made of its name says nothing of this answer
        return Judged(stub or replace(blank, cell=question.cell))
    for cell, run in reversed(list(enumerate(session.runs))):
        source = session.script.cells[cell]
        for failure in run.failures:
            # A cell that did not parse, or did not run at all, binds no names.
            whole = not failure.binds and not failure.missing and failure.kind.endswith(UNRUN)
            meant = any(re.search(rf"(?m)(def +{n}\b|^{n} *[=,])", source) for n in names)
            if set(names) & set(failure.binds) or (whole and meant):
                return failed(question, cell, failure)
    missing = [name for name in names if stub or not session.versions(name)]
    own = [name for name in session.names() if name not in released] if missing else []
    for name in missing:
        if message := misspelt(name, own):
            return Judged(replace(blank, status=Status.ERROR, message=message))
    if stub or (question.cell is not None and not question.touched):
        return Judged(stub or replace(blank, cell=question.cell))
    status = Status.WRONG if len(missing) < len(names) else Status.NOT_ATTEMPTED
    message = joined(*(say("undefined", name=name) for name in missing))
    return Judged(replace(blank, status=status, message=message, cell=question.cell))
