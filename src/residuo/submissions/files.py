"""The files of an attempt that grading reads."""

import hashlib
from collections.abc import Iterable
from pathlib import PurePosixPath

from ..course.classic.settings import student_files
from ..course.folder import Course
from ..integrations.submitted import TOO_LARGE
from ..judge.reading import MAX_MB, Submission, Unreadable, read_file
from ..store.database import Store
from ..store.facts import Attempt
from ..text.names import is_notebook


def as_released(course: Course, assignment: str) -> bytes | None:
    release = course.stage("release") / assignment / f"{assignment}.ipynb"
    return release.read_bytes() if release.is_file() else None


def read_submission(course: Course, store: Store, attempt: Attempt) -> Submission:
    """The one notebook; for a classic nbgrader assignment, every file of the student's."""
    try:
        if attempt.assignment in course.assignments:
            return {"notebook": read_file(store.file(_notebook(course, attempt)))}
        # Not the copies of support files, in whose place the source's are used.
        source = course.stage("source") / attempt.assignment
        theirs = student_files(course, attempt.assignment)
        own = [
            name
            for name in sorted(attempt.files | attempt.faults)
            if is_notebook(PurePosixPath(name)) or name in theirs or not (source / name).is_file()
        ]
        _require(attempt, own)
        files = {name: store.file(attempt.files[name]) for name in own}
        if sum(file.stat().st_size for file in files.values() if file.exists()) > MAX_MB * 10**6:
            raise Unreadable("size", limit=MAX_MB)
        return {name: read_file(file) for name, file in files.items()}
    except Unreadable as cause:
        return cause


def _notebook(course: Course, attempt: Attempt) -> str:
    """Its digest. Copies and the untouched release do not make a second one."""
    paths = sorted(map(PurePosixPath, attempt.files))
    # A folder that cannot be read, which has no suffix, may hold the notebook too.
    _require(
        attempt, [n for n in attempt.faults if PurePosixPath(n).suffix.lower() in ("", ".ipynb")]
    )
    notebooks = {attempt.files[str(path)]: path for path in reversed(paths) if is_notebook(path)}
    blank = hashlib.sha256(as_released(course, attempt.assignment) or b"-").hexdigest()
    worked = {digest: path for digest, path in notebooks.items() if digest != blank} or notebooks
    if len(worked) != 1:
        listed = ", ".join(map(str, (sorted(worked.values()) or paths)[:10]))
        raise Unreadable("several" if worked else "none", files=listed or "—")
    return next(iter(worked))


def _require(attempt: Attempt, names: Iterable[str]) -> None:
    for cause in filter(None, map(attempt.faults.get, names)):
        raise (
            Unreadable("size", limit=MAX_MB)
            if cause == TOO_LARGE
            else Unreadable("access", cause=cause)
        )
