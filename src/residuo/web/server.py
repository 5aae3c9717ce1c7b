"""Running the site until it is told to stop."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..course.scaffold import holds_course, require_room_for_course
from ..errors import UsageError
from ..messages.staff import translate
from ..server.formatting import formatting_process
from ..server.links import ADDRESS, link_at, new_token, teachers_link
from ..server.service import Service, open_service
from .address import Address
from .app import create_app
from .first_course import Offer, create_start_app
from .serving.http_server import HttpServer
from .serving.start_server import serve_until

# A submission gives up Python's interpreter lock at each query and write, and gets it back from a
# thread that is rendering only after this many seconds. The default is ten times as long.
SWITCH_INTERVAL = 0.0005

Announce = Callable[[str | None], None]


def serve(
    folder: Path, address: Address, jobs: int, scheduler: str | None, announce: Announce
) -> None:
    """Runs the course's site until Ctrl-C. In an empty folder, it first offers to start a course.

    `announce` gets the teacher's link once it is up.
    """
    signal.signal(signal.SIGTERM, _stop)
    signal.signal(signal.SIGINT, _stop)  # ignored after `&`
    sys.setswitchinterval(SWITCH_INTERVAL)
    with suppress(KeyboardInterrupt):
        if holds_course(folder):
            with open_service(folder, jobs, scheduler) as service, _listen(address) as listening:
                address = _with_port(address, listening)
                link = _teachers_link(service, address)
                _run_site(service, address, listening, lambda: announce(link))
        else:
            _start_and_serve(folder, address, jobs, scheduler, announce)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Python drops a handler before it exits


def _start_and_serve(
    folder: Path, address: Address, jobs: int, scheduler: str | None, announce: Announce
) -> None:
    """One socket and one link serve for the page that starts the course, and then for its site."""
    require_room_for_course(folder)
    if _prints_to_journal():
        raise UsageError(translate("no_course.no_link", folder=folder))
    with _listen(address) as listening:
        address, offer = _with_port(address, listening), Offer(folder, new_token())
        app = create_start_app(offer, address)
        announce(link_at(address.url, offer.token))
        serve_until(offer.taken, app, listening)
        with open_service(folder, jobs, scheduler) as service:
            _teachers_link(service, address, offer.token)
            _run_site(service, address, listening)


def _teachers_link(service: Service, address: Address, token: str | None = None) -> str | None:
    """Records where the site is, for every later link too. None if it must not be printed."""
    with service.course_state as course_state:
        course_state.term.store.remember(ADDRESS, address.url)
        return None if _prints_to_journal() else teachers_link(course_state.term.store, token)


def _run_site(
    service: Service,
    address: Address,
    listening: socket.socket,
    when_up: Callable[[], None] = lambda: None,
) -> None:
    with formatting_process() as format_elsewhere:
        server = HttpServer(create_app(service, address, format_elsewhere), listening)
        gc.freeze()  # or the collector walks the whole term in the middle of a page
        when_up()
        server.run()


def _stop(*_: object) -> None:
    """A supervisor may send SIGTERM twice, which must not cut the last writes short. Ctrl-C may."""
    signal.signal(signal.SIGTERM, lambda *_: None)  # SIG_IGN would pass to processes started later
    raise KeyboardInterrupt


def _with_port(address: Address, listening: socket.socket) -> Address:
    return replace(address, port=listening.getsockname()[1])


def _listen(address: Address) -> socket.socket:
    host, port = address.bound
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both_families = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=takes_both_families)
    except OSError as error:
        raise UsageError(
            translate("terminal.serve.port", host=address.host, port=address.port)
        ) from error


def _prints_to_journal() -> bool:
    """Others can read systemd's log, and it is often sent elsewhere."""
    if not (journal := os.environ.get("JOURNAL_STREAM")):
        return False
    stdout = os.fstat(1)
    return journal == f"{stdout.st_dev}:{stdout.st_ino}"
