"""The first page: for staff, where each assignment stands; for a student, their own."""

from flask import Blueprint
from flask.typing import ResponseReturnValue as Reply

from ...course.confinement import way_out
from ...release.drafts.draft import unreleased_drafts
from ...server.progress import progress
from ...store.facts import Role
from ...submissions.problems import problem_of
from ...submissions.student_view import visible_exchanges
from ..context import me, service
from ..guards.access import allow
from ..replies import show
from ..submitting import my_window

pages = Blueprint("home", __name__)


@pages.get("/")
@allow(*Role)
def home() -> Reply:
    grade_caches, roster = service.course_state.grade_caches(), service.course_state.term.roster
    if me().role is Role.STUDENT:
        states = [(grade_cache, my_window(grade_cache)) for grade_cache in grade_caches]
        listed = [
            (each, state, problem_of(each.records, state), visible_exchanges(each.records, state))
            for each, state in states
            if state.is_listed
        ]
        listed.sort(key=lambda each: (not each[1].student_grade.due, each[1].student_grade.due))
        return show("mine", name=roster.name_of(me().person), assignments=listed)
    return show(
        "home",
        assignments=[*map(progress, grade_caches)],
        drafts=unreleased_drafts(service.course_state.term.course),
        enrolled=len(roster.enrolled),
        lms=service.outbox.attention(),
        way_out=service.unconfined and way_out(service.unconfined),
    )
