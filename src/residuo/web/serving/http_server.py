"""The server's one thread for all connections, and the workers that run the application."""

import logging
import socket
import sys
import time
from collections import defaultdict

from flask import Flask
from waitress import wasyncore
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from ...server.link_index import LinkIndex
from ...server.links import Visitor
from ...store.database import database_file
from .admission import Admission, admit
from .connection import Connection

WORKERS = 48
MOST_CONNECTIONS = 1000
ACCEPTED_AT_ONCE = 16
FILES_PER_CONNECTION = 3  # its socket, its upload, and a share for the rest of the site
MOST_OF_ONE_PERSON = 64  # connections that wait for their client
LONGEST_HEADERS = 2**16  # bytes
LONGEST_SILENCE = 120  # seconds
TICK = 0.25  # seconds between two rounds of upkeep
LAST_WAIT = 2  # seconds for the requests in hand, when the server stops


class HttpServer(TcpWSGIServer):
    """Serves the application on a socket that is already bound.

    Submissions have a worker of their own. So they are recorded in the order in which they arrived,
    and no number of pages can keep them waiting for a worker.
    """

    channel_class = Connection

    def __init__(self, app: Flask, listening: socket.socket) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is no fault
        self._app = app
        self._links = LinkIndex(database_file(app.extensions["service"].course_state.term.course))
        self._capacity = _reserve_connections()
        self._is_stopping = False
        self._submissions = ThreadedTaskDispatcher()
        self._submissions.set_thread_count(1)
        super().__init__(
            app,
            _sock=listening,
            bind_socket=False,
            sockinfo=(listening.family, listening.type, listening.proto, listening.getsockname()),
            threads=WORKERS,
            recv_bytes=2**16,
            max_request_header_size=LONGEST_HEADERS,
            max_request_body_size=sys.maxsize,  # each connection has its own limit
            outbuf_high_watermark=sys.maxsize,  # or a worker would wait for a slow client
            log_socket_errors=False,
        )

    def run(self) -> None:
        """Serves until `stop` is called or the thread is interrupted."""
        next_upkeep = 0.0
        try:
            while not self._is_stopping:
                wasyncore.loop(TICK, use_poll=True, map=self._map, count=1)
                if time.monotonic() >= next_upkeep:
                    self._keep_up()
                    next_upkeep = time.monotonic() + TICK
        finally:
            self._shut_down()

    def stop(self) -> None:
        self._is_stopping = True

    def admit(self, request: HTTPRequestParser) -> Admission:
        return admit(request, self._app, self._links)

    def add_task(self, connection: Connection) -> None:
        is_submission = connection.admission and connection.admission.is_submission
        workers = self._submissions if is_submission else self.task_dispatcher
        workers.add_task(connection)

    def readable(self) -> bool:
        """Whether a new connection is taken: there is room for it, or room can be made."""
        return len(self.active_channels) < self._capacity or self._room() > 0

    def handle_accept(self) -> None:
        """Takes several new connections at once, so that a burst keeps nobody long in line."""
        for _ in range(min(ACCEPTED_AT_ONCE, self._room())):
            before = len(self.active_channels)
            super().handle_accept()
            if len(self.active_channels) == before:
                break
        # Only now, or a new one would get a dropped one's descriptor and its pending events.
        for _ in range(len(self.active_channels) - self._capacity):
            self._make_room()

    def _connections(self) -> list[Connection]:
        return list(self.active_channels.values())

    def _room(self) -> int:
        """How many connections fit beside those that the workers have, which are never dropped."""
        return self._capacity - sum(not each.waits_for_client for each in self._connections())

    def _waiting_by_visitor(self) -> dict[Visitor | None, list[Connection]]:
        """The connections that wait for their clients, the oldest first. Strangers count as one."""
        waiting = defaultdict(list)
        for connection in self._connections():
            if connection.waits_for_client:
                waiting[connection.visitor].append(connection)
        return waiting

    def _make_room(self) -> None:
        """Drops the oldest connection of whoever has the most, so a flood displaces itself."""
        most = max(self._waiting_by_visitor().values(), key=len, default=None)
        if most:
            most[0].drop()

    def _keep_up(self) -> None:
        self._links.refresh()
        for connection in self._connections():
            if connection.waits_for_client and connection.silent_seconds > LONGEST_SILENCE:
                connection.drop()
            elif connection.is_paused:
                connection.advance()
        for visitor, connections in self._waiting_by_visitor().items():
            if visitor:  # each of theirs may hold a large upload
                for connection in connections[:-MOST_OF_ONE_PERSON]:
                    connection.drop()

    def _shut_down(self) -> None:
        self._submissions.shutdown(timeout=LAST_WAIT)
        self.task_dispatcher.shutdown(timeout=LAST_WAIT)
        for connection in self._connections():
            connection.drop()
        self.close()
        self._links.close()


def _reserve_connections() -> int:
    """Raises this process's limit on open files if it can, and says how many connections fit."""
    if sys.platform == "win32":
        return 500  # its `select` takes 512 sockets
    import resource

    wanted = MOST_CONNECTIONS * FILES_PER_CONNECTION
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft, hard = (wanted if limit == resource.RLIM_INFINITY else limit for limit in limits)
    allowed = min(wanted, hard)
    if soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, limits[1]))
    return allowed // FILES_PER_CONNECTION
