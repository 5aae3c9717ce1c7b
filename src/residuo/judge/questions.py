"""One exercise in one notebook, and the verdicts that a finding or a failure gives it."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..authoring import Exercise
from ..compare.explaining import explain_error, joined
from ..compare.labels import quoted
from ..compare.matching import AnswerKey, Finding
from ..compare.showing import shown
from ..course.solutions import Solution
from ..messages.phrases import Message, say, verbatim
from ..protocol.records import Raised
from ..sandbox.limits import Limit
from .results import Status, Verdict


@dataclass(frozen=True)
class Question:
    """Cells count the code that was run."""

    exercise: Exercise
    key: AnswerKey
    blank: Verdict  # not attempted; every other verdict is a change of it
    cell: int | None  # where the answer was meant to go
    touched: bool
    own: Collection[int] = ()  # the student's cells
    near: Collection[int] | None = None  # those at and next to `cell`, if that is known
    turn: tuple[int, int] | None = None  # where others have its name too: which it is, of how many
    statement: str = ""  # its text, from which a figure may be copied
    may_type: bool = False  # its value need not be computed
    elsewhere: Collection[int] = ()  # the cells that belong to other exercises
    solution: Solution = field(default_factory=Solution)
    plots: Callable[[], Sequence["Question"]] = tuple  # every plot exercise's, in order


@dataclass(frozen=True)
class Judged:
    """A verdict, with what a closer look at the answer needs."""

    verdict: Verdict
    uses: tuple[str, ...] | None = None  # the global names of a function
    # What to search for a slip: a function's version or a variable's cell, and a case that fails.
    lead: tuple[int, int] | None = None
    error: Raised | None = None
    wrong_parts: Sequence[str | int] = ()
    explained: bool = False  # by a listed mistake, so that no search is needed
    inexact: bool = False  # it passes, but later answers get a rounded value, or another one


def scored(
    question: Question,
    cell: int | None,
    finding: Finding,
    outcomes: Sequence[Any],
    message: Message,
    case: int = 0,
) -> Verdict:
    blank = replace(question.blank, cell=cell)
    if not finding.refusals:
        return replace(blank, status=Status.PASSED, score=blank.max_score, message=say("passed"))
    credit, refusal = finding.credit, finding.refusals[case]
    # A check may find different mistakes on different inputs: then the shown one is explained.
    if id := finding.mistake or getattr(refusal, "mistake", None):
        mistake = question.exercise.mistakes[id]
        credit = max(credit, mistake.credit if finding.mistake else 0)
        hint = verbatim(mistake.hint)
        message = joined(message, say("perhaps"), hint) if finding.unsure else hint or message
    status = Status.PARTIAL if credit else Status.WRONG
    if isinstance(refusal, Raised) and not finding.mistake:
        status = _status(refusal)
    values = "\n".join(map(shown, outcomes)) if status in (Status.WRONG, Status.PARTIAL) else ""
    return replace(
        blank,
        status=status,
        score=round(blank.max_score * credit, 4),
        message=message,
        mistake=finding.mistake,
        signature=hashlib.sha256(values.encode()).hexdigest()[:16] if values else None,
    )


def unless_ruled_out(question: Question, judged: Judged, calls: Sequence[str]) -> Judged:
    rules, verdict = question.exercise.ruled_out, judged.verdict
    if not (used := sorted(rules.keys() & set(calls))):
        return judged
    rule = min((rules[call] for call in used), key=lambda rule: rule.credit)
    score = min(verdict.score or 0, round(verdict.max_score * rule.credit, 4))
    verdict = replace(
        verdict,
        status=Status.PARTIAL if score else Status.WRONG,
        score=score,
        message=say("ruled-out", names=quoted(used)) + verbatim(rule.hint),
        mistake=rule.id,
        public=None,
    )
    return Judged(verdict, judged.uses)


def failed(question: Question, cell: int, failure: Raised) -> Judged:
    blank = replace(question.blank, cell=cell)
    stub = failure.kind == "NotImplementedError" and not failure.inside.isidentifier()
    if stub and not failure.missing:
        return Judged(blank)
    verdict = replace(blank, status=_status(failure), message=explain_error(failure))
    return Judged(verdict, error=failure)


def _status(raised: Raised) -> Status:
    return Status.TIMEOUT if raised.kind in (Limit.TIME, Limit.BUDGET) else Status.ERROR
