"""Coming in and going out, and what a browser needs before anyone has."""

import re

from flask import Blueprint, Response, abort, redirect, request, session, url_for
from flask.typing import ResponseReturnValue as Reply

from ...messages import LANGUAGES
from ...server.links import visitor
from ...store.facts import Role
from ..context import said, service
from ..guards.access import ANYONE, allow, remember
from ..replies import assets, done, landing

pages = Blueprint("entry", __name__)
TYPES = {"css": "text/css", "js": "text/javascript"}


@pages.get("/static/<file>")
@allow(*ANYONE, holds_term=False)
def asset(file: str) -> Reply:
    """Its address changes when it does."""
    reply = Response(assets().get(file) or abort(404), mimetype=TYPES[file.rpartition(".")[2]])
    reply.headers["Cache-Control"] = "max-age=31536000, immutable"
    return reply


@pages.get("/join/<token>")
@allow(*ANYONE)
def join(token: str) -> Reply:
    if not (found := visitor(service.course_state.term.store, token)):
        abort(401, said("fault.link"))
    return remember(redirect(landing(found.role, request.args.get("to"))), token)


@pages.post("/leave")
@allow(*Role, by_section=True)
def leave() -> Reply:
    return remember(done(url_for("home.home")), "")


@pages.post("/view")
@allow(*Role, by_section=True)
def prefer() -> Reply:
    """The language, the section that lists show, and whether names show while marking."""
    session.permanent = True
    if request.form.get("language") in LANGUAGES:
        session["language"] = request.form["language"]
    if "names" in request.form:
        session["names"] = request.form["names"] == "yes"
    if "section" in request.form or "all_sections" in request.form:
        session["section"] = request.form.get("section")
    back = request.form.get("back", "")
    return done(back if re.fullmatch(r"/(?![/\\])[!-~]*", back) else url_for("home.home"))
