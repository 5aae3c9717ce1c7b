"""Taking a student's submission, from their page or from the API."""

from datetime import UTC, datetime
from pathlib import PurePath

from flask import abort, request, url_for

from ..course.folder import Course
from ..server.grade_cache import GradeCache
from ..store.facts import Attempt
from ..submissions.on_site import (
    MAX_FILES,
    MAX_MB,
    Refusal,
    SubmissionWindow,
    hand_in,
    read_notebooks,
    window,
)
from ..submissions.project_uploads import project_files
from ..text.names import is_notebook
from .context import address, known, me, said, service
from .guards.access import FORM
from .task_pages import called, uploads

BODY = MAX_MB * 10**6 + FORM
ARRIVED = "residuo.arrived"  # in a request's environment: when its last byte came


def my_window(grade_cache: GradeCache, now: datetime | None = None) -> SubmissionWindow:
    return window(
        grade_cache.term,
        grade_cache.records,
        grade_cache.own(me().person),
        now or datetime.now(UTC),
    )


def receive(name: str) -> tuple[Attempt, SubmissionWindow]:
    """Stores the request's files as an attempt, and returns once they are safe.

    The attempt is timed and judged by when it arrived, however long it has waited since.
    """
    course, name = service.course_state.term.course, known(name)
    if service.unconfined:
        abort(503, said("own.unconfined"))
    files = _project(name) if course.is_project(name) else _notebooks(course, name)
    cells = read_notebooks(course, name, files)
    agreed = request.values.get("late") == "yes"
    with service.course_state as course_state, course_state.writing(name) as grade_cache:
        state = my_window(grade_cache, request.environ[ARRIVED])
        attempt = hand_in(grade_cache.term, grade_cache.records, state, files, cells, agreed)
    service.graders.wake()
    return attempt, state


def _notebooks(course: Course, name: str) -> dict[str, bytes]:
    given, is_suite = uploads("notebook"), name in course.assignments
    files = {f"{name}.ipynb" if is_suite else _named(called(f)): f.read() for f in given}
    if not files or len(files) < len(given) or len(files) > MAX_FILES:
        raise Refusal("unreadable", said("own.one_file" if is_suite else "own.some_files"))
    if sum(map(len, files.values())) > MAX_MB * 10**6:
        abort(413)
    return files


def _project(name: str) -> dict[str, bytes]:
    """The field does not matter, so that no data file is left out for coming in another."""
    given = [(f.filename or "", f.read()) for field in request.files for f in uploads(field)]
    if sum(len(content) for _, content in given) > MAX_MB * 10**6:
        abort(413)
    return project_files(name, given)


def _named(file: str) -> str:
    return file if is_notebook(PurePath(file)) else f"{file}.ipynb"


def page_of(attempt: Attempt) -> str:
    path = url_for("own.attempt", name=attempt.assignment, id=attempt.id)
    return address.url + path.removeprefix(request.script_root)
