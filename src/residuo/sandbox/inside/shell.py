"""IPython, for magics and display, without a kernel, a history or a system shell."""

import re
import sys
from functools import cache
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

INSTALLS = re.compile(r"\b(pip3?|conda|mamba|uv|apt(-get)?)\b.*\b(install|add)\b")


class Shell(InteractiveShell):
    """Keeps the errors that it would print, and notes the commands that it would run."""

    notes: set[str]
    shown_errors: list[BaseException]  # magics such as %%capture and %run show them, and go on

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        error = exc_tuple[1] if exc_tuple else sys.exc_info()[1]
        self.shown_errors += [error] if error else []

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def show_usage_error(self, exc: BaseException) -> None:
        self.shown_errors.append(exc)

    def enable_gui(self, gui: Any = None) -> None:
        """There is no event loop to start."""

    def init_virtualenv(self) -> None:
        """The libraries are those of the interpreter that runs the grader."""

    def system(self, cmd: str, *_: Any, **__: Any) -> SList:
        self.notes.add("skipped-install" if INSTALLS.search(cmd) else "skipped-shell")
        return SList()

    getoutput = system


@cache
def shell() -> Shell:
    config = Config(HistoryManager={"enabled": False})
    config.DisplayFormatter.active_types = ["text/plain"]
    made = Shell.instance(config=config)
    made.notes, made.shown_errors = set(), []
    line, cell = made.magics_manager.magics["line"], made.magics_manager.magics["cell"]
    # Figures are always captured, whichever backend or folder the student's own machine had.
    line |= dict.fromkeys(("matplotlib", "cd", "config"), lambda _: None)
    line |= dict.fromkeys(("pip", "conda", "mamba", "uv"), lambda _: _skip(made, "pip install"))
    cell |= dict.fromkeys(("bash", "sh", "script"), lambda _, body: _skip(made, body))
    made.user_ns.update(exit=sys.exit, quit=sys.exit)
    made.user_ns.pop("open", None)
    return made


def _skip(made: Shell, command: str) -> None:
    made.system(command)
