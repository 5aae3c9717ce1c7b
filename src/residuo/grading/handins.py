"""The files of a submission that grading reads."""

from ..classic.settings import student_files
from ..course.folder import Course
from ..intake.notebook import MAX_MB, Unreadable, read_file
from ..intake.submitted import Submission, files_in, is_notebook
from ..record.fingerprint import files_digest

Handin = dict[str, bytes] | Unreadable


def read_handin(course: Course, assignment: str, submission: Submission) -> Handin:
    """The one notebook; for a classic nbgrader assignment, every file of the student's."""
    try:
        if assignment not in course.assignments:
            return _own_files(course, assignment, submission)
        if submission.notebook:
            return {"notebook": read_file(submission.notebook)}
    except Unreadable as cause:
        return cause
    names = [file.relative_to(submission.folder).as_posix() for file in submission.candidates]
    several = any(name.lower().endswith(".ipynb") for name in names)
    return Unreadable("several" if several else "none", files=", ".join(names[:10]) or "—")


def _own_files(course: Course, assignment: str, submission: Submission) -> dict[str, bytes]:
    """Not the copies of support files, in whose place the source's are used."""
    source, theirs = course.stage("source") / assignment, student_files(course, assignment)
    found = {f.relative_to(submission.folder).as_posix(): f for f in files_in(submission.folder)}
    files = {
        name: file
        for name, file in sorted(found.items())
        if is_notebook(file) or name in theirs or not (source / name).is_file()
    }
    if sum(file.stat().st_size for file in files.values()) > MAX_MB * 10**6:
        raise Unreadable("size", limit=MAX_MB)
    return {name: read_file(file) for name, file in files.items()}


def handin_digest(handin: Handin) -> str:
    cause = isinstance(handin, Unreadable) and repr((handin.code, handin.details)).encode()
    return files_digest(handin if isinstance(handin, dict) else {"unreadable": cause or b""})
