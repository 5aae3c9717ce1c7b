"""The class in one assignment, and each student's work with what a teacher decides for them."""

from datetime import UTC
from functools import partial
from pathlib import PurePosixPath

from flask import Blueprint, abort, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...judge.reading import MAX_MB
from ...pages.feedback import feedback_content
from ...store.facts import Attempt, Role
from ...store.marks import Score
from ...store.standings import Standing
from ...text.names import is_notebook, plain, safe_name
from ...workflows import marking
from ...workflows.answers import answer_of, give
from ...workflows.feedback import has_page, with_cells
from ...workflows.history import history
from ...workflows.links import STAFF
from ...workflows.serving import errands as work_for
from ...workflows.serving.board import Board
from ...workflows.serving.progress import is_held, reasons
from .. import errands
from ..context import board_of, known, me, said, service
from ..faults import Stale
from ..guards.access import FORM, allow
from ..replies import done, show

pages = Blueprint("students", __name__, url_prefix="/assignments/<name>")


@pages.get("/students")
@allow(*STAFF)
def listing(name: str) -> Reply:
    board = board_of(name)
    standings = sorted(board.standings, key=lambda each: plain(each.name))
    return show(
        "students", board=board, standings=standings, enrolled=bool(board.term.roster.enrolled)
    )


@pages.get("/student")
@allow(*STAFF)
def work(name: str) -> Reply:
    board = board_of(name)
    found, ledger = _standing(board), board.ledger
    zone = board.term.policy(ledger).zone or UTC

    def links(score: Score) -> str:
        answer = answer_of(ledger, found, score.verdict.id)
        place = {
            "exercise": score.verdict.id,
            "answer": answer and answer.token,
            "from": found.student,
        }
        return url_for("marking.answer", name=name, one=1, **place)  # type: ignore[arg-type]

    assert found.work
    owners = found.work.owners
    around = {
        "others": [a for a in ledger.of(Attempt, *owners)[::-1] if a not in found.work.attempts],
        "board": board,
        "standing": found,
        "due": found.due and found.due.astimezone(zone),
        "reasons": reasons(found) if is_held(found) else [],
        "links": links,
        "history": history(board.term, ledger, found.student, None),
    }
    if not has_page(found):
        return show("work", **around)
    return show(
        "feedback", frame="work.html", **feedback_content(with_cells(ledger, found)) | around
    )


@pages.get("/student/file")
@allow(*STAFF)
def file(name: str) -> Reply:
    board, path = board_of(name), request.args.get("file", "")
    attempt = board.ledger.attempts.get(request.args.get("attempt", 0, int)) or abort(404)
    stored = board.term.store.file(attempt.files.get(path) or abort(404))
    called = safe_name(f"{attempt.owner}-{PurePosixPath(path).name}")
    return send_file(stored, "application/octet-stream", True, called)


@pages.post("/student/agree")
@allow(*STAFF)
def agree(name: str) -> Reply:
    """To the automatic scores of a notebook that is in doubt."""
    with service.live.writing(known(name)) as board:
        found = _standing(board)
        if str(found.run) != request.form.get("run"):
            raise Stale(said("mark.changed"))
        for score in (s for s in found.scores if s.points is None and not s.reopened):
            if score.automatic is not None and (
                answer := answer_of(board.ledger, found, score.verdict.id)
            ):
                give(board.ledger, [answer], {"score": score.automatic}, me().person)
    return _back(name, found)


@pages.post("/student/<any(extend, accept, total, excuse):decision>")
@allow(Role.TEACHER)
def decide(name: str, decision: str) -> Reply:
    form, undo = request.form, "undo" in request.form
    with service.live.writing(known(name)) as board:
        found = _standing(board)
        about, when = (
            (board.term, board.ledger, found.student),
            form.get("when", "").replace("T", " "),
        )
        if decision == "extend":
            marking.extend(*about, when)
        elif decision == "accept":
            marking.accept(*about, when)
        elif decision == "total":
            points = marking.TAKE_BACK if undo else form.get("score", "")
            marking.give_total(*about, points, form.get("reason", ""), me().person)
        else:
            marking.excuse(*about, form.get("reason", ""), undo, me().person)
    return _back(name, found)


@pages.post("/student/withdraw")
@allow(Role.TEACHER)
def withdraw(name: str) -> Reply:
    removing = partial(work_for.withdraw, known(name), request.form["owner"])
    return errands.send(errands.begin("handins", name), removing, "assignment.overview", name=name)


@pages.post("/student/count")
@allow(Role.TEACHER, body=MAX_MB * 10**6 + FORM)
def count(name: str) -> Reply:
    """Makes another attempt count, or one of its notebooks, or a mended one."""
    errand, id = errands.begin("handins", name), request.args.get("attempt", 0, int)
    attempt, only = board_of(name).ledger.attempts.get(id) or abort(404), request.form.get("only")
    mended = errands.keep(errands.uploads("notebook")[:1], errand.folder)
    if (only and only not in attempt.files) or not all(map(is_notebook, mended)):
        raise UsageError(said("own.one_file"))
    making = partial(work_for.make_count, name, id, mended[0] if mended else only)
    return errands.send(errand, making, "assignment.overview", name=name)


def _standing(board: Board) -> Standing:
    return board.standing_of(request.args.get("student", "")) or abort(404)


def _back(name: str, found: Standing) -> Reply:
    return done(url_for(".work", name=name, student=found.student), said("mark.saved"))
