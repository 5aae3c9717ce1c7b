"""A copy of the whole course that is consistent, even while its site runs."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from ..course.folder import CONFIG, Course
from ..errors import UsageError
from ..integrations.nbgrader.book import gradebook_url
from ..store.database import PATIENCE, database_file
from ..store.lock import locked

LEFT_OUT = {".residuo", ".git", "__pycache__", "reports"}


def back_up(course: Course, config: Path, out: Path) -> None:
    """The lock stops all but the site's own facts. Those come after the files that they name."""
    if out.suffix.lower() != ".zip" or out.exists():
        raise UsageError(f"Name a .zip file that does not exist yet, not {out}.")
    if out.resolve().is_relative_to(course.root):
        raise UsageError(f"{out} is inside the course. Keep a backup somewhere else.")
    databases = [database_file(course), Path(gradebook_url(course).database or "")]
    databases = [file for file in databases if file.is_file() and file.is_relative_to(course.root)]
    with locked(course), tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        draft, copy = Path(scratch) / "backup.zip", Path(scratch) / "copy.db"
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for file in databases:
                _copy_database(file, copy, is_store=file == database_file(course))
                archive.write(copy, file.relative_to(course.root))
            course_state = tuple(str(file) for file in databases)  # with their journals
            for file in (file for file in _files(course) if not str(file).startswith(course_state)):
                name = os.fsencode(file.relative_to(course.root)).decode(errors="replace")
                archive.write(file, name)
            if config.is_file() and CONFIG not in archive.namelist():
                archive.write(config, CONFIG)
        draft.chmod(0o600)
        draft.replace(out)


def _copy_database(file: Path, copy: Path, is_store: bool) -> None:
    copy.unlink(missing_ok=True)
    try:
        with (
            closing(sqlite3.connect(file, timeout=PATIENCE)) as source,
            closing(sqlite3.connect(copy)) as to,
        ):
            source.backup(to)
            if is_store and to.execute("pragma table_info(deliveries)").fetchall():
                # By the time that this is restored, the LMS may hold other grades.
                to.execute("update deliveries set confirmed = false")
                to.commit()
    except sqlite3.Error as error:
        raise OSError(f"{file} cannot be copied ({error})") from error


def _files(course: Course) -> Iterator[Path]:
    """Not what a command writes again, nor a virtual environment, nor a student's symlink."""
    derived, theirs = (
        (course.stage("feedback"), course.stage("autograded")),
        course.stage("submitted"),
    )
    for parent, folders, names in os.walk(course.root, followlinks=True):
        here, handed_in = Path(parent), Path(parent).is_relative_to(theirs)
        folders[:] = [
            name
            for name in folders
            if not (here / name).is_symlink() or not handed_in
            if handed_in or not (name in LEFT_OUT or (here / name / "pyvenv.cfg").exists())
            if here / name not in derived
        ]
        for file in (
            here / name for name in names if not (name[0] == "." and name.endswith(".part"))
        ):
            if file.is_file() and not (handed_in and file.is_symlink()):
                yield file
