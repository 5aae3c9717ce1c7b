"""Judging each automatic exercise of one notebook that has been run."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..authoring.exercises import Kind
from ..compare.choices import misjudged, not_an_option
from ..compare.explaining import explain_call, explain_refusal, joined
from ..compare.labels import plain
from ..compare.matching import Finding, is_identical, wrong_parts
from ..compare.problems import Problem
from ..compare.showing import pasteable, shown
from ..course.keys import replace_cases
from ..messages.phrases import say, verbatim
from ..protocol.encoding import encode
from ..protocol.records import Raised, Returned, Version
from ..sandbox.launcher import LaunchError
from ..sandbox.session import Session
from .absence import absent
from .assessing import assessed
from .plots import judge_plot
from .questions import Judged, Question, failed, scored, unless_ruled_out
from .results import Example, Public, Status, Verdict
from .typing_in import unless_typed

Attempts = list[tuple[int, Callable[[], Judged]]]  # each with the step at which it was made


def judge(session: Session, question: Question, released: Collection[str]) -> Judged:
    """`released` holds the words of the statement's own code."""
    kind = question.exercise.kind
    if kind is Kind.PLOT:
        return judge_plot(session, question, released)
    if kind is Kind.VARIABLE and question.exercise.cell:
        best = _in_its_place(session, question)
    else:
        best = _best((_functions if kind is Kind.FUNCTION else _variables)(session, question))
    if best and best.verdict.status is not Status.NOT_ATTEMPTED:
        return best
    return absent(session, question, best.verdict if best else None, released)


def rehearse(session: Session, question: Question) -> None:
    """Asks for all that may be shown before publication. No hidden input may have been sent yet.

    Code that has seen one could keep it, and give it back in place of a public example's result.
    """
    exercise, calls = question.exercise, question.key
    for name in exercise.names:
        written = [n for n, v in enumerate(session.versions(name)) if not v.value and not v.empty]
        if written:
            cases = [calls.arguments[case] for case in calls.public]
            session.rehearse(name, written[-1], cases, list(exercise.ruled_out))


def _best(attempts: Attempts) -> Judged | None:
    """Any that is fully right, since a name may be used again; or else the last real one."""
    found, fault = list[tuple[Any, Judged]](), None
    for step, attempt in reversed(attempts):
        try:
            judged = attempt()
        except LaunchError:
            raise
        except Exception as error:  # a check that breaks on one value may still accept another
            fault = error
            continue
        verdict = judged.verdict
        if verdict.status is Status.PASSED:
            return replace(judged, inexact=judged.inexact or bool(found or fault))
        real = verdict.status is not Status.NOT_ATTEMPTED
        found.append(((real, step, verdict.score, verdict.mistake is not None), judged))
    if fault:
        raise fault
    return max(found, key=lambda each: each[0])[1] if found else None


def _functions(session: Session, question: Question) -> Attempts:
    versions = enumerate(session.versions(question.exercise.names[0]))
    return [(v.step, partial(_function, session, question, number, v)) for number, v in versions]


def _function(session: Session, question: Question, number: int, version: Version) -> Judged:
    exercise, calls = question.exercise, question.key
    name, blank = exercise.names[0], replace(question.blank, cell=version.cell)
    if version.value:
        return Judged(replace(blank, status=Status.WRONG, message=say("not-a-function", name=name)))
    if version.empty:
        return Judged(blank)
    sent: list[str | Raised] = []
    printed, used = False, list[str]()
    for reply in session.calls(name, number, calls.arguments, list(exercise.ruled_out)):
        if isinstance(reply, Returned):
            sent.append(reply.value)
            printed |= reply.printed
            used += reply.ruled_out
        elif reply.kind == "NotImplementedError" and reply.inside == name and not sent:
            if version.cell == question.cell and not question.touched:
                return Judged(blank)
            verdict = replace(blank, status=Status.ERROR, message=say("left-over"))
            return Judged(verdict, (), error=reply)
        else:
            sent.append(reply)
    outcomes, finding, rounded, _ = assessed(calls, sent)
    if not finding.refusals:
        passed = Judged(
            scored(question, version.cell, finding, [], ()), version.uses, inexact=rounded
        )
        return unless_ruled_out(question, passed, used)
    verdict, case = _explained(question, version, finding, outcomes, printed)
    replies = [session.rehearsed.get((name, number, calls.arguments[i])) for i in calls.public]
    public = _public(
        question, version, finding, outcomes, [r for r in replies if r][: len(outcomes)]
    )
    judged = Judged(
        replace(verdict, public=public),
        version.uses,
        (number, case),
        outcomes[case] if isinstance(outcomes[case], Raised) else None,
        wrong_parts(calls, finding, outcomes),
        bool(finding.mistake) and not finding.unsure,
    )
    return unless_ruled_out(question, judged, used)


def _explained(
    question: Question, version: Version, finding: Finding, outcomes: Sequence[Any], printed: bool
) -> tuple[Verdict, int]:
    """With the case that it shows: the smallest that fails, or the one on which it was stopped."""
    calls = question.key
    smallest = min(finding.refusals, key=lambda i: len(calls.arguments[i]))
    case = len(outcomes) - 1 if len(outcomes) < len(finding.expected) else smallest
    message = explain_call(calls, finding, case, outcomes, printed, version)
    inputs = tuple((name, pasteable(value)) for name, value in calls.cases[case].items())
    example = Example(inputs, shown(outcomes[case]), shown(finding.expected[case]))
    verdict = scored(question, version.cell, finding, outcomes, message, case)
    return replace(verdict, example=example), case


def _public(
    question: Question,
    version: Version,
    finding: Finding,
    outcomes: Sequence[Any],
    replies: Sequence[Returned | Raised],
) -> Public:
    """From the rehearsed cases alone, but for the name of a mistake."""
    calls, known = question.key, len(replies)
    refusals = {case: refusal for case, refusal in finding.refusals.items() if case < known}
    if not refusals:
        named = question.exercise.mistakes.get("" if finding.unsure else finding.mistake or "")
        return Public(
            joined(say("public-only" if known else "values"), named and verbatim(named.hint))
        )
    own = replace(question, key=replace_cases(calls, calls.public))
    part = replace(finding, refusals=refusals, expected=finding.expected[: len(calls.public)])
    printed = any(isinstance(reply, Returned) and reply.printed for reply in replies)
    verdict, _ = _explained(own, version, part, outcomes[:known], printed)
    return Public(verdict.message, verdict.example)


def _in_its_place(session: Session, question: Question) -> Judged | None:
    """A notebook's names serve many ends, so a wrong value counts only where the answer goes."""
    versions = [version for name in question.exercise.names for version in session.versions(name)]
    changing = sorted({version.cell for version in versions}.intersection(question.own))
    near = question.near
    if near is None:
        turn, turns = question.turn or (0, 0)
        near = changing[turn : turn + 1] if len(changing) == turns else changing
    best = _best(_variables(session, question, near))
    if best and best.verdict.status is Status.PASSED:
        return best
    elsewhere = _best(_variables(session, question, [*set(changing).difference(near)]))
    if elsewhere and (elsewhere.verdict.status is Status.PASSED or not (best or question.turn)):
        return elsewhere
    for cell in (cell for cell in sorted(near) if session.runs[cell].failures):
        if not best or (best.verdict.cell == cell and not best.verdict.score):
            return failed(question, cell, session.runs[cell].failures[0])
    if best or not near or not question.turn:
        return best
    # The cell ran, and left the value as it was.
    left = _best(_variables(session, question, range(max(near)))[-1:])
    if not left or left.verdict.status is Status.PASSED:
        return None
    verdict = replace(left.verdict, cell=max(near))
    return replace(left, verdict=verdict, lead=(max(near), 0), explained=False)


def _variables(
    session: Session, question: Question, cells: Collection[int] | None = None
) -> Attempts:
    """One attempt for each moment, in these cells, at which all of the names had a value."""
    names = question.exercise.names
    changes = [(version, name) for name in names for version in session.versions(name)]
    held: dict[str, Version] = {}
    moments: dict[int, Callable[[], Judged]] = {}
    for version, name in sorted(changes, key=lambda change: change[0].step):
        held[name] = version
        if len(held) == len(names) and (cells is None or version.cell in cells):
            moments[version.step] = partial(_variable, session, question, dict(held), version.cell)
    return [*moments.items()][-1 if question.exercise.kind is Kind.CHOICE else 0 :]


def _variable(session: Session, question: Question, held: dict[str, Version], cell: int) -> Judged:
    exercise, key = question.exercise, question.key
    sent = [held[name].value for name in exercise.names]
    if set(sent) == {encode(None)}:
        blank = replace(question.blank, cell=cell)
        typed = re.search(r"= *None\b", session.script.cells[cell])
        return Judged(
            blank if typed else replace(blank, status=Status.WRONG, message=say("hint-none"))
        )
    [value], finding, rounded, _ = assessed(key, sent, exercise.names)
    if exercise.kind is Kind.CHOICE:
        return Judged(_choice(question, cell, finding, value))
    message = explain_refusal(key, finding, 0, value) if finding.refusals else ()
    judged = Judged(
        scored(question, cell, finding, [value], message),
        lead=(cell, 0) if finding.refusals else None,
        explained=bool(finding.mistake),
        # Another order of the rows, or other numbers for the clusters, may change what follows.
        inexact=not is_identical(value, key.rights[0][0]) if exercise.cell else rounded,
    )
    judged = unless_ruled_out(question, judged, [call for v in held.values() for call in v.uses])
    return unless_typed(session, question, judged, held)


def _choice(question: Question, cell: int, finding: Finding, value: Any) -> Verdict:
    exercise, refusal = question.exercise, finding.refusals.get(0)
    wrong: Sequence[str] = ()
    if isinstance(refusal, Problem) and refusal.code == "values":
        odd = not_an_option(value, exercise.options)
        wrong = () if odd or finding.mistake else misjudged(value, finding.expected[0])
        finding = replace(finding, refusals={0: odd or Problem("wrong-choice", refusal.where)})
    message = explain_refusal(question.key, finding, 0, value) if refusal else ()
    message = say("wrong-option") if finding.unsure else message
    hints = [hint for option, hint in exercise.option_hints.items() if plain(option) in wrong]
    verdict = scored(question, cell, finding, [value], message)
    if not hints:
        return verdict
    message = joined(say("wrong-option"), *(verbatim(each.hint) for each in hints))
    return replace(verdict, message=message, mistake=hints[0].id)
