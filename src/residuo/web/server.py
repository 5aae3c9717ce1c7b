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

from ..errors import UsageError
from ..server.formatting import formatting_process
from ..server.links import ADDRESS, teachers_link
from ..server.service import open_service
from .address import Address
from .app import create_app
from .serving.http_server import HttpServer

# A submission gives up Python's interpreter lock at each query and write, and gets it back from a
# thread that is rendering only after this many seconds. The default is ten times as long.
SWITCH_INTERVAL = 0.0005


def serve(
    folder: Path,
    address: Address,
    jobs: int,
    scheduler: str | None,
    announce: Callable[[str | None], None],
) -> None:
    """Runs the course's site until Ctrl-C. `announce` gets the teacher's link once it is up."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # ignored after `&`
    sys.setswitchinterval(SWITCH_INTERVAL)
    with (
        suppress(KeyboardInterrupt),
        open_service(folder, jobs, scheduler) as service,
        _listen(address) as listening,
        formatting_process() as format_elsewhere,
    ):
        address = replace(address, port=listening.getsockname()[1])
        with service.course_state as course_state:
            course_state.term.store.remember(ADDRESS, address.url)
            link = None if _prints_to_journal() else teachers_link(course_state.term.store)
        server = HttpServer(create_app(service, address, format_elsewhere), listening)
        gc.freeze()  # or the collector walks the whole term in the middle of a page
        announce(link)
        server.run()


def _listen(address: Address) -> socket.socket:
    host, port = address.bound
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both_families = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=takes_both_families)
    except OSError as error:
        raise UsageError(
            f"Cannot listen on {address.host}, port {address.port}. Is it in use? "
            "Choose another with --port."
        ) from error


def _prints_to_journal() -> bool:
    """Others can read systemd's log, and it is often sent elsewhere."""
    if not (journal := os.environ.get("JOURNAL_STREAM")):
        return False
    stdout = os.fstat(1)
    return journal == f"{stdout.st_dev}:{stdout.st_ino}"
