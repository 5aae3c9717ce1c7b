"""What every view has at hand."""

from typing import cast

from flask import abort, current_app, g
from werkzeug.local import LocalProxy

from ..messages import wording
from ..workflows.links import Visitor
from ..workflows.serving.board import Board
from ..workflows.serving.service import Service
from .address import Address

service = cast(Service, LocalProxy(lambda: current_app.extensions["service"]))
address = cast(Address, LocalProxy(lambda: current_app.extensions["address"]))


def me() -> Visitor:
    """In a view that nobody reaches without a link."""
    return cast(Visitor, g.visitor)


def said(code: str, /, **details: object) -> str:
    return wording(g.language, "site").say(code, **details)


def known(name: str) -> str:
    """The name of one of the course's assignments."""
    return name if name in service.live.term.course.every_assignment else abort(404)


def board_of(name: str) -> Board:
    return service.live.board(known(name))
