"""Running the site until it is told to stop."""

import gc
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cheroot.wsgi import Server

from ..errors import UsageError
from ..server.links import ADDRESS, teachers_link
from ..server.service import open_service
from .address import Address
from .app import create_app

THREADS, BACKLOG, LONGEST_HEADERS = 48, 512, 2**16


def serve(
    folder: Path,
    address: Address,
    jobs: int,
    scheduler: str | None,
    announce: Callable[[str | None], None],
) -> None:
    """Cheroot hands us a request before its body, so one that is too large is refused unread."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # ignored after `&`
    with suppress(KeyboardInterrupt), open_service(folder, jobs, scheduler) as service:
        server = Server(
            address.bound, None, THREADS, request_queue_size=BACKLOG, shutdown_timeout=2
        )
        server.max_request_header_size = LONGEST_HEADERS
        try:
            server.prepare()
        except OSError as error:
            raise UsageError(
                f"Cannot listen on {address.host}, port {address.port}. Is it in use? "
                "Choose another with --port."
            ) from error
        try:
            address = replace(address, port=server.bind_addr[1])
            server.wsgi_app = create_app(service, address)
            with service.course_state as course_state:
                course_state.term.store.remember(ADDRESS, address.url)
                link = None if _prints_to_journal() else teachers_link(course_state.term.store)
            gc.freeze()  # or the collector walks the whole term in the middle of a page
            announce(link)
            server.serve()
        finally:
            server.stop()


def _prints_to_journal() -> bool:
    """Others can read systemd's log, and it is often sent elsewhere."""
    if not (journal := os.environ.get("JOURNAL_STREAM")):
        return False
    stdout = os.fstat(1)
    return journal == f"{stdout.st_dev}:{stdout.st_ino}"
