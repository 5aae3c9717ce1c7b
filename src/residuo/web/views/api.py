"""Handing in from a program. docs/handing-in.md describes it, and scripts depend on it."""

from dataclasses import replace
from datetime import UTC, datetime

from flask import Blueprint, abort, g
from flask.typing import ResponseReturnValue as Reply

from ...messages import wording
from ...pages.items import as_item
from ...store.facts import Role
from ...submissions.on_site import window
from ...submissions.student_view import as_seen, receipt
from ..context import grade_cache_of, me, said, service
from ..guards.access import allow
from ..submitting import BODY, my_window, page_of, receive

pages = Blueprint("api", __name__, url_prefix="/api")


@pages.get("/assignments/<name>")
@allow(Role.STUDENT)
def assignment(name: str) -> Reply:
    state = my_window(grade_cache_of(name))
    due = state.student_grade.due
    return {
        "open": not state.barred,
        "due": due and due.isoformat(),
        "attempts_left": state.left,
        "notice": said("own.needs_acceptance") if state.needs_acceptance else "",
    }


@pages.post("/assignments/<name>/attempts")
@allow(Role.STUDENT, body=BODY, holds_term=False)
def hand_in(name: str) -> Reply:
    attempt, state = receive(name)
    at = attempt.recorded.astimezone(state.policy.zone or UTC)
    text = said("own.received", when=f"{at:%Y-%m-%d %H:%M:%S %Z}", receipt=receipt(attempt))
    repeated = attempt in state.attempts
    if repeated:
        text = f"{said('own.repeated')} {text}"
    is_practice = attempt not in state.counted if repeated else state.is_practice
    needs_acceptance = attempt in state.unaccepted if repeated else state.needs_acceptance
    if is_practice:
        text += " " + said("own.was_practice")
    elif needs_acceptance:
        text += " " + said("own.was_after_publication")
    reply = {
        "repeated": repeated,
        "id": attempt.id,
        "receipt": receipt(attempt),
        "received": at.isoformat(),
        "counts": not is_practice and not needs_acceptance,
        "page": page_of(attempt),
        "said": text,
    }
    return reply, 202


@pages.get("/attempts/<int:id>")
@allow(*Role)
def attempt(id: int) -> Reply:
    """Another student's is not found. Staff see any, whole."""
    grade_cache = next(
        (b for b in service.course_state.grade_caches() if id in b.records.attempts), None
    ) or abort(404)
    records, found = grade_cache.records, grade_cache.records.attempts[id]
    if me().role is not Role.STUDENT:
        state = window(grade_cache.term, records, grade_cache.own(found.owner), datetime.now(UTC))
        state = replace(state, published=True, unaccepted=())
    elif found not in (state := my_window(grade_cache)).attempts:
        abort(404)
    if seen := as_seen(records, state, found):
        return {"state": "done", "result": as_item(seen, wording(g.language))}
    run = records.queued(found)
    running = run and run.id in service.graders.queue.running
    return {"state": "running" if running else "queued", "result": None}
