"""Noticing an answer that would pass an instructor's test cell by equalling everything."""

import ast
import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from types import FrameType
from typing import Any

from .shell import Shell

PLAIN = ("builtins", "numpy", "pandas")
MAX_CALLS = 30_000  # watching more of a heavy test would slow it
WATCH = "__residuo_seen__"


@contextmanager
def testing(shell: Shell) -> Iterator[None]:
    """Notes any value of the test's own that equals whatever it is compared with."""

    def seen(value: Any) -> Any:
        if _equals_everything(value, 0):
            shell.notes.add("equals-everything")
        return value

    calls = count()

    def returned(_: FrameType, event: str, value: Any) -> None:
        if event == "return":
            seen(value)

    def called(frame: FrameType, *_: Any) -> Any:
        """For a test that hands the answer to a script or a module of the instructor's."""
        if next(calls) > MAX_CALLS:
            sys.settrace(None)
        elif frame.f_code.co_filename.startswith("<cell"):
            frame.f_trace_lines = False
            return returned
        return None

    setattr(builtins, WATCH, seen)
    shell.ast_transformers = [Watcher()]
    sys.settrace(called)
    try:
        yield
    finally:
        sys.settrace(None)
        shell.ast_transformers = []


class Watcher(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        return self._seen(self.generic_visit(node))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._seen(node) if isinstance(node.ctx, ast.Load) else node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        return node  # a pattern holds names, and no expressions

    def _seen(self, node: Any) -> ast.AST:
        return ast.copy_location(ast.Call(ast.Name(WATCH, ast.Load()), [node], []), node)


def _equals_everything(value: Any, depth: int) -> bool:
    if type(value) in (list, tuple, dict):
        members = islice(value.values() if isinstance(value, dict) else value, 10)
        return depth < 2 and any(_equals_everything(member, depth + 1) for member in members)
    if type(value).__module__.partition(".")[0] not in PLAIN:
        with suppress(Exception):
            return bool(value == object())
    return False
