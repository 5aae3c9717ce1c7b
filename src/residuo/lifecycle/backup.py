"""A copy of the whole course that is consistent, even while its site runs."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import select

from ..course.folder import CONFIG, Course
from ..errors import UsageError
from ..integrations.nbgrader.book import gradebook_url
from ..messages.staff import translate
from ..store.database import PATIENCE, database_file, open_store
from ..store.facts import Attempt
from ..store.files import DamagedFile, StoredFiles
from ..store.lock import locked

GENERATED = ".residuo", ".git", "reports"  # at the top of the course
JOURNALS = "-journal", "-wal", "-shm"  # the endings of SQLite's files beside a database


def back_up(course: Course, config: Path, out: Path) -> list[str]:
    """Writes the zip, and returns a line for each submitted file that is damaged beyond mending.

    The lock stops all but the site's own facts. Those come after the files that they name.
    """
    if out.suffix.lower() != ".zip" or out.exists():
        raise UsageError(translate("terminal.backup.new_zip", path=out))
    if out.resolve().is_relative_to(course.root):
        raise UsageError(translate("terminal.backup.inside", path=out))
    databases = [database_file(course), Path(gradebook_url(course).database or "")]
    databases = [file for file in databases if file.is_file() and file.is_relative_to(course.root)]
    damaged = []
    with locked(course), tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        draft, copy = Path(scratch) / "backup.zip", Path(scratch) / "copy.db"
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for file in databases:
                is_store = file == database_file(course)
                _copy_database(file, copy, is_store)
                archive.write(copy, file.relative_to(course.root))
                if is_store:
                    damaged = _check_submitted_files(course, copy)
            for file in _files(course, databases):
                name = os.fsencode(file.relative_to(course.root)).decode(errors="replace")
                archive.write(file, name)
            if config.is_file() and CONFIG not in archive.namelist():
                archive.write(config, CONFIG)
        draft.chmod(0o600)
        draft.replace(out)
    return damaged


def _copy_database(file: Path, copy: Path, is_store: bool) -> None:
    copy.unlink(missing_ok=True)
    try:
        with (
            closing(sqlite3.connect(file, timeout=PATIENCE)) as source,
            closing(sqlite3.connect(copy)) as to,
        ):
            source.backup(to)
            if is_store and to.execute("pragma table_info(links)").fetchall():
                # By the time that this is restored, the LMS may hold other grades,
                # and any link may have been revoked. A session is a link too.
                to.execute("update deliveries set confirmed = false")
                to.execute("delete from links")
                to.commit()
    except sqlite3.Error as error:
        raise OSError(translate("terminal.backup.failed", file=file, cause=error)) from error


def _check_submitted_files(course: Course, copy: Path) -> list[str]:
    """Mends what it can. It opens the copy of the store, so that a backup upgrades nothing."""
    files = StoredFiles(database_file(course).with_name("files"))
    damaged = []
    with open_store(copy) as store:
        for attempt in store.session.scalars(select(Attempt)):
            for name in attempt.files:
                try:
                    files.of_attempt(course, attempt, name)
                except DamagedFile as damage:
                    damaged.append(str(damage))
    return damaged


def _files(course: Course, databases: Sequence[Path]) -> Iterator[Path]:
    """All but the databases, what a command writes again, and students' symbolic links."""
    left_out = {course.root / name for name in GENERATED}
    left_out |= {course.stage("feedback"), course.stage("autograded")}
    left_out |= {marker.parent for marker in course.root.glob("*/pyvenv.cfg")}
    left_out |= {Path(f"{file}{ending}") for file in databases for ending in ("", *JOURNALS)}
    for parent, folders, names in os.walk(course.root, followlinks=True):
        here = Path(parent)
        folders[:] = [name for name in folders if _is_kept(course, here / name, left_out)]
        for name in names:
            if _is_kept(course, here / name, left_out) and (here / name).is_file():
                yield here / name


def _is_kept(course: Course, path: Path, left_out: set[Path]) -> bool:
    is_half_written = path.name.startswith(".") and path.name.endswith(".part")
    if path in left_out or is_half_written:
        return False
    from_students = course.stage("submitted"), course.root / "results" / "replaced"
    if any(path.parent.is_relative_to(folder) for folder in from_students):
        return not path.is_symlink()
    return path.name != "__pycache__"
