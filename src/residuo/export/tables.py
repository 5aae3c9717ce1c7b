"""Scores as a CSV file or a workbook."""

import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import UsageError
from ..results import Standing, State
from ..term.names import plain
from ..term.roster import Roster
from ..term.tables import Table, defuse, save

Value = str | float | None
NOT_SUBMITTED = "not_submitted"


def write_scores(path: Path, standings: Sequence[Standing], missing: Sequence[str] = ()) -> None:
    """One assignment: a row for each standing, then one for each name in `missing`."""
    exercises = list(dict.fromkeys(m.verdict.id for s in standings for m in s.marks))
    totals = ["points", "late_penalty", "score", "max_score", "waiting"]
    rows: list[list[Value]] = [["student", "name", "status", *exercises, *totals]]
    for standing in standings:
        result = standing.result
        scores = {mark.verdict.id: mark.score for mark in standing.marks}
        waits = standing.score is None and result.status is State.GRADED
        status = State.NEEDS_REVIEW if waits else result.status
        rows.append(
            [result.student, standing.name, status, *map(scores.get, exercises)]
            + ([None, None] if standing.so_far is None else [standing.points, standing.penalty])
            + [standing.score, result.max_score, " ".join(standing.waiting)]
        )
    rows += [[None, name, NOT_SUBMITTED, *[None] * (len(rows[0]) - 3)] for name in missing]
    _write(path, rows)


def write_term(path: Path, by_assignment: Mapping[str, Sequence[Standing]], roster: Roster) -> None:
    """The whole term: a row for each student and a column for each assignment."""
    work: defaultdict[tuple[str, str], list[Standing]] = defaultdict(list)
    names = {person.id: roster.name_of(person.id) for person in roster.enrolled}
    for assignment, standings in by_assignment.items():
        for standing in standings:
            student = roster.person(standing.result.student).id
            work[student, assignment].append(standing)
            names.setdefault(student, standing.name)
    maximum = sum(
        max((standing.result.max_score for standing in standings), default=0)
        for standings in by_assignment.values()
    )
    totals = ["total", "max_total", "waiting", NOT_SUBMITTED]
    rows: list[list[Value]] = [["student", "name", *by_assignment, *totals]]
    for student in sorted(names, key=lambda id: (plain(names[id]), id)):
        own = {assignment: work[student, assignment] for assignment in by_assignment}
        scores = {a: found[0].score if len(found) == 1 else None for a, found in own.items()}
        waiting = [a for a in own if own[a] and scores[a] is None]
        absent = [a for a in own if not own[a]]
        earned = [score for score in scores.values() if score is not None]
        total = round(sum(earned), 4) if earned and not waiting else None
        notes = [" ".join(waiting), " ".join(absent)]
        rows.append([student, names[student], *scores.values(), total, round(maximum, 4), *notes])
    _write(path, rows)


def _write(path: Path, rows: Sequence[Sequence[Value]]) -> None:
    match path.suffix.lower():
        case ".csv":
            Table(path, [[_text(value) for value in row] for row in rows]).write(path)
        case ".xlsx":
            save(path, _workbook(rows))
        case _:
            raise UsageError(f"Cannot write scores to {path.name}. Name a .csv or .xlsx file.")


def _text(value: Value) -> str:
    if isinstance(value, str):
        return defuse(value)
    return "" if value is None else f"{value:.10g}"


def _workbook(rows: Sequence[Sequence[Value]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.worksheets[0]
    for r, row in enumerate(rows, 1):
        for c, value in enumerate(row, 1):
            if isinstance(value, str) and value:
                # openpyxl would store text that starts with "=" as a formula.
                sheet.cell(r, c, re.sub(ILLEGAL_CHARACTERS_RE, "", value)).data_type = "s"
            elif value != "":
                sheet.cell(r, c, value)
    for column in sheet.columns:
        column[0].font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(width, 40) + 2
    sheet.freeze_panes = "C2"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
