"""What a monitor asks, with no link."""

from flask import Blueprint, current_app
from flask.typing import ResponseReturnValue as Reply

from ..context import service
from ..guards.access import ANYONE, allow

pages = Blueprint("health", __name__)


@pages.get("/healthz")
@allow(*ANYONE, holds_term=False)
def check() -> Reply:
    """Answers 200 only if a submission would be taken now."""
    if service.unconfined:
        return {"status": "notebooks cannot be confined, so no submissions are taken"}, 503
    if not current_app.extensions["storage_health"].can_store():
        return {"status": "submissions cannot be stored; the site's log says why"}, 503
    return {"status": "ok"}
