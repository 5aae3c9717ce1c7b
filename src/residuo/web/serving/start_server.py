"""The server of the page that starts a course, which then leaves its socket to the site."""

import socket
import threading
from typing import Any

from flask import Flask
from waitress import create_server, wasyncore

from ..guards.sizes import STRANGERS_FORM
from .http_server import LAST_WAIT, LONGEST_HEADERS, TICK


def serve_until(done: threading.Event, app: Flask, listening: socket.socket) -> None:
    """The socket stays open, so whoever connects afterwards waits for the next server."""
    channels: dict[int, Any] = {}
    server = create_server(
        app,
        map=channels,
        sockets=[listening.dup()],
        max_request_header_size=LONGEST_HEADERS,
        max_request_body_size=STRANGERS_FORM,
        log_socket_errors=False,
    )
    try:
        while not done.is_set():
            wasyncore.loop(TICK, map=channels, count=1)
    finally:
        server.task_dispatcher.shutdown(timeout=LAST_WAIT)  # a worker sends its reply itself
        wasyncore.close_all(channels)
