"""Giving a student their handout, and starting their clock if the assignment is timed."""

from datetime import UTC
from typing import Any

from flask import abort, g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ..release.download import handout_zip
from ..submissions.on_site import Refusal, SubmissionWindow, start_clock
from .context import grade_cache_of, said, service
from .replies import is_scripted
from .submitting import my_window

PREFETCH_HEADERS = "Sec-Purpose", "Purpose", "X-Purpose", "X-Moz"


def send_handout(name: str) -> Reply:
    """The zip is made outside the site's lock, and first, so that a fault costs them no time."""
    with service.course_state as course_state:
        course_state.refresh()
        course, state = course_state.term.course, my_window(grade_cache_of(name))
    if not state.has_opened:
        abort(404)
    if not state.has_handout and not (state.can_start and _is_deliberate()):
        if not is_scripted():
            return redirect(url_for("own.assignment", name=name))
        raise state.barred or Refusal("unstarted", said("clock.unstarted"))
    archive = handout_zip(course, name, state.work)
    if state.can_start:
        start_my_clock(name)
    return send_file(archive, as_attachment=True, download_name=f"{name}.zip")


def _is_deliberate() -> bool:
    """Whether a program of theirs asks for the zip. A browser follows links by itself."""
    is_prefetch = any(header in request.headers for header in PREFETCH_HEADERS)
    return request.method == "GET" and g.bearer and not is_prefetch


def start_my_clock(name: str) -> None:
    """It returns once the start is safely stored."""
    with service.course_state as course_state, course_state.writing(name) as grade_cache:
        start_clock(grade_cache.term, grade_cache.records, my_window(grade_cache))


def clock_fields(state: SubmissionWindow) -> dict[str, Any]:
    """For the API and the countdown. Each is None without a time limit, or before the start."""
    schedule, zone = state.schedule, state.policy.zone or UTC
    limit, started, ends = schedule.time_limit, schedule.started, schedule.ends
    return {
        "minutes": limit and limit.total_seconds() / 60,
        "started": started and started.astimezone(zone).isoformat(),
        "ends": ends and ends.astimezone(zone).isoformat(),
        "seconds_left": state.seconds_left,
    }
