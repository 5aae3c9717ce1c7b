"""The files of a submission that grading reads."""

from ..course.folder import Course
from ..intake.notebook import MAX_MB, Unreadable, read_file
from ..intake.submitted import Submission, files_in
from ..record.fingerprint import files_digest

Handin = dict[str, bytes] | Unreadable


def read_handin(course: Course, assignment: str, submission: Submission) -> Handin:
    """The one notebook; for a classic nbgrader assignment, every file."""
    try:
        if assignment not in course.assignments:
            files = sorted(files_in(submission.folder))
            if sum(file.stat().st_size for file in files) > MAX_MB * 10**6:
                raise Unreadable("size", limit=MAX_MB)
            return {f.relative_to(submission.folder).as_posix(): read_file(f) for f in files}
        if submission.notebook:
            return {"notebook": read_file(submission.notebook)}
    except Unreadable as cause:
        return cause
    names = [file.relative_to(submission.folder).as_posix() for file in submission.candidates]
    several = any(name.lower().endswith(".ipynb") for name in names)
    return Unreadable("several" if several else "none", files=", ".join(names[:10]) or "—")


def handin_digest(handin: Handin) -> str:
    cause = isinstance(handin, Unreadable) and repr((handin.code, handin.details)).encode()
    return files_digest(handin if isinstance(handin, dict) else {"unreadable": cause or b""})
