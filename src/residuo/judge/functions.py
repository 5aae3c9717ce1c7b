"""Judging a function, a class or a model, by trying it on the key's inputs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from ..compare.explaining import explain_call, joined
from ..compare.matching import Finding, wrong_parts
from ..compare.showing import pasteable, shown
from ..course.keys import replace_cases
from ..course.solved.best_model import Features
from ..course.solved.inputs import Inputs
from ..messages.phrases import say, verbatim
from ..protocol.records import Raised, Returned, Version
from ..sandbox.dependencies import Place
from ..sandbox.session import Session
from .assessing import assessed
from .candidates import Candidate, judge_the_answer
from .probed import as_probed, borrowed_by
from .questions import Judged, Question, scored, unless_ruled_out
from .results import Example, Public, Status, Verdict
from .typed_values import unless_typed

Reply = Returned | Raised


def call_on_public_examples(session: Session, question: Question) -> None:
    """Asks for all that may be shown before publication. No hidden input may have been sent yet.

    Code that has seen one could keep it, and give it back in place of a public example's result.
    """
    name, key = question.exercise.names[0], question.key
    versions = session.versions(name)
    written = [n for n, version in enumerate(versions) if not version.value and not version.empty]
    at_home = [number for number in written if versions[number].cell in (question.near or ())]
    if written:
        cases = key.arguments if _is_one_value(question) else [key.arguments[n] for n in key.public]
        session.rehearse(name, (at_home or written)[-1], cases, list(question.exercise.ruled_out))


def _is_one_value(question: Question) -> bool:
    """Whether the function takes no arguments. Its case is then no secret, and its result is."""
    inputs = question.exercise.draw
    return isinstance(inputs, Inputs) and inputs.is_one_value


def judge_function(session: Session, question: Question) -> Judged | None:
    """None if the notebook never defines it."""
    versions = session.versions(question.exercise.names[0])
    candidates = []
    for place, numbers in groupby(range(len(versions)), lambda number: _place(versions[number])):
        candidates.append(Candidate(place, partial(_definition, session, question, list(numbers))))
    return judge_the_answer(question, candidates)


def _place(version: Version) -> Place:
    return Place(version.cell, version.step)


def _definition(session: Session, question: Question, numbers: Sequence[int]) -> Judged:
    """With the globals as the notebook left them or, failing that, as they were at the `def`."""
    tried: list[Judged] = []
    for number in reversed(numbers):
        judged = _version(session, question, number)
        if judged.passed:
            return replace(judged, inexact=judged.inexact or bool(tried))
        tried.append(judged)
    return max(tried, key=lambda each: (each.verdict.score, each.verdict.mistake is not None))


def _version(session: Session, question: Question, number: int) -> Judged:
    name = question.exercise.names[0]
    version = session.versions(name)[number]
    blank = replace(question.blank, cell=version.cell)
    if version.value:
        message = say("model.not-a-model" if _is_model(question) else "not-a-function", name=name)
        return Judged(replace(blank, status=Status.WRONG, message=message))
    if version.empty:
        return Judged(blank)
    judged = _tried(session, question, number)
    is_starter_code = version.cell == question.cell and not question.touched
    return Judged(blank) if is_starter_code and not judged.passed else judged


def _tried(session: Session, question: Question, number: int) -> Judged:
    """The verdict on what that version gives in each case of the key."""
    exercise, name = question.exercise, question.exercise.names[0]
    version = session.versions(name)[number]
    replies: list[Reply] = []
    for reply in session.calls(name, number, question.key.arguments, list(exercise.ruled_out)):
        if not replies and isinstance(reply, Raised) and _is_the_stubs(reply, name):
            left_over = replace(question.blank, status=Status.ERROR, message=say("left-over"))
            return Judged(replace(left_over, cell=version.cell), uses=(), error=reply)
        replies.append(reply)
    judged = _from_replies(session, question, number, replies)
    judged = replace(
        _unless_typed(session, question, judged, version, replies[0]),
        # A model depends on the statements that go on to fit it, as a variable does.
        uses=None if _is_model(question) else (*version.uses, *borrowed_by(question)),
        places=(_place(version),),
        obstacles=tuple(obstacle for reply in replies for obstacle in reply.obstacles[:1]),
    )
    calls = [call for reply in replies if isinstance(reply, Returned) for call in reply.ruled_out]
    return unless_ruled_out(question, judged, calls)


def _is_model(question: Question) -> bool:
    return isinstance(question.exercise.draw, Features)


def _unless_typed(
    session: Session, question: Question, judged: Judged, version: Version, reply: Reply
) -> Judged:
    """With no inputs to vary, a typed-in result would pass."""
    if not _is_one_value(question) or not isinstance(reply, Returned):
        return judged
    as_variable = {question.exercise.names[0]: replace(version, value=reply.value)}
    return unless_typed(session, question, judged, as_variable)


def _is_the_stubs(error: Raised, name: str) -> bool:
    return error.kind == "NotImplementedError" and error.inside == name


def _from_replies(
    session: Session, question: Question, number: int, replies: Sequence[Reply]
) -> Judged:
    name, key = question.exercise.names[0], question.key
    version = session.versions(name)[number]
    sent = [reply.value if isinstance(reply, Returned) else reply for reply in replies]
    outcomes, finding, rounded, _ = assessed(key, sent)
    if not finding.refusals:
        return Judged(scored(question, version.cell, finding, [], ()), inexact=rounded)
    if _is_one_value(question):  # it has nothing to work from but the notebook's variables
        version = replace(version, reads=())
    verdict, case = _explained(question, version, finding, outcomes, replies)
    calls = [(name, number, key.arguments[case]) for case in key.public]
    rehearsed = [session.rehearsed[call] for call in calls if call in session.rehearsed]
    public: Public | None = _public(
        question, version, finding, outcomes, rehearsed[: len(outcomes)]
    )
    if _is_one_value(question) and (name, number, key.arguments[0]) in session.rehearsed:
        public = None  # it has held no secret, so it is disclosed as a variable is
    judged = Judged(
        replace(verdict, public=public),
        lead=(number, case),
        error=outcomes[case] if isinstance(outcomes[case], Raised) else None,
        wrong_parts=wrong_parts(key, finding, outcomes),
        explained=bool(finding.mistake) and not finding.unsure,
        outcomes=outcomes,
        doubt=finding.doubt,
    )
    return as_probed(question, judged, finding)


def _explained(
    question: Question,
    version: Version,
    finding: Finding,
    outcomes: Sequence[Any],
    replies: Sequence[Reply],
) -> tuple[Verdict, int]:
    """With the case that it shows: the smallest that fails, or the one on which it was stopped."""
    key = question.key
    if len(outcomes) < len(finding.expected):
        case = len(outcomes) - 1
    else:
        case = min(finding.refusals, key=lambda failing: len(key.arguments[failing]))
    printed = any(isinstance(reply, Returned) and reply.printed for reply in replies)
    message = explain_call(key, finding, case, outcomes, printed, version)
    example = Example(
        inputs=tuple((name, pasteable(value)) for name, value in key.cases[case].items()),
        got=shown(outcomes[case]),
        expected=shown(finding.expected[case]),
    )
    verdict = scored(question, version.cell, finding, outcomes, message, case)
    return replace(verdict, example=example), case


def _public(
    question: Question,
    version: Version,
    finding: Finding,
    outcomes: Sequence[Any],
    rehearsed: Sequence[Reply],
) -> Public:
    """What may be said before publication: from the public cases alone, and a mistake's name."""
    key, known = question.key, len(rehearsed)
    refusals = {case: refusal for case, refusal in finding.refusals.items() if case < known}
    if not refusals:
        message = say("public-only" if known else "values")
        if finding.mistake and not finding.unsure:
            message = joined(message, verbatim(question.exercise.mistakes[finding.mistake].hint))
        return Public(message)
    public_question = replace(question, key=replace_cases(key, key.public))
    seen = replace(finding, refusals=refusals, expected=finding.expected[: len(key.public)])
    verdict, _ = _explained(public_question, version, seen, outcomes[:known], rehearsed)
    return Public(verdict.message, verdict.example)
