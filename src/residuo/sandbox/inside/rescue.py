"""Standing in for the student's own machine: Colab, their folders, the network and the keyboard."""

import builtins
import functools
import io
import os
import random
import re
import sys
import urllib.parse
import urllib.request
import warnings
from collections.abc import Callable, Collection
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn
from unittest.mock import Mock

import numpy as np
import pandas as pd
import requests


class NoKeyboard(Exception):
    """`input()` was called."""


def reseed(seed: int = 0) -> None:
    random.seed(seed)
    np.random.seed(seed)


def seeded(default_rng: Callable[..., Any]) -> Callable[..., Any]:
    """An unseeded generator would let the same notebook score differently on another run."""
    return lambda seed=None: default_rng(np.random.randint(2**31) if seed is None else seed)


def install_rescues(data: Collection[str], notes: set[str]) -> None:
    files = {name: Path(name).resolve() for name in data}
    _lead_to(files, notes)
    _imitate_colab(files, notes)
    _ignore_metadata()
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
    return Path(path).resolve().is_relative_to(os.environ["HOME"])


def _lead_to(files: dict[str, Path], notes: set[str]) -> None:
    def lead(owner: Any, name: str, keyword: str, fetch: Callable[..., Any] | None = None) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def led(*args: Any, **kwargs: Any) -> Any:
            file = _meant(args[0] if args else kwargs.get(keyword), files)
            mode = args[1] if name == "open" and args[1:] else kwargs.get("mode", "r")
            if file is None or "r" not in mode:
                return original(*args, **kwargs)
            notes.add("foreign-path")
            kwargs.pop(keyword, None)
            return (fetch or original)(file, *args[1:], **kwargs)

        setattr(owner, name, led)

    def respond(file: Path, *_: Any, **__: Any) -> requests.Response:
        response = requests.Response()
        response.status_code, response.raw = 200, io.BytesIO(file.read_bytes())
        return response

    def retrieve(file: Path, filename: str = "", *_: Any, **__: Any) -> tuple[str, None]:
        target = Path(Path(filename).name or file)
        target.write_bytes(file.read_bytes())
        return str(target), None

    if files:
        lead(pd, "read_csv", "filepath_or_buffer")
        lead(pd, "read_excel", "io")
        lead(pd, "read_json", "path_or_buf")
        lead(pd, "read_table", "filepath_or_buffer")
        lead(np, "loadtxt", "fname")
        lead(np, "genfromtxt", "fname")
        lead(builtins, "open", "file")
        lead(urllib.request, "urlopen", "url", lambda file, *_, **__: file.open("rb"))
        lead(urllib.request, "urlretrieve", "url", retrieve)
        lead(requests, "get", "url", respond)


def _imitate_colab(files: dict[str, Path], notes: set[str]) -> None:
    class Uploaded(dict[str, bytes]):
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
