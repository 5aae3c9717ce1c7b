"""Taking in the scores from a workbook that someone has filled in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...errors import UsageError
from ...messages import LANGUAGES, wording
from ...messages.staff import translate
from ...store.facts import Rubric
from ...store.records import AssignmentRecords
from ...term import Remark
from ...text.names import plain
from ...text.numbers import read_points
from ...text.tables import Table, read_table
from ..answers import Answer, give, has_already
from ..manual_scores import LONGEST_COMMENT, Changes
from ..rubrics import scored
from .writing import LONGEST_CELL, WIDTHS, Answers


def read_sheet(file: Path) -> tuple[Table, dict[str, int]]:
    """With the place of each column, in whichever language it was written."""
    titles = {
        plain(title): name
        for language in LANGUAGES
        for name, title in zip(
            WIDTHS, wording(language, "staff").say("sheet.columns").split("|"), strict=True
        )
    }
    table = read_table(file, lambda row: sum(plain(title) in titles for title in row))
    header = table.rows[table.header] if table else ()
    columns = {titles[plain(t)]: place for place, t in enumerate(header) if plain(t) in titles}
    if not table or not {"code", "score"} <= columns.keys():
        raise UsageError(translate("sheet.foreign", file=file.name))
    return table, columns


def take_scores(
    records: AssignmentRecords,
    answers: Answers,
    table: Table,
    columns: Mapping[str, int],
    author: str,
) -> list[Remark]:
    """Each row stands or is refused by itself."""
    rows: dict[str, list[int]] = defaultdict(list)
    for row in table.body:
        if any(table.cell(row, columns.get(name)) for name in ("items", "score", "comment")):
            rows[table.cell(row, columns["code"])].append(row)
    alike: dict[str, dict[str, list[Answer]]] = {}  # by exercise and content, as before any row
    for exercise in (v.id for v in (records.grader.blank.exercises if records.grader else ())):
        alike[exercise] = defaultdict(list)
        for answer in answers(exercise).values():
            if answer.is_open:
                alike[exercise][answer.content].append(answer)
    remarks, taken = [], 0
    for code, (row, *repeats) in rows.items():
        try:
            exercise, content, version = ["", "", *code.rsplit("#", 2)][-3:]
            if exercise not in alike:
                raise UsageError(translate("sheet.no_code"))
            if not (found := alike[exercise].get(content)):
                raise UsageError(translate("sheet.changed"))
            shown = next((r for r in records.of(Rubric, exercise) if str(r.id) == version), None)
            changes, *others = (
                _changes(records, found[0], shown, table, each, columns) for each in (row, *repeats)
            )
            if any(other != changes for other in others):
                raise UsageError(translate("sheet.twice"))
            give(records, _reached(found, changes, author), changes, author)
            taken += 1
        except UsageError as error:
            remarks += [Remark(f"{table.where(each)}: {error}", True) for each in (row, *repeats)]
    return [Remark(translate("sheet.taken", n=taken)), *remarks]


def _reached(found: Sequence[Answer], changes: Changes, author: str) -> list[Answer]:
    """A sheet corrects its own author's marks, and nobody else's."""
    own = [a for a in found if a.waits or (a.mark and a.mark.author == author)]
    if own:
        return own
    for other in found:
        if other.mark and not has_already(other, changes):
            points = f"{other.score.points:g}"
            raise UsageError(translate("sheet.marked", author=other.mark.author, points=points))
    return []


def _is_text_of(answer: Answer, letters: str) -> bool:
    text = answer.score.verdict.answer
    own = _letters(unicodedata.normalize("NFKC", text[:LONGEST_CELL]))
    return letters.startswith(own) if text[LONGEST_CELL:] else letters == own


def _letters(text: str) -> str:
    """Those that outlast any spreadsheet and any encoding."""
    return re.sub(r"_x[0-9A-F]{4}_|[^A-Za-z0-9]", "", text)


def _changes(
    records: AssignmentRecords,
    answer: Answer,
    shown: Rubric | None,
    table: Table,
    row: int,
    columns: Mapping[str, int],
) -> Changes:
    beside = _letters(table.cell(row, columns.get("answer")))
    if beside and not _is_text_of(answer, beside):
        raise UsageError(translate("sheet.shuffled"))
    most, rubric = answer.score.maximum, records.rubric(answer.score.verdict.id)
    typed, listed = table.cell(row, columns["score"]), table.cell(row, columns.get("items"))
    if (points := read_points(typed, 0, most)) is None and typed:
        raise UsageError(translate("sheet.range", text=typed[:20], most=f"{most:g}"))
    numbered = {str(n): item for n, item in enumerate(shown.items if shown else (), 1)}
    numbers = set(re.findall(r"[^\s,;.+]+", listed)) - {"y", "and"}
    keys = sorted(numbered[n].key for n in numbers & numbered.keys())
    if len(numbers) != len(rubric.chosen(keys) if rubric else ()):
        raise UsageError(translate("sheet.items", text=listed[:20]))
    cells, place = table.rows[row], columns.get("comment", len(table.rows[row]))
    comment = "".join(cells[place : place + 1]).strip()  # with its lines
    if len(comment) > LONGEST_COMMENT:
        raise UsageError(translate("sheet.long", most=LONGEST_COMMENT))
    changes = scored(rubric, keys, points, most) if keys or typed else Changes()
    return changes | {"comment": comment}
