"""What the server makes of a request from its headers alone, before it keeps the body."""

from dataclasses import dataclass

from flask import Flask
from waitress.parser import HTTPRequestParser
from werkzeug.datastructures import Authorization
from werkzeug.exceptions import HTTPException
from werkzeug.http import parse_cookie

from ...server.link_index import LinkIndex
from ...server.links import Visitor
from ..guards.access import cookie_name
from ..guards.sizes import largest_body

SUBMITTING = "api.hand_in", "own.hand_in"  # the endpoints that take a submission


@dataclass(frozen=True)
class Admission:
    """How a request is treated while it is read. The application's guards still judge it."""

    visitor: Visitor | None
    largest_body: int
    is_submission: bool
    is_final: bool  # false while the store is too busy to say whether the link is a new one


def admit(request: HTTPRequestParser, app: Flask, links: LinkIndex) -> Admission:
    token = _token(request, app)
    is_final = True
    if token and not links.holder(token):
        is_final = links.refresh()
    visitor = links.holder(token)
    endpoint = _endpoint(request, app)
    rule = getattr(app.view_functions.get(endpoint), "rule", None)
    may_have_link = visitor is not None or not is_final
    return Admission(
        visitor=visitor,
        largest_body=largest_body(rule, visitor),
        is_submission=endpoint in SUBMITTING and may_have_link,
        is_final=is_final,
    )


def _token(request: HTTPRequestParser, app: Flask) -> str:
    header = Authorization.from_header(request.headers.get("AUTHORIZATION"))
    if header and header.type == "bearer":
        return header.token or ""
    return parse_cookie(request.headers.get("COOKIE")).get(cookie_name(app), "")


def _endpoint(request: HTTPRequestParser, app: Flask) -> str:
    """The name of the view that the request is for, or nothing."""
    path = "/" + request.path.lstrip("/")
    prefix = app.extensions["address"].prefix
    if path.startswith(f"{prefix}/"):  # a proxy may pass the public address's path on
        path = path.removeprefix(prefix)
    try:
        return str(app.url_map.bind("").match(path, request.command)[0])
    except HTTPException:
        return ""
