"""The files of an attempt that grading reads."""

import hashlib
from collections.abc import Iterable
from pathlib import PurePosixPath

from ..course.classic.settings import student_files
from ..course.folder import Course
from ..integrations.submitted import TOO_LARGE
from ..judge.reading import LEFT_OUT, MAX_MB, Submission, Unreadable, read_file
from ..messages.staff import on_site
from ..store.damage import DAMAGED
from ..store.facts import Attempt
from ..store.files import DamagedFile
from ..term import Term
from ..text.names import is_notebook
from .on_site import Refusal
from .project_uploads import MAX_PROJECT_FILES, MAX_UNZIPPED_MB, project_files

LISTED = 10  # files, in a message


def as_released(course: Course, assignment: str) -> bytes | None:
    release = course.stage("release") / assignment / f"{assignment}.ipynb"
    return release.read_bytes() if release.is_file() else None


def read_submission(term: Term, attempt: Attempt, version: Course) -> Submission:
    """The one notebook; for a project or a classic assignment, every file of the student's.

    `version` holds the assignment as it is to be graded: the course itself, or a snapshot.
    """
    try:
        if version.is_project(attempt.assignment):
            return _project_files(term, attempt)
        if attempt.assignment in version.assignments:
            notebook = term.store.files.of_attempt(
                term.course, attempt, _notebook(term.course, attempt)
            )
            return {"notebook": read_file(notebook)}
        return _classic_files(term, attempt, version)
    except DamagedFile as damage:
        return Unreadable(DAMAGED, file=damage.file)
    except Unreadable as cause:
        return cause


def _project_files(term: Term, attempt: Attempt) -> dict[str, bytes]:
    """The notebook and as much data as fits, with its zips opened as the site opens them."""
    others = [name for name in attempt.files if not is_notebook(PurePosixPath(name))]
    is_zipped = len(others) == len(attempt.files)
    names = [] if is_zipped else [_notebook(term.course, attempt)]
    left_out, room = dict(attempt.faults), MAX_UNZIPPED_MB * 10**6
    for name in sorted(others, key=lambda name: term.store.files.size(attempt.files[name])):
        room -= term.store.files.size(attempt.files[name])
        if room >= 0 and len(names) < MAX_PROJECT_FILES:
            names.append(name)
        else:
            left_out[name] = attempt.files[name]
    paths = {name: term.store.files.of_attempt(term.course, attempt, name) for name in names}
    files = {name: read_file(path) for name, path in paths.items()}
    try:
        with on_site(term.course.settings.language):  # a refusal is stored, for the student to read
            files = project_files(attempt.assignment, list(files.items()))
    except Refusal as refusal:  # a loose notebook can still be graded, beside the closed zips
        if is_zipped:
            _require_kept(attempt, attempt.faults)
            raise Unreadable("project", cause=refusal) from refusal
    return files | {LEFT_OUT: ascii(sorted(left_out.items())).encode()} if left_out else files


def _classic_files(term: Term, attempt: Attempt, version: Course) -> dict[str, bytes]:
    """It leaves out the copies of support files, in whose place the source's are used."""
    source = version.stage("source") / attempt.assignment
    written_by_students = student_files(version, attempt.assignment)
    names = []
    for name in sorted(attempt.files | attempt.faults):
        is_their_work = is_notebook(PurePosixPath(name)) or name in written_by_students
        if is_their_work or not (source / name).is_file():
            names.append(name)
    _require_kept(attempt, names)
    files = {name: term.store.files.of_attempt(term.course, attempt, name) for name in names}
    if sum(file.stat().st_size for file in files.values()) > MAX_MB * 10**6:
        raise Unreadable("size", limit=MAX_MB)
    return {name: read_file(file) for name, file in files.items()}


def _notebook(course: Course, attempt: Attempt) -> str:
    """The name of the one notebook. Copies and the untouched release do not make a second one."""
    # A folder that cannot be read, which has no suffix, may hold the notebook too.
    suffixes = "", ".ipynb"
    _require_kept(
        attempt, [name for name in attempt.faults if PurePosixPath(name).suffix.lower() in suffixes]
    )
    names = sorted(attempt.files, key=PurePosixPath)
    notebooks: dict[str, str] = {}  # the first name of each, by digest
    for name in names:
        if is_notebook(PurePosixPath(name)):
            notebooks.setdefault(attempt.files[name], name)
    release = as_released(course, attempt.assignment)
    if release and len(notebooks) > 1:
        notebooks.pop(hashlib.sha256(release).hexdigest(), None)
    candidates = list(notebooks.values())
    if not candidates:
        raise Unreadable("none", files=", ".join(names[:LISTED]) or "—")
    if len(candidates) > 1:
        raise Unreadable("several", files=", ".join(candidates[:LISTED]))
    return candidates[0]


def _require_kept(attempt: Attempt, names: Iterable[str]) -> None:
    """Raises `Unreadable` if one of these files could not be taken in."""
    for name in names:
        cause = attempt.faults.get(name)
        if cause == TOO_LARGE:
            raise Unreadable("size", limit=MAX_MB)
        if cause:
            raise Unreadable("access", cause=cause)
