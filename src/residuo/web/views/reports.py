"""The class report, and the table of the term."""

from functools import partial

from flask import Blueprint, request
from flask.typing import ResponseReturnValue as Reply

from ...pages.report import report_content
from ...reports.export import Export
from ...reports.term_table import has_begun, term_table
from ...server.links import STAFF
from ...server.tasks import write_file
from ...store.facts import Role
from ...store.term_grades import wants_grade
from .. import task_pages
from ..context import grade_cache_of, service
from ..guards.access import allow
from ..replies import show, work_address

pages = Blueprint("reports", __name__)


@pages.get("/assignments/<name>/report")
@allow(*STAFF)
def report(name: str) -> Reply:
    grade_cache = grade_cache_of(name)
    content = report_content(grade_cache.title, grade_cache.student_grades)
    return show(
        "report", frame="class.html", grade_cache=grade_cache, links=work_address, **content
    )


@pages.get("/term")
@allow(*STAFF)
def term() -> Reply:
    course_state = service.course_state
    grade_caches = [
        grade_cache
        for grade_cache in course_state.grade_caches()
        if has_begun(grade_cache.records, grade_cache.student_grades)
    ]
    return show(
        "term",
        grade_caches=grade_caches,
        rows=term_table(course_state.term, {b.records: b.student_grades for b in grade_caches})
        if grade_caches
        else [],
        graded=wants_grade(course_state.term.course.settings),
        tasks=task_pages.to_show("", "export"),
    )


@pages.post("/term")
@allow(Role.TEACHER)
def export() -> Reply:
    task = task_pages.begin("export")
    out = task.folder / ("term.csv" if request.form.get("kind") == "csv" else "term.xlsx")
    return task_pages.send(task, partial(write_file, None, Export(out)), ".term")
