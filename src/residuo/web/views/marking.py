"""Marking one question for the whole class, an answer at a time."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from flask import Blueprint, abort, flash, redirect, request, session, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...judge.results import Verdict
from ...marking.answers import TAKEN_BACK, Answer, AnswerGroup, answer_of, give, grouped, marks_of
from ...marking.manual_scores import Changes
from ...pages.markup import prose
from ...server.grade_cache import GradeCache
from ...server.links import STAFF
from ...store.facts import ManualScore, Rubric
from ..answer_figures import figures_discussed
from ..context import grade_cache_of, known, me, said, service, signer
from ..faults import Stale
from ..forms import exercise_of, overtaken, require_own, shown_answers, typed_comment, typed_points
from ..guards.access import allow
from ..replies import done, show
from .projects import project_view

pages = Blueprint("marking", __name__, url_prefix="/assignments/<name>")
REUSED = 30  # comments


@pages.get("/mark")
@allow(*STAFF)
def answer(name: str) -> Reply:
    """Shows one answer to mark, or leads to the next one that waits."""
    grade_cache = grade_cache_of(name)
    exercise, token = exercise_of(grade_cache), request.args.get("answer")
    answers, records = grade_cache.answers(exercise.id), grade_cache.records
    if not token:
        return redirect(_next(grade_cache, exercise, ""))
    if not (found := answers.get(token)):
        flash(said("mark.gone"))
        return redirect(_next(grade_cache, exercise, token))
    groups = grouped(each for each in answers.values() if each.is_open or each is found)
    place = next(number for number, group in enumerate(groups) if found in group)
    others = _take_turn(grade_cache, exercise, found)
    cells = records.with_cells(found.attempt, found.student_grade.result).cells
    guide = records.guide(exercise.id)
    to_mark = [each for each in answers.values() if each.is_for_a_person]
    return show(
        "marking",
        grade_cache=grade_cache,
        exercise=exercise,
        guide=guide,
        rubric=records.rubric(exercise.id),
        uses=_item_uses(to_mark),
        answer=found,
        answer_group=[found] if "one" in request.args else groups[place],
        ran=found.score.verdict.ran_in(cells),
        figures=figures_discussed(found, guide, cells),
        project=project_view(grade_cache, found, cells),
        history=_history(grade_cache, found),
        comments=_common_comments(groups),
        holder=others.get(found.content),
        total=len(to_mark),
        waiting=sum(each.waits for each in to_mark),
        before=answers.get(request.args.get("after", ""), groups[place - 1][0]).token,
        after=groups[(place + 1) % len(groups)][0].token,
    )


@pages.get("/mark/next")
@allow(*STAFF)
def skip(name: str) -> Reply:
    grade_cache = grade_cache_of(name)
    return redirect(_next(grade_cache, exercise_of(grade_cache), request.args.get("after", "")))


@pages.post("/mark")
@allow(*STAFF)
def save(name: str) -> Reply:
    with service.course_state.writing(known(name)) as grade_cache:
        exercise = exercise_of(grade_cache)
        shown = shown_answers(grade_cache.answers(exercise.id), "version")
        answers = list(shown.values())
        changes = TAKEN_BACK if "undo" in request.form else _changes(grade_cache, answers[0])
        if changes is TAKEN_BACK:
            require_own(answers)
        if late := overtaken(shown, changes):
            raise Stale(_conflict(late[0]), " ".join(each.version for each in answers), True)
        if member := request.form.get("member"):
            answers = [_alone(grade_cache, answers[0], member)]
        give(grade_cache.records, answers, changes, me().person)
    last = min(each.token for each in answers)
    if "from" in request.args:  # the student's page
        return done(
            url_for("students.work", name=name, student=request.args["from"]),
            said("mark.saved"),
        )
    if "undo" in request.form and last in grade_cache.answers(exercise.id):
        back = url_for(".answer", name=name, exercise=exercise.id, answer=last)
        return done(back, said("mark.taken_back"))
    return done(_next(grade_cache, exercise, last))


@pages.post("/mark/turn")
@allow(*STAFF)
def keep_turn(name: str) -> Reply:
    """An open page says now and then that it still is."""
    grade_cache = grade_cache_of(name)
    exercise = exercise_of(grade_cache)
    found = grade_cache.answers(exercise.id).get(request.args["answer"]) or abort(404)
    _take_turn(grade_cache, exercise, found)
    return "", 204


@pages.post("/mark/preview")
@allow(*STAFF, holds_term=False)
def preview(name: str) -> Reply:
    return {"html": prose(typed_comment())}


def _item_uses(answers: Sequence[Answer]) -> Counter[int]:
    """How many answers have each item of the rubric, by its key."""
    return Counter(item.key for each in answers for item in each.score.items)


def _common_comments(groups: Sequence[AnswerGroup]) -> list[str]:
    """The comments to offer for reuse, the most used first."""
    uses = Counter(group[0].score.comment for group in groups if group[0].score.comment)
    return [text for text, _ in uses.most_common(REUSED)]


def _browser() -> str:
    return str(session.setdefault("browser", secrets.token_hex(8)))


def _take_turn(grade_cache: GradeCache, exercise: Verdict, found: Answer) -> dict[str, str]:
    """Returns who else has which answer open."""
    question = grade_cache.name, exercise.id
    service.turns.take(_browser(), me().person, question, found.content)
    return service.turns.others(_browser(), question)


def _next(grade_cache: GradeCache, exercise: Verdict, after: str) -> str:
    """The address of the next answer that waits, and that nobody else has open."""
    waiting = [
        answer_group[0]
        for answer_group in grouped(a for a in grade_cache.answers(exercise.id).values() if a.waits)
    ]
    others = service.turns.others(_browser(), (grade_cache.name, exercise.id))
    free = [each for each in waiting if each.content not in others]
    # It may be the same person, in a window that they have closed.
    free = free or [each for each in waiting if others[each.content] == me().person]
    place = {"name": grade_cache.name, "exercise": exercise.id}
    if not free:
        busy = ", ".join(sorted({signer(others[each.content]) for each in waiting}))
        flash(
            said("mark.with_others", people=busy)
            if busy
            else said("mark.grading" if any(grade_cache.records.queue()) else "mark.finished")
        )
        return url_for("review.answers", **place)  # type: ignore[arg-type]
    found = next((each for each in free if each.token > after), free[0])
    _take_turn(grade_cache, exercise, found)
    return url_for("marking.answer", answer=found.token, after=after or None, **place)  # type: ignore[arg-type]


def _changes(grade_cache: GradeCache, found: Answer) -> Changes:
    comment = typed_comment()
    if changes := typed_points(grade_cache.records, found):
        return changes | {"comment": comment}
    if found.score.points is None or found.score.by_hand:
        raise UsageError(said("mark.nothing"))
    return {"comment": comment}


def _conflict(found: Answer) -> str:
    assert found.mark
    score = found.score
    points = "–" if score.points is None else f"{score.points:g}"
    details = "; ".join(filter(None, [*(item.text for item in score.items), score.comment]))
    text = said(
        "mark.conflict", author=signer(found.mark.author), points=points, most=f"{score.maximum:g}"
    )
    return f"{text}\n{details}".strip()


def _alone(grade_cache: GradeCache, found: Answer, member: str) -> Answer:
    """One member's part in a group's answer."""
    student_grade = grade_cache.grade_of(member)
    own = student_grade and answer_of(grade_cache.records, student_grade, found.score.verdict.id)
    if not own or own.token != found.token:
        raise UsageError(said("mark.not_member"))
    return replace(own, alone=True)


def _history(
    grade_cache: GradeCache, found: Answer
) -> list[tuple[ManualScore, datetime, list[str]]]:
    """Each mark with its time, and the texts that its items last had."""
    rubrics = grade_cache.records.of(Rubric, found.score.verdict.id)
    texts = {item.key: item.text for rubric in rubrics for item in rubric.items}
    zone = grade_cache.term.policy(grade_cache.records).zone or UTC
    return [
        (mark, mark.recorded.astimezone(zone), [texts[key] for key in mark.items or ()])
        for mark in marks_of(grade_cache.records, found)
    ]
