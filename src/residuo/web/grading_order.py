"""Which answer a grader is shown next, and where the arrows lead."""

from collections.abc import Hashable
from typing import NamedTuple

from flask import flash, url_for

from ..judge.results import Verdict
from ..marking.answers import Answer
from ..server.grade_cache import GradeCache
from .context import me, said, service, signer

ARRIVING = "arriving"  # the page that holds an answer between its being chosen and being shown


class Neighbours(NamedTuple):
    before: Answer | None
    after: Answer | None  # with none, the next answer that waits


def next_address(grade_cache: GradeCache, exercise: Verdict, after: str = "") -> str:
    """Of the next answer that waits and that nobody else has open, here or in another question."""
    assert grade_cache.records.grader
    exercises = grade_cache.records.grader.blank.exercises
    place = exercises.index(exercise)
    name = grade_cache.name
    if found := _take_next(grade_cache, exercise):
        return url_for(
            "marking.answer",
            name=name,
            exercise=exercise.id,
            answer=found.token,
            after=after or None,
        )
    flash(_why_none_is_left(grade_cache, exercise))
    unfinished = {id for grade in grade_cache.student_grades for id in grade.waiting}
    for other in (*exercises[place + 1 :], *exercises[:place]):
        if other.id in unfinished and (found := _take_next(grade_cache, other)):
            flash(said("mark.next_question"))
            return url_for("marking.answer", name=name, exercise=other.id, answer=found.token)
    return url_for("review.answers", name=name, exercise=exercise.id)


def free_answers(grade_cache: GradeCache, exercise: Verdict) -> list[Answer]:
    """Those that wait, that no colleague has open, and that this grader has not skipped."""
    skipped = service.turns.skipped(me().person, (grade_cache.name, exercise.id))
    return [each for each in _not_with_others(grade_cache, exercise) if each.content not in skipped]


def _not_with_others(grade_cache: GradeCache, exercise: Verdict) -> list[Answer]:
    holders, person = service.turns.holders((grade_cache.name, exercise.id)), me().person
    answers = grade_cache.answers(exercise.id).values()
    return [each for each in answers if each.waits and holders.get(each.content, person) == person]


def _take_next(grade_cache: GradeCache, exercise: Verdict) -> Answer | None:
    question = grade_cache.name, exercise.id
    free = free_answers(grade_cache, exercise)
    if not free:
        service.turns.skipped(me().person, question).clear()
        free = free_answers(grade_cache, exercise)
    if not free:
        return None
    # One that is open in another of their tabs comes last: they may have closed it.
    holders = service.turns.holders(question)
    free = [each for each in free if each.content not in holders] or free
    found = service.text_indexes.written_answers(grade_cache, exercise.id).next_answer(free)
    service.turns.take(me().person, ARRIVING, question, [found.content])
    return found


def _why_none_is_left(grade_cache: GradeCache, exercise: Verdict) -> str:
    holders = service.turns.holders((grade_cache.name, exercise.id))
    waiting = {each.content for each in grade_cache.answers(exercise.id).values() if each.waits}
    if busy := sorted({signer(holders[content]) for content in waiting & holders.keys()}):
        return said("mark.with_others", title=exercise.title, people=", ".join(busy))
    if any(grade_cache.records.queue()):
        return said("mark.grading")
    return said("mark.finished", title=exercise.title)


def neighbours(answers: list[Answer], found: Answer) -> Neighbours:
    """The arrows move through one person's scores, a save at a time, in the order of saving.

    From an answer that waits, that person is the visitor. Automatic scores make one more series.
    """
    author = me().person if found.waits else _author(found)
    series = [each for each in answers if not each.waits and _author(each) == author]
    series.sort(key=lambda each: each.mark.id if each.mark else 0)
    steps: dict[Hashable, Answer] = {}
    for each in series:
        steps.setdefault(_step(each), each)
    stops = list(steps.values())
    place = list(steps).index(_step(found)) if _step(found) in steps else len(stops)
    return Neighbours(
        before=stops[place - 1] if place else None,
        after=stops[place + 1] if place + 1 < len(stops) else None,
    )


def _author(answer: Answer) -> str | None:
    return answer.mark.author if answer.mark and answer.score.by_hand else None


def _step(answer: Answer) -> Hashable:
    return answer.saved_with or answer.likeness
