"""The first page: for staff, where each assignment stands; for a student, their own."""

from flask import Blueprint
from flask.typing import ResponseReturnValue as Reply

from ...course.confinement import way_out
from ...release.drafts.draft import unreleased_drafts
from ...server.progress import progress
from ...store.facts import Role
from ...submissions.problems import problem_of
from ...submissions.student_view import visible_exchanges
from ..assignment_order import class_dates, in_class_order, own_assignments
from ..context import grade_caches, me, service
from ..guards.access import allow
from ..replies import show
from ..section_filter import listed

pages = Blueprint("home", __name__)


@pages.get("/")
@allow(*Role, by_section=True)
def home() -> Reply:
    roster = service.course_state.term.roster
    if me().role is Role.STUDENT:
        own = [
            (each, state, problem_of(each.records, state), visible_exchanges(each.records, state))
            for each, state in own_assignments(grade_caches())
        ]
        return show("mine", name=roster.name_of(me().person), assignments=own)
    ordered = [listed(each) for each in in_class_order(grade_caches())]
    assignments = [(progress(each), class_dates(each)) for each in ordered]
    return show(
        "home",
        assignments=assignments,
        has_begun=any(each.stage != "new" for each, _ in assignments),
        drafts=unreleased_drafts(service.course_state.term.course),
        enrolled=len(roster.enrolled),
        lms=service.outbox.attention(),
        way_out=service.unconfined and way_out(service.unconfined),
    )
