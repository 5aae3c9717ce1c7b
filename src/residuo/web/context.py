"""What every view has at hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from flask import abort, current_app, g
from werkzeug.local import LocalProxy

from ..errors import UsageError
from ..integrations.lti.tickets import Tickets
from ..messages import wording
from ..server.grade_cache import GradeCache
from ..server.links import Visitor
from ..server.section_grades import SectionGrades
from ..server.service import Service
from ..store.facts import Rule, RuleRemoval, Source
from .address import Address

service = cast(Service, LocalProxy(lambda: current_app.extensions["service"]))
address = cast(Address, LocalProxy(lambda: current_app.extensions["address"]))
tickets = cast(Tickets, LocalProxy(lambda: current_app.extensions["tickets"]))


def me() -> Visitor:
    """In a view that nobody reaches without a link."""
    return cast(Visitor, g.visitor)


def said(code: str, /, **details: object) -> str:
    return wording(g.language, "site").say(code, **details)


def signer(author: str) -> str:
    """Commands, and the link that `serve` prints, sign with no name."""
    return said("role.teacher") if author == Source.TEACHER else author


def known(name: str) -> str:
    """The name of one of the course's assignments."""
    return name if name in service.course_state.term.course.every_assignment else abort(404)


def grade_cache_of(name: str) -> GradeCache:
    return _permitted(service.course_state.grade_cache(known(name)))


def grade_caches() -> list[GradeCache]:
    return [_permitted(each) for each in service.course_state.grade_caches()]


@contextmanager
def writing(name: str) -> Iterator[GradeCache]:
    """As `CourseState.writing`, but nothing is saved that reaches beyond an assistant's sections.

    A rule always does, since it is also for work that has yet to come.
    """
    with service.course_state.writing(known(name)) as whole:
        permitted = _permitted(whole)
        if not isinstance(permitted, SectionGrades):
            yield permitted
            return
        outside, facts = permitted.grades_outside(), len(whole.records.news)
        yield permitted
        has_ruled = any(isinstance(new, Rule | RuleRemoval) for new in whole.records.news[facts:])
        if has_ruled or permitted.grades_outside() != outside:
            raise UsageError(said("sections.beyond_yours"))


def _permitted(whole: GradeCache) -> GradeCache:
    """The one place that decides whose work a visitor may open and score."""
    return SectionGrades(whole, g.own_sections) if g.own_sections else whole
