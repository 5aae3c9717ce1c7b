"""Work that is too alike, and each pair side by side."""

from functools import partial

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...reports.similar.exercise import REFERENCE
from ...reports.similar.finding import find_similar, side_by_side
from ...reports.similar.pairs import Match
from ...server.grade_cache import GradeCache
from ...server.links import STAFF
from ...server.section_grades import is_within, whole_class
from ...server.task_runner import Outcome
from ..context import grade_cache_of, me, service
from ..guards.access import allow
from ..replies import show
from ..section_filter import listed

pages = Blueprint("similar", __name__, url_prefix="/assignments/<name>")


@pages.get("/similar")
@allow(*STAFF, by_section=True)
def pairs(name: str) -> Reply:
    """The comparison is made again whenever the work or its results have changed."""
    grade_cache, task_runner, task = grade_cache_of(name), service.task_runner, None
    if runs := tuple(each.run for each in whole_class(grade_cache).student_grades if each.run):
        kind = f"similar {hash(runs)}"
        earlier = [
            e for e in list(task_runner.tasks) if e.subject == name and e.kind.startswith("similar")
        ]
        task = earlier[-1] if earlier else None
        if not task or (task.outcome and (task.kind != kind or "again" in request.args)):
            task = task_runner.open(kind, name, me())
            task_runner.send(task, g.language, partial(find_similar, name))
            return redirect(url_for(".pairs", name=name))
    outcome = task.outcome if task else None  # read once, since the task may end meanwhile
    return show(
        "similar",
        grade_cache=grade_cache,
        task=task,
        outcome=outcome,
        found=_to_show(grade_cache, outcome),
        titles=_titles(grade_cache),
        roster=grade_cache.term.roster,
    )


def _titles(grade_cache: GradeCache) -> dict[str, str]:
    grader = grade_cache.records.grader
    return {verdict.id: verdict.title for verdict in grader.blank.exercises} if grader else {}


def _to_show(grade_cache: GradeCache, outcome: Outcome | None) -> list[Match]:
    """The pairs of which the visitor may open both, and one is in the chosen section."""
    narrowed, found = listed(grade_cache), []
    for match in (outcome and outcome.value) or ():
        owners = [owner for owner in match.owners if owner != REFERENCE]
        may_open = all(is_within(grade_cache, owner) for owner in owners)
        if may_open and any(is_within(narrowed, owner) for owner in owners):
            found.append(match)
    return found


@pages.get("/similar/pair")
@allow(*STAFF, by_section=True)
def pair(name: str) -> Reply:
    grade_cache, other = grade_cache_of(name), request.args.get("other", REFERENCE)
    first = grade_cache.grade_of(request.args.get("student", "")) or abort(404)
    second = None if other == REFERENCE else grade_cache.grade_of(other) or abort(404)
    theirs = {v.id: v.answer for v in second.result.exercises} if second else {}
    rows = []
    for verdict in (v for v in first.result.exercises if v.answer):
        text = theirs.get(verdict.id, "") if second else grade_cache.records.guide(verdict.id).model
        rows.append(
            (verdict, side_by_side(grade_cache.records, (verdict.answer, text), verdict.is_prose))
        )
    matched = request.args.getlist("exercise")
    rows.sort(key=lambda row: row[0].id not in matched)
    return show(
        "pair", grade_cache=grade_cache, first=first, second=second, rows=rows, matched=matched
    )
