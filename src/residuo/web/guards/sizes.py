"""Only someone who may upload gets to send more than a form."""

from flask import abort, g, request

from ...server.links import Visitor
from .access import FORM, Rule, rule

STRANGERS_FORM = 2**16  # bytes from someone with no link; an LMS's launch has a few thousand


def largest_body(route: Rule | None, visitor: Visitor | None) -> int:
    """How many bytes this visitor may send to this route."""
    if visitor is None:
        return STRANGERS_FORM
    if route and visitor.role in route.roles:
        return route.body
    return FORM


def limit() -> None:
    """Refuses a body that is too large. The server has not kept it: see `web.serving`."""
    request.max_content_length = largest_body(rule(), g.visitor)
    if (request.content_length or 0) > request.max_content_length:
        abort(413)
