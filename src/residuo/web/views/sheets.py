"""Written answers out as a workbook, and their scores back in."""

import io
import shutil

from flask import Blueprint, abort, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...marking.workbooks.reading import read_sheet, take_scores
from ...marking.workbooks.writing import write_sheet
from ...server.links import STAFF, staff_name
from ...server.progress import progress
from ...server.task_runner import Outcome
from ...store.facts import Role
from ...text.names import safe_name
from .. import task_pages
from ..context import grade_cache_of, known, me, service, writing
from ..guards.access import allow
from ..replies import done
from ..section_filter import chosen_section, listed

pages = Blueprint("sheets", __name__, url_prefix="/assignments/<name>")


@pages.get("/sheet")
@allow(*STAFF, by_section=True)
def download(name: str) -> Reply:
    grade_cache = listed(grade_cache_of(name))
    written = [q.verdict.id for q in progress(grade_cache).questions if q.verdict.written]
    chosen = [id for id in written if request.args.get("exercise") in (None, "", id)]
    content = write_sheet(grade_cache.records, grade_cache.answers, chosen)
    called = safe_name("-".join(filter(None, [name, "answers", chosen_section()])) + ".xlsx")
    return send_file(io.BytesIO(content), as_attachment=True, download_name=called)


@pages.post("/sheet")
@allow(*STAFF, body=task_pages.TABLE, holds_term=False, by_section=True)
def upload(name: str) -> Reply:
    """Only a teacher can sign it with another's name."""
    task, signed = task_pages.begin("sheet", known(name)), request.form.get("author", "").strip()
    author = staff_name(signed) if signed and me().role is Role.TEACHER else me().person
    try:
        [file] = task_pages.keep(task_pages.uploads("sheet")[:1], task.folder) or abort(400)
        table, columns = read_sheet(file)
    finally:
        shutil.rmtree(task.folder, ignore_errors=True)
    with service.course_state, writing(name) as grade_cache:
        remarks = take_scores(
            grade_cache.records, grade_cache.answers, table, columns, f"{author} (xlsx)"
        )
    service.task_runner.report(task, Outcome(tuple(remarks)))
    return done(url_for("assignment.overview", name=name, task=task.id))
