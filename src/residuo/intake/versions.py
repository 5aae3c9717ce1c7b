"""Keeping the newest version of a student's work in `submitted/`, and the others aside."""

import hashlib
import shutil
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from ..course.folder import Course
from ..term.dates import TIMESTAMP, read_timestamp, write_timestamp
from ..term.store import lms_folder, load_items, save_items
from .files import Skipped

_ZIP_CLOCK_STEP = 2  # seconds


@dataclass(frozen=True)
class Version:
    digest: str
    layout: str
    attempt: int
    modified: float | None
    counted: bool = True


@dataclass(frozen=True)
class Work:
    """One submission of one student, ready to be written."""

    label: str
    files: Mapping[PurePosixPath, bytes]
    submitted_at: datetime | None
    layout: str
    attempt: int
    modified: float | None

    def version(self) -> Version:
        digest = hashlib.sha256(str(self.submitted_at).encode())
        for path, content in sorted(self.files.items()):
            digest.update(bytes(path) + hashlib.sha256(content).digest())
        return Version(digest.hexdigest(), self.layout, self.attempt, self.modified)


def deposit(course: Course, folder: Path, work: Work) -> tuple[bool, list[Skipped]]:
    """Put the work in `folder` unless that holds newer work. Returns whether it counts."""
    shelf = lms_folder(course) / "earlier" / folder.name / folder.parent.name
    ledger = shelf / "versions.json"
    history = load_items(ledger, Version)
    new = work.version()
    current = next((version for version in reversed(history) if version.counted), None)
    seen = any(version.digest == new.digest for version in history)
    remarks = []
    if not folder.is_dir():
        _write(folder, work, shelf)
    elif current and (current.digest, current.attempt) == (new.digest, new.attempt):
        return True, []  # and whatever the instructor has put right in the folder stays
    elif (newer := _is_newer(work, folder, current)) is False or (
        newer is None and current and (seen or _looks_older(new, current))
    ):
        if not seen:
            _write(_free_place(shelf), work, shelf)
            save_items(ledger, [*history, replace(new, counted=False)])
        reason = f"older than the work already taken in; kept in {shelf.relative_to(course.root)}"
        if newer is None:
            reason += f". If it should count, delete {folder} and take it in again"
        return False, [Skipped(work.label, reason, attention=newer is None)]
    elif not _holds(folder, work):
        _write(folder, work, shelf)
        reason = f"replaces earlier work, which is kept in {shelf.relative_to(course.root)}"
        remarks.append(Skipped(work.label, reason, False))
    save_items(ledger, [*history, new])
    return True, remarks


def _is_newer(work: Work, folder: Path, current: Version | None) -> bool | None:
    """None unless the LMS or nbgrader says so."""
    if work.submitted_at and (before := read_timestamp(folder)) and work.submitted_at != before:
        return work.submitted_at > before
    if current and current.layout == work.layout and work.attempt != current.attempt:
        return work.attempt > current.attempt if work.attempt and current.attempt else None
    return None


def _looks_older(new: Version, current: Version) -> bool:
    if new.modified is None or current.modified is None:
        return False
    return new.modified < current.modified - _ZIP_CLOCK_STEP


def _holds(folder: Path, work: Work) -> bool:
    present = {
        PurePosixPath(path.relative_to(folder).as_posix()): path
        for path in folder.rglob("*")
        if path.is_file() and path != folder / TIMESTAMP
    }
    return (
        present.keys() == work.files.keys()
        and all(path.read_bytes() == work.files[name] for name, path in present.items())
        and (work.submitted_at is None or work.submitted_at == read_timestamp(folder))
    )


def _write(folder: Path, work: Work, shelf: Path) -> None:
    """The new folder is complete before the old one moves, so a full disk loses nothing."""
    draft = folder.with_name(f".{uuid.uuid4().hex}.part")
    draft.mkdir(parents=True)
    try:
        for name, content in work.files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if work.submitted_at:
            write_timestamp(draft, work.submitted_at)
        if folder.exists():
            shelf.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, _free_place(shelf))
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _free_place(shelf: Path) -> Path:
    numbers = [int(path.name) for path in shelf.glob("*") if path.name.isdecimal()]
    return shelf / str(max(numbers, default=0) + 1)
