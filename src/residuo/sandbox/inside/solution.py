"""The requests with which the grader learns what a teacher's solved notebook computes.

They are only sent to a worker that runs no student's work. `course.solved.steps` describes and
checks their replies.
"""

import inspect
import json
import pkgutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from ...inspection.errors import described
from ...protocol.encoding import TooBig, as_text, decode, encode
from ...protocol.records import Raised
from ..limits import Ended, Limit
from .answers import copied, is_data, snapshot
from .mutation import global_random_state
from .notebook import Notebook
from .recording import MAX_RECORDED, Recorder
from .rescue import reseed

TABLES = (pd.DataFrame, pd.Series, np.ndarray)
MAX_COLUMNS = 2_000


class SolutionRun:
    """A solved notebook that runs just as a student's does, and is watched more closely."""

    def __init__(self, notebook: Notebook) -> None:
        self.notebook = notebook
        self.namespace = notebook.namespace
        self.recorders: dict[tuple[int, str], Recorder] = {}  # by cell and name
        self.saved: dict[str, Any] = {}

    @property
    def requests(self) -> dict[str, Callable[..., Any]]:
        return {
            "solution-seed": reseed,
            "solution-cell": self.run,
            "solution-value": self.value,
            "solution-save": self.save,
            "solution-restore": self.restore,
            "solution-function": self.function,
            "solution-call": self.call,
            "solution-resolves": resolves,
        }

    def run(self, cell: int, watched: Sequence[str]) -> dict[str, Any]:
        """Runs a cell. Functions that it defines under the `watched` names are recorded."""
        earlier = {value for value in self.namespace.values() if type(value) is FunctionType}

        def record_new_functions(_step: int = 0) -> None:
            for name in watched:
                value = self.namespace.get(name)
                if self._is_own_function(value) and value not in earlier:
                    recorder = self.recorders[cell, name] = Recorder(self.namespace[name])
                    self.namespace[name] = recorder.stand_in

        state = global_random_state()
        run = self.notebook.run(cell, {}, record_new_functions)
        record_new_functions()
        return {
            "error": _worded(run.failures[0]) if run.failures else "",
            "panels": run.panels,
            "shown": run.shown,
            "drew_at_random": state != global_random_state(),
        }

    def value(self, name: str, in_full: bool) -> dict[str, Any] | None:
        """What a name holds now. `in_full` sends a table that is too large for an answer."""
        if name not in self.namespace:
            return None
        value = self.namespace[name]
        is_table = isinstance(value, TABLES)
        is_frame = isinstance(value, pd.DataFrame)
        return {
            "encoded": _in_full(value) if in_full and is_table else snapshot(value),
            "type_name": type(value).__name__,
            "is_data": is_data(value),
            "is_drawing": type(value).__module__.startswith(("matplotlib", "seaborn")),
            "shape": value.shape if is_table else None,
            "columns": tuple(map(str, value.columns[:MAX_COLUMNS])) if is_frame else None,
        }

    def save(self, names: Sequence[str]) -> None:
        self.saved = {name: copied(self.namespace[name]) for name in self.namespace.keys() & names}

    def restore(self) -> None:
        self.namespace.update(self.saved)

    def function(self, cell: int, name: str) -> dict[str, Any] | None:
        """The function that the cell defined under that name, with the calls made so far."""
        recorder = self.recorders.get((cell, name))
        if not recorder:
            return None
        return {
            "parameters": tuple(map(_parameter, recorder.signature.parameters.values())),
            "calls": tuple(recorder.calls),
            "count": recorder.count,
            "obstacle": recorder.obstacle,
        }

    def call(self, cell: int, name: str, case: str, keywords: str, seed: int) -> dict[str, Any]:
        for recorder in self.recorders.values():
            recorder.listening = False
        arguments = decode(case)
        before = encode(arguments)
        reseed(seed)
        try:
            value = self.recorders[cell, name].function(*arguments, **decode(keywords))
            # A second copy, because the function may have changed the first in place.
            encoded = encode(value, lambda: decode(case)[0])
        except MemoryError:
            raise Ended(Limit.MEMORY) from None
        except BaseException as error:
            raised = described(error, lambda frame: frame.f_globals is self.namespace)
            return {"error": _worded(raised)}
        finally:
            plt.close("all")
        if len(json.dumps(encoded)) > MAX_RECORDED:
            return {"error": "a result that is too large"}
        return {"encoded": encoded, "changed_arguments": _differs(arguments, before)}

    def _is_own_function(self, value: Any) -> bool:
        return type(value) is FunctionType and value.__globals__ is self.namespace


def resolves(dotted_name: str) -> bool:
    """Whether it names a function, a class or a package. Finding out imports modules."""
    try:
        pkgutil.resolve_name(dotted_name)
    except (ImportError, AttributeError, ValueError):
        return False
    return True


def _worded(raised: Raised) -> str:
    return f"{raised.kind}: {raised.text}".splitlines()[0]


def _in_full(table: Any) -> str:
    with suppress(TooBig):
        text = encode(table)
        if len(json.dumps(text)) <= MAX_RECORDED:
            return text
    return snapshot(table)


def _parameter(parameter: inspect.Parameter) -> dict[str, Any]:
    facts: dict[str, Any] = {"name": parameter.name, "kind": int(parameter.kind)}
    if parameter.default is not parameter.empty:
        facts["default"] = snapshot(parameter.default)
        facts["default_text"] = as_text(repr(parameter.default), 1000)
    return facts


def _differs(arguments: Any, encoded: str) -> bool:
    try:
        return encode(arguments) != encoded
    except TooBig:
        return True
