"""The files around a teacher's notebook, under the names by which its code may open them."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ....text.names import is_litter, is_notebook

# Files that are listed one by one. The folder may hold all of her downloads.
MAX_ENTRIES, MAX_IF_NAMED = 2_000, 10_000
FOREIGN = re.compile(r"^[/~]|:|\\|(^|/)\.\.(/|$)")  # a path that leaves the folder, or a URL
FILLED_IN = re.compile(r"[^/\\]*[*{%].*")  # the end of a path, from its first pattern or field


class NotebookFolder:
    """The folder of a notebook. It gives no file whose real place is outside `within`."""

    def __init__(self, folder: Path, within: Path | None) -> None:
        self.folder = folder.resolve()
        self.within = within.resolve() if within else None
        self.stand_ins: dict[str, Path] = {}  # files and folders that are really elsewhere, by name
        self.moved: dict[str, str] = {}  # the name in place of each path that leads out

    def file(self, name: str) -> Path | None:
        """The real place of the file with that name, if there is one that may be taken."""
        path = Path(name)
        if (
            path.anchor
            or ".." in path.parts
            or not path.parts
            or is_litter(path)
            or is_notebook(path)
        ):
            return None
        top, *rest = path.parts
        place = self.stand_ins.get(name) or self.stand_ins.get(top, self.folder / top).joinpath(
            *rest
        )
        real = self._real(place)
        return real if real and real.is_file() else None

    def files(self, names: Iterable[str]) -> dict[str, Path]:
        """The real places of those that there are, by their names without any `./`."""
        return {str(PurePosixPath(name)): file for name in names if (file := self.file(name))}

    def moves_to(self, names: Collection[str]) -> dict[str, str]:
        """Those of `moved` that lead to one of these files, or to a folder that holds one."""
        used = {*names, *(name.partition("/")[0] for name in names)}
        return {path: name for path, name in self.moved.items() if name in used}

    def add_stand_in(self, path: str) -> bool:
        """Finds what a path stands for that students do not have. Says whether that is news.

        It is the file that the path leads to, or else the one of that name beside the notebook.
        """
        name = _last_part(path)
        beside = self.file(name)
        real = self._real(self._place_of(path))
        if not FOREIGN.search(path):  # an upload may have lost its folders
            return bool(beside and not real and self._add(str(PurePosixPath(path)), beside))
        target = real if real and real.is_file() else beside
        if not target or path in self.moved:
            return False
        if beside and beside != target:
            name = f"{target.parent.name}/{name}"
        if not self.file(name):
            self._add(name, target)
        if self.file(name) == target:
            self.moved[path] = name
        return path in self.moved

    def add_folder_stand_in(self, path: str) -> None:
        """The same for a folder that is elsewhere, as in `../data` or `../data/*.csv`."""
        start = FILLED_IN.sub("", path).rstrip("/\\")
        name = _last_part(start)
        real = self._real(self._place_of(start)) if name and FOREIGN.search(start) else None
        if not real or not real.is_dir() or is_litter(PurePosixPath(name)):
            return
        own = self._real(self.folder / name)
        if own == real or (not own and self._add(name, real)):
            self.moved[start] = name

    def entries(self, code: str) -> dict[str, Path]:
        """Its files by name, and as a whole each folder that there is no room to list.

        A folder that the code names gets more room. No file is opened.
        """
        entries: dict[str, Path] = {}
        listed = {self.folder}
        waiting = deque((self._listing("", self.folder) | self.stand_ins).items())
        while waiting:
            name, path = waiting.popleft()
            most = MAX_IF_NAMED if PurePosixPath(name).name in code else MAX_ENTRIES
            is_new_folder = path.is_dir() and path not in listed and os.access(path, os.R_OK)
            if is_new_folder and len(entries) + len(waiting) + len(list(path.iterdir())) <= most:
                listed.add(path)
                waiting.extend(self._listing(f"{name}/", path).items())
            else:
                entries[name] = path
        # A name under a folder that is linked whole would be made in her own folder.
        return {
            name: path
            for name, path in entries.items()
            if entries.keys().isdisjoint(map(str, PurePosixPath(name).parents))
        }

    def _listing(self, prefix: str, folder: Path) -> dict[str, Path]:
        found = {}
        for path in sorted(folder.glob("*")):
            real = self._real(path)
            is_usual = real and (real.is_file() or real.is_dir())  # not a pipe or a device
            if real and is_usual and not is_litter(Path(path.name)) and not is_notebook(path):
                found[prefix + path.name] = real
        return found

    def _add(self, name: str, target: Path) -> bool:
        is_new = name not in self.stand_ins and not is_litter(PurePosixPath(name))
        if is_new:
            self.stand_ins[name] = target
        return is_new

    def _place_of(self, path: str) -> Path:
        return self.folder / os.path.expanduser(path.replace("\\", "/"))  # noqa: PTH111

    def _real(self, path: Path) -> Path | None:
        """With every link followed. None if nothing is there, or if it is out of bounds."""
        try:
            real = path.resolve(strict=True)
        except (OSError, ValueError, RuntimeError):  # any text of the code may be tried as a path
            return None
        return real if not self.within or real.is_relative_to(self.within) else None


def _last_part(path: str) -> str:
    return unquote(re.split(r"[/\\]", path.partition("?")[0])[-1])
