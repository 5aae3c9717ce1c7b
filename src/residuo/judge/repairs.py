"""Running a notebook that worked in the student's own session, and does not from the top.

One way of running it is chosen for the whole notebook, by its errors and never by its score. So
whatever a student forges, they gain no more than by moving cells or adding an import.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ..messages.phrases import say
from ..protocol.records import CellRun
from ..sandbox.session import Session
from .run_order import other_orders
from .saved_results import cells_as_saved
from .submitted_notebook import SubmittedNotebook

UNDEFINED = re.compile(r"name '(\w+)' is not defined")
IMPORT = re.compile(r"(?m)^(?:import|from [\w.]+ import) [\w., ]+$")
USUAL_IMPORTS = {
    "math": "import math",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "scipy": "import scipy",
    "sm": "import statsmodels.api as sm",
    "smf": "import statsmodels.formula.api as smf",
    "sns": "import seaborn as sns",
    "stats": "from scipy import stats",
}

Opener = Callable[[SubmittedNotebook], Session]


@contextmanager
def best_run(
    notebook: SubmittedNotebook, session_of: Opener
) -> Iterator[tuple[SubmittedNotebook, Session]]:
    """The notebook as it stands or, if that fails less, as repaired; and its open session."""
    with session_of(notebook) as session:
        repaired = _best_repair(notebook, session, session_of)
        if repaired is None:
            yield notebook, session
            return
    with session_of(repaired) as session:
        yield repaired, session


def _best_repair(
    notebook: SubmittedNotebook, first: Session, session_of: Opener
) -> SubmittedNotebook | None:
    """Of those that mend a failure and add none: with the fewest, and then most as it was saved."""
    failures = _failures_by_position(notebook, first.runs)
    if not failures or first.exhausted:
        return None
    best, best_rank = None, None
    for repaired in _repairs(notebook, first.runs):
        with session_of(repaired) as trial:
            remaining = _failures_by_position(repaired, trial.runs)
            rank = remaining.total(), -len(cells_as_saved(repaired, trial.runs))
        if remaining < failures and (best_rank is None or rank < best_rank):
            best, best_rank = repaired, rank
        if trial.one_by_one:  # it hit a limit, which each further trial would wait for again
            break
    return best


def _failures_by_position(notebook: SubmittedNotebook, runs: Sequence[CellRun]) -> Counter[int]:
    pairs = zip(notebook.positions, runs, strict=True)
    return Counter(position for position, run in pairs for _ in run.failures)


def _repairs(notebook: SubmittedNotebook, runs: Sequence[CellRun]) -> Iterator[SubmittedNotebook]:
    base = notebook
    if (code := _with_missing_imports(notebook, runs)) != notebook.code:
        base = notebook.repaired(range(len(code)), code, say("note-imported"))
        yield base
    for order in other_orders(notebook, runs):
        yield base.repaired(order, base.code, say("note-reordered"))


def _with_missing_imports(notebook: SubmittedNotebook, runs: Sequence[CellRun]) -> list[str]:
    """Each cell's code, below the imports that it is the first to miss."""
    imports = IMPORT.findall("\n".join(notebook.code))
    written = {re.split(r"[ ,]", line.strip())[-1]: line for line in imports}
    assigned = {name for run in runs for name in run.binds}
    code, added = list(notebook.code), set()
    for cell, run in enumerate(runs):
        # Where the cell ran for the student, its import has since been deleted.
        known = USUAL_IMPORTS | written if notebook.saved(cell).ran_cleanly else written
        errors = "\n".join(failure.text for failure in run.failures)
        for name in UNDEFINED.findall(errors):
            is_library = name in written or (name in known and name not in assigned)
            if is_library and name not in added and not code[cell].lstrip().startswith("%%"):
                code[cell] = f"{known[name]}\n{code[cell]}"
                added.add(name)
    return code
