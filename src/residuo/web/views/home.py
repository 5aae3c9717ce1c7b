"""The first page: for staff, where each assignment stands; for a student, their own."""

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue as Reply

from ...pages.feedback import feedback_content
from ...store.facts import Role
from ...workflows.feedback import has_page, with_cells
from ...workflows.serving.progress import progress
from ..context import board_of, me, service
from ..guards.access import allow
from ..replies import show

pages = Blueprint("home", __name__)


@pages.get("/")
@allow(*Role)
def home() -> Reply:
    boards, roster = service.live.boards(), service.live.term.roster
    if me().role is Role.STUDENT:
        published = [(b, b.standing_of(me().person)) for b in boards if b.ledger.published]
        return show(
            "mine", name=roster.name_of(me().person), published=published, has_page=has_page
        )
    return show("home", assignments=[*map(progress, boards)], enrolled=len(roster.enrolled))


@pages.get("/feedback/<name>")
@allow(Role.STUDENT)
def feedback(name: str) -> Reply:
    board = board_of(name)
    found = board.standing_of(me().person)
    if not board.ledger.published or not found or not has_page(found):
        abort(404)
    return show("feedback", frame="own.html", **feedback_content(with_cells(board.ledger, found)))
