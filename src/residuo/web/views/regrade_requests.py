"""Students' requests for a review, and the staff's replies."""

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...marking.answers import answer_of, give
from ...marking.regrade_requests import is_open, thread_of, threads
from ...server.links import STAFF
from ...store.facts import RegradeRequest
from ..context import grade_cache_of, known, me, said, service
from ..faults import Stale
from ..forms import typed_comment, typed_score
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("appeals", __name__, url_prefix="/assignments/<name>")
ANSWERED, WAITING = 30, 100  # that a page shows


@pages.get("/requests")
@allow(*STAFF)
def queue(name: str) -> Reply:
    grade_cache = grade_cache_of(name)
    every = sorted(
        threads(grade_cache.records.every(RegradeRequest)), key=lambda thread: thread[-1].id
    )
    waiting, answered = [t for t in every if is_open(t)], [t for t in every if not is_open(t)]
    rows = [
        (thread, found, answer_of(grade_cache.records, found, thread[0].exercise))
        for thread in (*waiting[:WAITING], *answered[::-1][:ANSWERED])
        for found in [grade_cache.own(thread[0].person)]
    ]
    return show("requests", grade_cache=grade_cache, rows=rows, waiting=len(waiting))


@pages.post("/requests")
@allow(*STAFF)
def reply(name: str) -> Reply:
    with service.course_state.writing(known(name)) as grade_cache:
        found, exercise = grade_cache.own(request.args["student"]), request.args["exercise"]
        thread = thread_of(
            grade_cache.records, grade_cache.term.roster.person(found.student), exercise
        ) or abort(404)
        answer, text = answer_of(grade_cache.records, found, exercise), typed_comment()
        if not text:
            raise UsageError(said("requests.no_text"))
        if (thread[-1].author, thread[-1].text) != (me().person, text):
            if request.form.get("version") != f"{thread[-1].id} {answer and answer.version}":
                raise Stale(said("requests.changed"))
            if answer and (points := typed_score(answer.score.maximum)) is not None:
                give(grade_cache.records, [answer], {"score": points, "extra": 0}, me().person)
            whose = thread[0].person
            grade_cache.records.add(
                RegradeRequest(person=whose, exercise=exercise, author=me().person, text=text)
            )
    return done(url_for(".queue", name=name), said("requests.replied"))
