"""The site answers to its own names only."""

from flask import Response, abort, request

from ..context import address


def check() -> None:
    if not address.answers_to(request.headers.get("Host", "")):
        abort(
            Response(
                "This site does not answer to that name. See `--url`.\n", 400, mimetype="text/plain"
            )
        )
