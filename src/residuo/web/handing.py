"""Taking a student's hand-in, from their page or from the API."""

from datetime import UTC, datetime
from pathlib import PurePath

from flask import abort, request, url_for

from ..store.facts import Attempt
from ..text.names import is_notebook
from ..workflows.handing import MAX_FILES, MAX_MB, Refusal, Window, hand_in, read_notebooks, window
from ..workflows.serving.board import Board
from .context import address, known, me, said, service
from .errands import called, uploads
from .guards.access import FORM

BODY = MAX_MB * 10**6 + FORM


def my_window(board: Board, now: datetime | None = None) -> Window:
    return window(board.term, board.ledger, board.own(me().person), now or datetime.now(UTC))


def receive(name: str) -> tuple[Attempt, Window]:
    """It returns once the attempt is safely stored. Its time is when the last byte came."""
    given, now = uploads("notebook"), datetime.now(UTC)
    is_suite = known(name) in service.live.term.course.assignments
    if service.unconfined:
        abort(503, said("own.unconfined"))
    files = {f"{name}.ipynb" if is_suite else _named(called(f)): f.read() for f in given}
    if not files or len(files) < len(given) or len(files) > MAX_FILES:
        raise Refusal("unreadable", said("own.one_file" if is_suite else "own.some_files"))
    if sum(map(len, files.values())) > MAX_MB * 10**6:
        abort(413)
    cells = read_notebooks(service.live.term.course, name, files)
    agreed = request.values.get("late") == "yes"
    with service.live as live, live.writing(name) as board:
        state = my_window(board, now)
        attempt = hand_in(board.term, board.ledger, state, files, cells, agreed)
    service.graders.wake()
    return attempt, state


def _named(file: str) -> str:
    return file if is_notebook(PurePath(file)) else f"{file}.ipynb"


def page_of(attempt: Attempt) -> str:
    path = url_for("own.attempt", name=attempt.assignment, id=attempt.id)
    return address.url + path.removeprefix(request.script_root)
