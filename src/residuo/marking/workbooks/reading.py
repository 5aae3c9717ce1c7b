"""Taking in the scores from a workbook that someone has filled in."""

import re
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
from ...text.tables import Table, read_table
from ..answers import Answer, give, has_already
from ..manual_scores import Changes
from ..rubrics import scored
from .cells import read_comment, read_score
from .writing import WIDTHS, Answers

COMPARED = 10_000  # characters of an answer, which fit in a cell whatever they are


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


def _is_text_of(answer: Answer, cell: str) -> bool:
    """Whether a cell shows this answer. What follows code, or the cut in a long text, is ours."""
    verdict = answer.score.verdict
    start = verdict.answer[:COMPARED]
    if verdict.is_code or start != verdict.answer:
        return _letters(cell).startswith(_letters(start)[:-5])  # it may end inside an escape
    return _letters(cell) == _letters(start)


def _letters(text: str) -> str:
    """Those that outlast any spreadsheet and any encoding."""
    return re.sub(r"x[0-9A-Fa-f]{1,4}_|[^A-Za-z0-9]", "", text)


def _changes(
    records: AssignmentRecords,
    answer: Answer,
    shown: Rubric | None,
    table: Table,
    row: int,
    columns: Mapping[str, int],
) -> Changes:
    beside = table.typed(row, columns.get("answer"))
    if _letters(beside) and not _is_text_of(answer, beside):
        raise UsageError(translate("sheet.shuffled"))
    most, rubric = answer.score.maximum, records.rubric(answer.score.verdict.id)
    typed, listed = table.cell(row, columns["score"]), table.cell(row, columns.get("items"))
    points = read_score(typed, most) if typed else None
    numbered = {str(n): item for n, item in enumerate(shown.items if shown else (), 1)}
    numbers = set(re.findall(r"[^\s,;.+]+", listed)) - {"y", "and"}
    keys = sorted(numbered[n].key for n in numbers & numbered.keys())
    if len(numbers) != len(rubric.chosen(keys) if rubric else ()):
        raise UsageError(translate("sheet.items", text=listed[:20]))
    changes = scored(rubric, keys, points, most) if keys or typed else Changes()
    if "comment" in columns:
        changes["comment"] = read_comment(table, row, columns["comment"])
    return changes
