"""An answer that is read off an earlier result and typed in, which no second run can change."""

from collections.abc import Sequence
from dataclasses import replace

from ...authoring.exercises import Kind
from ...compare.labels import quoted
from ...course.code import parsed
from ...course.yes_or_no import is_yes_or_no
from ...messages.phrases import say
from ...sandbox.session import Session, value_of
from ..questions import for_review
from ..results import Status, Verdict
from ..shown import conclusions, outputs_in
from ..typed_values import Sources
from .causes import Answer
from .given.statements import names_behind

MISLEADING = Status.WRONG, Status.PARTIAL


def review_if_misled(session: Session, answer: Answer, earlier: Sequence[Answer]) -> Verdict | None:
    """None unless it is typed in, and the solution concludes it from an answer that was wrong."""
    question, first = answer.question, answer.first.verdict
    if first.status not in MISLEADING or not _is_read_off(session, answer):
        return None
    needed = names_behind(question.solution.code, question.solution.setup)
    wrong = [each for each in earlier if each.first.verdict.status in MISLEADING]
    sources = [each for each in wrong if needed & _made_by_solution(each)]
    if not sources:
        return None
    names = quoted([name for each in sources for name in each.names or [each.id]])
    held = for_review(first, say("may-follow", names=names))
    return replace(held, mistake=None, public=None, follows_from=tuple(e.id for e in sources))


def _is_read_off(session: Session, answer: Answer) -> bool:
    """Whether it is a typed choice, yes or no, or a copy of a value that the notebook shows."""
    exercise = answer.question.exercise
    if exercise.kind is Kind.CHOICE or is_yes_or_no(exercise, answer.question.key):
        return _is_typed(session, answer)
    if exercise.kind is not Kind.VARIABLE:
        return False
    lasts = {name: last for name in answer.names for last in session.versions(name)[-1:]}
    typed = [name for name, last in lasts.items() if last.typed]
    if not typed:
        return False
    sources = Sources(session, session.shown(typed))
    return all(sources.show(value_of(lasts[name].value)) for name in typed)


def _is_typed(session: Session, answer: Answer) -> bool:
    if answer.names:
        return any(last.typed for name in answer.names for last in session.versions(name)[-1:])
    return any(each.is_literal for each in conclusions(outputs_in(session, answer.cells)))


def _made_by_solution(answer: Answer) -> set[str]:
    solution = answer.question.solution
    return {*answer.names, *solution.by_products, *parsed(solution.code).binds}
