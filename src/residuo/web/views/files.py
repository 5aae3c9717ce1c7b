"""Downloading what an errand made."""

from flask import Blueprint, abort, send_file
from flask.typing import ResponseReturnValue as Reply

from ...workflows.links import STAFF
from ..context import me, service
from ..guards.access import allow

pages = Blueprint("files", __name__)


@pages.get("/files/<id>")
@allow(*STAFF, holds_term=False)
def download(id: str) -> Reply:
    own = (errand for errand in list(service.clerk.errands) if errand.by == me())
    file = next((errand.file for errand in own if errand.id == id), None)
    return send_file(file or abort(404), as_attachment=True)
