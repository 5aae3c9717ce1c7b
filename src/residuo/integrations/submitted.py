"""The folders under `submitted/`, whoever put them there."""

import os
import shutil
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from ..course.folder import Course
from ..text.names import Namer, decoded_name, is_litter, is_notebook

TIMESTAMP = "timestamp.txt"
MB = 2**20
MAX_STUDENT_BYTES = 200 * MB
TOO_LARGE = f"over the limit of {MAX_STUDENT_BYTES // MB} MB a student"

_Found = tuple[PurePath, os.DirEntry[str]]  # a file, with its path within a student's folder


@dataclass
class FolderContents:
    files: dict[str, str] = field(default_factory=dict)  # each one's digest
    faults: dict[str, str] = field(default_factory=dict)  # why the others cannot be kept
    stamp: bytes = b""  # what timestamp.txt holds


def student_folders(course: Course) -> dict[str, dict[str, Path]]:
    """By assignment and owner. A student's folder that cannot be listed may hold any of them."""
    found: dict[str, dict[str, Path]] = defaultdict(dict)
    root, closed = course.stage("submitted"), {}
    names = {name: decoded_name(name) for name in _subfolders(root)} if root.is_dir() else {}
    taken = Namer(names)
    for name, text in names.items():
        owner = name if name == text else taken.claim(text, f"{text}-{{}}".format)
        try:
            for assignment in _subfolders(root / name):
                found[assignment][owner] = root / name / assignment
        except OSError:
            closed[owner] = root / name
    for assignment, folders in found.items():
        folders |= {owner: folder / assignment for owner, folder in closed.items()}
    return {name: folders for name, folders in found.items() if name == decoded_name(name)}


def _subfolders(folder: Path) -> list[str]:
    with os.scandir(folder) as entries:
        return sorted(e.name for e in entries if e.is_dir() and not is_litter(PurePath(e.name)))


def read_folder(folder: Path, keep: Callable[[bytes], str]) -> FolderContents:
    """`keep` stores a file and gives its digest. What cannot be read concerns this student only."""
    contents, room = FolderContents(), MAX_STUDENT_BYTES
    for path, entry in sorted(_files_in(folder, contents.faults), key=_reading_order):
        name = decoded_name(path.as_posix())
        try:
            fits = entry.stat().st_size <= room
            content = Path(entry.path).read_bytes() if fits else None
        except OSError as error:
            contents.faults[name] = error.strerror or ""
            continue
        if content is None:
            contents.faults[name] = TOO_LARGE
        elif name == TIMESTAMP:
            contents.stamp = content.strip()
        elif entry.name != TIMESTAMP:
            room -= len(content)
            contents.files[name] = keep(content)
    return contents


def _files_in(root: Path, faults: dict[str, str]) -> Iterator[_Found]:
    """The ordinary files, following no link. An unlistable folder is noted in `faults`."""
    folders = [PurePath()]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(root / folder) as listing:
                entries = [entry for entry in listing if not is_litter(PurePath(entry.name))]
            folders += [folder / e.name for e in entries if e.is_dir(follow_symlinks=False)]
            yield from ((folder / e.name, e) for e in entries if e.is_file(follow_symlinks=False))
        except OSError as error:
            faults[decoded_name(folder.as_posix())] = error.strerror or ""


def _reading_order(found: _Found) -> tuple[bool, bool, PurePath]:
    """What matters most comes first, while there is room for it."""
    path, _ = found
    return path.name != TIMESTAMP, not is_notebook(path), path


def replace_folder(folder: Path, files: Mapping[str, Path], aside: Path | None) -> None:
    """The new one is complete before the old one goes: to `aside`, or else for good."""
    draft, old = (folder.with_name(f".{uuid.uuid4().hex}.part") for _ in range(2))
    draft.mkdir(parents=True)
    try:
        for name, source in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, draft / name)
        with suppress(FileNotFoundError):
            if aside:
                aside.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, aside or old)
        draft.rename(folder)
    finally:
        for leftover in draft, old:
            shutil.rmtree(leftover, ignore_errors=True)
