"""Showing a page, and answering a form. Our script posts forms, so that a failure loses nothing."""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

import flask
from flask import (
    current_app,
    flash,
    g,
    get_flashed_messages,
    jsonify,
    make_response,
    redirect,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from jinja2 import Environment
from werkzeug import Response

from ..messages import wording
from ..pages.document import environment, filled
from ..selfcheck.saved_work import SNIPPET
from ..store.facts import Role
from ..store.student_grades import StudentGrade
from ..submissions.on_site import is_released
from ..submissions.sections import section_warnings
from ..text.names import is_notebook
from .context import service, signer
from .guards.forgery import csrf_token
from .section_filter import section_filter

WARN_OF_SECTIONS = "home", "assignment", "people", "term"  # the pages that do


class Page(flask.Response):
    """A reply whose template is filled after its view has let go of the term.

    So a template may read what it is given, but must not ask the store or compute a grade.
    """

    def __init__(self, template: str, content: dict[str, Any]) -> None:
        super().__init__(mimetype="text/html")
        self._template, self._content = template, content

    def render(self) -> None:
        template = _environment(g.language).get_template(self._template)
        self.set_data(filled(template, self._content, current_app.extensions["format_elsewhere"]))


def rendered(returned: ResponseReturnValue) -> Response:
    """The reply for what a view has returned, with its page filled if it is one."""
    reply = make_response(returned)
    if isinstance(reply, Page):
        reply.render()
    return reply


def show(page: str, **content: Any) -> Page:
    """The page with this template, and with what the site's frame needs."""
    course_state = service.course_state
    is_teacher = bool(g.visitor and g.visitor.role is Role.TEACHER)
    warns = is_teacher and page in WARN_OF_SECTIONS
    around = {
        "visitor": g.visitor,
        "is_teacher": is_teacher,
        "is_staff": bool(g.visitor and g.visitor.role is not Role.STUDENT),
        "course": course_state.folder.name,
        "course_key": current_app.config["COURSE"],
        "faults": dict(course_state.faults) if is_teacher else {},
        "named": session.get("names", False),
        "own_sections": g.get("own_sections"),
        "section_warnings": section_warnings(course_state.term) if warns else [],
        # A fault is shown after its view has let go of the term.
        "section_filter": None if page == "fault" else section_filter(),
        "grade_cache": None,
        "frame": "site.html",
    }
    return Page(f"{page}.html", around | content)


def work_address(student_grade: StudentGrade) -> str:
    page = _work_page(request.script_root, student_grade.result.assignment)
    return f"{page}?student={quote(student_grade.student, safe='')}"


@cache
def _work_page(root: str, assignment: str) -> str:
    """A table of the term has thousands of these."""
    return url_for("students.work", name=assignment)


def landing(role: Role, assignment: str | None) -> str:
    """Where someone starts who came for this assignment, if for any."""
    term = service.course_state.term
    if assignment not in term.course.every_assignment:
        return url_for("home.home")
    if role is not Role.STUDENT:
        return url_for("assignment.overview", name=assignment)
    opened = is_released(term, str(assignment))
    return url_for("own.assignment", name=assignment) if opened else url_for("home.home")


def is_scripted() -> bool:
    return request.headers.get("X-Requested-With") == "fetch" or request.path.startswith("/api/")


def done(location: str, message: str = "") -> Response:
    if message:
        flash(message)
    return jsonify(location=location) if is_scripted() else redirect(location, 303)


@cache
def assets() -> dict[str, bytes]:
    folders = files("residuo.pages") / "styles", files(__package__) / "static"
    return {file.name: file.read_bytes() for folder in folders for file in folder.iterdir()}


@cache
def _version(name: str) -> str:
    return sha256(assets()[name]).hexdigest()[:8]


@cache
def _environment(language: str) -> Environment:
    made = environment(wording(language, "site"), "residuo.web")
    made.filters["signer"] = signer
    made.tests["notebook"] = lambda name: is_notebook(PurePath(name))
    made.globals.update(
        url=url_for,
        asset=lambda name: url_for("entry.asset", file=name, v=_version(name)),
        flashes=get_flashed_messages,
        csrf_token=csrf_token,
        work_address=work_address,
        request=request,
        hand_in_snippet=SNIPPET,
    )
    return made
