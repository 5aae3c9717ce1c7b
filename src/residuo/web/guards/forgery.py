"""A change must come from one of our own pages, which alone know the proof."""

import hmac

from flask import abort, g, request

from ..context import said
from .access import is_from_lms

FIELD = "proof"


def proof() -> str:
    return hmac.digest(g.token.encode(errors="replace"), b"form", "sha256").hex()


def check() -> None:
    """A browser never sends a bearer token by itself, so one needs no proof."""
    if request.method in ("GET", "HEAD", "OPTIONS") or not request.endpoint or g.bearer:
        return
    if is_from_lms():
        return
    given = request.form.get(FIELD, "")
    if not g.visitor or not hmac.compare_digest(given.encode(), proof().encode()):
        abort(400, said("fault.forged"))
