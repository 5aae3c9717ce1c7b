"""What every view has at hand."""

from typing import cast

from flask import abort, current_app, g
from werkzeug.local import LocalProxy

from ..integrations.lti.tickets import Tickets
from ..messages import wording
from ..server.grade_cache import GradeCache
from ..server.links import Visitor
from ..server.service import Service
from ..store.facts import Source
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
    return service.course_state.grade_cache(known(name))
