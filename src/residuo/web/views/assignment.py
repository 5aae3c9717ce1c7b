"""An assignment's own page, and what a teacher brings to it and takes from it."""

import shutil
from functools import partial

from flask import Blueprint, abort, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...lms.downloads.files import MAX_BYTES
from ...store.facts import Role
from ...workflows import publishing
from ...workflows.export import Export
from ...workflows.links import STAFF
from ...workflows.serving import errands as work
from ...workflows.serving.progress import progress, reasons
from .. import errands
from ..context import board_of, known, me, said, service
from ..dates import date_fields, save_dates, zones
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("assignment", __name__, url_prefix="/assignments/<name>")
HELD_SHOWN = 5
OVERVIEW = "assignment.overview"
FILES = {"xlsx": "scores.xlsx", "csv": "scores.csv", "feedback": "feedback.zip"}


@pages.get("")
@allow(*STAFF)
def overview(name: str) -> Reply:
    board, term = board_of(name), service.live.term
    shown = errands.to_show(name, "handins", "release", "export", "sheet", "upkeep")
    stall = service.graders.stalls.get(name)
    return show(
        "assignment",
        board=board,
        progress=(found := progress(board)),
        held=[(each, reasons(each)) for each in found.held[:HELD_SHOWN]],
        errands=shown,
        stall=stall and stall.cause,
        is_suite=name in term.course.assignments,
        dates=date_fields(board),
        zones=zones(),
        has_worksheet=bool(term.store.recall(work.worksheet_memo(name))),
        largest=MAX_BYTES,
    )


@pages.post("/release")
@allow(Role.TEACHER)
def release(name: str) -> Reply:
    making = partial(work.release, known(name), service.jobs)
    return errands.send(errands.begin("release", name), making, OVERVIEW, name=name)


@pages.get("/release")
@allow(*STAFF)
def released(name: str) -> Reply:
    archive = service.live.term.course.stage("release") / f"{known(name)}.zip"
    return send_file(archive, as_attachment=True) if archive.is_file() else abort(404)


@pages.post("/handins")
@allow(Role.TEACHER, body=MAX_BYTES, holds_term=False)
def handins(name: str) -> Reply:
    """With no files, it grades what is already in."""
    errand, files = errands.begin("handins", known(name)), errands.uploads("files")
    tables = [file for file in files if (file.filename or "").lower().endswith((".csv", ".xlsx"))]
    if tables[1:]:
        raise UsageError(said("handins.two_tables"))
    others = [file for file in files if file not in tables]
    paths = errands.keep(others, folder := errand.folder / name) if len(others) > 1 else []
    source = folder if paths else next(iter(errands.keep(others, errand.folder)), None)
    given = work.Delivery(
        source,
        next(iter(errands.keep(tables, errand.folder)), None),
        request.form.get("title", "").strip(),
        "on_time" in request.form,
        "regroup" in request.form,
    )
    return errands.send(errand, partial(work.take_in, name, given), OVERVIEW, name=name)


@pages.post("/export")
@allow(Role.TEACHER)
def export(name: str) -> Reply:
    errand = errands.begin("export", known(name))
    out = errand.folder / f"{name}-{FILES.get(request.form.get('kind', '')) or abort(400)}"
    return errands.send(errand, partial(work.write_file, name, Export(out)), OVERVIEW, name=name)


@pages.post("/worksheet")
@allow(Role.TEACHER, body=errands.TABLE)
def worksheet(name: str) -> Reply:
    """The one that came with the download, unless another is given."""
    errand, store = errands.begin("export", known(name)), service.live.term.store
    [sheet] = errands.keep(errands.uploads("sheet")[:1], errand.folder) or [
        errand.folder / "worksheet.csv"
    ]
    if not sheet.exists():
        if not (digest := store.recall(work.worksheet_memo(name))):
            raise UsageError(said("return.no_worksheet"))
        shutil.copyfile(store.file(digest), sheet)
    out = errand.folder / "filled" / f"{name}-grades.csv"
    options = Export(out, sheet, request.form.get("title", "").strip() or None)
    return errands.send(errand, partial(work.write_file, name, options), OVERVIEW, name=name)


@pages.post("/publish")
@allow(Role.TEACHER)
def publish(name: str) -> Reply:
    with service.live.writing(known(name)) as board:
        if "undo" in request.form:
            publishing.withhold(board.ledger, me().person)
        else:
            publishing.publish(board.term, board.ledger, board.standings, me().person)
        message = said("return.published" if board.ledger.published else "return.withheld")
        message = " ".join([message, *(remark.text for remark in board.term.remarks)])
    return done(url_for(OVERVIEW, name=name), message)


@pages.post("/dates")
@allow(Role.TEACHER)
def dates(name: str) -> Reply:
    save_dates(board_of(name))
    return done(url_for(OVERVIEW, name=name), said("dates.saved"))
