"""A function's hidden inputs: the notebook's own calls, and others like them."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from ...authoring.exercises import Code
from ...compare.showing import shown
from ...inspection.functions import constants_in
from ...protocol.encoding import decode, encode
from .varying import varied

MOST_OWN, MOST_OWN_BYTES = 30, 1_000_000
MOST_SORTED = 300  # of the notebook's calls are run again, to tell their kinds apart
PLENTY = 20  # calls to spare, from which hidden ones are drawn as they are
VARIED, TRIES = 5, 60


class Inputs:
    """An exercise's `draw`. `calls` are encoded."""

    def __init__(self, function: Code, calls: Sequence[str]) -> None:
        self.function, self.calls = function, calls
        found = constants_in(function.__code__)
        self.constants = {value for value in found if isinstance(value, int | float | str)}

    def __call__(self, rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
        yield from map(decode, self.own)
        spare = [case for case in self.calls if case not in self.own]
        if len(spare) >= PLENTY:
            drawn = (spare[at] for at in rng.choice(len(spare), VARIED, replace=False))
            yield from (decode(case) for case in drawn if self._result(case))
        else:
            yield from self._varied(rng)

    @cached_property
    def own(self) -> dict[str, tuple[Any]]:
        """With their results. Each kind of call comes once, before any comes twice."""
        step = 1 + len(self.calls) // MOST_SORTED
        results = {case: found for case in self.calls[::step] if (found := self._result(case))}
        few = len({shown(result) for result in results.values()}) <= MOST_OWN // 2
        kinds = defaultdict(list)
        for case, result in results.items():
            kinds[*map(self._kind, decode(case)), shown(result) * few].append(case)
        chosen, size = dict[str, tuple[Any]](), 0
        for case in islice(
            filter(None, (c for row in zip_longest(*kinds.values()) for c in row)), MOST_OWN
        ):
            chosen |= {case: results[case]} if size < MOST_OWN_BYTES else {}
            size += len(case)
        return chosen

    def _kind(self, value: Any) -> Any:
        if isinstance(value, str):
            return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", value))[:40]
        if isinstance(value, int | float):
            return value if value in self.constants else str(np.sign(value))
        return type(value)

    def _varied(self, rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
        """Those with a new result come first. The first is small, for feedback to show."""
        own, found = list(self.own), list[tuple[bool, str]]()
        seen = {shown(result) for result in self.own.values()}
        for attempt in range(TRIES if own else 0):
            source = own[attempt % len(own)]
            small = not found and attempt < TRIES // 6
            arguments = varied(decode(source), rng, small, self.constants)
            result = None if arguments is None else self._result(case := encode(arguments))
            if result and _form(result[0]) <= _form(self.own[source][0]):
                found.append((shown(result) in seen, case))
                seen.add(shown(result))
            if len(found) >= VARIED and len(seen) > 1:
                break
        ranked = found[:1] + sorted(found[1:], key=lambda each: each[0])
        yield from (decode(case) for _, case in ranked[:VARIED])

    def _result(self, case: str) -> tuple[Any] | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                return (decode(encode(self.function(*decode(case)), lambda: decode(case)[0])),)
        except Exception:  # no task says what a function is to do there
            return None


def _form(value: Any) -> set[str]:
    """Marks of a result that an input outside the task's range would add to."""
    if isinstance(value, tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
        return {type(value).__name__}.union(*map(_form, parts))
    marks = {"number" if isinstance(value, int | float) else type(value).__name__}
    if isinstance(value, float | list | np.ndarray | pd.Series | pd.DataFrame):
        members = pd.Series(np.ravel(np.array(value, object)), dtype=object)
        lost = members.isna() | members.map(lambda v: isinstance(v, float) and np.isinf(v))
        marks |= {"some lost"} if lost.any() else set()
        marks |= {"mostly lost"} if 2 * lost.sum() >= len(members) else set()
    return marks
