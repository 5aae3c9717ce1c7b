"""Importing a course's code by path, under a private name.

Course files say `from datasets import ...`, but that name never enters `sys.modules`, where it
would shadow the well-known package of the same name, or another course.
"""

import builtins
import importlib.util
import itertools
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from ..contents import Content
from ..errors import Faults, UsageError
from .scratch import PROCESS, in_scratch

FOLDERS = ("graders", "reference", "datasets")
_numbers = itertools.count()


class CourseCode:
    """The modules of one course's graders/, reference/ and datasets/, imported on demand."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.prefix = f"_residuo_course_{next(_numbers)}."
        self.modules: dict[str, ModuleType] = {}
        self.sources: dict[str, str] = {}  # of all that has been imported, by dotted name
        self.files: dict[str, Content] = {}  # the data that it may open by name

    @contextmanager
    def running(self) -> Iterator[None]:
        """Its functions are called in here, one at a time: they share figures and seeds."""
        with in_scratch(self.files) if self.files else PROCESS:
            yield

    def load(self, name: str) -> ModuleType:
        """A fault in the course's code is reported with its file and line."""
        try:
            return self._module(name)
        except Exception as error:
            raise UsageError(self.explain(error)) from error

    def explain(self, error: BaseException) -> str:
        """The error in one line, after the last place in the course's code that it passed."""
        if isinstance(error, Faults):  # each has its place already
            return ". ".join(error.faults)
        frames = traceback.extract_tb(error.__traceback__)
        places = [(frame.filename, frame.lineno) for frame in frames]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        folders = tuple(str(self.root / folder) for folder in FOLDERS)
        in_course = [f"{file}:{line}" for file, line in places if file.startswith(folders)]
        text = f"{type(error).__name__}: {str(error).replace(self.prefix, '')}".splitlines()[0]
        return f"{self.relative(in_course[-1])}: {text}" if in_course else text

    def relative(self, place: str) -> str:
        """From the course's root, if it is within the course."""
        path = Path(place)
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else place

    def _file(self, name: str) -> Path:
        path = self.root.joinpath(*name.split("."))
        return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")

    def _module(self, name: str) -> ModuleType:
        if name in self.modules:
            return self.modules[name]
        file = self._file(name)
        is_package = file.name == "__init__.py"
        if not is_package and not file.exists():
            raise ModuleNotFoundError(f"the course has no module {name!r}")
        parent, _, last = name.rpartition(".")
        owner = self._module(parent) if parent else None
        module = ModuleType(self.prefix + name)
        module.__file__ = str(file)
        module.__package__ = self.prefix + (name if is_package else parent)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        self.modules[name] = sys.modules[self.prefix + name] = module
        source = importlib.util.decode_source(file.read_bytes()) if file.exists() else ""
        self.sources[name] = source
        self._add_files_named_in(source)
        with self.running():
            exec(compile(source, str(file), "exec"), vars(module))
        if owner:
            setattr(owner, last, module)
        return module

    def _add_files_named_in(self, source: str) -> None:
        for data in (self.root / "datasets").glob("*.*"):
            if data.suffix != ".py" and data.name in source and data.is_file():
                self.files[data.name] = self.files[f"datasets/{data.name}"] = data.read_bytes()

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """The `__import__` of the course's modules, which finds its three folders first."""
        if level:
            package = globals["__package__"].removeprefix(self.prefix)
            name = importlib.util.resolve_name("." * level + name, package)
        top = name.partition(".")[0]
        if top not in FOLDERS:
            return builtins.__import__(name, globals, locals, fromlist)
        module = self._module(name)
        for member in fromlist or ():
            file = self._file(f"{name}.{member}")
            if file.exists() or file.name == "__init__.py":
                self._module(f"{name}.{member}")
        return module if fromlist else self.modules[top]
