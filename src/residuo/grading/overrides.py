"""A score or comment given by hand, without opening formgrader."""

from ..course.folder import Course
from ..errors import UsageError
from ..gradebook.book import open_book
from ..intake.submitted import submissions
from ..record.store import load_result
from ..results import Standing
from ..term.roster import Roster, folder_of
from .standings import publish


def give_score(
    course: Course, assignment: str, who: str, exercise: str, points: str, comment: str | None
) -> Standing:
    """`points` may be "auto", which takes an earlier score back."""
    student = folder_of(course, Roster.load(course).find(who), assignment).parent.name
    result = load_result(course, assignment, student)
    found = [s for s in submissions(course, assignment) if s.student == student]
    if result is None or not found:
        raise UsageError(f"{who} has no graded work in {assignment}.")
    most = {verdict.id: verdict.max_score for verdict in result.exercises}
    if exercise not in most:
        raise UsageError(f"{assignment} has no exercise {exercise!r}. It has: {', '.join(most)}.")
    try:
        score = None if points == "auto" else float(points.replace(",", "."))
        if score is not None and not 0 <= score <= most[exercise]:
            raise ValueError
    except ValueError:
        raise UsageError(
            f"{exercise} takes from 0 to {most[exercise]:g} points, or `auto`."
        ) from None
    with open_book(course, assignment) as book:
        book.score_by_hand(student, exercise, score, comment)
        return publish(course, book, found)[0]
