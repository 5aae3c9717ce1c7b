"""The floor: the students' own code in a bare warm fork, with nothing confined, judged or recorded.

Each figure is drawn once as a PNG, since feedback shows it. Imports and warming up are not counted.
"""

import gc
import io
import json
import multiprocessing
import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from residuo.protocol.encoding import decode

from .measure import JOBS

Calls = Sequence[tuple[str, str]]  # a function's name and its encoded arguments
WARMING = 5


def floor(folder: Path, notebooks: Sequence[bytes], calls: Calls = ()) -> float:
    """Seconds on the clock for all of `notebooks`, run in `folder`."""
    scripts = []
    for content in notebooks:
        with suppress(ValueError):  # one that is cut short has no code to run
            cells = json.loads(content)["cells"]
            scripts.append(["".join(c["source"]) for c in cells if c["cell_type"] == "code"])
    settings = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
    before = dict(os.environ)
    os.environ.update(settings)
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            return fresh.submit(_timed, folder, scripts, calls).result()
    finally:
        os.environ.clear()
        os.environ.update(before)


def _timed(folder: Path, scripts: Sequence[Sequence[str]], calls: Calls) -> float:
    os.chdir(folder)
    for library in "seaborn", "sklearn.linear_model", "statsmodels.formula.api":
        __import__(library)
    for cells in scripts[:WARMING]:
        _execute(cells, calls)
    gc.freeze()
    start = time.perf_counter()
    for number, cells in enumerate(scripts):
        if number >= JOBS:
            os.wait()
        if not os.fork():
            _execute(cells, calls)
            os._exit(0)
    for _ in scripts[:JOBS]:
        os.wait()
    return time.perf_counter() - start


def _execute(cells: Sequence[str], calls: Calls) -> None:
    import matplotlib.pyplot as plt

    def show() -> None:
        for number in plt.get_fignums():
            plt.figure(number).savefig(io.BytesIO(), format="png", dpi=72)
        plt.close("all")

    vars(sys.modules["matplotlib.pyplot"])["show"] = show
    namespace: dict[str, Any] = {"display": print}
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
        for source in cells:
            with suppress(Exception):
                exec(source, namespace)
            show()
        for name, arguments in calls:
            with suppress(Exception):
                namespace[name](*decode(arguments))
            plt.close("all")
