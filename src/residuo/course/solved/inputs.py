"""A function's hidden inputs: the notebook's own calls, and others like them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from ...compare.showing import shown
from ...protocol.encoding import decode, encode
from ...protocol.records import Probe
from .runner import LimitReached
from .varying import varied

MOST_OWN, MOST_OWN_BYTES = 30, 1_000_000
MOST_SORTED = 300  # of the notebook's calls are run again, to tell their kinds apart
PLENTY = 20  # calls to spare, from which hidden ones are drawn as they are
VARIED, TRIES = 5, 60
SMALL_TRIES = 10

Result = tuple[Any]  # in a tuple, since a function may return None


class Inputs:
    """Draws the hidden inputs of one function. A *case* is the encoded arguments of a call."""

    def __init__(
        self,
        result_of: Callable[[str], Result | None],
        calls: Sequence[str],
        constants: Collection[Any] = (),
        probe: Probe | None = None,
    ) -> None:
        """`result_of` gives None where the solution fails. `constants` are those in its code.

        With a `probe`, the arguments are its inputs.
        """
        self.probe = probe
        self.result_of = result_of
        self.calls = calls
        self.constants = constants

    def __call__(self, rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
        return map(self.to_send, self.cases(rng))

    def to_send(self, case: str) -> tuple[Any, ...]:
        """The case as a worker gets it."""
        return (self.probe, *decode(case)) if self.probe else decode(case)

    @property
    def is_one_value(self) -> bool:
        """Whether the function is given no arguments, so that its result is the whole answer."""
        return list(self.calls) == [encode(())]

    @property
    def repeats_uses(self) -> bool:
        """Whether its probe is made of the notebook's own code."""
        return bool(self.probe and self.probe.inputs)

    def cases(self, rng: np.random.Generator) -> list[str]:
        """The notebook's own come first."""
        if self.is_one_value:
            return list(self.own)
        spare = [case for case in self.calls if case not in self.own]
        if len(spare) >= PLENTY:
            drawn = [spare[at] for at in rng.choice(len(spare), VARIED, replace=False)]
            others = [case for case in drawn if self.result_of(case)]
        else:
            others = self._varied(rng)
        return [*self.own, *others]

    @cached_property
    def own(self) -> dict[str, Result]:
        """The notebook's own cases that are graded, with their results.

        Each kind of call comes once, before any comes twice.
        """
        results = {}
        for case in self.calls[:: 1 + len(self.calls) // MOST_SORTED]:
            if result := self.result_of(case):
                results[case] = result
        chosen: dict[str, Result] = {}
        size = 0
        for row in zip_longest(*self._by_kind(results)):
            for case in filter(None, row):
                if len(chosen) < MOST_OWN and size < MOST_OWN_BYTES:
                    chosen[case] = results[case]
                    size += len(case)
        return chosen

    def result_like(self, case: str, source: str) -> Result | None:
        """The result of a variation of `source`, unless it shows the case to be out of range."""
        result = self.result_of(case)
        if result and _form(result[0]) <= _form(self.own[source][0]):
            return result
        return None

    def _by_kind(self, results: dict[str, Result]) -> list[list[str]]:
        """Groups cases by the look of their arguments and, if there are few, by their results."""
        has_few_results = len(set(map(shown, results.values()))) <= MOST_OWN // 2
        groups = defaultdict(list)
        for case, result in results.items():
            looks = tuple(self._look(argument) for argument in decode(case))
            groups[looks, shown(result) if has_few_results else ""].append(case)
        return list(groups.values())

    def _look(self, value: Any) -> Any:
        if isinstance(value, str):
            return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", value))[:40]
        if isinstance(value, int | float):
            return value if value in self.constants else str(np.sign(value))
        return type(value)

    def _varied(self, rng: np.random.Generator) -> list[str]:
        """The first is small, for feedback to show. Then come those with a new result."""
        sources = list(self.own)
        seen = set(map(shown, self.own.values()))
        found: list[str] = []
        repeating: set[str] = set()
        for attempt in range(TRIES):
            source = sources[attempt % len(sources)]
            small = not found and attempt < SMALL_TRIES
            arguments = varied(decode(source), rng, small, self.constants)
            if arguments is None:
                continue
            case = encode(arguments)
            try:
                result = self.result_like(case, source)
            except LimitReached:  # others like it would take as long
                break
            if result:
                found.append(case)
                if shown(result) in seen:
                    repeating.add(case)
                seen.add(shown(result))
            if len(found) >= VARIED and len(seen) > 1:
                break
        ranked = found[:1] + sorted(found[1:], key=lambda case: case in repeating)
        return ranked[:VARIED]


def _form(value: Any) -> set[str]:
    """Traits of a result, to which an input outside the task's range would add."""
    if isinstance(value, tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
        return {type(value).__name__}.union(*map(_form, parts))
    traits = {"number" if isinstance(value, int | float) else type(value).__name__}
    if isinstance(value, float | list | np.ndarray | pd.Series | pd.DataFrame):
        members = pd.Series(np.ravel(np.array(value, object)), dtype=object)
        lost = members.isna() | members.map(_is_infinite)
        if lost.any():
            traits.add("some lost")
        if 2 * lost.sum() >= len(members):
            traits.add("mostly lost")
    return traits


def _is_infinite(value: Any) -> bool:
    return isinstance(value, float) and bool(np.isinf(value))
