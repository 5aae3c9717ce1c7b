"""The application: its guards, in the order in which they apply, and its pages."""

import hashlib
import pkgutil
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from flask import Flask, g, request, session
from flask.typing import ResponseReturnValue
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.routing import IntegerConverter

from ..integrations.lti.tickets import Tickets
from ..messages import LANGUAGES
from ..messages.staff import on_site
from ..server.service import Service
from . import faults, views
from .address import Address
from .guards import access, forgery, headers, hosts, sizes


class Site(Flask):
    def dispatch_request(self) -> ResponseReturnValue:
        """A view has the term to itself, and up to date, unless its rule says that it is slow."""
        course_state, rule = self.extensions["service"].course_state, access.rule()
        _ = request.form  # a slow sender must not hold the term
        with on_site(g.language):
            if rule and not rule.holds_term:
                return super().dispatch_request()
            with course_state:
                course_state.refresh()
                return super().dispatch_request()


class Id(IntegerConverter):
    regex = r"[0-9]{1,15}"  # the store has no larger one


def create_app(service: Service, address: Address) -> Flask:
    app, secret = Site(__name__, static_folder=None), service.course_state.term.store.token
    app.url_map.converters["int"] = Id
    app.extensions |= {"service": service, "address": address, "tickets": Tickets()}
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

    checks: list[Callable[[], Any]] = [choose_language, access.identify, sizes.limit]
    for check in *checks, hosts.check, access.check, forgery.check:
        app.before_request(check)
    app.after_request(headers.protect)
    faults.register(app)
    for module in pkgutil.iter_modules(views.__path__):
        app.register_blueprint(pkgutil.resolve_name(f"{views.__name__}.{module.name}:pages"))
    if address.prefix:
        app.wsgi_app = _under(address.prefix, app.wsgi_app)  # type: ignore[method-assign]
    return app


def _under(prefix: str, inner: Any) -> Any:
    """A proxy may pass the public address's path on, or take it off."""

    def stripped(environ: dict[str, Any], respond: Any) -> Any:
        return inner(environ | {"SCRIPT_NAME": prefix}, respond)

    return DispatcherMiddleware(stripped, {prefix: inner})
