"""The fork server: imports the libraries once, then forks a worker for each notebook."""

import json
import os
import shutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from select import select

import psutil

from .serve import prepare_confinement, serve
from .warmup import spare_work, warm_up


def main() -> None:
    setup = json.loads(sys.stdin.readline())
    control = socket.socket(fileno=setup["control"])
    try:
        confinement = prepare_confinement(setup)
        warm_up()
        spare = spare_work()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            while not select([control], [], [], 0)[0] and next(spare, False):
                pass
            scratch, handles, *_ = socket.recv_fds(control, 4096, 1)
            if not handles:
                break
            if confinement:
                confinement.renew()
            if not (pid := os.fork()):
                try:
                    control.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    link = socket.socket(fileno=handles[0])
                    serve(link, Path(os.fsdecode(scratch)), confinement, setup["memory_mb"])
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(1)
            os.close(handles[0])
            control.send(str(pid).encode())
    finally:
        # The grader is gone, even if by SIGKILL, so nobody else will clean up.
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        os.chdir("/")
        shutil.rmtree(setup["scratch"], ignore_errors=True)
