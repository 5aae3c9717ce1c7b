"""Noticing that a statement changed a value in place, by looking at it before and after."""

import operator
import random
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

MAX_SAMPLE = 20_000  # entries. Of a larger value, evenly spaced rows are looked at
MAX_PARTS = 30  # of a nested value
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
TABLES = (pd.Series, pd.DataFrame)
NESTING = (list, tuple, dict)
MUTABLE_PARTS = (*NESTING, *TABLES, set, np.ndarray)


def global_random_state() -> tuple[Any, Any]:
    """Of the two generators that the whole process shares."""
    kind, words, *position = np.random.get_state()
    return (kind, np.asarray(words).tobytes(), *position), random.getstate()


def set_global_random_state(state: tuple[Any, Any]) -> None:
    (kind, words, position, has_gauss, gauss), pythons = state
    np.random.set_state((kind, np.frombuffer(words, np.uint32), position, has_gauss, gauss))
    random.setstate(pythons)


class MutationWatch:
    """Remembers what these names' values hold, to tell later which of them have changed."""

    def __init__(self, namespace: Mapping[str, Any], names: Iterable[str]) -> None:
        self.namespace = namespace
        self.before: dict[str, list[tuple[Any, Any]]] = {}  # each part, with its contents
        for name in names:
            with suppress(Exception):  # the student's own objects can refuse anything
                self.before[name] = [(part, _contents(part)) for part in _parts(namespace[name])]

    def is_sure_of(self, name: str) -> bool:
        """Whether any change to it would be seen."""
        if name not in self.before:
            return False
        value, _ = self.before[name][0]
        if isinstance(value, (np.ndarray, *TABLES)):
            return value.size <= MAX_SAMPLE
        return isinstance(value, GENERATORS)

    def mutated(self) -> set[str]:
        """With every other name under which a changed value, or a view of it, is known."""
        changed = []
        for parts in self.before.values():
            if differing := [part for part, contents in parts if _differs(part, contents)]:
                whole, _ = parts[0]
                changed += [whole, *differing]
        if not changed:
            return set()
        return {
            name
            for name, value in self.namespace.items()
            if any(_are_aliases(value, each) for each in changed)
        }


def _parts(value: Any) -> list[Any]:
    """The value, and then the containers and tables inside it, as in a dict of lists."""
    parts = [value]
    for part in parts:
        if isinstance(part, NESTING) and len(parts) < MAX_PARTS:
            members = islice(part.values() if isinstance(part, dict) else part, MAX_PARTS)
            parts += [each for each in members if isinstance(each, MUTABLE_PARTS)]
    return parts[:MAX_PARTS]


def _contents(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, _sample(value).tobytes()
    if isinstance(value, TABLES):
        return len(value), _sample(value).copy()
    if isinstance(value, GENERATORS):
        return _generator_state(value)
    if isinstance(value, list | set):
        return list(islice(value, MAX_SAMPLE))
    members = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return list(islice(members.values(), MAX_SAMPLE))


def _sample(value: Any) -> Any:
    if value.size <= MAX_SAMPLE:
        return value
    rows = value.iloc if isinstance(value, TABLES) else value
    return rows[:: 1 + value.size // MAX_SAMPLE]


def _generator_state(generator: Any) -> Any:
    if isinstance(generator, np.random.Generator):
        return repr(generator.bit_generator.state)
    if isinstance(generator, np.random.RandomState):
        _, words, *position = generator.get_state()
        return np.asarray(words).tobytes(), position
    return generator.getstate()


def _differs(value: Any, before: Any) -> bool:
    try:
        if isinstance(value, TABLES):
            length, sample = before
            return len(value) != length or not sample.equals(_sample(value))
        after = _contents(value)
        if isinstance(after, list):
            return len(after) != len(before) or not all(map(operator.is_, after, before))
        return bool(after != before)
    except Exception:  # what can no longer be read has changed
        return True


def _are_aliases(one: Any, other: Any) -> bool:
    are_arrays = type(one) is np.ndarray and type(other) is np.ndarray
    return one is other or (are_arrays and np.may_share_memory(one, other))
