"""A function's public examples, which students read in the self-check and in their feedback.

A notebook often calls a function on an earlier answer, so its calls cannot be shown. An example
varies what is typed in a call or given by the handout, and makes up every other number. Where that
cannot be done, as for a table that a solution made, the function has no public example.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from ...contents import start_of
from ...protocol.encoding import decode, encode
from ..code import parsed
from .inputs import Inputs
from .made_up import can_make_up, is_number, made_up
from .notebook import SolutionCell, SolutionNotebook
from .runner import LimitReached
from .varying import varied

EXAMPLES, TRIES = 4, 24
FEWEST_ROWS, MORE_ROWS = 10, 4  # of a made-up sample at the first try, and more at each later one
MAPPED = 8  # a function that is called so often is being applied to each value of a column
SUMMARY = 12  # the most numbers in a value that a student could copy from an example
NEAR = 0.01  # of a graded number: an example's number that is so close would earn the points


@dataclass(frozen=True)
class Examples:
    """Draws the public examples of one function."""

    inputs: Inputs
    notebook: SolutionNotebook
    shareable: Collection[str]  # the encoded arguments that an example may be a variation of
    graded: Sequence[Any]  # the notebook's graded values

    def __call__(self, rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
        sources = list(self.inputs.own)
        secrets = [number for value in self.graded for number in _summary(value)]
        seen = set(self.inputs.calls)
        found = 0
        for attempt in range(TRIES):
            source = sources[attempt % len(sources)]
            example = self._like(decode(source), rng, FEWEST_ROWS + MORE_ROWS * attempt)
            if example is None or encode(example) in seen:
                continue
            case = encode(example)
            seen.add(case)
            try:
                result = self.inputs.result_like(case, source)
            except LimitReached:  # others like it would take as long
                return
            if result is None or _comes_near(_summary(result[0]), secrets):
                continue
            yield self.inputs.to_send(case)
            found += 1
            if found == EXAMPLES:
                return

    def _like(
        self, real: Sequence[Any], rng: np.random.Generator, rows: int
    ) -> tuple[Any, ...] | None:
        """An example in the form of one real call, or None if this try gives none."""
        private = self._private_places(real)
        if not all(can_make_up(real[at]) for at in private):
            return None
        shared = [at for at in range(len(real)) if at not in private]
        variation = varied([real[at] for at in shared], rng, True, self.inputs.constants)
        if variation is None:
            return None
        by_place = dict(zip(shared, variation, strict=True))
        by_place.update(zip(private, made_up([real[at] for at in private], rng, rows), strict=True))
        example = tuple(by_place[at] for at in range(len(real)))
        is_fair = _keeps_bounds(real, example) and self._is_in_range(example)
        return example if is_fair and not self._quotes_solution(real, example) else None

    def _private_places(self, real: Sequence[Any]) -> list[int]:
        """The positions of the arguments that must be made up."""
        private = [at for at, value in enumerate(real) if not self._is_shareable(value)]
        if any(np.iterable(real[at]) for at in private):
            # Real rows would not pair with made-up ones.
            return [at for at, value in enumerate(real) if at in private or _is_sample(value)]
        return private

    def _is_shareable(self, value: Any) -> bool:
        if value is None or isinstance(value, bool) or encode(value) in self.shareable:
            return True
        # One of many texts from a data file, whose digits a variation changes.
        if isinstance(value, str) and self._is_mapped and re.search("[1-9]", value):
            return any(value.encode() in start_of(file) for file in self.notebook.files.values())
        return False

    def _quotes_solution(self, real: Sequence[Any], example: Sequence[Any]) -> bool:
        """Whether it keeps a text of the real call that students have not been given."""
        tables = [value for value in example if isinstance(value, pd.DataFrame)]
        texts = {value for value in real if isinstance(value, str)}
        kept = [value for value in example if isinstance(value, str) and value in texts]
        return any(
            text not in self.notebook.handout and not any(text in table for table in tables)
            for text in kept
        )

    @property
    def _is_mapped(self) -> bool:
        return len(self.inputs.calls) >= MAPPED

    def _is_in_range(self, example: Sequence[Any]) -> bool:
        """A function that is applied to a column need only work within that column's range."""
        if not self._is_mapped or len(example) != 1 or not is_number(example[0]):
            return True
        arguments = [value for case in self.inputs.calls for value in decode(case)]
        numbers = [value for value in arguments if is_number(value)]
        return bool(np.nanmin(numbers) <= example[0] <= np.nanmax(numbers))


def shareable_arguments(
    notebook: SolutionNotebook, cell: SolutionCell, name: str, given: Iterable[Any]
) -> set[str]:
    """Those that the handout gives or a call spells out, encoded.

    `given` are the values that the handout defines when it is run with no solution.
    """
    values = [*given, *_typed_arguments(notebook, name)]
    for table in [value for value in values if isinstance(value, pd.DataFrame)]:
        values += [column for _, column in table.items()]
    if _feeds_an_answer(notebook, cell, name):
        # Its result for some rows of the data would be some rows of that answer.
        values = [value for value in values if np.isscalar(value)]
    return {encode(value) for value in values}


def _typed_arguments(notebook: SolutionNotebook, name: str) -> Iterator[Any]:
    cells = [cell for cell in notebook.code if not cell.withheld]  # hidden tests stay hidden
    statements = [statement for cell in cells for statement in parsed(cell.source).statements]
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
            for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
                with suppress(ValueError, TypeError):  # it is computed
                    yield ast.literal_eval(argument)


def _feeds_an_answer(notebook: SolutionNotebook, cell: SolutionCell, name: str) -> bool:
    """Whether a later solution uses the function, or something that was computed with it."""
    derived = {name} | parsed(cell.source).binds
    for later in notebook.code[notebook.code.index(cell) + 1 :]:
        source = parsed(later.source)
        if derived & source.needs:
            if later.tag or later.part_of:
                return True
            derived |= source.changes()
    return False


def _is_sample(value: Any) -> bool:
    return isinstance(value, list | np.ndarray | pd.Series | pd.DataFrame)


def _keeps_bounds(real: Sequence[Any], example: Sequence[Any]) -> bool:
    """Where one vector never exceeds another, as successes and trials, the example's may not."""
    vectors = [at for at, value in enumerate(real) if _is_sample(value) and can_make_up(value)]
    for low, high in permutations(vectors, 2):
        if _are_counts_within(real[low], real[high]):
            return _are_counts_within(example[low], example[high])
    return True


def _are_counts_within(low: Any, high: Any) -> bool:
    low, high = np.asarray(low, float), np.asarray(high, float)
    return low.shape == high.shape and bool(((low <= high) & (low % 1 + high % 1 == 0)).all())


def _summary(value: Any) -> list[float]:
    """The numbers of a small value."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        value = np.ravel(np.array(value, object)).tolist() if np.size(value) <= SUMMARY else []
    elif isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and len(value) <= SUMMARY:
        return [number for part in value for number in _summary(part)]
    return [value] if is_number(value) else []


def _comes_near(numbers: Sequence[float], secrets: Sequence[float]) -> bool:
    telling = [secret for secret in secrets if secret not in (0, 1)]
    return any(np.isclose(number, telling, rtol=NEAR, atol=0).any() for number in numbers)
