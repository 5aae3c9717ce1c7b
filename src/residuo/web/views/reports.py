"""The class report, and the table of the term."""

from collections.abc import Sequence
from functools import partial

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...pages.report import report_content
from ...reports.export import Export
from ...reports.term_table import Row, has_begun, rows_so_far
from ...server.links import STAFF
from ...server.tasks import write_file
from ...store.facts import Role
from ...store.term_grades import DEFAULT_SCALE, has_weights, lacking_weight
from ...term import Term
from .. import task_pages
from ..assignment_order import in_class_order
from ..context import grade_cache_of, said, service
from ..guards.access import allow
from ..moves import reported_moves, reporting_moves
from ..replies import done, show, work_address
from ..section_filter import is_listed, listed
from ..term_settings import save_term_settings, term_fields

pages = Blueprint("reports", __name__)


@pages.get("/assignments/<name>/report")
@allow(*STAFF, by_section=True)
def report(name: str) -> Reply:
    grade_cache = listed(grade_cache_of(name))
    content = report_content(grade_cache.title, grade_cache.student_grades)
    return show(
        "report", frame="class.html", grade_cache=grade_cache, links=work_address, **content
    )


@pages.get("/term")
@allow(*STAFF, by_section=True)
def term() -> Reply:
    """The table is made for the whole class, and then narrowed to what the visitor asked to see."""
    term, settings = service.course_state.term, service.course_state.term.course.settings
    assignments = in_class_order(service.course_state.grade_caches())
    begun = [each for each in assignments if has_begun(each.records, each.student_grades)]
    table = rows_so_far(term, {each.records: each.student_grades for each in begun})
    rows = [row for row in table if is_listed(term.roster.person(row.who.student))]
    return show(
        "term",
        assignments=assignments,
        begun=begun,
        rows=rows,
        slip_days_left=_slip_days_left(term, rows),
        settings=settings,
        scale=settings.scale or DEFAULT_SCALE,
        has_weights=has_weights(settings),
        lacking=lacking_weight(settings, [each.name for each in begun]),
        fields=term_fields(term.course),
        tasks=reported_moves() + [task for task in [task_pages.asked_for("export")] if task],
    )


def _slip_days_left(term: Term, rows: Sequence[Row]) -> dict[str, int]:
    """By student. Empty in a course that gives none."""
    if not term.course.settings.slip_days:
        return {}
    slip_days, students = term.slip_days(), (row.who.student for row in rows)
    return {student: slip_days.left(term.roster.person(student)) for student in students}


@pages.post("/term/settings")
@allow(Role.TEACHER)
def save_settings() -> Reply:
    with reporting_moves() as task:
        save_term_settings(service.course_state.term.course)
    return done(url_for(".term", task=task.id), said("dates.saved"))


@pages.post("/term")
@allow(Role.TEACHER)
def export() -> Reply:
    task = task_pages.begin("export")
    out = task.folder / ("term.csv" if request.form.get("kind") == "csv" else "term.xlsx")
    return task_pages.send(task, partial(write_file, None, Export(out)), ".term")
