"""Putting earlier answers right while a notebook runs again, so that later ones can be judged."""

import builtins
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ...protocol.encoding import decode
from ...protocol.records import Repair, Script
from .answers import copied, snapshot

CONTAINERS = list, np.ndarray, pd.Series, pd.DataFrame


class Repairs:
    """`run` runs a cell of the teacher's in a scope, and keeps nothing that it shows."""

    def __init__(
        self, script: Script, namespace: dict[str, Any], run: Callable[[str, dict[str, Any]], None]
    ) -> None:
        self.script, self.namespace = script, namespace
        self.functions: dict[str, Any] = {}
        self.solved: dict[Repair, dict[str, Any]] = {}  # the values after each solved cell
        self.bound: set[str] = set()  # by the present cell
        # Out of reach of the student's names.
        scope: dict[str, Any] = {"__name__": "repair", "__builtins__": builtins}
        for number, cell in enumerate(script.solved, 1):
            run(cell, scope)
            for repair in (repair for repair in script.repairs if repair.solved == number):
                wanted = scope.keys() & {*repair.names, *repair.others}
                self.solved[repair] = {name: copied(scope[name]) for name in wanted}
        self.known = scope  # the teacher's own names
        for repair in script.repairs:
            for name in set(repair.names[:1]).intersection(script.functions):
                scope = dict(self.solved.get(repair) or {"__name__": "repair"})
                exec(repair.code, scope)
                self.functions[name] = scope[name]
        namespace.update(self.functions)

    def apply(self, cell: int, bound: Collection[str] | None = None) -> None:
        """After a statement that binds these names or, with none given, after the whole cell."""
        self.bound.update(bound or ())
        for repair in self.script.repairs:
            here = cell in repair.cells
            if function := self.functions.keys() & repair.names[:1]:
                name = function.pop()
                if here or callable(self.namespace.get(name, print)):
                    self.namespace[name] = self.functions[name]
            elif here and (bound is None or not set(repair.names).isdisjoint(bound)):
                with suppress(Exception):  # the student may have removed what it needs
                    (self._set_solved if repair.solved else self._set)(repair)
            if here and bound is None and repair.others:
                self._set_steps(repair)
        if bound is None:
            self.bound.clear()

    def _set(self, repair: Repair) -> None:
        for name, value in (decode(repair.given) if repair.given else {}).items():
            own = self.namespace.get(name) if repair.keeps_form else None
            self.namespace[name] = _held_like(own, value)
        exec(repair.code, scope := dict(self.namespace))
        self.namespace.update({name: scope[name] for name in repair.names})

    def _set_solved(self, repair: Repair) -> None:
        for name in repair.names:
            own, right = self.namespace.get(name), copied(self.solved[repair][name])
            right = self.namespace[name] = _held_like(own, right) if repair.keeps_form else right
            if repair.others and isinstance(own, CONTAINERS):
                self._set_twins(own, right, {*self.script.variables, *self.known})

    def _set_twins(self, own: Any, right: Any, spared: Collection[str]) -> None:
        """The student may go on with the same value under another name, or as a column."""
        text = snapshot(own)
        for name, value in list(self.namespace.items()):
            if name not in spared and value is own:
                self.namespace[name] = right
            elif name not in spared and name in self.bound and snapshot(value) == text:
                self.namespace[name] = copied(right)
            elif isinstance(value, pd.DataFrame) and np.ndim(own) == 1 and len(own) == len(value):
                values = pd.Series(np.asarray(own), value.index)
                for column in [title for title, each in value.items() if each.equals(values)]:
                    # A column of the data stays, though a wrong answer was just that.
                    if column not in getattr(self.known.get(name), "columns", ()):
                        value[column] = np.asarray(right)

    def _set_steps(self, repair: Repair) -> None:
        """What the solution makes on its way. A model may have another name of the student's."""
        right = self.solved[repair]
        steps = {name: name for name in repair.others if name in right and name not in repair.names}
        models = [name for name, value in right.items() if _is_model(value)]
        for name in self.bound - {*self.script.variables, *right}:
            alike = [m for m in models if type(right[m]) is type(self.namespace.get(name))]
            steps |= {name: alike[0]} if len(alike) == 1 else {}
        self.namespace.update({name: copied(right[step]) for name, step in steps.items()})


def _held_like(own: Any, right: Any) -> Any:
    """In the container that the student chose, on which their later code may count."""
    if type(own) is type(right) or not all(isinstance(v, CONTAINERS) for v in (own, right)):
        return right
    with suppress(Exception):
        values = np.asarray(right).reshape(np.shape(own))
        if isinstance(own, pd.Series):
            return pd.Series(values, own.index, name=own.name)
        if isinstance(own, pd.DataFrame):
            return pd.DataFrame(values, own.index, own.columns)
        return values.tolist() if isinstance(own, list) else values
    return right


def _is_model(value: Any) -> bool:
    return type(value).__module__.startswith(("sklearn", "statsmodels"))
