"""Noting the files that a teacher's notebook opens from Python, and whose code opens each."""

import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from .own_folder import full_path


class OpenedFiles:
    """Answers the requests of `course.solved.files.watching`, which no student's worker gets."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.openings: dict[tuple[str, bool, str], None] = {}

    @property
    def requests(self) -> dict[str, Callable[..., Any]]:
        return {"files-watch": lambda: sys.addaudithook(self._note), "files-opened": self._take}

    def _take(self) -> tuple[tuple[str, bool, str], ...]:
        """The openings since it was last asked: the path, whether to write it, and the opener."""
        openings = tuple(self.openings)
        self.openings.clear()
        return openings

    def _note(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "urllib.Request":
            self.openings[details[0], False, ""] = None
        elif event in ("open", "sqlite3.connect") and full_path(details[0]):
            writes = event == "open" and bool(details[2] & (os.O_WRONLY | os.O_TRUNC))
            self.openings[self._name(details[0]), writes, self._opener()] = None

    def _name(self, file: Any) -> str:
        """From the notebook's folder, unless the code gives a full path that is outside it."""
        path = full_path(file)
        with suppress(ValueError):  # it is not a compiled module
            path = source_from_cache(path)
        is_foreign = Path(os.fsdecode(file)).anchor and not Path(path).is_relative_to(self.scratch)
        return path if is_foreign else Path(os.path.relpath(path, self.scratch)).as_posix()

    def _opener(self) -> str:
        """The innermost code of the teacher's that is running: `<cell 3>`, or a module's file."""
        for frame, _ in traceback.walk_stack(sys._getframe()):
            file = frame.f_code.co_filename
            if file.startswith("<cell "):
                return file
            if file.startswith(str(self.scratch)):
                return self._name(file)
        return ""
