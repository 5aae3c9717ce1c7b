"""Final grades: results, with what people entered in the gradebook and the late policy."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC

from ..course.folder import Course
from ..errors import UsageError
from ..gradebook.book import Book, Entry, open_book
from ..gradebook.due import settle_due
from ..intake.submitted import Submission, submissions
from ..pages.wording import Wording
from ..record.store import load_results
from ..results import Result, Standing, State
from ..term.dates import course_zone
from ..term.roster import Roster
from .feedback import ready_for_exchange, write_feedback
from .handins import handin_digest, read_handin


def current_standings(course: Course, assignment: str) -> list[Standing]:
    """Refuses while work that came in has not been graded, since its grade would be out of date."""
    found = submissions(course, assignment)
    results = load_results(course, assignment, (submission.student for submission in found))
    for submission in found:
        result = results.get(submission.student)
        digest = handin_digest(read_handin(course, assignment, submission))
        if not result or not result.fingerprint.startswith(digest):
            raise UsageError(
                f"The work of {submission.student} has not been graded as it stands. "
                f"Run `residuo grade {assignment}` first."
            )
    return refresh(course, assignment)


def refresh(course: Course, assignment: str) -> list[Standing]:
    """Publishes what has been graded, after a change that needs no notebook to run."""
    if not (course.root / "results" / assignment).is_dir():
        return []
    with open_book(course, assignment) as book:
        return publish(course, book, submissions(course, assignment))


def publish(course: Course, book: Book, found: Sequence[Submission]) -> list[Standing]:
    """Also brings the gradebook's late penalties and the feedback pages up to date."""
    name, handed_in = book.name, {submission.student: submission for submission in found}
    results, entries = load_results(course, name, handed_in), book.entries()
    if lacking := results.keys() - entries.keys():
        raise UsageError(f"The gradebook lacks {min(lacking)}. Run `residuo grade {name}` first.")
    if not results:
        return []
    roster, deadlines, zone = Roster.load(course), settle_due(course, book), course_zone(course)
    marks, standings, updates = book.marks(results), [], {}
    for student, result in results.items():
        time = handed_in[student].submitted_at
        late = deadlines.lateness(name, student, time)
        local = time and time.astimezone(zone or UTC)
        standing = Standing(roster.name_of(student), result, marks[student], local, *late)
        standings.append(replace(standing, result=_reviewed(course, standing)))
        due, extended = deadlines.due(name), deadlines.due(name, student)
        extension = due and extended and extended.astimezone(UTC) - due
        if (entry := Entry(time, extension or None, standing.penalty)) != entries[student]:
            updates[student] = entry
    book.set_entries(updates, {s.result.student: s.name for s in standings})
    for standing in standings:
        write_feedback(course, standing, handed_in[standing.result.student].folder)
    ready_for_exchange(course, name, results)
    return standings


def _reviewed(course: Course, standing: Standing) -> Result:
    """The result in the state in which people's scores leave it."""
    result = standing.result
    reopened = ", ".join(mark.verdict.title for mark in standing.marks if mark.reopened)
    if reopened and result.status is not State.UNREADABLE:
        note = Wording(course.settings.language).say("feedback.reopened", exercises=reopened)
        return replace(result, status=State.NEEDS_REVIEW, notes=(note, *result.notes))
    return result if standing.waiting else replace(result, status=State.GRADED)
