"""The exporter of `nbgrader export`, whose own gives 0 for a grade that does not exist yet."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook, Student, SubmittedAssignment
from nbgrader.plugins import ExportPlugin

from ..course.folder import Course
from ..errors import UsageError
from ..integrations.reasons import why_empty
from ..messages.staff import translate
from ..store.student_grades import StudentGrade
from ..sync.mirror import grades_to_export
from ..sync.opening import current, open_term
from ..text.tables import defuse

COLUMNS = """
    assignment duedate timestamp student_id last_name first_name email
    raw_score late_submission_penalty score max_score
"""
Row = dict[str, Any]


class GradeExporter(ExportPlugin):
    """nbgrader's table with Residuo's grades, so a score is empty if it is excused or not final."""

    def export(self, gradebook: Gradebook) -> None:
        names = set(map(str, self.assignment))
        assignments = [each for each in gradebook.assignments if not names or each.name in names]
        try:
            grades = self._grades([each.name for each in assignments])
        except UsageError as error:
            self.parent.fail("%s", error)
        table = io.StringIO()
        writer = csv.DictWriter(table, COLUMNS.split(), lineterminator="\n")
        writer.writeheader()
        for assignment in assignments:
            writer.writerows(self._rows(gradebook, assignment, grades.get(assignment.name, {})))
        destination = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", destination)
        destination.write_text(table.getvalue(), encoding="utf-8")

    def _grades(self, names: list[str]) -> dict[str, dict[str, StudentGrade]]:
        """By assignment and student, for the assignments that Residuo grades."""
        with open_term(Course.open(Path(self.parent.coursedir.root))) as term:
            known = term.course.every_assignment
            ours = [name for name in known if term.records(name).grader]
            # Slip days tie the assignments together, so all are brought up to date first.
            records = [current(term, name) for name in ours]
            return {
                each.name: grades_to_export(term, each) for each in records if each.name in names
            }

    def _rows(
        self, gradebook: Gradebook, assignment: Assignment, grades: dict[str, StudentGrade]
    ) -> Iterator[Row]:
        students = {student.id: student for student in gradebook.students}
        for id, grade in grades.items():
            if grade.is_overridden or grade.waiting:  # the gradebook may have no work of theirs
                students.setdefault(id, Student(id=id, last_name=grade.name))
        submissions = {each.student_id: each for each in assignment.submissions}
        wanted = set(map(str, self.student))
        for id, student in students.items():
            if wanted and id not in wanted:
                continue
            row = _as_in_nbgrader(assignment, student, submissions.get(id))
            if id in grades:
                row |= _scores(grades[id])
                self._warn_if_empty(assignment.name, grades[id])
            yield row

    def _warn_if_empty(self, assignment: str, grade: StudentGrade) -> None:
        if grade.waiting:
            line = translate("export.left_empty", name=grade.name, reason=why_empty(grade))
            self.log.warning("%s: %s", assignment, line)


def _as_in_nbgrader(
    assignment: Assignment, student: Student, submission: SubmittedAssignment | None
) -> Row:
    points = submission.score if submission else 0.0
    penalty = submission.late_submission_penalty if submission else 0.0
    return {
        "assignment": assignment.name,
        "duedate": assignment.duedate,
        "timestamp": submission.timestamp if submission else None,
        "student_id": defuse(student.id),
        "last_name": defuse(student.last_name or ""),
        "first_name": defuse(student.first_name or ""),
        "email": defuse(student.email or ""),
        "raw_score": points,
        "late_submission_penalty": penalty,
        "score": max(0.0, points - penalty),
        "max_score": assignment.max_score,
    }


def _scores(grade: StudentGrade) -> Row:
    """As in our own table, the points so far stand beside an empty score."""
    if grade.so_far is None:
        return {"raw_score": None, "late_submission_penalty": None, "score": None}
    return {
        "raw_score": float(grade.earned),
        "late_submission_penalty": float(grade.penalty),
        "score": None if grade.grade is None else float(grade.grade),
    }
