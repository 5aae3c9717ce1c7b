"""A real Dask scheduler and workers, on loopback only, each in a folder of its own."""

import json
import os
import sys

import psutil
import pytest
from distributed import Client

from tests.waiting import until

LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"


class Cluster:
    def __init__(self, folder):
        self.folder, self.started = folder, []

    def start(self, workers):
        file = self.folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", file)
        self.address = json.loads(until(lambda: file.exists() and file.read_text()))["address"]
        options = "--no-nanny", "--nthreads", "1", "--local-directory", "."
        self.workers = [self._dask("worker", self.address, *options) for _ in range(workers)]
        if workers:
            with Client(self.address, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=120)
        return self

    def _dask(self, *arguments):
        folder = self.folder / str(len(self.started))
        folder.mkdir()
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK.split()]
        with (folder / "log").open("w") as log:
            environment = os.environ | {"TMPDIR": str(folder)}
            self.started.append(psutil.Popen(command, cwd=folder, stderr=log, env=environment))
        return self.started[-1]

    def close(self):
        for process in reversed(self.started):
            if process.poll() is None:
                process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path_factory):
    """Not started yet, and the test's own to break."""
    made = Cluster(tmp_path_factory.mktemp("cluster"))
    yield made
    made.close()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    made = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        yield made.start(workers=1)
    finally:
        made.close()
