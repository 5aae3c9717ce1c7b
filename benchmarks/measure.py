"""Timing whole commands, with the memory of all their processes."""

import compileall
import json
import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import residuo

JOBS = 2


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float  # the peak of the sum of proportional set sizes, if it was watched
    output: str


def prepare() -> None:
    """Compiles bytecode for every tool, keeps to two cores, and names the machine."""
    for folder in sysconfig.get_path("purelib"), Path(residuo.__file__).parent:
        compileall.compile_dir(folder, quiet=2)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:JOBS])
    models = [
        line for line in Path("/proc/cpuinfo").read_text().split("\n") if "model name" in line
    ]
    processor = models[0].partition(": ")[2] if models else platform.machine()
    print(f"{JOBS} cores of {processor}, Python {platform.python_version()}", flush=True)


def run(folder: Path, tool: str, *arguments: object, memory: bool = False) -> Measure:
    scripts = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    command = [str(scripts / tool), *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=err)
        while memory and process.poll() is None:
            peak = max(peak, memory_of(process.pid))
            time.sleep(1)
        status = process.wait()
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        # Residuo's status 1 says that some work waits for a person.
        if status > (tool == "residuo"):
            raise RuntimeError(f"{command} failed:\n{err.read()[-2000:]}")
        return Measure(seconds, peak / 10**6, out.read())


def grading_times(root: Path, name: str) -> dict[str, float]:
    """The seconds of one `residuo grade`: elapsed, and the parts that `processor_time` prints."""
    timer = Path(__file__).with_name("processor_time.py")
    measure = run(root, "python", "-P", timer, "grade", name)
    return {"elapsed": measure.seconds, **json.loads(measure.output.splitlines()[-1])}


def memory_of(pid: int, children: bool = True) -> int:
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in root, *root.children(recursive=True) * children:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total
