"""Downloading what a task made."""

from flask import Blueprint, abort, send_file
from flask.typing import ResponseReturnValue as Reply

from ...server.links import STAFF
from ..context import me, service
from ..guards.access import allow

pages = Blueprint("files", __name__)


@pages.get("/files/<id>")
@allow(*STAFF, holds_term=False, by_section=True)
def download(id: str) -> Reply:
    own = (task for task in list(service.task_runner.tasks) if task.by == me())
    file = next((task.file for task in own if task.id == id), None)
    return send_file(file or abort(404), as_attachment=True)
