"""A student's own pages: the assignment, handing it in, the feedback, and asking for a review."""

import io
from datetime import timedelta
from functools import partial

from flask import Blueprint, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...pages.feedback import feedback_content
from ...store.facts import Appeal, Attempt, Role
from ...store.marks import Score
from ...text.names import is_litter
from ...workflows import appeals
from ...workflows.attempts import as_seen, receipt
from ...workflows.feedback import has_page, with_cells
from ...workflows.handing import MAX_MB, Window
from ...workflows.links import lend
from ...workflows.selfcheck import zipped
from ...workflows.serving.board import Board
from ..context import board_of, known, me, said, service
from ..guards.access import allow
from ..handing import BODY, my_window, receive
from ..replies import done, show

pages = Blueprint("own", __name__, url_prefix="/work/<name>")
LISTED = 20  # attempts
KEY_LASTS = timedelta(days=30)


@pages.get("")
@allow(Role.STUDENT)
def assignment(name: str) -> Reply:
    board, state = _opened(name)
    work = state.standing.work
    assert work
    numbered = list(enumerate(state.attempts, 1))[::-1][:LISTED]
    return show(
        "assignment_own",
        name=name,
        title=board.title,
        state=state,
        attempts=[(n, a, receipt(a), as_seen(board.ledger, state, a)) for n, a in numbered],
        has_page=has_page(state.standing),
        is_suite=name in board.term.course.assignments,
        threads=appeals.threads(board.ledger.of(Appeal, *work.person.ids)),
        unconfined=service.unconfined,
        largest=MAX_MB * 10**6,
    )


@pages.get("/release")
@allow(Role.STUDENT)
def release(name: str) -> Reply:
    """What `residuo release` wrote, or else nbgrader."""
    board, state = _opened(name)
    folder = board.term.course.stage("release") / name
    if not state.has_opened:
        abort(404)
    if (archive := folder.with_name(f"{name}.zip")).is_file():
        return send_file(archive, as_attachment=True)
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    listed = {f.relative_to(folder.parent): f for f in files}
    content = zipped({n.as_posix(): f.read_bytes() for n, f in listed.items() if not is_litter(n)})
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"{name}.zip")


@pages.post("/attempts")
@allow(Role.STUDENT, body=BODY, holds_term=False)
def hand_in(name: str) -> Reply:
    attempt, state = receive(name)
    message = said("own.repeated") * (attempt in state.attempts)
    return done(url_for(".attempt", name=name, id=attempt.id), message)


@pages.get("/attempts/<int:id>")
@allow(Role.STUDENT)
def attempt(name: str, id: int) -> Reply:
    board, state = _opened(name)
    found = _attempt(state, id)
    seen = as_seen(board.ledger, state, found, cells=True)
    around = {"name": name, "title": board.title, "state": state, "attempt": found}
    around |= {"receipt": receipt(found), "stalled": name in service.graders.stalls}
    if not seen:
        return show("own", **around)
    around["links"] = partial(_asking, name) if seen.work else None
    return show("feedback", frame="own.html", **feedback_content(seen, not seen.work), **around)


@pages.get("/attempts/<int:id>/file")
@allow(Role.STUDENT)
def file(name: str, id: int) -> Reply:
    board, state = _opened(name)
    files, called = _attempt(state, id).files, request.args.get("file", "")
    stored = board.term.store.file(files.get(called) or abort(404))
    return send_file(stored, "application/octet-stream", True, called)


@pages.get("/feedback")
@allow(Role.STUDENT)
def feedback(name: str) -> Reply:
    board, state = _opened(name)
    if state.published and not has_page(state.standing):
        return redirect(url_for(".assignment", name=name))
    board, state = _published(name)
    content = feedback_content(with_cells(board.ledger, state.standing))
    around = {"name": name, "title": board.title, "attempt": None, "links": partial(_asking, name)}
    return show("feedback", frame="own.html", **content, **around)


@pages.route("/review", methods=["GET", "POST"])
@allow(Role.STUDENT)
def review(name: str) -> Reply:
    board, state = _published(name)
    id, person = request.args.get("exercise"), board.term.roster.person(me().person)
    score = next((s for s in state.standing.scores if s.verdict.id == id), None) or abort(404)
    if request.method == "POST":
        with service.live.writing(name):
            text = request.form.get("comment", "").replace("\r\n", "\n").strip()
            appeals.ask(board.ledger, person, score.verdict.id, text)
        return done(url_for(".assignment", name=name), said("own.asked"))
    thread = appeals.thread_of(board.ledger, person, score.verdict.id)
    waits = appeals.is_open(thread)
    return show("ask", name=name, title=board.title, score=score, thread=thread, waits=waits)


@pages.post("/key")
@allow(Role.STUDENT)
def key(name: str) -> Reply:
    """A link for `hand_in()`, which someone who came from the LMS does not have."""
    store, name = service.live.term.store, known(name)
    made = lend(store, me().person, Role.STUDENT, KEY_LASTS)
    store.commit()
    return show("key", name=name, link=made.link)


def _asking(name: str, score: Score) -> str:
    return url_for(".review", name=name, exercise=score.verdict.id)


def _opened(name: str) -> tuple[Board, Window]:
    state = my_window(board := board_of(name))
    return (board, state) if state.is_listed else abort(404)


def _published(name: str) -> tuple[Board, Window]:
    board, state = _opened(name)
    return (board, state) if state.published and has_page(state.standing) else abort(404)


def _attempt(state: Window, id: int) -> Attempt:
    return next((each for each in state.attempts if each.id == id), None) or abort(404)
