"""A change must come from one of our own pages, which alone know the CSRF token."""

import hmac

from flask import abort, g, request

from ..context import said
from .access import is_from_lms

FIELD = "csrf_token"


def csrf_token() -> str:
    return hmac.digest(g.token.encode(errors="replace"), b"form", "sha256").hex()


def check() -> None:
    """A browser never sends a bearer token by itself, so one needs no CSRF token."""
    if request.method in ("GET", "HEAD", "OPTIONS") or not request.endpoint or g.bearer:
        return
    if is_from_lms():
        return
    given = request.form.get(FIELD, "")
    if not g.visitor or not hmac.compare_digest(given.encode(), csrf_token().encode()):
        abort(400, said("fault.forged"))
