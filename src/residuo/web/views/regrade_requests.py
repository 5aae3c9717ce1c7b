"""Students' requests for a review, and the staff's replies."""

from dataclasses import dataclass

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...judge.results import Guide
from ...marking.answers import Answer, answer_of, give
from ...marking.regrade_requests import (
    Exchange,
    Thread,
    add_reply,
    exchanges,
    is_open,
    thread_of,
)
from ...server.grade_cache import GradeCache
from ...server.links import STAFF
from ...server.progress import request_threads
from ...store.facts import RegradeRequest, Rubric
from ...store.student_grades import StudentGrade
from ..context import grade_cache_of, me, said, writing
from ..faults import Stale
from ..forms import typed_comment, typed_points, typed_score
from ..guards.access import allow
from ..replies import done, show
from ..section_filter import listed

pages = Blueprint("appeals", __name__, url_prefix="/assignments/<name>")
ANSWERED, WAITING = 30, 100  # that a page shows


@dataclass(frozen=True)
class Card:
    """All that staff need in order to reply to one student about one exercise."""

    last: RegradeRequest
    exchanges: list[Exchange]  # with those of their group
    student_grade: StudentGrade
    answer: Answer | None
    guide: Guide
    rubric: Rubric | None
    version: str


@pages.get("/requests")
@allow(*STAFF, by_section=True)
def queue(name: str) -> Reply:
    grade_cache = listed(grade_cache_of(name))
    every = sorted(request_threads(grade_cache), key=lambda thread: thread[-1].id)
    waiting, answered = [t for t in every if is_open(t)], [t for t in every if not is_open(t)]
    cards = []
    shown: set[RegradeRequest] = set()  # a group's answered requests need only one card
    for thread in (*waiting[:WAITING], *answered[::-1][:ANSWERED]):
        if is_open(thread) or not shown.issuperset(each for each in thread if not each.author):
            cards.append(card := _card(grade_cache, thread))
            shown.update(exchange.request for exchange in card.exchanges)
    return show("requests", grade_cache=grade_cache, cards=cards, waiting=len(waiting))


@pages.post("/requests")
@allow(*STAFF, by_section=True)
def reply(name: str) -> Reply:
    with writing(name) as grade_cache:
        records, exercise = grade_cache.records, request.args["exercise"]
        student_grade = grade_cache.own(request.args["student"])
        assert student_grade.work
        thread = thread_of(records, student_grade.work.person, exercise) or abort(404)
        answer, text = answer_of(records, student_grade, exercise), typed_comment()
        if not text:
            raise UsageError(said("requests.no_text"))
        regraded = answer if answer and _changes_score(answer) else None
        if regraded or (thread[-1].author, thread[-1].text) != (me().person, text):
            if request.form.get("version") != _version(thread, answer):
                raise Stale(said("requests.changed"))
            if regraded:
                if not (changes := typed_points(records, regraded)):
                    raise UsageError(said("requests.no_score"))
                give(records, [regraded], changes, me().person)
            now = answer_of(records, grade_cache.own(student_grade.student), exercise)
            add_reply(records, thread, me().person, text, _points(answer), _points(now))
    return done(url_for(".queue", name=name), said("requests.replied"))


def _card(grade_cache: GradeCache, thread: Thread) -> Card:
    records, last = grade_cache.records, thread[-1]
    student_grade = grade_cache.own(last.person)
    assert student_grade.work
    answer = answer_of(records, student_grade, last.exercise)
    return Card(
        last=last,
        exchanges=exchanges(records, student_grade.work).get(last.exercise, []),
        student_grade=student_grade,
        answer=answer,
        guide=records.guide(last.exercise),
        rubric=records.rubric(last.exercise),
        version=_version(thread, answer),
    )


def _version(thread: Thread, answer: Answer | None) -> str:
    return f"{thread[-1].id} {answer and answer.version}"


def _points(answer: Answer | None) -> float | None:
    return answer.score.points if answer else None


def _changes_score(answer: Answer) -> bool:
    """Whether the form has other items ticked than the answer has, or another score typed."""
    score = answer.score
    items = {item.key for item in score.items if score.by_hand}
    is_same_score = typed_score(score.maximum) in (None, score.points)
    return not is_same_score or set(request.form.getlist("item", int)) != items
