"""Matching what an answer gave with the right results, and then with each known mistake."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .comparison import compare, paired, same
from .problems import Wrong
from .records import Raised


@dataclass(frozen=True)
class Key:
    """An exercise's inputs, with what each convention and each mistake gives for each of them."""

    cases: Sequence[Mapping[str, Any]]
    rights: Sequence[Sequence[Any]]
    mistakes: Sequence[tuple[str, Sequence[Any]]] = ()  # an id comes once for each of its forms
    check: Callable[..., Any] | None = None
    by_part: bool = False


@dataclass(frozen=True)
class Finding:
    refusals: Mapping[int, Wrong | Raised]  # by case; none for a right answer
    expected: Sequence[Any]  # the convention that the answer comes closest to
    mistake: str | None = None
    credit: float = 1.0  # before the share that a named mistake leaves
    right_parts: Sequence[str] = ()


def assess(key: Key, outcomes: Sequence[Any]) -> Finding:
    """`outcomes` has a value or a `Raised` for each case, or for those up to a timeout."""
    tries = []
    for right in key.rights:
        refusals = {
            i: refusal
            for i, outcome in enumerate(outcomes)
            if (refusal := _refusal(key, i, outcome, right[i]))
        }
        if not refusals:
            return Finding({}, right)
        tries.append((refusals, right))
    refusals, right = min(tries, key=lambda attempt: len(attempt[0]))
    wrongs = [refusal for refusal in refusals.values() if isinstance(refusal, Wrong)]
    named = {wrong.mistake for wrong in wrongs if wrong.mistake} or {
        id for id, results in key.mistakes if _matches(key, outcomes, results)
    }
    mistake = named.pop() if len(named) == 1 else None
    credit = min(getattr(refusal, "credit", 0) for refusal in refusals.values())
    parts: list[str] = []
    if key.by_part and len(wrongs) == len(refusals):
        parts = max((_right_parts(outcomes, right) for right in key.rights), key=len)
        if len(parts) < len(right[0]):
            credit = max(credit, len(parts) / len(right[0]))
    return Finding(refusals, right, mistake, credit, parts)


def _refusal(key: Key, case: int, got: Any, expected: Any) -> Wrong | Raised | None:
    if isinstance(got, Raised):
        return got
    try:
        if key.check is None:
            compare(got, expected)
            return None
        offered = {**key.cases[case], "expected": expected}
        wanted = list(inspect.signature(key.check).parameters)[1:]
        with np.errstate(all="ignore"):
            returned = key.check(got, **{name: copy.deepcopy(offered[name]) for name in wanted})
    except Wrong as wrong:
        return wrong
    if returned is not None:  # `return False` must not pass in silence
        raise TypeError(f"the check {key.check.__name__} returned a value; it must raise Wrong")
    return None


def _matches(key: Key, outcomes: Sequence[Any], results: Sequence[Any]) -> bool:
    # An exception's type alone says too little, unless other inputs bear the mistake out.
    only_errors = all(isinstance(result, Raised) for result in results)
    return len(outcomes) == len(results) and all(
        isinstance(got, Raised)
        and got.kind == result.kind
        and (got.text == result.text or not only_errors)
        if isinstance(result, Raised)
        else _gives(key, case, got, result)
        for case, (got, result) in enumerate(zip(outcomes, results))  # noqa: B905
    )


def _gives(key: Key, case: int, got: Any, result: Any) -> bool:
    try:
        if same(got, result):
            return True
        compares = key.check and "expected" in inspect.signature(key.check).parameters
        return bool(compares) and not _refusal(key, case, got, result)
    except Exception:  # checks are written for right results in the place of `expected`
        return False


def _right_parts(outcomes: Sequence[Any], right: Sequence[Any]) -> list[str]:
    """The parts that are right in every case."""
    found = []
    for got, expected in zip(outcomes, right):  # noqa: B905
        if isinstance(expected, Mapping):
            found.append([str(name) for name in expected if same(got, {name: expected[name]})])
            continue
        try:
            found.append([name for name, mine, part in paired(got, expected) if same(mine, part)])
        except Wrong:
            return []
    return [name for name in found[0] if all(name in names for names in found)]
