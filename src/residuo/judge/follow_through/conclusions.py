"""A choice, a yes or a no that is typed in. No second run changes what the student read."""

from collections.abc import Sequence
from dataclasses import replace

from ...authoring.exercises import Kind
from ...compare.labels import quoted
from ...course.code import parsed
from ...course.yes_or_no import is_yes_or_no
from ...messages.phrases import say
from ...sandbox.session import Session
from ..questions import for_review
from ..results import Status, Verdict
from ..shown import conclusions, outputs_in
from .causes import Answer
from .given.statements import names_behind

MISLEADING = Status.WRONG, Status.PARTIAL


def review_if_misled(session: Session, answer: Answer, earlier: Sequence[Answer]) -> Verdict | None:
    """None unless it is typed in, and the solution concludes it from an answer that was wrong."""
    question, first = answer.question, answer.first.verdict
    exercise = question.exercise
    is_conclusion = exercise.kind is Kind.CHOICE or is_yes_or_no(exercise, question.key)
    if first.status not in MISLEADING or not is_conclusion or not _is_typed(session, answer):
        return None
    needed = names_behind(question.solution.code, question.solution.setup)
    wrong = [each for each in earlier if each.first.verdict.status in MISLEADING]
    sources = [each for each in wrong if needed & _made_by_solution(each)]
    if not sources:
        return None
    names = quoted([name for each in sources for name in each.names or [each.id]])
    held = for_review(first, say("may-follow", names=names))
    return replace(held, mistake=None, public=None, follows_from=tuple(e.id for e in sources))


def _is_typed(session: Session, answer: Answer) -> bool:
    if answer.names:
        return any(last.typed for name in answer.names for last in session.versions(name)[-1:])
    return any(each.is_literal for each in conclusions(outputs_in(session, answer.cells)))


def _made_by_solution(answer: Answer) -> set[str]:
    solution = answer.question.solution
    return {*answer.names, *solution.by_products, *parsed(solution.code).binds}
