"""Recording one person's say on one answer, from the site, a command or the mirror."""

from datetime import datetime
from typing import TypedDict, Unpack

from ..store.facts import ManualScore
from ..store.records import AssignmentRecords
from ..store.scores import Seen, latest_marks
from ..store.student_grades import StudentGrade

LONGEST_COMMENT = 10_000


class Changes(TypedDict, total=False):
    """What is left out stays as it was."""

    score: float | None
    extra: float
    comment: str
    items: tuple[int, ...] | None  # these two go with a score, and no later one keeps them
    adjustment: float | None
    suggested: float | None  # the score that was suggested to its author
    recorded: datetime  # the same for all that one save gives


def is_alone(
    records: AssignmentRecords, student_grade: StudentGrade, exercise: str, changes: Changes
) -> bool:
    """Whether a mark given to one member of a group is theirs alone.

    A first score for an answer that waits is the group's, and so is a comment by itself.
    """
    assert student_grade.work
    own = latest_marks(records, student_grade.work)[1].get(exercise)
    if own and not own.is_empty:
        return True
    scored = changes.get("score") is not None or changes.get("extra")
    return bool(student_grade.group and scored and exercise not in student_grade.unmarked)


def add_mark(
    records: AssignmentRecords,
    student_grade: StudentGrade,
    exercise: str,
    seen: Seen,
    author: str,
    alone: bool,
    **changes: Unpack[Changes],
) -> None:
    work = student_grade.work
    assert work
    last = latest_marks(records, work)[alone].get(exercise)
    values: Changes = {"score": None, "extra": 0.0, "comment": ""}
    if last:
        values = {"score": last.score, "extra": last.extra, "comment": last.comment}
        if "score" not in changes:
            values |= {"items": last.items, "adjustment": last.adjustment}
        if "score" not in changes and (last.score is not None or "extra" not in changes):
            seen = Seen(last.files, last.answer, last.maximum)  # a comment confirms no old score
    owner = work.attempt.owner if work.attempt and not alone else work.student
    facts = {"owner": owner, "alone": alone, "exercise": exercise, "author": author}
    records.add(ManualScore(**facts, **seen._asdict(), **(values | changes)))  # type: ignore[arg-type]
