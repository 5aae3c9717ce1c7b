"""A student's own pages: the assignment, handing it in, the feedback, and asking for a review."""

import io
from datetime import timedelta
from functools import partial
from pathlib import PurePosixPath

from flask import Blueprint, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...archives import zipped
from ...marking import regrade_requests
from ...pages.feedback import feedback_content
from ...server.grade_cache import GradeCache
from ...server.links import lend
from ...store.facts import Attempt, RegradeRequest, Role
from ...store.scores import Score
from ...submissions.on_site import MAX_MB, SubmissionWindow
from ...submissions.project_uploads import MAX_PROJECT_FILES, MAX_UNZIPPED_MB
from ...submissions.student_view import as_seen, receipt
from ...sync.feedback import has_page, with_cells
from ...text.names import is_litter
from ..context import grade_cache_of, known, me, said, service
from ..guards.access import allow
from ..replies import done, show
from ..submitting import BODY, my_window, receive

pages = Blueprint("own", __name__, url_prefix="/work/<name>")
LISTED = 20  # attempts
KEY_LASTS = timedelta(days=30)


@pages.get("")
@allow(Role.STUDENT)
def assignment(name: str) -> Reply:
    grade_cache, state = _opened(name)
    work = state.student_grade.work
    assert work
    numbered = list(enumerate(state.attempts, 1))[::-1][:LISTED]
    return show(
        "assignment_own",
        name=name,
        title=grade_cache.title,
        state=state,
        attempts=[(n, a, receipt(a), as_seen(grade_cache.records, state, a)) for n, a in numbered],
        has_page=has_page(state.student_grade),
        is_withdrawn=not work.attempts
        and not work.owners.isdisjoint(grade_cache.records.withdrawn),
        is_suite=name in grade_cache.term.course.assignments,
        is_project=grade_cache.term.course.is_project(name),
        limits={"mb": MAX_MB, "files": MAX_PROJECT_FILES, "unzipped": MAX_UNZIPPED_MB},
        threads=regrade_requests.threads(grade_cache.records.of(RegradeRequest, *work.person.ids)),
        unconfined=service.unconfined,
        largest=MAX_MB * 10**6,
    )


@pages.get("/release")
@allow(Role.STUDENT)
def release(name: str) -> Reply:
    """What `residuo release` wrote, or else nbgrader."""
    grade_cache, state = _opened(name)
    folder = grade_cache.term.course.stage("release") / name
    if not state.has_opened:
        abort(404)
    if (archive := folder.with_name(f"{name}.zip")).is_file():
        return send_file(archive, as_attachment=True)
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    listed = {f.relative_to(folder.parent): f for f in files}
    content = zipped({n.as_posix(): f.read_bytes() for n, f in listed.items() if not is_litter(n)})
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"{name}.zip")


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
    found = _attempt(state, id)
    seen = as_seen(grade_cache.records, state, found, cells=True)
    around = {"name": name, "title": grade_cache.title, "state": state, "attempt": found}
    around |= {"receipt": receipt(found), "stalled": name in service.graders.stalls}
    if not seen:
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
    grade_cache, state = _published(name)
    id, person = request.args.get("exercise"), grade_cache.term.roster.person(me().person)
    score = next((s for s in state.student_grade.scores if s.verdict.id == id), None) or abort(404)
    if request.method == "POST":
        with service.course_state.writing(name):
            text = request.form.get("comment", "").replace("\r\n", "\n").strip()
            regrade_requests.ask(grade_cache.records, person, score.verdict.id, text)
        return done(url_for(".assignment", name=name), said("own.asked"))
    thread = regrade_requests.thread_of(grade_cache.records, person, score.verdict.id)
    waits = regrade_requests.is_open(thread)
    return show("ask", name=name, title=grade_cache.title, score=score, thread=thread, waits=waits)


@pages.post("/key")
@allow(Role.STUDENT)
def key(name: str) -> Reply:
    """A link for `hand_in()`, which someone who came from the LMS does not have."""
    store, name = service.course_state.term.store, known(name)
    made = lend(store, me().person, Role.STUDENT, KEY_LASTS)
    store.commit()
    return show("key", name=name, link=made.link)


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
