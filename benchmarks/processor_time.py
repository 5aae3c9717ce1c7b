"""Runs a command of Residuo's, and then prints the processor time of all its processes.

The system does not add a worker's time to its parent's, so each is read as the worker is ended.
"""

import os
from contextlib import suppress

import psutil

from residuo.__main__ import main
from residuo.sandbox.worker import Worker

seconds: list[float] = []
close = Worker.close


def timed_close(worker: Worker) -> None:
    with suppress(psutil.Error):
        seconds.append(sum(worker.process.cpu_times()[:2]))
    close(worker)


if __name__ == "__main__":
    Worker.close = timed_close  # type: ignore[method-assign, assignment]
    try:
        main()
    except SystemExit as exit:
        if exit.code not in (None, 0, 1):  # 1 says that some work needs review
            raise
    print(sum(seconds) + sum(os.times()[:4]))
