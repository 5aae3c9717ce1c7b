"""Filling in the grades of a worksheet downloaded from Moodle or Canvas."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from pathlib import Path

from ..course.folder import Course
from ..errors import UsageError
from ..results import Standing, State
from ..term.class_lists import ClassList, Column
from ..term.names import plain
from ..term.worksheet_rows import identify_rows

_CENT = Decimal("0.01")
# "1,000" does not match, as it could be one or a thousand.
_NUMBER = re.compile(r"(?!\d{1,3}[.,]\d{3}$)(\d+|\d{1,3}(?:[., ]\d{3})+?)(?:([.,])(\d+))?")
_CANVAS_ASSIGNMENT = re.compile(r"(.*)\(\d+\)\s*", re.DOTALL)


@dataclass(frozen=True)
class _Scale:
    maximum: Decimal
    separator: str

    def grade(self, score: float, max_score: float) -> str:
        scaled = self.maximum * Decimal(str(score)) / Decimal(str(max_score or 1))
        top = self.maximum.quantize(_CENT, ROUND_DOWN)
        grade = max(Decimal(0), min(scaled.quantize(_CENT, ROUND_HALF_UP), top))
        return f"{grade:.2f}".replace(".", self.separator)


def fill_worksheet(
    course: Course, assignment: str, standings: Sequence[Standing], worksheet: Path, out: Path
) -> list[str]:
    """Write the worksheet to `out` with the grades. Returns a line for each that it leaves out."""
    if out.suffix.lower() != ".csv":
        raise UsageError(f"Moodle and Canvas import CSV. Name a .csv file instead of {out.name}.")
    sheet = ClassList.read(worksheet)
    column = _grade_column(sheet, assignment, standings)
    roster, students = identify_rows(course, assignment, sheet)
    work = defaultdict(list)
    for standing in standings:
        work[roster.person(standing.result.student).id].append(standing)
    rows, lines = [list(row) for row in sheet.table.rows], []
    for row, person in students.items():
        if reason := _obstacle(sheet, row, column, work[person.id]):
            held = sheet.table.cell(row, column)
            outcome = f"left at {held}" if held else "left empty"
            lines.append(f"{roster.name_of(person.id)} (row {row + 1}): {outcome}: {reason}.")
            continue
        standing = work[person.id][0]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        scale = _scale(sheet, row, column, standing.result.max_score)
        rows[row][column] = scale.grade(standing.score or 0, standing.result.max_score)
    if sheet.is_canvas and _points_row(sheet, column) is None:
        lines.append(f"{worksheet.name} gives no Points Possible, so the grades are not scaled.")
    listed = {person.id for person in students.values()}
    lines += [
        f"{s.name} ({s.result.student}): no row of {worksheet.name} is known to be theirs."
        for s in standings
        if roster.person(s.result.student).id not in listed
    ]
    replace(sheet.table, rows=rows).write(out)
    roster.save(course)
    return lines


def _obstacle(sheet: ClassList, row: int, column: int, work: Sequence[Standing]) -> str:
    if not work:
        return "no submission is known to be theirs"
    if len(work) > 1:
        return f"they have several submissions ({', '.join(s.result.student for s in work)})"
    if work[0].score is None:
        if work[0].result.status is State.UNREADABLE:
            return "the submission is unreadable"
        return f"waiting for a person to grade {', '.join(work[0].waiting)}".strip()
    if plain(sheet.cell(row, Column.CHANGEABLE)) == "no":
        return "Moodle has locked the grade"
    if sheet.is_canvas and sheet.table.cell(row, column).upper() in ("EX", "N/A"):
        return "Canvas has them excused or not assigned"
    return ""


def _grade_column(sheet: ClassList, assignment: str, standings: Sequence[Standing]) -> int:
    if sheet.is_moodle and sheet.columns[Column.GRADE]:
        return sheet.columns[Column.GRADE][0]
    name = sheet.table.path.name
    if not sheet.is_canvas:
        raise UsageError(
            f"{name} is neither a Moodle grading worksheet (columns Identifier and Grade) nor a "
            "Canvas gradebook (Student, ID, Section). Download it from the LMS."
        )
    matches = enumerate(map(_CANVAS_ASSIGNMENT.fullmatch, sheet.titles))
    titles = {index: plain(match[1]) for index, match in matches if match}
    wanted = {plain(assignment), *(plain(standing.result.title) for standing in standings)}
    # "Homework 3: Gradient descent" is the same assignment.
    found = [
        index
        for index, title in titles.items()
        if wanted & {title, re.sub(r"^[a-z]* ?\d+ ", "", title)}
    ]
    if not found and len(titles) == 1:
        found = list(titles)
    if len(found) != 1:
        options = ", ".join(repr(sheet.titles[index]) for index in found or titles) or "none"
        raise UsageError(
            f"Cannot tell which column of {name} is {assignment} (it has {options}). "
            "Delete the columns of the other assignments from the file."
        )
    return found[0]


def _points_row(sheet: ClassList, column: int) -> int | None:
    """Canvas's optional Points Possible row: above the students, and holding a number."""
    for row in sheet.body:
        if any(sheet.table.cell(row, index) for index in sheet.columns[Column.ID]):
            break
        if re.search(r"\d", sheet.table.cell(row, column)):
            return row
    return None


def _scale(sheet: ClassList, row: int, column: int, max_score: float) -> _Scale:
    table = sheet.table
    separator = "," if table.delimiter == ";" else "."
    if sheet.is_moodle:
        text = sheet.cell(row, Column.MAXIMUM)
    else:
        if (points_row := _points_row(sheet, column)) is None:
            return _Scale(Decimal(str(max_score)), separator)
        row, text = points_row, table.cell(points_row, column)
    match = _NUMBER.fullmatch(text)
    maximum = Decimal(f"{re.sub('[., ]', '', match[1])}.{match[3] or 0}") if match else Decimal(0)
    if not match or not maximum:
        raise UsageError(
            f"{table.where(row)}: the maximum grade {text!r} is not a plain number above zero. "
            "Grade the assignment by points in the LMS, and download the file again."
        )
    return _Scale(maximum, match[2] or separator)
