"""Putting right answers in place of the student's while a notebook runs again."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ...protocol.records import Replacement, Script
from .answers import copied, snapshot
from .counterparts import counterparts
from .mutation import set_global_random_state
from .right_states import RightState, RunCell, SolutionRuns

CONTAINERS = list, np.ndarray, pd.Series, pd.DataFrame


class Replacements:
    """Applies a script's replacements to the student's namespace, as each one's cells run.

    `run_cell` runs a cell of the teacher's in a scope, and keeps nothing that it shows.
    """

    def __init__(self, namespace: dict[str, Any], run_cell: RunCell) -> None:
        self.namespace = namespace
        self.solutions = SolutionRuns(run_cell)
        self.variables: set[str] = set()
        self.states: dict[Replacement, RightState] = {}
        self.functions: dict[str, Any] = {}
        self.bound_in_cell: set[str] = set()
        self.copies: set[str] = set()

    def begin(self, script: Script) -> None:
        """Runs the script's solutions, and puts their functions in the student's namespace."""
        self.variables = set(script.variables)
        self.states = {each: self.solutions.state_of(each) for each in script.replacements}
        self.functions = {
            name: value
            for replacement, state in self.states.items()
            for name, value in state.values.items()
            if name in replacement.names and name in script.functions
        }
        self.namespace.update(self.functions)

    def after_statement(self, cell: int, bound: Collection[str]) -> set[str]:
        """Gives the student's own names that took a right value along with the answer's."""
        self.bound_in_cell.update(bound)
        self.copies = set()
        for replacement in self.states:
            is_here = cell in replacement.cells
            if self.functions.keys() & set(replacement.names):
                self._set_function(replacement.names[0], is_here)
            elif is_here and set(replacement.names) & set(bound):
                self._set_variables(replacement)
        return self.copies

    def after_cell(self, cell: int) -> set[str]:
        """Gives the student's own names that took one of the solution's values."""
        self.copies = set()
        for replacement in self.states:
            if cell not in replacement.cells:
                continue
            if self.functions.keys() & set(replacement.names):
                self._set_function(replacement.names[0], is_here=True)
            else:
                self._set_variables(replacement)
            if replacement.whole_state:
                self._set_the_rest(replacement)
        self.bound_in_cell.clear()
        return self.copies

    def _set_function(self, name: str, is_here: bool) -> None:
        """Elsewhere the student may have given its name to a result, which must stay."""
        if is_here or name not in self.namespace or callable(self.namespace[name]):
            self.namespace[name] = self.functions[name]

    def _set_variables(self, replacement: Replacement) -> None:
        state = self.states[replacement]
        for name in state.values.keys() & set(replacement.names):
            own, right = self.namespace.get(name), copied(state.values[name])
            if replacement.keeps_form:
                right = _in_container_of(own, right)
            self.namespace[name] = right
            if replacement.whole_state and isinstance(own, CONTAINERS):
                with suppress(Exception):  # the student's values may be of any shape
                    self._set_copies(own, right, state.scope)
                    self._set_columns(own, right, state.scope)

    def _set_copies(self, own: Any, right: Any, solution: dict[str, Any]) -> None:
        """The student may go on with the same value under another name."""
        encoded = snapshot(own)
        for name in self.namespace.keys() - solution.keys() - self.variables:
            value = self.namespace[name]
            if value is own:
                self.namespace[name] = right
                self.copies.add(name)
            elif name in self.bound_in_cell and snapshot(value) == encoded:
                self.namespace[name] = copied(right)
                self.copies.add(name)

    def _set_columns(self, own: Any, right: Any, solution: dict[str, Any]) -> None:
        """Or as a new column of a table. A column of the data stays, even if the answer was it."""
        for name, table in self.namespace.items():
            if isinstance(table, pd.DataFrame) and np.shape(own) == (len(table),):
                values = pd.Series(np.asarray(own), table.index)
                of_the_data = getattr(solution.get(name), "columns", ())
                for column in list(table):
                    if column not in of_the_data and table[column].equals(values):
                        table[column] = np.asarray(right)

    def _set_counterparts(self, state: RightState) -> None:
        """Where any name will do, the student may have the solution's values under others."""
        names = (self.bound_in_cell & self.namespace.keys()) - state.scope.keys()
        own = {name: self.namespace[name] for name in sorted(names)}
        lacking = {name: v for name, v in state.values.items() if name not in self.bound_in_cell}
        with suppress(Exception):  # the student's values may be of any shape
            for name, right in counterparts(own, lacking).items():
                self.namespace[name] = copied(right)
                self.copies.add(name)

    def _set_the_rest(self, replacement: Replacement) -> None:
        """What the solution makes on its way, and the state in which it leaves the generators."""
        state = self.states[replacement]
        if not replacement.names:
            self._set_counterparts(state)
        for name in state.values.keys() - set(replacement.names):
            self.namespace[name] = copied(state.values[name])
        if state.random_state:
            set_global_random_state(state.random_state)
        # The student may have fitted the solution's model under another name.
        models = [value for value in state.values.values() if _is_model(value)]
        for name in self.bound_in_cell - state.values.keys() - self.variables:
            alike = [model for model in models if type(model) is type(self.namespace.get(name))]
            if len(alike) == 1:
                self.namespace[name] = copied(alike[0])


def _in_container_of(own: Any, right: Any) -> Any:
    """The right values in the container that the student chose, on which their code may count."""
    are_containers = isinstance(own, CONTAINERS) and isinstance(right, CONTAINERS)
    if type(own) is type(right) or not are_containers:
        return right
    try:
        values = np.asarray(right).reshape(np.shape(own))
    except ValueError:
        return right
    if isinstance(own, pd.Series):
        return pd.Series(values, own.index, name=own.name)
    if isinstance(own, pd.DataFrame):
        return pd.DataFrame(values, own.index, own.columns)
    return values.tolist() if isinstance(own, list) else values


def _is_model(value: Any) -> bool:
    return type(value).__module__.startswith(("sklearn", "statsmodels"))
