"""The same worker as a fresh interpreter, for systems that cannot fork safely."""

import gc
import json
import os
import socket
import sys
import threading
from pathlib import Path

from .serve import prepare_confinement, serve
from .shell import shell


def main() -> None:
    """Calls the grader back on the port that it names, and serves it."""
    gc.enable()
    setup = json.loads(sys.stdin.readline())
    link = socket.create_connection(("127.0.0.1", setup["port"]))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.sendall(setup["token"].encode())
    shell()  # it writes outside the scratch folder as it starts
    confinement = prepare_confinement(setup)
    if not confinement:
        threading.Thread(target=_end_with, args=[os.dup(0)], daemon=True).start()
    serve(link, Path(setup["scratch"]), confinement, setup["memory_mb"])


def _end_with(grader: int) -> None:
    """Waits for the grader's end of our standard input to close."""
    os.read(grader, 1)
    os._exit(1)
