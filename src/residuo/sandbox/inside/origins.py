"""Which of a notebook's values were only typed in, and what its other code computed or showed."""

import ast
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from .literals import is_literal
from .source import Source

LISTS, FIGURES = (list, tuple, dict, set), (Number, np.generic, str, date)
MAX_SEEN, MAX_SIZE, MAX_TEXT = 500, 400, 500_000


class Origins:
    """Tells typed-in values from computed ones, and keeps what a student could have copied."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.typed: set[str] = set()
        self.seen: deque[tuple[Collection[str], Any]] = deque(maxlen=MAX_SEEN)  # with what it read

    def note(self, statement: ast.stmt) -> set[str] | None:
        """The names that it has computed; None if it computes nothing."""
        literal = is_literal(statement, self.typed)
        if isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom):
            return None
        changed = Source("", [statement]).changes()
        self.typed = self.typed | changed if literal else self.typed - changed
        return None if literal else changed

    def keep(self, read: Collection[str], *things: Any) -> None:
        """A table of data holds nearly any figure, so only small values are evidence."""
        for thing in things:
            is_table = isinstance(thing, np.ndarray | pd.Series | pd.DataFrame | pd.Index)
            size = thing.size if is_table else len(thing) if type(thing) in LISTS else 1
            if (is_table or isinstance(thing, (*LISTS, *FIGURES))) and size <= MAX_SIZE:
                self.seen.append((read, thing))

    def shown(self, names: Collection[str]) -> str:
        """As text, all that does not come from these names."""
        kept = (thing for read, thing in self.seen if not set(names).intersection(read))
        return "\n".join(map(_text, kept))[:MAX_TEXT]


def _text(thing: Any) -> str:
    with suppress(Exception):
        if isinstance(thing, pd.DataFrame | pd.Series):
            return thing.to_csv(sep=" ")
        if isinstance(thing, np.ndarray):
            return str(thing.tolist())
        return f"{thing} {tuple(thing)}" if isinstance(thing, tuple) else str(thing)
    return ""
