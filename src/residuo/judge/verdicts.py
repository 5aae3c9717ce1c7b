"""Judging each automatic exercise of one notebook that has been run."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.choices import not_an_option
from ..compare.explaining import (
    AS_COLUMN,
    explain_call,
    explain_error,
    explain_refusal,
    joined,
    misspelt,
    shown,
)
from ..compare.matching import Finding, assess
from ..compare.phrases import Message, say, verbatim
from ..compare.problems import Problem
from ..compare.projections import Named
from ..compare.records import Raised, Returned, Version
from ..course.keys import Calls
from ..sandbox.launcher import LaunchError
from ..sandbox.limits import Limit
from ..sandbox.session import Session, value_of
from .results import Example, Status, Verdict


@dataclass(frozen=True)
class Question:
    """An exercise, as it stands in one student's notebook. Cells count the code that was run."""

    exercise: Exercise
    calls: Calls
    blank: Verdict  # not attempted; every other verdict is a change of it
    cell: int | None  # where the answer was meant to go
    touched: bool


class Judge:
    def __init__(self, session: Session, released: str) -> None:
        self.session, self.released = session, released

    def verdict(self, question: Question) -> Verdict:
        kind = question.exercise.kind
        if kind is Kind.PLOT:
            return self._plot(question)
        attempts = self._functions(question) if kind is Kind.FUNCTION else self._variables(question)
        best = _best(attempts)
        if best and best.status is not Status.NOT_ATTEMPTED:
            return best
        return self._absent(question, best)

    def _functions(self, question: Question) -> list[Callable[[], Verdict]]:
        versions = self.session.versions(question.exercise.names[0])
        return [partial(self._function, question, *found) for found in enumerate(versions)]

    def _function(self, question: Question, number: int, version: Version) -> Verdict:
        name, calls = question.exercise.names[0], question.calls
        blank = replace(question.blank, cell=version.cell)
        if version.value:
            return replace(blank, status=Status.WRONG, message=say("not-a-function", name=name))
        if version.empty:
            return blank
        outcomes: list[Any] = []
        printed = False
        for arguments in calls.arguments:
            reply = self.session.call(name, number, arguments)
            if isinstance(reply, Returned):
                outcomes.append(value_of(reply.value))
                printed |= reply.printed
            elif reply.kind == "NotImplementedError" and reply.inside == name and not outcomes:
                return blank
            else:
                outcomes.append(reply)
            if isinstance(reply, Raised) and reply.kind.startswith(("limit-", "TooBig")):
                break
        finding = assess(calls.key, outcomes)
        if not finding.refusals:
            return self._scored(question, blank, finding, outcomes, ())
        stopped = len(outcomes) < len(calls.arguments)
        case = (
            len(outcomes) - 1
            if stopped
            else min(finding.refusals, key=lambda i: len(calls.arguments[i]))
        )
        message = explain_call(finding, case, outcomes, printed, version.reads)
        refusal = finding.refusals[case]
        if getattr(refusal, "code", "") == "values" and AS_COLUMN.search(
            self.session.script.cells[version.cell]
        ):
            message = joined(message, say("hint-column"))
        inputs = tuple((name, shown(value)) for name, value in calls.key.cases[case].items())
        example = Example(inputs, shown(outcomes[case]), shown(finding.expected[case]))
        return replace(
            self._scored(question, blank, finding, outcomes, message, case), example=example
        )

    def _variables(self, question: Question) -> list[Callable[[], Verdict]]:
        """One attempt for each moment at which all of the exercise's names had a value."""
        names = question.exercise.names
        changes = [(v, name) for name in names for v in self.session.versions(name)]
        held: dict[str, Version] = {}
        moments = {}
        for version, name in sorted(changes, key=lambda change: change[0].step):
            held[name] = version
            if len(held) == len(names):
                moments[version.step] = partial(self._variable, question, dict(held), version.cell)
        attempts: list[Callable[[], Verdict]] = list(moments.values())
        return attempts[-1:] if question.exercise.kind is Kind.CHOICE else attempts

    def _variable(self, question: Question, held: dict[str, Version], cell: int) -> Verdict:
        exercise, blank = question.exercise, replace(question.blank, cell=cell)
        values = [value_of(held[name].value) for name in exercise.names]
        if all(value is None for value in values):
            return blank
        value = Named.of(exercise.names, values) if len(values) > 1 else values[0]
        finding = assess(question.calls.key, [value])
        message = explain_refusal(finding, 0, value) if finding.refusals else ()
        refusal = finding.refusals.get(0)
        if (
            exercise.kind is Kind.CHOICE
            and isinstance(refusal, Problem)
            and refusal.code == "values"
        ):
            problem = not_an_option(value, exercise.options) or Problem(
                "wrong-choice", refusal.where
            )
            message = explain_refusal(replace(finding, refusals={0: problem}), 0, value)
        return self._scored(question, blank, finding, [value], message)

    def _plot(self, question: Question) -> Verdict:
        runs, key = self.session.runs, question.calls.key
        own = {
            name: [value_of(version.value) for version in self.session.versions(name)]
            for name in question.exercise.follows
        }
        key = replace(key, cases=[{**key.cases[0], "own": own}])
        finding = assess(key, [[panel for run in runs for panel in run.panels]])
        drew = [cell for cell, run in enumerate(runs) if run.panels]
        cell = question.cell if question.touched else None
        if not finding.refusals:
            alone = (c for c in drew if not assess(key, [list(runs[c].panels)]).refusals)
            blank = replace(
                question.blank,
                cell=cell if cell in drew else next(alone, drew[-1] if drew else cell),
            )
            return self._scored(question, blank, finding, [], ())
        message = explain_refusal(finding, 0, None)
        if not finding.mistake and not finding.credit:
            if cell is not None and runs[cell].failures:
                return self._failed(question.blank, cell, runs[cell].failures[0])
            if cell is None and (question.cell is not None or not drew):
                return self._absent(
                    question,
                    replace(
                        question.blank, message=joined(question.blank.message, drew and message)
                    ),
                )
        return self._scored(question, replace(question.blank, cell=cell), finding, [], message)

    def _scored(
        self,
        question: Question,
        blank: Verdict,
        finding: Finding,
        outcomes: Sequence[Any],
        message: Message,
        case: int = 0,
    ) -> Verdict:
        if not finding.refusals:
            return replace(
                blank, status=Status.PASSED, score=blank.max_score, message=say("passed")
            )
        credit, refusal = finding.credit, finding.refusals[case]
        # A check may find different mistakes on different inputs: then the shown one is explained.
        if id := finding.mistake or getattr(refusal, "mistake", None):
            mistake = question.exercise.mistakes[id]
            credit = max(credit, mistake.credit if finding.mistake else 0)
            message = verbatim(mistake.hint) or message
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

    def _absent(self, question: Question, stub: Verdict | None) -> Verdict:
        """Why there is no answer: a cell that failed, a misspelt name, or no attempt."""
        names, blank = question.exercise.names, question.blank
        if self.session.exhausted:
            return replace(blank, status=Status.TIMEOUT, message=say(Limit.BUDGET))
        for cell, run in reversed(list(enumerate(self.session.runs))):
            source = self.session.script.cells[cell]
            for failure in run.failures:
                # A cell that did not parse, or did not run at all, binds no names.
                whole = not failure.binds and failure.kind.endswith(
                    ("SyntaxError", "IndentationError", "TabError", *Limit)
                )
                meant = any(
                    re.search(rf"(def +{n}\b|^{n} *[=,])", source, re.MULTILINE) for n in names
                )
                if set(names) & set(failure.binds) or (whole and meant):
                    # A statement that fails leaves the later ones without their inputs.
                    return self._failed(
                        blank, cell, run.failures[0] if failure.kind == "NameError" else failure
                    )
        missing = [name for name in names if stub or not self.session.versions(name)]
        for name in missing:
            if message := misspelt(name, self._own_names):
                return replace(blank, status=Status.ERROR, message=message)
        if stub or (question.cell is not None and not question.touched):
            return stub or replace(blank, cell=question.cell)
        status = Status.WRONG if len(missing) < len(names) else Status.NOT_ATTEMPTED
        message = joined(*(say("undefined", name=name) for name in missing))
        return replace(blank, status=status, message=message, cell=question.cell)

    def _failed(self, blank: Verdict, cell: int, failure: Raised) -> Verdict:
        if failure.kind == "NotImplementedError" and not failure.inside.isidentifier():
            return replace(blank, cell=cell)
        return replace(blank, status=_status(failure), message=explain_error(failure), cell=cell)

    @cached_property
    def _own_names(self) -> list[str]:
        released = set(re.findall(r"\w+", self.released)) | {"In", "Out", "exit", "quit"}
        return [name for name in self.session.names() if name not in released]


def _status(raised: Raised) -> Status:
    return Status.TIMEOUT if raised.kind in (Limit.TIME, Limit.BUDGET) else Status.ERROR


def _best(attempts: Iterable[Callable[[], Verdict]]) -> Verdict | None:
    """The best of what a name stood for; among equals, the latest that was a real attempt."""
    verdicts, fault = [], None
    for attempt in reversed(list(attempts)):
        try:
            verdicts.append(attempt())
        except LaunchError:
            raise
        except Exception as error:  # a check that breaks on one value may still accept another
            fault = error
        else:
            if verdicts[-1].status is Status.PASSED:
                return verdicts[-1]
    if fault:
        raise fault
    return max(
        verdicts,
        key=lambda v: (v.score, v.mistake is not None, v.status is not Status.NOT_ATTEMPTED),
        default=None,
    )
