"""Final grades: results, with what people entered in the gradebook and the late policy."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ..atomic import write_atomically
from ..course.folder import Course
from ..errors import UsageError
from ..gradebook.book import Book, Entry, open_book, utc
from ..intake.submitted import Submission, submissions
from ..pages.feedback import render_feedback
from ..record.store import load_result, load_results
from ..results import Standing, State
from ..term.dates import TIMESTAMP, course_zone
from ..term.deadlines import Deadlines
from ..term.roster import Roster
from .handins import handin_digest, read_handin


def current_standings(course: Course, assignment: str) -> list[Standing]:
    """Refuses while work that came in has not been graded, since its grade would be out of date."""
    found = submissions(course, assignment)
    results = load_results(course, assignment)
    for submission in found:
        result = results.get(submission.student)
        digest = handin_digest(read_handin(course, assignment, submission))
        if not result or not result.fingerprint.startswith(digest):
            raise UsageError(
                f"The work of {submission.student} has not been graded as it stands. "
                f"Run `residuo grade {assignment}` first."
            )
    if not results:
        return []
    with open_book(course, assignment) as book:
        return publish(course, book, found)


def publish(
    course: Course, book: Book, found: Sequence[Submission], only: str | None = None
) -> list[Standing]:
    """Also brings the gradebook's late penalties and the feedback pages up to date."""
    name = book.name
    results = load_results(course, name, only)
    roster, deadlines, zone = Roster.load(course), Deadlines.load(course), course_zone(course)
    entries, marks = book.entries(), book.marks(results)
    handed_in = {submission.student: submission for submission in found}
    standings, updates = [], {}
    for student, result in results.items():
        entry = entries.get(student)
        if entry is None:
            raise UsageError(f"The gradebook lacks {student}. Run `residuo grade {name}` first.")
        if student in handed_in:
            entry = replace(entry, timestamp=utc(handed_in[student].submitted_at))
        due, extended = utc(deadlines.due(name)), utc(deadlines.due(name, student))
        if due and extended and extended > due:
            entry = replace(entry, extension=extended - due)
        days, share = _lateness(course, due or book.due, entry)
        when = entry.timestamp and entry.timestamp.replace(tzinfo=UTC).astimezone(zone or UTC)
        standing = Standing(roster.name_of(student), result, marks[student], when, days, share)
        if result.status is not State.GRADED and not standing.waiting:
            standing = replace(standing, result=replace(result, status=State.GRADED))
        if (entry := replace(entry, penalty=standing.penalty)) != entries[student]:
            updates[student] = entry
        standings.append(standing)
    book.set_entries(updates, {s.result.student: s.name for s in standings})
    for standing in standings:
        _write_feedback(course, standing, handed_in.get(standing.result.student))
    return standings


def feedback_page(course: Course, assignment: str, student: str) -> Path:
    return course.work("feedback", student, assignment) / f"{assignment}.html"


def _lateness(course: Course, due: datetime | None, entry: Entry) -> tuple[int, float]:
    """The started days of delay, and the share of the score that they cost."""
    if not due or not entry.timestamp:
        return 0, 0.0
    delay = entry.timestamp.replace(microsecond=0) - due - (entry.extension or timedelta())
    days = max(0, math.ceil(delay / timedelta(days=1)))
    forfeits = course.config.LateSubmissionPlugin.get("penalty_method") == "zero"
    return days, min(1.0, round(days * (forfeits or course.settings.late_penalty_per_day), 6))


def _write_feedback(course: Course, standing: Standing, submission: Submission | None) -> None:
    assignment, student = standing.result.assignment, standing.result.student
    page, language = feedback_page(course, assignment, student), course.settings.language
    mark = f"<!-- {hashlib.sha256(repr((standing, language)).encode()).hexdigest()[:32]} -->\n"
    if page.is_file():
        with page.open("rb") as file:
            file.seek(max(page.stat().st_size - len(mark), 0))
            if file.read() == mark.encode():
                return
    whole = load_result(course, assignment, student, cells=True)
    result = replace(standing.result, cells=whole.cells if whole else ())
    # nbgrader's exchange returns a page to the student who can show these files.
    for name in (TIMESTAMP, "submission_secret.txt") if submission else ():
        if (
            submission
            and (file_path := submission.folder / name).is_file()
            and not file_path.is_symlink()
        ):
            write_atomically(page.with_name(name), file_path.read_bytes())
    write_atomically(page, render_feedback(replace(standing, result=result), language) + mark)
