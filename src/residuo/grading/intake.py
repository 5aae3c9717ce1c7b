"""Bringing a download into the course before it is graded."""

from pathlib import Path

from ..course.folder import Course
from ..errors import UsageError
from ..intake.download import take_in
from ..intake.submitted import submissions, time_faults
from ..term.deadlines import Deadlines, record_times


def receive(
    course: Course, assignment: str, source: Path | None, worksheet: Path | None
) -> tuple[list[str], list[str]]:
    """Returns remarks, and then those that need the instructor's attention."""
    deadlines = Deadlines.load(course)
    remarks: list[str] = []
    attention: list[str] = []
    if source:
        classic = (
            []
            if assignment in course.assignments
            else (course.stage("source") / assignment).glob("*.ipynb")
        )
        intake = take_in(course, assignment, source, sorted(f.name for f in classic), worksheet)
        remarks.append(
            f"Took in the work of {len(intake.taken)} students ({intake.layout} layout)."
        )
        for skipped in intake.skipped:
            (attention if skipped.attention else remarks).append(
                f"{skipped.file}: {skipped.reason}"
            )
    if worksheet:
        attention += record_times(course, assignment, worksheet)
    found = submissions(course, assignment)
    if not found:
        raise UsageError(
            f"Nobody has handed in {assignment}. Name a folder or zip of notebooks, or put them in "
            f"{course.stage('submitted').name}/STUDENT/{assignment}/."
        )
    undated = sum(submission.submitted_at is None for submission in found)
    if undated and deadlines.due(assignment):
        remarks.append(f"{undated} submissions carry no time and count as on time; see --times.")
    return remarks, attention + time_faults(found)
