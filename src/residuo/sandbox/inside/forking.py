"""Forking a worker whenever the grader asks for one."""

import os
import signal
import socket
from collections.abc import Callable
from pathlib import Path


def fork_workers(
    control: socket.socket, while_idle: Callable[[], None] = lambda: None
) -> tuple[socket.socket, Path] | None:
    """Returns in each new worker, with its link and its folder; here, once the grader is gone."""
    handler = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        while_idle()
        scratch, handles, *_ = socket.recv_fds(control, 4096, 1)
        if not handles:
            return None
        pid = os.fork()
        if pid == 0:
            control.close()
            signal.signal(signal.SIGCHLD, handler)
            # A confined process may not ask what kind of socket it is.
            link = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, handles[0])
            return link, Path(os.fsdecode(scratch))
        os.close(handles[0])
        control.send(str(pid).encode())
