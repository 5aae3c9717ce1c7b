"""Submitting from a program. docs/reference/http.md describes it, and scripts depend on it."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, abort, g
from flask.typing import ResponseReturnValue as Reply

from ...judge.results import Result, State
from ...messages import wording
from ...pages.items import as_item
from ...selfcheck.saved_work import work_digest
from ...server.section_grades import is_within
from ...store.facts import Role
from ...store.student_grades import StudentGrade
from ...submissions.late_cost import late_cost, slip_days_left
from ...submissions.on_site import SubmissionWindow, clock_time, window
from ...submissions.student_view import as_seen, receipt
from ..context import grade_cache_of, grade_caches, me, said, service
from ..guards.access import allow
from ..handouts import clock_fields, send_handout
from ..submitting import BODY, my_window, page_of, receive

pages = Blueprint("api", __name__, url_prefix="/api")


@pages.get("/assignments/<name>")
@allow(Role.STUDENT, holds_term=False)
def assignment(name: str) -> Reply:
    """All that a student should know before spending an attempt."""
    with service.course_state as course_state:
        course_state.refresh()
        grade_cache = grade_cache_of(name)
        term, state = grade_cache.term, my_window(grade_cache)
        due, days_late = state.student_grade.due, 0 if state.is_practice else state.days_late
        reply: dict[str, Any] = {
            "open": not state.barred,
            "due": due and due.isoformat(),
            "attempts_left": state.left,
            "notice": said("own.needs_acceptance") if state.needs_acceptance else "",
            "practice": said("own.practice") if state.is_practice else "",
            "late": _lateness("hand-in.late", name, state, days_late),
            "slip_days_left": slip_days_left(term, state),
            "warning": state.warning,
            "takes_files": term.course.is_project(name),
            "feedback": state.shows_feedback,
            "last": None,
            **clock_fields(state),
        }
        if not state.attempts:
            return reply
        last = state.attempts[-1]
        awaits_acceptance = last is state.student_grade.to_accept
        is_latest_choice = last is grade_cache.records.counting(last.owner)
        reply["last"] = {
            "received": clock_time(last.recorded, state.policy),
            "files": sorted(last.files.values()),
            "stands": is_latest_choice or awaits_acceptance or state.is_practice,
        }
        digest = last.files.get(f"{name}.ipynb")
    stored = digest and term.store.files.find(digest)  # reading it keeps nobody else waiting
    reply["last"]["work"] = work_digest(stored.read_bytes()) if stored else None
    return reply


@pages.get("/assignments/<name>/release")
@allow(Role.STUDENT, holds_term=False)
def release(name: str) -> Reply:
    return send_handout(name)


@pages.post("/assignments/<name>/attempts")
@allow(Role.STUDENT, body=BODY, holds_term=False)
def hand_in(name: str) -> Reply:
    attempt, state = receive(name)
    policy, due = state.policy, state.student_grade.due
    repeated = attempt in state.attempts
    is_practice = attempt not in state.counted if repeated else state.is_practice
    needs_acceptance = attempt in state.unaccepted if repeated else state.needs_acceptance
    days_late = policy.days_late(attempt.recorded, due) if due and not is_practice else 0
    sentences = [
        said("own.repeated") if repeated else "",
        said("own.received", when=clock_time(attempt.recorded, policy), receipt=receipt(attempt)),
        _lateness("feedback.late", name, state, days_late),
    ]
    if is_practice:
        sentences.append(said("own.was_practice"))
    elif needs_acceptance:
        sentences.append(said("own.was_after_publication"))
    if not state.shows_feedback:
        sentences.append(said("own.no_feedback"))
    reply = {
        "repeated": repeated,
        "id": attempt.id,
        "receipt": receipt(attempt),
        "received": attempt.recorded.astimezone(policy.zone or UTC).isoformat(),
        "counts": not is_practice and not needs_acceptance,
        "feedback": state.shows_feedback,
        "page": page_of(attempt),
        "said": " ".join(filter(None, sentences)),
    }
    return reply, 202


def _lateness(code: str, name: str, state: SubmissionWindow, days: int) -> str:
    """How late an attempt is, in the sentence that `code` names, and what that costs."""
    if not days:
        return ""
    with service.course_state as course_state:
        return f"{said(code, n=days)} {late_cost(course_state.term, name, state, days)}"


@pages.get("/attempts/<int:id>")
@allow(*Role, by_section=True)
def attempt(id: int) -> Reply:
    """Another student's is not found. Staff see any, whole."""
    grade_cache = next((b for b in grade_caches() if id in b.records.attempts), None) or abort(404)
    records, found = grade_cache.records, grade_cache.records.attempts[id]
    if me().role is not Role.STUDENT:
        if not is_within(grade_cache, found.owner):
            abort(404)
        state = window(grade_cache.term, records, grade_cache.own(found.owner), datetime.now(UTC))
        state = replace(state, published=True, unaccepted=())
    elif found not in (state := my_window(grade_cache)).attempts:
        abort(404)
    if seen := as_seen(records, state, found):
        return {"state": "done", "result": as_item(seen, wording(g.language))}
    if records.done(found):
        return {"state": "done", "result": _without_feedback(state)}
    run = records.queued(found)
    running = run and run.id in service.graders.queue.running
    return {"state": "running" if running else "queued", "result": None}


def _without_feedback(state: SubmissionWindow) -> dict[str, Any]:
    """An item with the usual keys, which is the same whatever the attempt holds."""
    grade = state.student_grade
    nothing = Result(assignment=grade.result.assignment, title="", state=State.GRADED, exercises=())
    item = as_item(StudentGrade.unrecorded(grade.shown_id, nothing), wording(g.language))
    return item | {
        "status": "withheld",
        "max_score": grade.maximum,
        "group": grade.group or None,
        "notes": [said("own.no_feedback")],
    }
