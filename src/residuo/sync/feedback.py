"""Keeping the feedback pages current, and fit to go back through nbgrader's exchange."""

import hashlib
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from ..atomic import write_atomically
from ..integrations.submitted import TIMESTAMP
from ..judge.classic.withholding import before_publication, is_classic
from ..marking.cell_comments import comments_on, with_comments
from ..pages.design import design_digest
from ..store.records import AssignmentRecords
from ..store.student_grades import UNSCORED, StudentGrade
from ..submissions.on_site import is_published
from ..term import Term

SECRET = "submission_secret.txt"


def has_page(student_grade: StudentGrade) -> bool:
    """A draft has none: it would show the expected results of work that can still change."""
    return student_grade.run is not None and student_grade.review_reason not in UNSCORED


def page_of(term: Term, student_grade: StudentGrade) -> Path:
    name = student_grade.result.assignment
    return term.course.work("feedback", student_grade.student, name) / f"{name}.html"


def with_cells(records: AssignmentRecords, student_grade: StudentGrade) -> StudentGrade:
    """With its notebook and the comments on it, which a student sees only after publication."""
    assert student_grade.work and student_grade.work.attempt
    attempt = student_grade.work.attempt
    result = records.with_cells(attempt, student_grade.result)
    cells = with_comments(records, attempt, result.cells)
    return replace(student_grade, result=replace(result, cells=cells))


def awaits_publication(term: Term, records: AssignmentRecords, student_grade: StudentGrade) -> bool:
    """Whether it is written for nbgrader, and this student may not yet hear of its hidden tests."""
    if not is_classic(student_grade.result):
        return False
    if not records.published:
        return True
    return not is_published(records, term.policy(records), student_grade, datetime.now(UTC))


def render(term: Term, records: AssignmentRecords, student_grade: StudentGrade) -> str:
    from ..pages.feedback import render_feedback

    shown = with_cells(records, student_grade)
    if awaits_publication(term, records, student_grade):
        result = before_publication(shown.result)
        pairs = zip(shown.scores, result.exercises, strict=True)
        scores = tuple(replace(score, verdict=verdict) for score, verdict in pairs)
        shown = replace(shown, result=result, scores=scores)
    return render_feedback(shown, term.course.settings.language)


def write_page(term: Term, records: AssignmentRecords, student_grade: StudentGrade) -> None:
    assert student_grade.work and student_grade.work.attempt
    comments = comments_on(records, student_grade.work.attempt)
    form = term.course.settings.language, design_digest()
    is_early = awaits_publication(term, records, student_grade)
    facts = repr((student_grade, comments, form, is_early)).encode()
    mark, page = (
        f"<!-- {hashlib.sha256(facts).hexdigest()[:32]} -->\n",
        page_of(term, student_grade),
    )
    if not _ends_with(page, mark.encode()):
        write_atomically(page, render(term, records, student_grade) + mark)


def write_feedback(
    term: Term, records: AssignmentRecords, student_grades: Sequence[StudentGrade]
) -> None:
    folders = []
    for student_grade in student_grades:
        page = page_of(term, student_grade)
        if not has_page(student_grade):
            page.unlink(missing_ok=True)
            continue
        write_page(term, records, student_grade)
        folders.append(page.parent)
        if submitted := term.folders.get(records.name, {}).get(student_grade.student):
            _for_exchange(
                page, submitted, term.course.work("autograded", student_grade.student, records.name)
            )
    # One page of work that came some other way would stop `release_feedback` for everyone.
    if any((folder / SECRET).is_file() for folder in folders):
        for folder in folders:
            for name, content in (TIMESTAMP, ""), (SECRET, secrets.token_hex(32)):
                if not (folder / name).is_file():
                    write_atomically(folder / name, content)


def _for_exchange(page: Path, submitted: Path, autograded: Path) -> None:
    with suppress(PermissionError):
        # By these files nbgrader tells that work is autograded, and whom to return a page to.
        for folder in page.parent, autograded:
            for name in TIMESTAMP, SECRET:
                _copy(submitted / name, folder / name)
        # The exchange fetches only a page that is named after a notebook of the student's.
        if (submitted / SECRET).is_file() and not (submitted / f"{page.stem}.ipynb").is_file():
            for notebook in sorted(submitted.glob("*.ipynb"))[:1]:
                _copy(page, page.with_stem(notebook.stem))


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
