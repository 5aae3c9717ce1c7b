"""Taking back an extension, from the list of an assignment's students."""

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...marking.extensions import take_back_extension
from ...store.facts import Role
from ..context import writing
from ..guards.access import allow
from ..moves import reporting_moves
from ..replies import done

pages = Blueprint("extensions", __name__, url_prefix="/assignments/<name>")


@pages.post("/extensions/take-back")
@allow(Role.TEACHER)
def take_back(name: str) -> Reply:
    with reporting_moves() as task, writing(name) as grade_cache:
        found = grade_cache.grade_of(request.form["student"]) or abort(404)
        message = take_back_extension(grade_cache.term, grade_cache.records, found.student)
    return done(url_for("students.listing", name=name, task=task.id), message)
