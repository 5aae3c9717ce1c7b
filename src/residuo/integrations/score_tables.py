"""Scores as a CSV file or a workbook."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import UsageError
from ..judge.results import State
from ..messages.staff import translate
from ..store.student_grades import UNSCORED, StudentGrade
from ..store.term_grades import TermGrade
from ..text.tables import Table, defuse
from ..text.workbook_cells import put_row, style_header

Value = str | float | None
Rows = list[list[Value]]


def assignment_rows(student_grades: Sequence[StudentGrade], has_slip_days: bool = False) -> Rows:
    """Those who handed nothing in come last."""
    exercises = [verdict.id for verdict in student_grades[0].result.exercises]
    totals = ["points", "late_penalty", "score", "max_score", "waiting"]
    totals += ["slip_days"] if has_slip_days else []
    rows: Rows = [["student", "name", "status", *exercises, *totals, "group", "reason", "section"]]
    for each in sorted(student_grades, key=lambda each: each.state is State.NOT_SUBMITTED):
        # A total given by hand is not the sum of the exercises, which are left out.
        ruled = each.excused or each.total is not None
        scores = (
            {}
            if ruled or each.review_reason in UNSCORED
            else {s.verdict.id: s.points for s in each.scores}
        )
        rows.append(
            [each.shown_id, each.name, each.state, *map(scores.get, exercises)]
            + ([None, None] if each.so_far is None else [each.earned, each.penalty])
            + [each.grade, None if each.state is State.NOT_SUBMITTED else each.maximum]
            + [" ".join(each.waiting)]
            + ([each.slip_days] if has_slip_days else [])
            + [each.group, each.reason, _section(each)]
        )
    return _without_unused(rows, 3)


def term_rows(
    students: Sequence[tuple[StudentGrade, Mapping[str, StudentGrade], TermGrade]],
    graded: bool,
    has_slip_days: bool = False,
) -> Rows:
    """A row for each student, who is named as in the first grade. `graded` adds the grade."""
    totals = ["total", "max_total", "waiting", "not_submitted", *(["grade"] if graded else [])]
    totals += ["slip_days"] if has_slip_days else []
    rows: Rows = [["student", "name", *students[0][1], *totals, "excused", "dropped", "section"]]
    for who, student_grades, term in students:
        rows.append(
            [who.shown_id, who.name, *(each.grade for each in student_grades.values())]
            + [term.total, term.maximum, " ".join(term.waiting), " ".join(term.missing)]
            + ([term.grade] if graded else [])
            + ([sum(each.slip_days for each in student_grades.values())] if has_slip_days else [])
            + [" ".join(term.excused), " ".join(term.dropped), _section(who)]
        )
    return _without_unused(rows, 3)


def _section(student_grade: StudentGrade) -> str:
    return student_grade.work.person.section if student_grade.work else ""


def _without_unused(rows: Rows, optional: int) -> Rows:
    """The last few columns stand only where some row has a value in them."""
    width = len(rows[0])
    kept = [i for i in range(width) if i < width - optional or any(row[i] for row in rows[1:])]
    return [[row[i] for i in kept] for row in rows]


def table_file(path: Path, rows: Rows) -> bytes:
    match path.suffix.lower():
        case ".csv":
            return Table(path, [[_text(value) for value in row] for row in rows]).content()
        case ".xlsx":
            return _workbook(rows)
    raise UsageError(translate("output.suffix", file=path.name))


def _text(value: Value) -> str:
    if isinstance(value, str):
        return defuse(value)
    return "" if value is None else f"{value:.10g}"


def _workbook(rows: Rows) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, 1):
        put_row(sheet, number, row)
    longest = (max(len(str(cell.value or "")) for cell in column) for column in sheet.columns)
    style_header(sheet, [min(length, 40) + 3 for length in longest])
    sheet.freeze_panes = "C2"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
