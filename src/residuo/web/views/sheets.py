"""Written answers out as a workbook, and their scores back in."""

import io
import shutil

from flask import Blueprint, abort, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...store.facts import Role
from ...workflows.links import STAFF, staff_name
from ...workflows.serving.clerk import Outcome
from ...workflows.serving.progress import progress
from ...workflows.sheets.reading import read_sheet, take_scores
from ...workflows.sheets.writing import write_sheet
from .. import errands
from ..context import board_of, known, me, service
from ..guards.access import allow
from ..replies import done

pages = Blueprint("sheets", __name__, url_prefix="/assignments/<name>")


@pages.get("/sheet")
@allow(*STAFF)
def download(name: str) -> Reply:
    board = board_of(name)
    written = [q.verdict.id for q in progress(board).questions if q.verdict.written]
    chosen = [id for id in written if request.args.get("exercise") in (None, "", id)]
    content = write_sheet(board.ledger, board.answers, chosen)
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"{name}-answers.xlsx")


@pages.post("/sheet")
@allow(*STAFF, body=errands.TABLE, holds_term=False)
def upload(name: str) -> Reply:
    """Only a teacher can sign it with another's name."""
    errand, signed = errands.begin("sheet", known(name)), request.form.get("author", "").strip()
    author = staff_name(signed) if signed and me().role is Role.TEACHER else me().person
    try:
        [file] = errands.keep(errands.uploads("sheet")[:1], errand.folder) or abort(400)
        table, columns = read_sheet(file)
    finally:
        shutil.rmtree(errand.folder, ignore_errors=True)
    with service.live as live, live.writing(name) as board:
        remarks = take_scores(board.ledger, board.answers, table, columns, f"{author} (xlsx)")
    service.clerk.report(errand, Outcome(tuple(remarks)))
    return done(url_for("assignment.overview", name=name, errand=errand.id))
