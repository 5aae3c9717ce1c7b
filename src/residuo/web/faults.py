"""What goes wrong, said in the page or beside the form that it happened to."""

import logging

from flask import Flask, g, jsonify, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from ..errors import UsageError
from ..store.facts import Role
from ..submissions.on_site import MAX_MB, Refusal
from .context import said
from .replies import is_scripted, rendered, show

REFUSALS = {"unopened": 403, "closed": 403, "attempts": 403, "late": 409, "rate": 429}
TYPED = "score", "comment", "reason"


class Stale(UsageError):
    """What the form showed has changed since. `version` is what it would send if loaded now."""

    def __init__(self, text: str, version: str = "", replaceable: bool = False) -> None:
        super().__init__(text)
        self.version, self.replaceable = version, replaceable


def register(app: Flask) -> None:
    app.register_error_handler(Exception, _explain)


def _explain(error: Exception) -> Response:
    g.setdefault("visitor", None)
    details = {}
    if isinstance(error, Stale):
        status, text = 409, str(error)
        details = {"version": error.version, "next": "replace" if error.replaceable else "reload"}
    elif isinstance(error, Refusal):
        status, text, details = REFUSALS.get(error.code, 422), str(error), {"code": error.code}
        details |= {"next": "late"} if error.code == "late" else {}
    elif isinstance(error, UsageError):
        status, text = 422, str(error)
    elif isinstance(error, HTTPException):
        status, text = error.code or 500, str(error.description)
        if error.description == type(error).description or status == 405:
            text = said(f"fault.{status if status in (401, 403, 404, 413) else 400}")
        if status == 413 and g.visitor and g.visitor.role is Role.STUDENT:
            text = said("unreadable-size", limit=MAX_MB)
    else:
        logging.getLogger("residuo").error("%s failed.", request.endpoint, exc_info=error)
        status, text = 500, said("fault.500")
    # Without the script, the page gives back what was typed.
    posted = request.form if status in (409, 422, 500) and request.method == "POST" else {}
    typed = [posted[name] for name in TYPED if posted.get(name)]
    body = (
        jsonify(error=text, **details) if is_scripted() else show("fault", text=text, typed=typed)
    )
    reply = rendered((body, status))
    if status == 429:
        reply.headers["Retry-After"] = "5"
    if status == 401:
        reply.headers["WWW-Authenticate"] = "Bearer"
    return reply
