"""Working that a later answer bears out.

A task may only prepare data, in a form that it leaves open. The student's table may then be unlike
the solution's and still be right, which the answers that are computed from it can show.
"""

from collections.abc import Iterator
from dataclasses import replace

from ...authoring.exercises import Kind
from ...authoring.shown.parts import Need, parts_from
from ...messages.phrases import say
from ..questions import for_review
from ..results import Status, Verdict
from .causes import Answer, Causes


def borne_out(causes: Causes) -> Iterator[Verdict]:
    """New verdicts: full marks if all that is built on it is right, and a review if some is."""
    answers = causes.earlier
    for at, answer in enumerate(answers):
        if not _is_open_working(answer):
            continue
        built_on_it = [later for later in answers[at + 1 :] if _uses(causes, later, answer)]
        right = [later for later in built_on_it if later.first.passed]
        verdict = replace(answer.verdict, mistake=None, signature=None, line=None, example=None)
        if right and len(right) == len(built_on_it):
            message = say("passed") + say("shown.borne-out")
            yield replace(verdict, status=Status.PASSED, score=verdict.max_score, message=message)
        elif right:
            yield for_review(verdict, say("shown.other-way"))


def _is_open_working(answer: Answer) -> bool:
    """Whether it is judged wrong, by tables that its solution neither shows nor changes."""
    is_wrong = answer.verdict.status in (Status.WRONG, Status.PARTIAL)
    if answer.question.exercise.kind is not Kind.RESULT or not is_wrong or answer.verdict.mistake:
        return False
    parts = parts_from(answer.question.key.rights[0][0])
    results = [part for part in parts if part.need != Need.WORKING]
    return all(part.is_assigned and part.is_column and not part.is_change for part in results)


def _uses(causes: Causes, later: Answer, working: Answer) -> bool:
    """Whether an automatic answer in other cells is computed from the working's last result."""
    exercise = later.question.exercise
    is_random = bool(exercise.cell and exercise.cell.chance)  # so other working passes too
    if exercise.manual or is_random or later.cells & working.cells:
        return False
    graph = causes.graph
    making = [place for place in causes.statements(working) if graph.statements[place].changes]
    return bool(making) and making[-1] in graph.upstream(later.roots)
