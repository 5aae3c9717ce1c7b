"""Work that is too alike, and each pair side by side."""

from functools import partial

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...workflows.links import STAFF
from ...workflows.similar.finding import find_similar, side_by_side
from ...workflows.similar.pairs import REFERENCE
from ..context import board_of, me, service
from ..guards.access import allow
from ..replies import show

pages = Blueprint("similar", __name__, url_prefix="/assignments/<name>")


@pages.get("/similar")
@allow(*STAFF)
def pairs(name: str) -> Reply:
    """The comparison is made again whenever the work or its results have changed."""
    board, clerk, errand = board_of(name), service.clerk, None
    if runs := tuple(each.run for each in board.standings if each.run):
        kind = f"similar {hash(runs)}"
        earlier = [
            e for e in list(clerk.errands) if e.subject == name and e.kind.startswith("similar")
        ]
        errand = earlier[-1] if earlier else None
        if not errand or (errand.outcome and (errand.kind != kind or "again" in request.args)):
            errand = clerk.open(kind, name, me())
            clerk.send(errand, g.language, partial(find_similar, name))
            return redirect(url_for(".pairs", name=name))
    titles = (
        {v.id: v.title for v in board.ledger.grader.blank.exercises} if board.ledger.grader else {}
    )
    return show("similar", board=board, errand=errand, titles=titles, roster=board.term.roster)


@pages.get("/similar/pair")
@allow(*STAFF)
def pair(name: str) -> Reply:
    board, other = board_of(name), request.args.get("other", REFERENCE)
    first = board.standing_of(request.args.get("student", "")) or abort(404)
    second = None if other == REFERENCE else board.standing_of(other) or abort(404)
    theirs = {v.id: v.answer for v in second.result.exercises} if second else {}
    rows = []
    for verdict in (v for v in first.result.exercises if v.answer):
        text = theirs.get(verdict.id, "") if second else board.ledger.guide(verdict.id).model
        rows.append((verdict, side_by_side(board.ledger, (verdict.answer, text), verdict.written)))
    matched = request.args.getlist("exercise")
    rows.sort(key=lambda row: row[0].id not in matched)
    return show("pair", board=board, first=first, second=second, rows=rows, matched=matched)
