"""One rule of an assignment: making it from a manual score, and removing it."""

from collections.abc import Iterable

from flask import Blueprint, g, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...grading.preview import moves_between
from ...marking.rules import (
    IDENTICAL,
    ListedRule,
    listed_rules,
    make_rule,
    numbered_rule,
    remove_rule,
)
from ...server.grade_cache import GradeCache
from ...server.links import STAFF
from ...store.facts import Role, Rule
from ..context import grade_cache_of, me, said, writing
from ..faults import Stale
from ..forms import exercise_of, shown_answers
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("rules", __name__, url_prefix="/assignments/<name>/rules")


@pages.post("")
@allow(*STAFF, by_section=True)
def make(name: str) -> Reply:
    """Gives an answer's manual score to identical answers, now and later."""
    with writing(name) as grade_cache:
        shown = shown_answers(grade_cache.answers(exercise_of(grade_cache).id), "answer")
        version, answer = shown.popitem()
        if version != answer.version or not (answer.score.by_hand and answer.fault):
            raise Stale(said("mark.changed"))
        require_own_rules(answer.score.rules)
        make_rule(grade_cache.records, [answer], answer.score.given, "", me().person, IDENTICAL)
    return done(url_for("review.groups", name=name), said("rules.made"))


@pages.get("/<int:number>")
@allow(*STAFF, by_section=True)
def preview(name: str, number: int) -> Reply:
    """Whose scores would move without the rule."""
    grade_cache = grade_cache_of(name)
    listed = _numbered(grade_cache, number)
    shown = {each.student for each in grade_cache.student_grades}
    without = grade_cache.term.student_grades(grade_cache.records.without(listed.rule))
    after = [each for each in without if each.student in shown]
    return show(
        "rule",
        grade_cache=grade_cache,
        listed=listed,
        moves=moves_between(grade_cache.student_grades, after),
        is_published=grade_cache.records.published,
        may_remove=may_change(listed.rule),
    )


@pages.post("/<int:number>")
@allow(*STAFF, by_section=True)
def remove(name: str, number: int) -> Reply:
    with writing(name) as grade_cache:
        rule = _numbered(grade_cache, number).rule
        require_own_rules([rule])
        remove_rule(grade_cache.records, rule, me().person)
    return done(url_for("review.groups", name=name), said("rules.removed", n=1))


def may_change(rule: Rule) -> bool:
    return me().role is Role.TEACHER or (rule.author == me().person and not g.own_sections)


def require_own_rules(rules: Iterable[Rule]) -> None:
    if not all(map(may_change, rules)):
        raise UsageError(said("rules.not_yours"))


def _numbered(grade_cache: GradeCache, number: int) -> ListedRule:
    return numbered_rule(listed_rules(grade_cache.records, grade_cache.student_grades), number)
