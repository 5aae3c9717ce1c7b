"""The page on which staff watch a timed assignment, and give more time."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...server.grade_cache import GradeCache
from ...server.links import STAFF
from ...store.facts import Role
from ...store.schedule import EVERYONE
from ...submissions.extra_time import Grant, give_time, grant_numbered, standing_grants, take_back
from ...submissions.sittings import Sitting, sittings
from ..context import grade_cache_of, me, said, writing
from ..guards.access import allow
from ..replies import done, show
from ..section_filter import chosen_section, listed

pages = Blueprint("exam", __name__, url_prefix="/assignments/<name>/exam")


@pages.get("")
@allow(*STAFF, by_section=True)
def live(name: str) -> Reply:
    grade_cache = listed(grade_cache_of(name))
    term, records, shown = grade_cache.term, grade_cache.records, _sittings(grade_cache)
    policy = term.policy(records)
    grants = [each for each in standing_grants(records) if _reaches(each, shown)]
    return show(
        "exam",
        grade_cache=grade_cache,
        policy=policy,
        now=datetime.now(policy.zone or UTC),
        sittings=shown,
        stages=Counter(each.stage for each in shown),
        section=chosen_section(),
        grants=[(each, each.recipients(term.roster), _may_take_back(each)) for each in grants],
    )


@pages.post("/give")
@allow(*STAFF, by_section=True)
def give(name: str) -> Reply:
    """Assistants may too, since they may be the only staff in the room."""
    kind, _, student = request.form.get("who", "").partition(":")
    section = request.form.get("section")  # the one that the page showed
    with writing(name) as grade_cache:
        chosen = _sittings(grade_cache)
        if section is not None:
            chosen = [each for each in chosen if each.work.person.is_in([section])]
        if kind == "unfinished":
            chosen = [each for each in chosen if each.has_time]
        elif kind != "all":
            chosen = [each for each in chosen if student in each.work.person.ids]
        message = give_time(
            grade_cache.records,
            chosen,
            request.form.get("minutes", ""),
            me().person,
            by_name=kind == "student",
            whole_class=kind == "all" and section is None and not g.own_sections,
        )
    return done(url_for(".live", name=name), message)


@pages.post("/undo")
@allow(*STAFF, by_section=True)
def undo(name: str) -> Reply:
    with writing(name) as grade_cache:
        grant = grant_numbered(grade_cache.records, request.form.get("grant", 0, int))
        if not _may_take_back(grant):
            raise UsageError(said("exam.not_yours"))
        message = take_back(grade_cache.records, grant, me().person)
    return done(url_for(".live", name=name), message)


def _sittings(grade_cache: GradeCache) -> list[Sitting]:
    records = grade_cache.records
    works = (grade.work for grade in grade_cache.student_grades if grade.work)
    return sittings(records, grade_cache.term.policy(records), works, datetime.now(UTC))


def _reaches(grant: Grant, shown: Iterable[Sitting]) -> bool:
    ids = (id for sitting in shown for id in sitting.work.person.ids)
    return EVERYONE in grant.minutes or not grant.minutes.keys().isdisjoint(ids)


def _may_take_back(grant: Grant) -> bool:
    return me().role is Role.TEACHER or grant.author == me().person
