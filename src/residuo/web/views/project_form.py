"""Making a project on the site, and changing its brief, its files or its points."""

import tempfile
from pathlib import Path

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...contents import FileOnDisk
from ...course.folder import Course
from ...course.solved.data import MAX_MB
from ...errors import UsageError
from ...release.drafts.draft import DraftFolder
from ...store.facts import Role
from ...text.numbers import read_points
from .. import task_pages
from ..context import known, said, service
from ..guards.access import FORM, allow
from ..replies import done, show
from .drafts import as_name

pages = Blueprint("project_form", __name__)


@pages.get("/new-project")
@pages.get("/assignments/<name>/brief")
@allow(Role.TEACHER)
def form(name: str | None = None) -> Reply:
    _course_with(name)
    return show("draft_project", name=name, largest=MAX_MB * 10**6)


@pages.post("/new-project")
@pages.post("/assignments/<name>/brief")
@allow(Role.TEACHER, body=MAX_MB * 10**6 + FORM, holds_term=False)
def save(name: str | None = None) -> Reply:
    """It runs no code, so it needs no task. Students see nothing of it before a release."""
    from ...course.projects import MOST_POINTS, make_project  # it would slow the site's start

    course, typed = _course_with(name), request.form.get("points", "").strip()
    points = read_points(typed, 0, MOST_POINTS)
    if typed and not points:
        raise UsageError(said("project_form.bad_points"))
    if not name:
        name = as_name(request.form.get("name", ""))
        if name in course.every_assignment or DraftFolder(course, name).exists:
            raise UsageError(said("draft.taken", name=name))
    with tempfile.TemporaryDirectory(prefix="residuo-") as scratch:
        briefs = task_pages.keep(task_pages.uploads("brief")[:1], Path(scratch, "brief"))
        data = task_pages.keep(task_pages.uploads("data"), Path(scratch, "data"))
        files = {path.name: FileOnDisk(path) for path in data}
        make_project(course, name, points, briefs[0] if briefs else None, files)
    return done(url_for("assignment.overview", name=name), said("project_form.saved"))


def _course_with(project: str | None) -> Course:
    course = service.course_state.term.course
    return course if not project or course.is_project(known(project)) else abort(404)
