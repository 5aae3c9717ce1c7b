"""Running an answer with one edit after another. Only the trusted side knows which is right."""

import ast
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from types import FrameType
from typing import Any

from ....protocol.encoding import MAX_BYTES, encode
from ....protocol.records import Trial
from ..rescue import reseed
from .edits import Edit, applied, edits

MAX_EDITS = 1_000
# Steps are lines of the student's code and calls within libraries, so no clock decides.
MAX_STEPS = 1_500_000  # of a whole search
MAX_LINES = 4_000, 60_000  # of one run: on the first input alone, and on each once that passes


class Spent(BaseException):
    """An edit has made the code endless, or the search has done all that it may."""


@dataclass(frozen=True)
class Unit:
    """Some of the statements of one cell."""

    file: str
    lines: Sequence[str]
    tree: ast.Module


class Search:
    """`isolated` undoes what a run changes, and `result` gives the answer for encoded inputs."""

    def __init__(
        self,
        units: Sequence[Unit],
        namespace: dict[str, Any],
        data: set[str],
        isolated: Callable[[], AbstractContextManager[Any]],
        result: Callable[[str], str],
    ) -> None:
        self.units, self.namespace, self.isolated, self.result = units, namespace, isolated, result
        every = ((unit, edit) for unit in units for edit in edits(unit.tree, data))
        found = sorted(islice(every, 10 * MAX_EDITS), key=lambda each: each[1].rank)
        self.edits = found[:MAX_EDITS]
        self.steps = 0

    def trials(self, numbers: Sequence[int], inputs: Sequence[str]) -> tuple[Trial, ...] | None:
        """Those of these edits that run. None when there are no more to try."""
        if numbers[0] >= len(self.edits) or (len(numbers) > 1 and self.steps > MAX_STEPS):
            return None
        found = []
        for number in (number for number in numbers if number < len(self.edits)):
            unit, edit = self.edits[number]
            if len(numbers) > 1 and self.steps > MAX_STEPS:
                break
            with suppress(BaseException):
                values = tuple(self.run(unit, edit, case, len(numbers) == 1) for case in inputs)
                line = unit.lines[edit.line - 1].strip()
                found.append(Trial(number, edit.kind, line, values, edit.text))
        return tuple(found)

    def run(self, unit: Unit, edit: Edit, case: str, promising: bool) -> str:
        with applied(unit.tree, edit) as tree:
            edited = compile(tree, unit.file, "exec", dont_inherit=True)
        reseed()
        with self.isolated(), self._counted(MAX_LINES[promising]):
            for other in self.units:
                exec(edited if other is unit else compile(other.tree, "", "exec"), self.namespace)
            value = self.result(case)
        return value if len(value) < MAX_BYTES // 64 else encode(None)

    @contextmanager
    def _counted(self, lines: int) -> Iterator[None]:
        def on_call(frame: FrameType, *_: Any) -> Any:
            self.steps += 1
            return on_line if frame.f_globals is self.namespace else None

        def on_line(*_: Any) -> Any:
            nonlocal lines
            self.steps, lines = self.steps + 1, lines - 1
            if lines < 0:
                raise Spent
            return on_line

        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(None)
