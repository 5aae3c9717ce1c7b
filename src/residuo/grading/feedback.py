"""Keeping a student's feedback page current, and fit to go back through nbgrader's exchange."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..atomic import write_atomically
from ..course.folder import Course
from ..pages.document import design_digest
from ..pages.feedback import render_feedback
from ..record.store import load_result
from ..results import Standing
from ..term.dates import TIMESTAMP

SECRET = "submission_secret.txt"


def write_feedback(course: Course, standing: Standing, submitted: Path) -> None:
    assignment, student = standing.result.assignment, standing.result.student
    page = course.work("feedback", student, assignment) / f"{assignment}.html"
    language = course.settings.language
    facts = repr((standing, language, design_digest())).encode()
    mark = f"<!-- {hashlib.sha256(facts).hexdigest()[:32]} -->\n"
    if not _ends_with(page, mark.encode()):
        whole = load_result(course, assignment, student, cells=True)
        result = replace(standing.result, cells=whole.cells if whole else ())
        write_atomically(page, render_feedback(replace(standing, result=result), language) + mark)
    # By these files nbgrader tells that work is autograded, and whom to return a page to.
    for folder in page.parent, course.work("autograded", student, assignment):
        for name in TIMESTAMP, SECRET:
            _copy(submitted / name, folder / name)
    # The exchange fetches only a page that is named after a notebook of the student's.
    if (submitted / SECRET).is_file() and not (submitted / f"{assignment}.ipynb").is_file():
        for notebook in sorted(submitted.glob("*.ipynb"))[:1]:
            _copy(page, page.with_stem(notebook.stem))


def ready_for_exchange(course: Course, assignment: str, students: Iterable[str]) -> None:
    """One page of work that came some other way would stop `release_feedback` for everyone."""
    folders = [course.work("feedback", student, assignment) for student in students]
    if any((folder / SECRET).is_file() for folder in folders):
        for folder in folders:
            for name, content in (TIMESTAMP, ""), (SECRET, secrets.token_hex(32)):
                if not (folder / name).is_file():
                    write_atomically(folder / name, content)


def _ends_with(page: Path, mark: bytes) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        file.seek(max(page.stat().st_size - len(mark), 0))
        return file.read() == mark


def _copy(source: Path, target: Path) -> None:
    if source.is_file() and not source.is_symlink():
        content = source.read_bytes()
        if not target.is_file() or target.read_bytes() != content:
            write_atomically(target, content)
