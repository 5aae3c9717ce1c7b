"""One attempt as its student may see it."""

from dataclasses import replace
from datetime import UTC

from ..judge.disclosure import disclosed
from ..store.facts import Attempt, Timing
from ..store.lateness import days_late, when
from ..store.records import AssignmentRecords
from ..store.student_grades import UNSCORED, StudentGrade
from .on_site import SubmissionWindow


def receipt(attempt: Attempt) -> str:
    """Its number, time and SHA-256. A course restored from a backup uses some numbers again."""
    return f"{attempt.id}-{int(attempt.recorded.timestamp())}-{min(attempt.files.values())[:12]}"


def as_seen(
    records: AssignmentRecords, state: SubmissionWindow, attempt: Attempt, cells: bool = False
) -> StudentGrade | None:
    """None until it is graded. What staff have given shows only once it is published."""
    found, policy = state.student_grade, state.policy
    if not (run := records.done(attempt)):
        return None
    counts = found.work and found.work.attempt is attempt and found.review_reason not in UNSCORED
    result = records.result_of(run)
    result = records.with_cells(attempt, result) if cells else result
    if state.published and counts:
        return replace(found, result=result)
    at = when(records.of(Timing, attempt.id), policy).at
    days = (days_late(records, attempt, policy, found.due) or 0) * (attempt in state.counted)
    return replace(
        StudentGrade.unrecorded(found.student, result if state.published else disclosed(result)),
        name=found.name,
        group=found.group,
        submitted_at=at and at.astimezone(policy.zone or UTC),
        days_late=days,
        late_share=float(policy.share_off(days)),
    )
