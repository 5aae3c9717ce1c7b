"""Reviewing many answers at once: those with one fault, or with one item of the rubric."""

from collections import defaultdict

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...marking.answers import TAKEN_BACK, Answer, give, grouped
from ...marking.manual_scores import Changes
from ...server.links import STAFF
from ...server.progress import is_held, reasons
from ..context import grade_cache_of, known, me, said, service, signer
from ..faults import Stale
from ..forms import exercise_of, overtaken, require_own, shown_answers, typed_comment, typed_score
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("review", __name__, url_prefix="/assignments/<name>")


@pages.get("/review")
@allow(*STAFF)
def groups(name: str) -> Reply:
    grade_cache, exercises = grade_cache_of(name), []
    grader = grade_cache.records.grader
    verdicts = grader.blank.exercises if grader else ()
    for verdict in verdicts:
        alike: dict[str, list[Answer]] = defaultdict(list)
        for each in grade_cache.answers(verdict.id).values():
            if each.fault and each.is_open:
                alike[each.fault].append(each)
        exercises.append((verdict, sorted(alike.values(), key=len, reverse=True)))
    held = [(each, reasons(each)) for each in grade_cache.student_grades if is_held(each)]
    graded = any(each.run for each in grade_cache.student_grades)
    return show("review", grade_cache=grade_cache, exercises=exercises if graded else [], held=held)


@pages.get("/answers")
@allow(*STAFF)
def answers(name: str) -> Reply:
    grade_cache = grade_cache_of(name)
    exercise, fault, key = (
        exercise_of(grade_cache),
        request.args.get("fault"),
        request.args.get("item", 0, int),
    )
    rubric = grade_cache.records.rubric(exercise.id)
    found = [
        each
        for each in grade_cache.answers(exercise.id).values()
        if each.is_open
        and fault in (None, each.fault)
        and (not key or key in [item.key for item in each.score.items])
    ]
    return show(
        "answers",
        grade_cache=grade_cache,
        exercise=exercise,
        answer_groups=sorted(grouped(found), key=len, reverse=True),
        count=len(found),
        waiting=sum(each.waits for each in found),
        verdict=found[0].score.verdict if fault and found else None,
        item=next(iter(rubric.chosen([key])), None) if rubric else None,
    )


@pages.post("/answers")
@allow(*STAFF)
def save(name: str) -> Reply:
    """What is left empty stays as each answer has it."""
    with service.course_state.writing(known(name)) as grade_cache:
        shown = shown_answers(grade_cache.answers(exercise_of(grade_cache).id), "answer")
        chosen, changes = list(shown.values()), Changes()
        if (points := typed_score(min(each.score.maximum for each in chosen))) is not None:
            changes |= {"score": points, "extra": 0}
        if comment := typed_comment():
            changes["comment"] = comment
        if not (changes := TAKEN_BACK if "undo" in request.form else changes):
            raise UsageError(said("answers.nothing"))
        if changes is TAKEN_BACK:
            require_own(chosen)
        if late := overtaken(shown, changes):
            people = ", ".join(sorted({signer(each.mark.author) for each in late if each.mark}))
            raise Stale(said("answers.conflict", n=len(late), people=people))
        give(grade_cache.records, chosen, changes, me().person)
    message = said(
        "answers.taken_back" if "undo" in request.form else "answers.saved", n=len(chosen)
    )
    return done(url_for(".answers", name=name, **request.args), message)  # type: ignore[arg-type]
