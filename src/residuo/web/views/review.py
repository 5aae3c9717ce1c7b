"""Reviewing many answers at once: those with one fault, or with one item of the rubric."""

from collections import defaultdict

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...workflows.answers import TAKEN_BACK, Answer, give, piled
from ...workflows.links import STAFF
from ...workflows.marks import Changes
from ...workflows.serving.progress import is_held, reasons
from ..context import board_of, known, me, said, service, signer
from ..faults import Stale
from ..forms import exercise_of, overtaken, require_own, shown_answers, typed_comment, typed_score
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("review", __name__, url_prefix="/assignments/<name>")


@pages.get("/review")
@allow(*STAFF)
def groups(name: str) -> Reply:
    board, exercises = board_of(name), []
    for verdict in board.ledger.grader.blank.exercises if board.ledger.grader else ():
        alike: dict[str, list[Answer]] = defaultdict(list)
        for each in board.answers(verdict.id).values():
            if each.fault and each.is_open:
                alike[each.fault].append(each)
        exercises.append((verdict, sorted(alike.values(), key=len, reverse=True)))
    held = [(each, reasons(each)) for each in board.standings if is_held(each)]
    graded = any(each.run for each in board.standings)
    return show("review", board=board, exercises=exercises if graded else [], held=held)


@pages.get("/answers")
@allow(*STAFF)
def answers(name: str) -> Reply:
    board = board_of(name)
    exercise, fault, key = (
        exercise_of(board),
        request.args.get("fault"),
        request.args.get("item", 0, int),
    )
    rubric = board.ledger.rubric(exercise.id)
    found = [
        each
        for each in board.answers(exercise.id).values()
        if each.is_open
        and fault in (None, each.fault)
        and (not key or key in [item.key for item in each.score.items])
    ]
    return show(
        "answers",
        board=board,
        exercise=exercise,
        piles=sorted(piled(found), key=len, reverse=True),
        count=len(found),
        waiting=sum(each.waits for each in found),
        verdict=found[0].score.verdict if fault and found else None,
        item=next(iter(rubric.chosen([key])), None) if rubric else None,
    )


@pages.post("/answers")
@allow(*STAFF)
def save(name: str) -> Reply:
    """What is left empty stays as each answer has it."""
    with service.live.writing(known(name)) as board:
        shown = shown_answers(board.answers(exercise_of(board).id), "answer")
        chosen, changes = list(shown.values()), Changes()
        if (points := typed_score(min(each.score.maximum for each in chosen))) is not None:
            changes |= {"score": points, "extra": 0}
        if comment := typed_comment():
            changes["comment"] = comment
        if not (changes := TAKEN_BACK if "undo" in request.form else changes):
            raise UsageError(said("answers.nothing"))
        if changes is TAKEN_BACK:
            require_own(chosen)
        if late := overtaken(shown, changes):
            people = ", ".join(sorted({signer(each.mark.author) for each in late if each.mark}))
            raise Stale(said("answers.conflict", n=len(late), people=people))
        give(board.ledger, chosen, changes, me().person)
    message = said(
        "answers.taken_back" if "undo" in request.form else "answers.saved", n=len(chosen)
    )
    return done(url_for(".answers", name=name, **request.args), message)  # type: ignore[arg-type]
