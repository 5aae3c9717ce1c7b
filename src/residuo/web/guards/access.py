"""Who is asking, and whether the route names their role."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from flask import Flask, abort, current_app, g, request
from werkzeug import Response

from ...server.links import sections_of, visitor
from ...store.facts import Role
from ..context import address, service

View = TypeVar("View", bound=Callable[..., Any])
ANYONE = None, *Role  # None is someone with no link
FORM = 2**20  # bytes in a request, unless its route takes files
REMEMBERED = timedelta(days=180)


@dataclass(frozen=True)
class Rule:
    roles: tuple[Role | None, ...]
    body: int
    holds_term: bool
    from_lms: bool  # it may be framed, and goes by a signature or a secret, never by a cookie
    by_section: bool  # it reaches students' work only through `web.context` and `is_listed`


def allow(
    *roles: Role | None,
    body: int = FORM,
    holds_term: bool = True,
    from_lms: bool = False,
    by_section: bool = False,
) -> Callable[[View], View]:
    def declare(view: View) -> View:
        vars(view)["rule"] = Rule(roles, body, holds_term, from_lms, by_section)
        return view

    return declare


def rule() -> Rule | None:
    return getattr(current_app.view_functions.get(request.endpoint or ""), "rule", None)


def is_allowed() -> bool:
    """An assistant who has sections is let in only where anyone is, or where those are kept to."""
    found = rule()
    if not found or (g.visitor and g.visitor.role) not in found.roles:
        return False
    return not g.own_sections or found.by_section or None in found.roles


def is_from_lms() -> bool:
    return (found := rule()) is not None and found.from_lms


def identify() -> None:
    """The cookie holds the link's own token, so revoking the link ends every session."""
    header = request.authorization
    g.bearer = bool(header and header.type == "bearer")
    g.token = (
        header.token if header and g.bearer else request.cookies.get(cookie_name(current_app))
    ) or ""
    g.visitor, g.own_sections = None, []
    if g.token and not is_from_lms():
        with service.course_state as course_state:
            g.visitor = visitor(course_state.term.store, g.token)
            if g.visitor:
                g.own_sections = sections_of(course_state.term.store, g.visitor)


def check() -> None:
    if request.endpoint and not is_allowed():
        abort(403 if g.visitor else 401)


def remember(reply: Response, token: str) -> Response:
    """With no token, it forgets."""
    reply.set_cookie(
        cookie_name(current_app),
        token,
        REMEMBERED if token else 0,
        path=address.prefix or "/",
        secure=address.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return reply


def cookie_name(app: Flask) -> str:
    return f"residuo-{app.config['COURSE']}"
