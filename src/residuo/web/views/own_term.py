"""A student's own term so far. It rests on published grades alone, so it tells of no other."""

from flask import Blueprint
from flask.typing import ResponseReturnValue as Reply

from ...store.facts import Role
from ...store.term_grades import (
    DEFAULT_SCALE,
    has_time_left,
    has_weights,
    lacking_weight,
    term_grade,
)
from ...submissions.problems import problem_of
from ..assignment_order import own_assignments
from ..context import grade_cache_of, grade_caches, me, service
from ..guards.access import allow
from ..replies import show

pages = Blueprint("own_term", __name__)


@pages.get("/my-term")
@allow(Role.STUDENT)
def so_far() -> Reply:
    term, assignments = service.course_state.term, own_assignments(grade_caches())
    settings, person = term.course.settings, term.roster.person(me().person)
    published = {each.name: state for each, state in assignments if state.published}
    grades = {name: state.student_grade for name, state in published.items()}
    not_due = [name for name, s in published.items() if has_time_left(s.schedule, s.policy, s.now)]
    used = term.slip_days(for_student=True).used_by(person) if settings.slip_days else {}
    return show(
        "own_term",
        assignments=[(each, state, problem_of(each.records, state)) for each, state in assignments],
        grade=term_grade(grades, settings, not_due),
        weights={each.name: settings.of(each.name).weight for each, _ in assignments},
        has_weights=has_weights(settings),
        lacks_weights=bool(lacking_weight(settings, grades)),
        scale=settings.scale or DEFAULT_SCALE,
        drop_lowest=settings.drop_lowest,
        allowance=settings.slip_days,
        slip_days=[(grade_cache_of(name).title, days) for name, days in used.items()],
    )
