"""The fork server: imports the libraries once, then forks a worker for each notebook."""

import json
import os
import shutil
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from select import select
from typing import TYPE_CHECKING, NoReturn

import psutil

from .forking import fork_workers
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
        if forked := fork_workers(control, lambda: _wait(control, spare, confinement)):
            _become_worker(*forked, confinement, setup["memory_mb"])
    finally:
        _clean_up(setup["scratch"])


def _wait(control: socket.socket, spare: Iterator[bool], confinement: "Confinement | None") -> None:
    """Does spare work until a worker is wanted, and then brings its confinement up to date."""
    has_spare_work = True
    while not select([control], [], [], 0 if has_spare_work else None)[0]:
        has_spare_work = next(spare, False)
    if confinement:
        confinement.renew()


def _become_worker(
    link: socket.socket, scratch: Path, confinement: "Confinement | None", memory_mb: int
) -> NoReturn:
    """In the forked child, which must never go on to the fork server's cleaning up."""
    try:
        serve(link, scratch, confinement, memory_mb)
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
