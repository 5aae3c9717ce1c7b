"""Standing in for the student's own machine: Colab, their folders, the network and the keyboard."""

import builtins
import functools
import io
import os
import random
import re
import sys
import threading
import urllib.parse
import urllib.request
import warnings
from collections.abc import Callable, Collection
from multiprocessing.context import BaseContext
from multiprocessing.pool import Pool, ThreadPool
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn
from unittest.mock import Mock

import numpy as np
import pandas as pd
import requests

from .own_folder import full_path


class NoKeyboard(Exception):
    """`input()` was called."""


def reseed(seed: int = 0) -> None:
    random.seed(seed)
    np.random.seed(seed)


def seeded(default_rng: Callable[..., Any]) -> Callable[..., Any]:
    """An unseeded generator would let the same notebook score differently on another run."""
    return lambda seed=None: default_rng(np.random.randint(2**31) if seed is None else seed)


def install_rescues(data: Collection[str], notes: set[str]) -> None:
    files = {name: Path(name).absolute() for name in data}
    if files:
        _redirect_readers(files, notes)
    _imitate_colab(files, notes)
    _ignore_metadata()
    _let_thread_pools_start()
    builtins.input = _no_keyboard
    warnings.showwarning = lambda *_, **__: None
    np.random.default_rng = seeded(np.random.default_rng)
    reseed()


def _ignore_metadata() -> None:
    """Confinement refuses to change a file's mode or times, which `shutil.copy` does in passing."""

    def forgiving(change: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(change)
        def changed(path: Any, *args: Any, **kwargs: Any) -> None:
            try:
                change(path, *args, **kwargs)
            except PermissionError:
                if not isinstance(path, str | Path) or not _is_local(path):
                    raise
                Path(path).stat()

        return changed

    os.chmod, os.utime = forgiving(os.chmod), forgiving(os.utime)


def _let_thread_pools_start() -> None:
    """`ThreadPool` has no use for the lock between processes that it asks for, and is denied."""

    class WithinProcess(BaseContext):
        """A context whose locks are those of threads."""

        def Lock(self) -> Any:
            return threading.Lock()

    start: Any = functools.partialmethod(Pool.__init__, context=WithinProcess())
    ThreadPool.__init__ = start  # type: ignore[method-assign]


def _no_keyboard(*_: object) -> NoReturn:
    raise NoKeyboard


def _meant(path: Any, files: dict[str, Path]) -> Path | None:
    """The assignment's file that a foreign path or URL stands for."""
    if not isinstance(path, str | Path) or (os.access(path, os.R_OK) and _is_local(path)):
        return None
    last = re.split(r"[/\\]", urllib.parse.unquote(str(path).partition("?")[0]))[-1]
    last = re.sub(r" ?\(\d+\)", "", last).casefold()
    return next((file for name, file in files.items() if Path(name).name.casefold() == last), None)


def _is_local(path: str | Path) -> bool:
    return Path(full_path(path)).is_relative_to(os.environ["HOME"])


def _redirect_readers(files: dict[str, Path], notes: set[str]) -> None:
    """Makes each usual way to read a path or URL find the assignment's file of that name."""
    # Each with the keyword of its path, and what reads the file in its place, if it cannot.
    readers: list[tuple[Any, str, str, Callable[..., Any] | None]] = [
        (pd, "read_csv", "filepath_or_buffer", None),
        (pd, "read_excel", "io", None),
        (pd, "read_json", "path_or_buf", None),
        (pd, "read_table", "filepath_or_buffer", None),
        (np, "loadtxt", "fname", None),
        (np, "genfromtxt", "fname", None),
        (builtins, "open", "file", None),
        (urllib.request, "urlopen", "url", lambda file, *_, **__: file.open("rb")),
        (urllib.request, "urlretrieve", "url", _retrieve),
        (requests, "get", "url", _respond),
    ]
    for owner, name, keyword, read_file in readers:
        original = getattr(owner, name)
        setattr(owner, name, _redirected(original, keyword, read_file or original, files, notes))


def _redirected(
    original: Callable[..., Any],
    keyword: str,
    read_file: Callable[..., Any],
    files: dict[str, Path],
    notes: set[str],
) -> Callable[..., Any]:
    @functools.wraps(original)
    def read(*args: Any, **kwargs: Any) -> Any:
        file = _meant(args[0] if args else kwargs.get(keyword), files)
        mode = args[1] if original.__name__ == "open" and args[1:] else kwargs.get("mode", "r")
        if file is None or "r" not in mode:
            return original(*args, **kwargs)
        notes.add("foreign-path")
        kwargs.pop(keyword, None)
        return read_file(file, *args[1:], **kwargs)

    return read


def _respond(file: Path, *_: Any, **__: Any) -> requests.Response:
    response = requests.Response()
    response.status_code, response.raw = 200, io.BytesIO(file.read_bytes())
    return response


def _retrieve(file: Path, filename: str = "", *_: Any, **__: Any) -> tuple[str, None]:
    target = Path(Path(filename).name or file)
    target.write_bytes(file.read_bytes())
    return str(target), None


def _imitate_colab(files: dict[str, Path], notes: set[str]) -> None:
    class Uploaded(dict[str, bytes]):
        """What `files.upload()` gives, under whatever name the student uploaded it."""

        def __missing__(self, name: str) -> bytes:
            if file := _meant(name, files):
                return file.read_bytes()
            raise KeyError(name)

    def anything(name: str) -> Mock:
        if name.startswith("__"):
            raise AttributeError(name)
        notes.add("colab")
        part = Mock()
        part.upload = lambda *_, **__: Uploaded({n: f.read_bytes() for n, f in files.items()})
        part.mount = part.download = lambda *_, **__: None
        return part

    google = sys.modules.setdefault("google", ModuleType("google"))
    for name in "", ".drive", ".files":
        module = sys.modules[f"google.colab{name}"] = ModuleType(f"google.colab{name}")
        vars(module)["__getattr__"] = (
            (lambda part: getattr(anything(part), part)) if name else anything
        )
    vars(google)["colab"] = sys.modules["google.colab"]
