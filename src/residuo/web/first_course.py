"""The site of an empty folder: one page, on which the teacher starts a course there.

There is no store yet, so the teacher's link is known only to this process.
"""

import hmac
import threading
from dataclasses import dataclass, field
from pathlib import Path

from flask import Flask, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply
from werkzeug import Response

from ..course.folder import Course
from ..course.scaffold import holds_course, make_course, require_room_for_course
from ..errors import UsageError
from ..messages import LANGUAGES
from ..messages.staff import on_site
from ..server.links import Visitor, digest_of
from ..store.facts import Role, Source
from .address import Address
from .app import guard
from .context import said
from .dates import zones
from .faults import fault_of
from .guards import access
from .guards.access import ANYONE, allow
from .replies import Page, rendered
from .views.entry import asset


@dataclass(frozen=True)
class Offer:
    """The folder in which a course may be started, and the token of the one link that may."""

    folder: Path
    token: str
    taken: threading.Event = field(default_factory=threading.Event)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def admits(self, token: str) -> bool:
        return hmac.compare_digest(digest_of(token), digest_of(self.token))


def create_start_app(offer: Offer, address: Address) -> Flask:
    """Its addresses are the course's site's too, so open pages and the link outlast it."""
    app = Flask(__name__, static_folder=None)
    app.extensions |= {"offer": offer, "address": address, "format_elsewhere": None}
    app.config["COURSE"] = "start"
    app.before_request(_choose_language)
    app.before_request(_identify)
    guard(app, address)
    app.register_error_handler(Exception, _explain)
    app.get("/static/<file>", endpoint="entry.asset")(asset)
    app.get("/join/<token>")(join)
    app.get("/")(form)
    app.post("/")(start)
    return app


def _offer() -> Offer:
    return current_app.extensions["offer"]


def _choose_language() -> None:
    asked = request.args.get("language")
    preferred = request.accept_languages.best_match(LANGUAGES, default="en")
    g.language = asked if asked in LANGUAGES else preferred


def _identify() -> None:
    g.token = request.cookies.get(access.cookie_name(current_app), "")
    g.visitor = Visitor(Source.TEACHER, Role.TEACHER) if _offer().admits(g.token) else None
    g.bearer, g.own_sections = False, []


@allow(*ANYONE)
def join(token: str) -> Reply:
    if not _offer().admits(token):
        abort(401)
    return access.remember(redirect(url_for("form")), token)


@allow(Role.TEACHER)
def form() -> Reply:
    return _form(error="")


@allow(Role.TEACHER)
def start() -> Reply:
    """Its page then opens the teacher's link, which by then leads into the course's own site."""
    offer = _offer()
    try:
        with offer.lock, on_site(g.language):
            _make_course(offer.folder)
    except UsageError as error:
        return _form(str(error)), 422
    except OSError as error:
        return _form(said("start.cannot_write", cause=error.strerror)), 422
    reply = _page("start_done", link=url_for("join", token=offer.token))
    offer.taken.set()
    return access.remember(reply, "")


def _make_course(folder: Path) -> None:
    if holds_course(folder):  # the button was pressed twice, or a course was copied in meanwhile
        Course.open(folder)
        return
    require_room_for_course(folder)
    language, zone = request.form["language"], request.form.get("zone", "").strip()
    if language not in LANGUAGES:
        abort(400)
    if zone not in zones():
        raise UsageError(said("start.unknown_zone"))
    takes_bundled = request.form.get("assignments") == "bundled"
    make_course(folder, language, names=None if takes_bundled else [], timezone=zone)


def _form(error: str) -> Response:
    chosen = {"language": g.language, "zone": "", "assignments": "none"} | request.form.to_dict()
    return _page("start", folder=str(_offer().folder), zones=zones(), chosen=chosen, error=error)


def _explain(error: Exception) -> Reply:
    fault = fault_of(error)
    text = said("start.needs_link") if fault.status == 401 else fault.text
    return _page("start_fault", text=text), fault.status


def _page(name: str, **content: object) -> Response:
    return rendered(Page(f"{name}.html", content))
