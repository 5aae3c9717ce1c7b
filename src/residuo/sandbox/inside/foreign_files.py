"""Leading the paths and addresses of a student's own machine to files in the worker's folder."""

import builtins
import functools
import io
import os
import re
import sys
import urllib.parse
import urllib.request
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
import requests
from matplotlib.figure import Figure

from .obstacles import note_obstacle
from .own_folder import full_path

ELSEWHERE = "saved-elsewhere"  # the folder that stands for all that do not exist here
# Each reader has the keyword of its path, and the kind of file that a bare address gives it.
READERS = [
    (pd, "read_csv", "filepath_or_buffer", ".csv"),
    (pd, "read_excel", "io", ".xlsx"),
    (pd, "read_json", "path_or_buf", ".json"),
    (pd, "read_table", "filepath_or_buffer", ".txt"),
    (pd, "read_fwf", "filepath_or_buffer", ".txt"),
    (pd, "read_parquet", "path", ".parquet"),
    (pd, "read_pickle", "filepath_or_buffer", ".pkl"),
    (pd, "read_stata", "filepath_or_buffer", ".dta"),
    (np, "load", "file", ".npy"),
    (np, "loadtxt", "fname", ".txt"),
    (np, "genfromtxt", "fname", ".csv"),
]
# Methods that write a file, each with the keyword of its path.
WRITERS = [
    (pd.DataFrame, "to_csv", "path_or_buf"),
    (pd.DataFrame, "to_excel", "excel_writer"),
    (pd.DataFrame, "to_json", "path_or_buf"),
    (pd.DataFrame, "to_html", "buf"),
    (pd.DataFrame, "to_pickle", "path"),
    (pd.Series, "to_csv", "path_or_buf"),
    (Figure, "savefig", "fname"),
]
NOT_DATA = (".py", ".ipynb")


class ForeignFiles:
    """Finds the file that a path or address stands for, and notes that for the student.

    If it `may_guess`, an unknown name stands for the assignment's only file of that kind.
    """

    def __init__(self, data: Collection[str], notes: set[str], may_guess: bool) -> None:
        self.files = {name: Path(name).absolute() for name in data}
        self.notes, self.may_guess = notes, may_guess
        self._by_name = {_plain_name(name): self.files[name] for name in reversed(self.files)}
        self._read_as: dict[Path, str] = {}  # the name under which each file was first asked for

    @contextmanager
    def apart(self) -> Iterator[None]:
        """For the teacher's solutions, whose files must not change what a student's paths mean."""
        by_name, read_as = dict(self._by_name), dict(self._read_as)
        yield
        self._by_name, self._read_as = by_name, read_as

    def named(self, path: str | Path) -> Path | None:
        """The file that has the same name, wherever the path leads. Ours may lack its `.csv`."""
        name = _plain_name(path)
        return self._by_name.get(name) or self._by_name.get(name.removesuffix(".csv"))

    def to_read(self, path: Any, usual_suffix: str | None) -> Path | None:
        """None if the path needs no help, or if we have none. With no suffix, we do not guess."""
        if not isinstance(path, str | Path):
            return None
        file = self.named(path)
        if file:
            self._read_as.setdefault(file, _plain_name(path))
        if os.access(path, os.R_OK) and is_local(path):
            return None
        if file:
            self.notes.add("foreign-path")
        elif usual_suffix is not None and self.may_guess:
            file = self._guess(path, usual_suffix)
        return file

    def to_write(self, path: Any) -> Any:
        """The same path, with its folder made or, if that is not the worker's, changed."""
        if not isinstance(path, str | Path) or os.path.isdir(Path(path).parent):  # noqa: PTH112
            return path
        self.notes.add("foreign-folder")
        target = Path(full_path(path))
        if not is_local(path):
            target = Path(os.environ["HOME"], ELSEWHERE, target.name)
            self._by_name[_plain_name(path)] = target
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    def _guess(self, path: str | Path, usual_suffix: str) -> Path | None:
        """A notebook that reads two files means two, so a file is guessed for one name only."""
        name = _plain_name(path)
        suffix = PurePosixPath(name).suffix or usual_suffix
        alike = [file for file in self.files.values() if file.suffix.lower() == suffix]
        if len(alike) != 1 or suffix in NOT_DATA:
            return None
        if self._read_as.setdefault(alike[0], name) != name:
            return None
        self.notes.add("other-file")
        note_obstacle("other-file")
        return alike[0]


def is_local(path: str | Path) -> bool:
    return Path(full_path(path)).is_relative_to(os.environ["HOME"])


def _plain_name(path: str | Path) -> str:
    """Its last part, without case, spaces, dashes or the "(1)" of a second download."""
    last = re.split(r"[/\\]", urllib.parse.unquote(str(path).partition("?")[0]))[-1]
    return re.sub(r"\(\d+\)|[ _-]", "", last).casefold()


def redirect_files(foreign: ForeignFiles) -> None:
    """Makes each usual way to read, write or download a file ask `foreign` for it."""
    for owner, name, keyword, suffix in READERS:
        find = functools.partial(foreign.to_read, usual_suffix=suffix)
        setattr(owner, name, _with_path(getattr(owner, name), 0, keyword, find))
    for owner, name, keyword in WRITERS:
        setattr(owner, name, _with_path(getattr(owner, name), 1, keyword, foreign.to_write))
    builtins.open = _opening(builtins.open, foreign)
    os.chdir = _staying(os.chdir, foreign)
    urllib.request.urlopen = _downloading(urllib.request.urlopen, _opened, foreign)
    urllib.request.urlretrieve = _downloading(urllib.request.urlretrieve, _retrieved, foreign)
    requests.get = _downloading(requests.get, _response, foreign)


def _with_path(
    original: Callable[..., Any], index: int, keyword: str, find: Callable[[Any], Any]
) -> Callable[..., Any]:
    """The function, with its path at that index or keyword replaced by any that is found."""

    @functools.wraps(original)
    def redirected(*args: Any, **options: Any) -> Any:
        arguments = list(args)
        if index < len(arguments):
            arguments[index] = find(arguments[index]) or arguments[index]
        elif keyword in options:
            options[keyword] = find(options[keyword]) or options[keyword]
        return original(*arguments, **options)

    return redirected


def _opening(original: Callable[..., Any], foreign: ForeignFiles) -> Callable[..., Any]:
    @functools.wraps(original)
    def opened(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        # A library may look for a file of its own, and expect to find none.
        is_students = sys._getframe(1).f_code.co_filename.startswith("<cell")
        if "r" in mode:
            file = foreign.to_read(file, usual_suffix="" if is_students else None) or file
        elif is_students:
            file = foreign.to_write(file)
        return original(file, mode, *args, **options)

    return opened


def _staying(chdir: Callable[..., None], foreign: ForeignFiles) -> Callable[..., None]:
    @functools.wraps(chdir)
    def changed(path: Any) -> None:
        if not isinstance(path, str | Path) or (is_local(path) and Path(path).is_dir()):
            chdir(path)
        else:
            foreign.notes.add("foreign-folder")

    return changed


def _downloading(
    original: Callable[..., Any], imitation: Callable[..., Any], foreign: ForeignFiles
) -> Callable[..., Any]:
    @functools.wraps(original)
    def download(url: Any, *args: Any, **options: Any) -> Any:
        if file := foreign.to_read(url, usual_suffix=""):
            return imitation(file, *args, **options)
        return original(url, *args, **options)

    return download


def _opened(file: Path, *_: Any, **__: Any) -> io.BufferedReader:
    return file.open("rb")


def _response(file: Path, *_: Any, **__: Any) -> requests.Response:
    response = requests.Response()
    response.status_code, response.raw = 200, io.BytesIO(file.read_bytes())
    return response


def _retrieved(file: Path, filename: str = "", *_: Any, **__: Any) -> tuple[str, None]:
    target = Path(Path(filename).name or file)
    target.write_bytes(file.read_bytes())
    return str(target), None
