"""What goes wrong, said in the page or beside the form that it happened to."""

import logging
from collections.abc import Mapping
from typing import NamedTuple

from flask import Flask, g, jsonify, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from ..errors import UsageError
from ..store.facts import Role
from ..submissions.on_site import MAX_MB, Refusal
from .context import said
from .replies import is_scripted, rendered, show

REFUSALS = {
    "unopened": 403,
    "unstarted": 403,
    "closed": 403,
    "attempts": 403,
    "late": 409,
    "rate": 429,
}
TYPED = "score", "comment", "reason"


class Stale(UsageError):
    """What the form showed has changed since. `version` is what it would send if loaded now."""

    def __init__(self, text: str, version: str = "", replaceable: bool = False) -> None:
        super().__init__(text)
        self.version, self.replaceable = version, replaceable


def register(app: Flask) -> None:
    app.register_error_handler(Exception, _explain)


class Fault(NamedTuple):
    """What a visitor is told of an error. `details` go to our script, or to a program."""

    status: int
    text: str
    details: Mapping[str, str] = {}


def _explain(error: Exception) -> Response:
    g.setdefault("visitor", None)
    fault = fault_of(error)
    if is_scripted():
        reply = rendered((jsonify(error=fault.text, **fault.details), fault.status))
    else:
        reply = rendered((show("fault", text=fault.text, typed=_typed(fault)), fault.status))
    if fault.status == 429:
        reply.headers["Retry-After"] = "5"
    if fault.status == 401:
        reply.headers["WWW-Authenticate"] = "Bearer"
    return reply


def fault_of(error: Exception) -> Fault:
    if isinstance(error, Stale):
        next_step = "replace" if error.replaceable else "reload"
        return Fault(409, str(error), details={"version": error.version, "next": next_step})
    if isinstance(error, Refusal):
        details = {"code": error.code}
        if error.code == "late":
            details["next"] = "late"
        return Fault(REFUSALS.get(error.code, 422), str(error), details=details)
    if isinstance(error, UsageError):
        return Fault(422, str(error))
    if isinstance(error, HTTPException):
        return Fault(error.code or 500, _http_text(error))
    logging.getLogger("residuo").error("%s failed.", request.endpoint, exc_info=error)
    return Fault(500, said("fault.500"))


def _http_text(error: HTTPException) -> str:
    """The view's own words if it gave any, and otherwise ours in place of Werkzeug's."""
    is_student = g.visitor and g.visitor.role is Role.STUDENT
    if error.code == 413 and is_student:
        return said("unreadable-size", limit=MAX_MB)
    has_own_words = error.description != type(error).description and error.code != 405
    if has_own_words:
        return str(error.description)
    return said(f"fault.{error.code}" if error.code in (401, 403, 404, 413) else "fault.400")


def _typed(fault: Fault) -> list[str]:
    """What the visitor typed in a form that failed, for a browser that runs no script."""
    if request.method != "POST" or fault.status not in (409, 422, 500):
        return []
    return [request.form[name] for name in TYPED if request.form.get(name)]
