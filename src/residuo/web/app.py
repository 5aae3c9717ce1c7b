"""The application: its guards, in the order in which they apply, and its pages."""

import hashlib
import pkgutil
from datetime import UTC, datetime, timedelta
from typing import Any

from flask import Flask, g, request, session
from flask.typing import ResponseReturnValue
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.routing import IntegerConverter

from ..integrations.lti.tickets import Tickets
from ..messages import LANGUAGES
from ..messages.staff import on_site
from ..pages.time_budget import FormatWithin
from ..server.health import StorageHealth
from ..server.service import Service
from ..store.database import database_file
from . import faults, views
from .address import Address
from .guards import access, forgery, headers, hosts, sizes
from .replies import rendered
from .submitting import ARRIVED


class Site(Flask):
    """The application. Its views take turns at the term, and its pages are rendered afterwards."""

    def dispatch_request(self) -> ResponseReturnValue:
        _ = request.form  # parsing a large upload must not hold the term
        with on_site(g.language):
            return rendered(self._run_view())

    def _run_view(self) -> ResponseReturnValue:
        """Gives the view the term to itself, and up to date, unless its rule says otherwise."""
        rule = access.rule()
        if rule and not rule.holds_term:
            return super().dispatch_request()
        with self.extensions["service"].course_state as course_state:
            course_state.refresh()
            return super().dispatch_request()


class Id(IntegerConverter):
    regex = r"[0-9]{1,15}"  # the store has no larger one


def create_app(
    service: Service, address: Address, format_elsewhere: FormatWithin | None = None
) -> Flask:
    """The course's site. With no `format_elsewhere`, pages are formatted in this process."""
    term = service.course_state.term
    app, secret = Site(__name__, static_folder=None), term.store.token
    app.url_map.converters["int"] = Id
    app.extensions |= {
        "service": service,
        "address": address,
        "tickets": Tickets(),
        "format_elsewhere": format_elsewhere,
        "storage_health": StorageHealth(database_file(term.course), term.store.files.folder),
    }
    # Cookies ignore the port, so those of two courses on one machine need two names.
    course = hashlib.sha256(secret.encode()).hexdigest()[:8]
    app.config.update(
        COURSE=course,
        SECRET_KEY=secret,  # signs preferences only: nobody is let in by it
        SESSION_COOKIE_NAME=f"residuo-{course}-view",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=address.is_secure,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=365),
        MAX_FORM_MEMORY_SIZE=access.FORM,
    )

    def choose_language() -> None:
        asked = request.accept_languages.best_match(LANGUAGES) if request.authorization else None
        chosen = asked or session.get("language")
        g.language = (
            chosen if chosen in LANGUAGES else service.course_state.term.course.settings.language
        )

    for step in _note_arrival, choose_language, access.identify:
        app.before_request(step)
    guard(app, address)
    faults.register(app)
    for module in pkgutil.iter_modules(views.__path__):
        app.register_blueprint(pkgutil.resolve_name(f"{views.__name__}.{module.name}:pages"))
    return app


def guard(app: Flask, address: Address) -> None:
    """Puts the guards before an application's pages, once it identifies its visitors."""
    for check in hosts.check, access.check, sizes.limit, forgery.check:
        app.before_request(check)
    app.after_request(headers.protect)
    if address.prefix:
        app.wsgi_app = _under(address.prefix, app.wsgi_app)  # type: ignore[method-assign]


def _note_arrival() -> None:
    """Stamps a request that did not come through our server, which knows the exact moment."""
    request.environ.setdefault(ARRIVED, datetime.now(UTC))


def _under(prefix: str, inner: Any) -> Any:
    """A proxy may pass the public address's path on, or take it off."""

    def stripped(environ: dict[str, Any], respond: Any) -> Any:
        return inner(environ | {"SCRIPT_NAME": prefix}, respond)

    return DispatcherMiddleware(stripped, {prefix: inner})
