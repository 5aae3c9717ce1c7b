"""The first page: for staff, where each assignment stands; for a student, their own."""

from flask import Blueprint
from flask.typing import ResponseReturnValue as Reply

from ...course.confinement import way_out
from ...store.facts import Role
from ...workflows.lti.overview import attention
from ...workflows.serving.progress import progress
from ..context import me, service
from ..guards.access import allow
from ..handing import my_window
from ..replies import show

pages = Blueprint("home", __name__)


@pages.get("/")
@allow(*Role)
def home() -> Reply:
    boards, roster = service.live.boards(), service.live.term.roster
    if me().role is Role.STUDENT:
        states = [(board, my_window(board)) for board in boards]
        listed = [(b, s) for b, s in states if s.is_listed]
        listed.sort(key=lambda each: (not each[1].standing.due, each[1].standing.due))
        return show("mine", name=roster.name_of(me().person), assignments=listed)
    return show(
        "home",
        assignments=[*map(progress, boards)],
        enrolled=len(roster.enrolled),
        lms=attention(service.live.term),
        way_out=service.unconfined and way_out(service.unconfined),
    )
