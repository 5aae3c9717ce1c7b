"""A student's own pages: the assignment, handing it in, the feedback, and asking for a review."""

from datetime import timedelta
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from flask import Blueprint, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...marking import regrade_requests
from ...marking.answers import Answer, answer_of
from ...pages.feedback import feedback_content
from ...release.files import SELF_CHECK_FILE
from ...server.grade_cache import GradeCache
from ...server.links import lend
from ...store.facts import Attempt, Role
from ...store.scores import Score
from ...store.student_grades import StudentGrade
from ...submissions.late_cost import late_cost, slip_days_left
from ...submissions.on_site import MAX_MB, SubmissionWindow
from ...submissions.problems import Problem, file_notes, problem_of, problem_of_attempt
from ...submissions.project_uploads import MAX_PROJECT_FILES, MAX_UNZIPPED_MB
from ...submissions.student_view import as_seen, held_back_until, receipt, visible_exchanges
from ...sync.feedback import has_page, with_cells
from ..context import grade_cache_of, known, me, said, service
from ..guards.access import allow
from ..handouts import clock_fields, send_handout, start_my_clock
from ..replies import done, show
from ..submitting import BODY, my_window, receive

pages = Blueprint("own", __name__, url_prefix="/work/<name>")
LISTED = 20  # attempts
KEY_LASTS = timedelta(days=30)


class ShownAttempt(NamedTuple):
    """What a student's pages say of one attempt."""

    attempt: Attempt
    receipt: str
    submitter: str  # empty unless it is a group's, and we know who sent it
    seen: StudentGrade | None
    problem: Problem | None


@pages.get("")
@allow(Role.STUDENT)
def assignment(name: str) -> Reply:
    grade_cache, state = _opened(name)
    numbered = list(enumerate(state.attempts, 1))[::-1][:LISTED]
    term = grade_cache.term
    return show(
        "assignment_own",
        name=name,
        title=grade_cache.title,
        state=state,
        problem=problem_of(grade_cache.records, state),
        file_notes=file_notes(state.student_grade.result),
        attempts=[(number, _shown(grade_cache, state, each)) for number, each in numbered],
        has_page=has_page(state.student_grade),
        held_back_until=held_back_until(grade_cache.records, state),
        slip_days_left=slip_days_left(term, state),
        late_cost=late_cost(term, name, state, state.days_late),
        warning=state.warning,
        is_suite=name in term.course.assignments,
        has_self_check=(term.course.stage("release") / name / SELF_CHECK_FILE).is_file(),
        is_project=term.course.is_project(name),
        limits={"mb": MAX_MB, "files": MAX_PROJECT_FILES, "unzipped": MAX_UNZIPPED_MB},
        exchanges=visible_exchanges(grade_cache.records, state),
        unconfined=service.unconfined,
        largest=MAX_MB * 10**6,
    )


@pages.get("/release")
@allow(Role.STUDENT, holds_term=False)
def release(name: str) -> Reply:
    return send_handout(name)


@pages.post("/start")
@allow(Role.STUDENT)
def start(name: str) -> Reply:
    _opened(name)
    start_my_clock(name)
    return done(url_for(".assignment", name=name, download="now"))


@pages.get("/clock")
@allow(Role.STUDENT)
def clock(name: str) -> Reply:
    """For the countdown, which must follow the server's clock and any extra time."""
    return clock_fields(_opened(name)[1])


@pages.post("/attempts")
@allow(Role.STUDENT, body=BODY, holds_term=False)
def hand_in(name: str) -> Reply:
    attempt, state = receive(name)
    message = said("own.repeated") if attempt in state.attempts else ""
    return done(url_for(".attempt", name=name, id=attempt.id), message)


@pages.get("/attempts/<int:id>")
@allow(Role.STUDENT)
def attempt(name: str, id: int) -> Reply:
    grade_cache, state = _opened(name)
    shown = _shown(grade_cache, state, _attempt(state, id), cells=True)
    around = {"name": name, "title": grade_cache.title, "state": state, **shown._asdict()}
    around["stalled"] = name in service.graders.stalls
    if not (seen := shown.seen):
        return show("own", **around)
    around["links"] = partial(_asking, name) if seen.work else None
    return show("feedback", frame="own.html", **feedback_content(seen, not seen.work), **around)


@pages.get("/attempts/<int:id>/file")
@allow(Role.STUDENT)
def file(name: str, id: int) -> Reply:
    grade_cache, state = _opened(name)
    found, called = _attempt(state, id), request.args.get("file", "")
    if called not in found.files:
        abort(404)
    stored = grade_cache.term.store.files.of_attempt(grade_cache.term.course, found, called)
    return send_file(stored, "application/octet-stream", True, PurePosixPath(called).name)


@pages.get("/feedback")
@allow(Role.STUDENT)
def feedback(name: str) -> Reply:
    grade_cache, state = _opened(name)
    if state.published and not has_page(state.student_grade):
        return redirect(url_for(".assignment", name=name))
    grade_cache, state = _published(name)
    content = feedback_content(with_cells(grade_cache.records, state.student_grade))
    around = {
        "name": name,
        "title": grade_cache.title,
        "attempt": None,
        "links": partial(_asking, name),
    }
    return show("feedback", frame="own.html", **content, **around)


@pages.route("/review", methods=["GET", "POST"])
@allow(Role.STUDENT)
def review(name: str) -> Reply:
    if request.method == "POST":
        with service.course_state.writing(known(name)):
            grade_cache, state = _published(name)
            text = request.form.get("comment", "").replace("\r\n", "\n").strip()
            regrade_requests.ask(grade_cache.records, _named_answer(grade_cache, state), text)
        return done(url_for(".assignment", name=name), said("own.asked"))
    grade_cache, state = _published(name)
    answer = _named_answer(grade_cache, state)
    exchanges = visible_exchanges(grade_cache.records, state).get(answer.score.verdict.id, [])
    return show(
        "ask",
        name=name,
        title=grade_cache.title,
        answer=answer,
        exchanges=exchanges,
        obstacle=regrade_requests.obstacle(exchanges, answer),
    )


@pages.post("/key")
@allow(Role.STUDENT)
def key(name: str) -> Reply:
    """A link for `hand_in()`, which someone who came from the LMS does not have."""
    store, name = service.course_state.term.store, known(name)
    made = lend(store, me().person, Role.STUDENT, KEY_LASTS)
    store.commit()
    return show("key", name=name, link=made.link)


def _shown(
    grade_cache: GradeCache, state: SubmissionWindow, attempt: Attempt, cells: bool = False
) -> ShownAttempt:
    seen = as_seen(grade_cache.records, state, attempt, cells)
    sender = attempt.submitter if state.student_grade.group else None
    return ShownAttempt(
        attempt=attempt,
        receipt=receipt(attempt),
        submitter=grade_cache.term.roster.name_of(sender) if sender else "",
        seen=seen,
        problem=problem_of_attempt(grade_cache.records, state, attempt, seen),
    )


def _named_answer(grade_cache: GradeCache, state: SubmissionWindow) -> Answer:
    exercise = request.args.get("exercise", "")
    return answer_of(grade_cache.records, state.student_grade, exercise) or abort(404)


def _asking(name: str, score: Score) -> str:
    return url_for(".review", name=name, exercise=score.verdict.id)


def _opened(name: str) -> tuple[GradeCache, SubmissionWindow]:
    state = my_window(grade_cache := grade_cache_of(name))
    return (grade_cache, state) if state.is_listed else abort(404)


def _published(name: str) -> tuple[GradeCache, SubmissionWindow]:
    grade_cache, state = _opened(name)
    return (grade_cache, state) if state.published and has_page(state.student_grade) else abort(404)


def _attempt(state: SubmissionWindow, id: int) -> Attempt:
    return next((each for each in state.attempts if each.id == id), None) or abort(404)
