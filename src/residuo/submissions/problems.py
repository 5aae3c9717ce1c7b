"""What a student should know or do about their submission, so that it never passes for success."""

from enum import StrEnum

from ..judge.results import Result, State
from ..messages.phrases import Message
from ..store.facts import Attempt
from ..store.lateness import days_late
from ..store.records import AssignmentRecords
from ..store.student_grades import ReviewReason, StudentGrade
from ..store.variants import is_unaccepted
from .on_site import SubmissionWindow

ABOUT_THE_FILE = (
    "unreadable-",
    "note-other-assignment",
    "note-missing-notebook",
    "note-no-names",
    "note-few-names",
    "note-project-failed",
    "note-project-left-out",
)
UNSETTLED = ReviewReason.SEVERAL, ReviewReason.GROUP, ReviewReason.NEWER, ReviewReason.TIME


class Problem(StrEnum):
    """Why a submission is not simply handed in."""

    TO_ACCEPT = "to_accept"
    WITHDRAWN = "withdrawn"
    DRAFT = "draft"
    UNREADABLE = "unreadable"
    WRONG_FILE = "wrong_file"
    OTHER_DATA = "other_data"
    UNSETTLED = "unsettled"  # which work counts, or when it came
    LATE = "late"

    @property
    def loses_grade(self) -> bool:
        """Whether the work earns nothing as it stands."""
        return self in (Problem.WITHDRAWN, Problem.DRAFT, Problem.UNREADABLE, Problem.OTHER_DATA)


def problem_of(records: AssignmentRecords, state: SubmissionWindow) -> Problem | None:
    """The first that their work in an assignment has."""
    grade, work = state.student_grade, state.student_grade.work
    assert work
    if grade.to_accept:
        return Problem.TO_ACCEPT
    if not work.attempts:
        return None if work.owners.isdisjoint(records.withdrawn) else Problem.WITHDRAWN
    if state.published and grade.is_overridden:
        return None
    if grade.review_reason is ReviewReason.DRAFT:
        return Problem.DRAFT
    if problem := _file_problem(grade, state):
        return problem
    # Before publication, the attempt that counts would tell which one is the best.
    told = work.attempt if state.published else records.counting(work.attempts[0].owner)
    if told and is_unaccepted(records, state.policy, work, told):
        return Problem.OTHER_DATA
    if grade.review_reason in UNSETTLED:
        return Problem.UNSETTLED
    return Problem.LATE if _is_late(records, state) else None


def problem_of_attempt(
    records: AssignmentRecords, state: SubmissionWindow, attempt: Attempt, seen: StudentGrade | None
) -> Problem | None:
    """`seen` is the attempt as they may see it, once it is graded."""
    if attempt in records.withdrawn.get(attempt.owner, ()):
        return Problem.WITHDRAWN
    if seen and (problem := _file_problem(seen, state)):
        return problem
    if is_unaccepted(records, state.policy, state.work, attempt):
        return Problem.OTHER_DATA
    is_late = days_late(records, attempt, state.policy, state.student_grade.due)
    return Problem.LATE if is_late and attempt in state.counted else None


def file_notes(result: Result) -> list[Message]:
    """Those that say that the file cannot be read, or that the files may not be the right ones."""
    return [note for note in result.notes if note[0].code.startswith(ABOUT_THE_FILE)]


def _file_problem(grade: StudentGrade, state: SubmissionWindow) -> Problem | None:
    """It is over once staff have graded the work all the same, and have published that."""
    if state.published and not grade.waiting:
        return None
    if grade.result.state is State.UNREADABLE:
        return Problem.UNREADABLE
    return Problem.WRONG_FILE if state.shows_feedback and file_notes(grade.result) else None


def _is_late(records: AssignmentRecords, state: SubmissionWindow) -> bool:
    """Before publication, saying that the best attempt is late would tell which one it is."""
    grade, work = state.student_grade, state.student_grade.work
    if state.published or not (work and work.attempt and work.chosen):
        return bool(grade.days_late)
    rivals = records.succession(work.attempt.owner)
    return all(days_late(records, attempt, state.policy, grade.due) for attempt in rivals)
