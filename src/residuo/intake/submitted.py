"""Finding each student's notebook in `submitted/`, whoever put it there."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from hashlib import file_digest, sha256
from pathlib import Path, PurePath

from ..course.folder import Course
from ..term.dates import TIMESTAMP, timestamp_or_fault

_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Submission:
    student: str
    folder: Path
    notebook: Path | None
    candidates: tuple[Path, ...]  # the different notebooks; if there is none, the other files
    submitted_at: datetime | None
    time_fault: str = ""  # why its timestamp.txt gives no time


def submissions(course: Course, assignment: str) -> list[Submission]:
    blank = as_released(course, assignment)
    students = sorted(course.stage("submitted").glob("*/"), key=lambda path: path.name)
    return [
        _submission(student / assignment, blank)
        for student in students
        if (student / assignment).is_dir() and not is_litter(PurePath(student.name))
    ]


def time_faults(found: Iterable[Submission]) -> list[str]:
    return [f"{s.time_fault}. The work counts as on time meanwhile." for s in found if s.time_fault]


def as_released(course: Course, assignment: str) -> bytes | None:
    release = course.stage("release") / assignment / f"{assignment}.ipynb"
    return release.read_bytes() if release.is_file() else None


def is_notebook(path: PurePath) -> bool:
    return path.suffix.lower() == ".ipynb"


def is_litter(path: PurePath) -> bool:
    """Whether an editor or an operating system left the file: checkpoints, `._` files and so on."""
    return any(part.startswith(".") or part.lower() in _LITTER for part in path.parts)


def _submission(folder: Path, blank: bytes | None) -> Submission:
    files = sorted(files_in(folder), key=lambda f: (f.stem != folder.name, len(f.parts), f))
    notebooks: dict[bytes, Path] = {}
    for file in filter(is_notebook, files):
        notebooks.setdefault(_digest(file), file)
    untouched = blank and sha256(blank).digest()
    worked = [file for digest, file in notebooks.items() if digest != untouched]
    worked = worked or list(notebooks.values())
    submitted_at, time_fault = timestamp_or_fault(folder)
    return Submission(
        student=folder.parent.name,
        folder=folder,
        notebook=worked[0] if len(worked) == 1 else None,
        candidates=tuple(sorted(worked or files)),
        submitted_at=submitted_at,
        time_fault=time_fault,
    )


def files_in(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        for file in (Path(parent, name) for name in names if name != TIMESTAMP):
            if file.is_file() and not file.is_symlink() and not is_litter(file.relative_to(folder)):
                yield file


def _digest(file: Path) -> bytes:
    with file.open("rb") as stream:
        return file_digest(stream, "sha256").digest()
