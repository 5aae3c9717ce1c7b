"""Which of a notebook's values were only typed in, and what its other code computed or showed."""

import ast
from collections import deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from .source import Source

# Calls that only hold, convert or show what they are given.
PASSIVE = """
    DataFrame Decimal Index MultiIndex Series StringIO Timedelta Timestamp array asarray astype
    bool copy date datetime dict display float float32 float64 format from_dict from_records
    from_tuples int int64 list literal_eval loads matrix print rename rename_axis reshape round
    set set_index str to_datetime tuple zip
"""
INERT = (
    *(ast.Assign, ast.AnnAssign, ast.Expr, ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict),
    *(ast.UnaryOp, ast.JoinedStr, ast.FormattedValue, ast.keyword, ast.expr_context, ast.unaryop),
)
LISTS, FIGURES = (list, tuple, dict, set), (Number, np.generic, str, date)
MAX_SEEN, MAX_SIZE, MAX_TEXT = 500, 400, 500_000


def is_literal(node: ast.AST, typed: Collection[str] = ()) -> bool:
    """Whether it computes nothing. `typed` are the names that hold such values."""
    parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.Name):
        return not isinstance(node.ctx, ast.Load) or node.id in (*typed, "float", "int", "str")
    if isinstance(node, ast.Attribute):
        return node.attr in ("nan", "inf", "NA", "NaT")
    if isinstance(node, ast.Call):
        name, owner = _called(node), getattr(node.func, "value", None)
        reads_text = name == "read_csv" and isinstance(next(iter(node.args), None), ast.Call)
        if name not in PASSIVE.split() and not reads_text:
            return False
        is_library = getattr(owner, "id", "") in (
            "np",
            "numpy",
            "pd",
            "pandas",
            "io",
            "json",
            "ast",
        )
        is_class = getattr(owner, "attr", "") in ("DataFrame", "MultiIndex", "datetime")
        parts = [
            *node.args,
            *node.keywords,
            *([] if is_library or is_class or not owner else [owner]),
        ]
    elif isinstance(node, ast.BinOp):  # times one, or plus nothing
        idle = 0 if isinstance(node.op, ast.Add | ast.Sub) else 1
        if getattr(node.right, "value", None) != idle:
            return False
        parts = [node.left]
    elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        parts = [node.value, node.slice]
    elif not isinstance(node, INERT):
        return False
    return all(is_literal(part, typed) for part in parts)


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


class Origins:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.typed: set[str] = set()
        self.seen: deque[tuple[Collection[str], Any]] = deque(maxlen=MAX_SEEN)  # with what it read

    def note(self, statement: ast.stmt) -> set[str] | None:
        """The names that it has computed; None if it computes nothing."""
        literal = is_literal(statement, self.typed)
        if isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom):
            return None
        changed = Source("", [statement]).changes(())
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
