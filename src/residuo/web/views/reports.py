"""The class report, and the table of the term."""

from functools import partial

from flask import Blueprint, request
from flask.typing import ResponseReturnValue as Reply

from ...pages.report import report_content
from ...store.facts import Role
from ...store.term_grades import wants_grade
from ...workflows.export import Export
from ...workflows.links import STAFF
from ...workflows.serving.errands import write_file
from ...workflows.term_table import has_begun, term_table
from .. import errands
from ..context import board_of, service
from ..guards.access import allow
from ..replies import show, work_address

pages = Blueprint("reports", __name__)


@pages.get("/assignments/<name>/report")
@allow(*STAFF)
def report(name: str) -> Reply:
    board = board_of(name)
    content = report_content(board.title, board.standings)
    return show("report", frame="class.html", board=board, links=work_address, **content)


@pages.get("/term")
@allow(*STAFF)
def term() -> Reply:
    live = service.live
    boards = [board for board in live.boards() if has_begun(board.ledger, board.standings)]
    return show(
        "term",
        boards=boards,
        rows=term_table(live.term, {b.ledger: b.standings for b in boards}) if boards else [],
        graded=wants_grade(live.term.course.settings),
        errands=errands.to_show("", "export"),
    )


@pages.post("/term")
@allow(Role.TEACHER)
def export() -> Reply:
    errand = errands.begin("export")
    out = errand.folder / ("term.csv" if request.form.get("kind") == "csv" else "term.xlsx")
    return errands.send(errand, partial(write_file, None, Export(out)), ".term")
