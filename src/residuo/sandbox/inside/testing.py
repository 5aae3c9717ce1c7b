"""Noticing an answer that would pass an instructor's test cell by equalling everything."""

import ast
import builtins
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from types import CodeType, FrameType, FunctionType
from typing import Any

from .shell import Shell

PLAIN = ("builtins", "numpy", "pandas")
MAX_CALLS = 30_000  # watching more of a heavy test would slow it
MAX_PAUSES = 100  # from Python 3.12, so would switching the tracer very often
WATCH, CALLING = "__residuo_seen__", "__residuo_calling__"


@contextmanager
def testing(shell: Shell, text: str, answers: Collection[int]) -> Iterator[None]:
    """Notes any value of the test's own that equals whatever it is compared with."""
    test = _Test(shell, {f"<cell {cell}>" for cell in answers})
    vars(builtins).update({WATCH: test.seen, CALLING: test.calling})
    shell.ast_transformers = [_Hooks()]
    sys.settrace(test.called)
    try:
        yield
    finally:
        sys.settrace(None)
        test.paused, shell.ast_transformers = False, []
        # A magic may run the test's code without the watcher.
        for name in shell.user_ns.keys() & re.findall(r"\w+", text):
            test.seen(shell.user_ns[name])


class _Test:
    """Looks at the values that pass through one test cell, by hooks in its code and by a tracer.

    The tracer is for a test that hands the answer to a script or a module of the instructor's.
    It slows all code, so it rests during a call of an answer whose result the test itself gets.
    """

    def __init__(self, shell: Shell, answers: Collection[str]) -> None:
        self.shell, self.answers = shell, answers
        self.calls = self.pauses = 0
        self.direct: CodeType | None = None  # the answer that the test is about to call
        self.paused = False

    def seen(self, value: Any) -> Any:
        """The hook around each name that the test reads, and each call that it makes."""
        if self.paused:
            self.paused = False
            sys.settrace(self.called)
        if _equals_everything(value, 0):
            self.shell.notes.add("equals-everything")
        return value

    def calling(self, function: Any) -> Any:
        """The hook around each function that the test is about to call."""
        if type(function) is FunctionType and function.__code__.co_filename in self.answers:
            self.direct = function.__code__
        return function

    def called(self, frame: FrameType, *_: Any) -> Any:
        """The tracer, which is told of each call and follows those of the notebook's own code."""
        self.calls += 1
        if self.calls > MAX_CALLS:
            sys.settrace(None)
        elif (code := frame.f_code) is self.direct and self.pauses < MAX_PAUSES:
            self.direct, self.paused = None, True
            self.pauses += 1
            sys.settrace(None)
        elif code.co_filename.startswith("<cell"):
            frame.f_trace_lines = False
            return self._left
        return None

    def _left(self, frame: FrameType, event: str, value: Any) -> None:
        if event == "return":
            self.seen(value)
        elif event == "exception" and value[0] is SystemExit:
            # `%run` takes that for the end of a script that went well.
            callers = (each.f_code.co_name for each, _ in traceback.walk_stack(frame))
            if "safe_execfile" in callers:
                self.shell.shown_errors.append(value[1])


class _Hooks(ast.NodeTransformer):
    """Rewrites a test so that its values pass through the hooks of `_Test`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.func = _through(CALLING, node.func)
        return _through(WATCH, node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return _through(WATCH, node) if isinstance(node.ctx, ast.Load) else node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        return node  # a pattern holds names, and no expressions


def _through(hook: str, node: Any) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(hook, ast.Load()), [node], []), node)


def _equals_everything(value: Any, depth: int) -> bool:
    """Whether it, or one of its first members, claims to equal a new object."""
    if type(value) in (list, tuple, dict):
        members = islice(value.values() if isinstance(value, dict) else value, 10)
        return depth < 2 and any(_equals_everything(member, depth + 1) for member in members)
    if type(value).__module__.partition(".")[0] not in PLAIN:
        with suppress(Exception):
            return bool(value == object())
    return False
