"""Running the teacher's own cells in this process, as a worker would run them."""

import ast
import builtins
import random
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import matplotlib
import numpy as np
import pandas as pd

from ..protocol.projections import Panel
from ..sandbox.inside.figures import Figures, hooks
from ..sandbox.inside.origins import Origins
from ..sandbox.inside.output import Output
from ..sandbox.inside.rescue import reseed, seeded
from .code import parsed
from .scratch import PROCESS, importing_from, in_scratch


@dataclass(frozen=True)
class Ran:
    error: BaseException | None  # the first
    panels: tuple[Panel, ...]
    drew_lots: bool  # from a generator that the whole process shares


class Magics:
    """Those that run code do so. The rest are about the teacher's own machine."""

    def __init__(self, run: Callable[[str], Any]) -> None:
        self.run = run

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "time":
            self.run(line)

    def run_cell_magic(self, name: str, _: str, body: str) -> None:
        if name in ("time", "capture"):
            self.run(body)

    def __getattr__(self, _: str) -> Callable[..., None]:
        return lambda *_, **__: None


class Bench:
    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        magics = Magics(lambda code: exec(parsed(code).text, self.namespace))
        own = {"get_ipython": lambda: magics, "display": self._display, "input": sys.exit}
        self.namespace: dict[str, Any] = {
            "__name__": "__main__",
            "__builtins__": vars(builtins) | own,
        }
        self.origins = Origins(self.namespace)

    def run(self, cell: str, file: str, after_each: Callable[[], None] = lambda: None) -> Ran:
        source, lots = parsed(cell), _lots()
        errors = [source.error] if source.error else []
        self.figures.begin(recording=True, pictures=0)
        for statement in source.statements:
            try:
                if isinstance(statement, ast.Expr):
                    code = compile(ast.Expression(statement.value), file, "eval")
                    self._display(eval(code, self.namespace))
                else:
                    exec(compile(ast.Module([statement], []), file, "exec"), self.namespace)
            except (Exception, SystemExit) as error:
                errors.append(error)
            self.origins.note(statement)
            after_each()
        self.figures.show()
        return Ran(next(iter(errors), None), tuple(self.figures.panels), lots != _lots())

    def drawn(self, draw: Callable[[], Any]) -> list[Panel]:
        self.figures.begin(recording=True, pictures=0)
        self._display(draw())
        self.figures.show()
        return self.figures.panels

    def _display(self, *values: Any, **_: Any) -> None:
        for styler in (value for value in values if type(value).__name__ == "Styler"):
            self.figures.note_styled(styler)


def _lots() -> tuple[Any, ...]:
    _, words, place, *_ = np.random.get_state()
    return bytes(words), place, random.getstate()  # type: ignore[arg-type]


@contextmanager
def open_bench(files: Mapping[str, bytes] | None, seed: int = 0) -> Iterator[Bench]:
    """In a folder with these files, or else where we are. It leaves the libraries as they were."""
    with PROCESS, ExitStack() as stack:
        if files is not None:
            stack.enter_context(in_scratch(files))
        stack.enter_context(importing_from(Path.cwd()))
        matplotlib.use("agg")
        figures = Figures()
        generators = np.random, "default_rng", seeded(np.random.default_rng)
        contexts: tuple[Any, ...] = (
            redirect_stdout(Output()),
            warnings.catch_warnings(action="ignore"),
            matplotlib.rc_context(),
            np.printoptions(),
            np.errstate(**np.geterr()),
            *(patch.object(*hook) for hook in (*hooks(figures), generators)),
        )
        for context in contexts:
            stack.enter_context(context)
        reseed(seed)
        stack.callback(pd.reset_option, "^display")
        yield Bench(figures)
