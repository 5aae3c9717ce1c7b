"""The fork server: imports the libraries once, then forks a worker for each notebook."""

import json
import os
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from select import select
from typing import TYPE_CHECKING, NoReturn

import psutil

from .serve import prepare_confinement, serve
from .warmup import spare_work, warm_up

if TYPE_CHECKING:
    from .confine import Confinement


def main() -> None:
    """Forks a worker for each folder and link that the grader sends, until the grader is gone."""
    setup = json.loads(sys.stdin.readline())
    control = socket.socket(fileno=setup["control"])
    try:
        confinement = prepare_confinement(setup)
        warm_up()
        spare = spare_work()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            _work_while_idle(control, spare)
            scratch, handles, *_ = socket.recv_fds(control, 4096, 1)
            if not handles:
                break
            if confinement:
                confinement.renew()
            pid = os.fork()
            if pid == 0:
                _become_worker(control, handles[0], scratch, confinement, setup["memory_mb"])
            os.close(handles[0])
            control.send(str(pid).encode())
    finally:
        _clean_up(setup["scratch"])


def _work_while_idle(control: socket.socket, spare: Iterator[bool]) -> None:
    while True:
        waiting, _, _ = select([control], [], [], 0)
        if waiting or not next(spare, False):
            return


def _become_worker(
    control: socket.socket,
    link: int,
    scratch: bytes,
    confinement: "Confinement | None",
    memory_mb: int,
) -> NoReturn:
    """In the forked child, which must never return into the fork server's loop."""
    try:
        control.close()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        serve(socket.socket(fileno=link), Path(os.fsdecode(scratch)), confinement, memory_mb)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _clean_up(scratch: str) -> None:
    """The grader is gone, even if by SIGKILL, so nobody else will."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os.chdir("/")
    shutil.rmtree(scratch, ignore_errors=True)
