"""Whether an answer changed the values that a cell passed to it.

If it did not, its slip cannot reach others through them, and no second run need find that out.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

MAX_SIZE = 100_000  # a larger value, or one of another kind, is taken to have changed


class Loans:
    def __init__(self, namespace: Mapping[str, Any], names: Iterable[str]) -> None:
        self.namespace = namespace
        self.before = {name: _state(namespace.get(name)) for name in names}

    def intact(self) -> set[str]:
        return {
            name
            for name, state in self.before.items()
            if state is not None and _is_same(state, _state(self.namespace.get(name)))
        }


def _state(value: Any) -> Any:
    if isinstance(value, Number | str):
        return type(value), value
    if type(value) is np.ndarray and value.size <= MAX_SIZE and not value.dtype.hasobject:
        return value.shape, value.dtype, value.tobytes()
    if type(value) in (pd.Series, pd.DataFrame) and value.size <= MAX_SIZE:
        return value.copy()
    return None


def _is_same(before: Any, after: Any) -> bool:
    with suppress(Exception):
        if type(before) is type(after):
            return bool(before == after if isinstance(before, tuple) else before.equals(after))
    return False
