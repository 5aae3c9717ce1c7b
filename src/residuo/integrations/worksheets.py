"""Filling in the grades of a worksheet downloaded from Moodle or Canvas."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Decimal

from ..errors import UsageError
from ..messages.staff import translate
from ..store.bonus import full_scale
from ..store.student_grades import StudentGrade
from ..text.names import is_titled, plain
from ..text.numbers import CENT, cents, exact, read_number
from ..text.tables import Table
from .class_lists import ClassList, Column
from .moodle import readable_by_moodle
from .reasons import why_empty

_CANVAS_ASSIGNMENT = re.compile(r"(.*)\(\d+\)\s*", re.DOTALL)


def grade_column(sheet: ClassList, titles: Sequence[str], chosen: str | None) -> int:
    """`titles` are the assignment's own; `chosen` is what the teacher says that Canvas calls it."""
    if sheet.is_moodle and sheet.columns[Column.GRADE]:
        return sheet.columns[Column.GRADE][0]
    name = sheet.table.path.name
    if not sheet.is_canvas:
        raise UsageError(translate("worksheet.unknown_format", file=name))
    matches = enumerate(map(_CANVAS_ASSIGNMENT.fullmatch, sheet.titles))
    columns = {index: match for index, match in matches if match}
    found = [
        index
        for index, match in columns.items()
        if (
            plain(chosen) in map(plain, match.group(0, 1))
            if chosen
            else is_titled(match[1], titles)
        )
    ]
    if len(found) != 1:
        options = ", ".join(repr(sheet.titles[index]) for index in found or columns)
        title, options = chosen or titles[0], options or translate("worksheet.no_columns")
        raise UsageError(
            translate("worksheet.which_column", file=name, title=title, options=options)
        )
    return found[0]


def fill_worksheet(
    sheet: ClassList, column: int, students: Mapping[int, tuple[str, StudentGrade | None]]
) -> tuple[Table, list[str]]:
    """The table with the grades, and a line for each row that it leaves out."""
    table, lines = sheet.table, []
    rows = [list(row) for row in table.rows]
    for row, (name, student_grade) in students.items():
        rows[row] += [""] * (column + 1 - len(rows[row]))
        held = table.cell(row, column)
        empty = why_empty(student_grade) if student_grade else translate("empty.no_work")
        if student_grade and student_grade.excused and sheet.is_canvas:
            rows[row][column] = "EX"
        elif reason := empty or _barred(sheet, row, held):
            left = (
                translate("worksheet.left_at", grade=held)
                if held
                else translate("worksheet.left_empty")
            )
            lines.append(
                translate("worksheet.left", name=name, row=row + 1, left=left, reason=reason)
            )
        elif student_grade:
            rows[row][column], remarks = _grade_cell(sheet, row, column, name, student_grade)
            lines += remarks
            for index in sheet.columns[Column.GRADED_ES]:
                rows[row][index : index + 1] = [readable_by_moodle(table.cell(row, index))]
    if sheet.is_canvas and _points_row(sheet, column) is None:
        lines.append(translate("worksheet.unscaled", file=table.path.name))
    return replace(table, rows=rows), lines


def _grade_cell(
    sheet: ClassList, row: int, column: int, name: str, student_grade: StudentGrade
) -> tuple[str, list[str]]:
    """The grade on the LMS's scale, and a line if the LMS cannot take all of it.

    Canvas takes a grade above the maximum. Moodle would skip its row without a word.
    """
    ours = exact(full_scale(student_grade.result))
    theirs, mark = _scale_of(sheet, row, column, student_grade) or (ours, "")
    mark = mark or ("," if sheet.table.delimiter == ";" else ".")
    points = exact(student_grade.grade or 0)
    grade = max(0, cents(theirs * points / ours if ours else points))
    most = float(theirs.quantize(CENT, ROUND_DOWN))
    is_above = points > ours
    written = f"{grade if is_above and sheet.is_canvas else min(grade, most):.2f}".replace(
        ".", mark
    )
    if sheet.is_canvas or not is_above:
        return written, []
    line = translate(
        "worksheet.capped", name=name, row=row + 1, grade=f"{grade:g}", most=f"{most:g}"
    )
    return written, [line]


def _scale_of(
    sheet: ClassList, row: int, column: int, student_grade: StudentGrade
) -> tuple[Decimal, str] | None:
    """None if Canvas gives none, or 0 for an assignment that has only bonus exercises."""
    if sheet.is_moodle:
        return _maximum(sheet.table, row, sheet.cell(row, Column.MAXIMUM))
    points_row = _points_row(sheet, column)
    if points_row is None:
        return None
    text = sheet.table.cell(points_row, column)
    if not student_grade.maximum and re.fullmatch(r"[0.,]+", text):
        return None
    return _maximum(sheet.table, points_row, text)


def _barred(sheet: ClassList, row: int, held: str) -> str:
    if plain(sheet.cell(row, Column.CHANGEABLE)) == "no":
        return translate("worksheet.locked")
    if sheet.is_canvas and held.upper() in ("EX", "N/A"):
        return translate("worksheet.not_assigned")
    return ""


def _points_row(sheet: ClassList, column: int) -> int | None:
    """Canvas's optional Points Possible row: above the students, and holding a number."""
    for row in sheet.table.body:
        if any(sheet.table.cell(row, index) for index in sheet.columns[Column.ID]):
            break
        if re.search(r"\d", sheet.table.cell(row, column)):
            return row
    return None


def _maximum(table: Table, row: int, text: str) -> tuple[Decimal, str]:
    """The LMS's maximum grade, and the decimal mark that it is written with, if any."""
    try:
        if not 0 < (maximum := read_number(text)) < 10**9:
            raise ValueError
    except ValueError:
        raise UsageError(
            translate("worksheet.bad_maximum", where=table.where(row), text=repr(text))
        ) from None
    return maximum, re.sub(r"[^.,]", "", text)[-1:] if maximum.as_tuple().exponent else ""
