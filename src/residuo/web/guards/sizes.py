"""Only someone who may upload gets to send more than a form."""

from flask import abort, request

from .access import FORM, is_allowed, rule


def limit() -> None:
    """It comes before any other refusal, after which the server would still read the body."""
    found = rule()
    request.max_content_length = most = found.body if found and is_allowed() else FORM
    if (request.content_length or 0) > most:
        abort(413)
