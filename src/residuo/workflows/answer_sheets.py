"""Written answers as a workbook, for someone who cannot reach the site; and their scores back."""

import base64
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..lms.score_tables import put_row
from ..messages import LANGUAGES, wording
from ..messages.staff import told
from ..store.facts import Rubric
from ..store.ledger import Ledger
from ..text.names import plain
from ..text.numbers import read_points
from ..text.tables import Table, read_table
from .answers import Answer, give, has_already, piled
from .marks import LONGEST_COMMENT, Changes
from .rubrics import scored
from .term import Remark

WIDTHS = {"question": 22, "answer": 90, "students": 11, "most": 10, "items": 12, "score": 10}
WIDTHS |= {"comment": 45, "code": 26}
LONGEST_CELL = 32_000  # a spreadsheet takes no more
PICTURES, PICTURE_SIZE = 4, (420, 300)  # beside one answer
Answers = Callable[[str], Mapping[str, Answer]]  # to an exercise, by token


def write_sheet(ledger: Ledger, answers: Answers, exercises: Sequence[str]) -> bytes:
    """The answers that wait, with no names; identical ones share a row."""
    from openpyxl import Workbook

    book = Workbook()
    sheet, guide = book.worksheets[0], book.create_sheet(told("sheet.guide"))
    sheet.title = told("sheet.answers")
    rows: list[list[Any]] = [told("sheet.columns").split("|")]
    notes = [[told("sheet.how")]]
    for exercise in exercises:
        rubric, known = ledger.rubric(exercise), ledger.guide(exercise)
        piles = piled(answer for answer in answers(exercise).values() if answer.waits)
        for first, *others in piles:
            verdict, code = (
                first.score.verdict,
                f"{exercise}#{first.content}#{rubric and rubric.id}",
            )
            text = verdict.answer[:LONGEST_CELL] + told("sheet.cut") * bool(
                verdict.answer[LONGEST_CELL:]
            )
            size, most = 1 + len(others), first.score.maximum
            rows.append([verdict.title, text, size, most, None, None, first.comment, code])
            _add_pictures(sheet, len(rows), text, first.content, verdict.pictures)
        for first, *_ in piles[:1]:
            notes += [[], [first.score.verdict.title], [known.question]]
            notes += [[told("sheet.model", text=known.model)], *_listed(rubric)]
    if not rows[1:]:
        raise UsageError(told("sheet.nothing"))
    _fill(sheet, rows, list(WIDTHS.values()))
    _fill(guide, notes, [130])
    for row in range(2, len(rows) + 1):  # or "1,3" would become a number, or a date
        sheet.cell(row, list(WIDTHS).index("items") + 1).number_format = "@"
    sheet.freeze_panes = "A2"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _listed(rubric: Rubric | None) -> Iterator[list[str]]:
    if rubric and rubric.items:
        yield [told("sheet.deducts" if rubric.deducts else "sheet.adds")]
        yield from ([f"{n}. ({i.points:+g}) {i.text}"] for n, i in enumerate(rubric.items, 1))


def _fill(sheet: Any, rows: Sequence[Sequence[Any]], widths: Sequence[int]) -> None:
    from openpyxl.styles import Alignment, Font

    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(rows, 1):
        for cell in put_row(sheet, number, row):
            cell.alignment = wrapped
    for cell, width in zip(sheet[1], widths, strict=True):
        cell.font, sheet.column_dimensions[cell.column_letter].width = Font(bold=True), width


def _add_pictures(sheet: Any, row: int, text: str, code: str, urls: Sequence[str]) -> None:
    from openpyxl.drawing.image import Image
    from openpyxl.utils import get_column_letter
    from PIL import Image as Pillow
    from PIL import ImageDraw

    for place, url in enumerate(urls[:PICTURES]):
        with suppress(Exception):  # a student's picture may be anything
            content = io.BytesIO(base64.b64decode(url.partition(",")[2]))
            picture, small = (
                Pillow.open(content, formats=["PNG", "JPEG", "GIF", "WEBP"]),
                io.BytesIO(),
            )
            if picture.width * picture.height <= 50_000_000:
                picture.thumbnail(PICTURE_SIZE)
                signed = picture.convert(
                    "RGBA"
                )  # with its row's code, since sorting leaves it behind
                ImageDraw.Draw(signed).text(
                    (3, 3), code, "black", stroke_width=2, stroke_fill="white"
                )
                signed.save(small, "PNG")
                sheet.add_image(
                    Image(small), f"{get_column_letter(len(WIDTHS) + 1 + 7 * place)}{row}"
                )
                lines = sum(len(line) // WIDTHS["answer"] + 1 for line in text.split("\n"))
                sheet.row_dimensions[row].height = min(max(230, 15 * lines), 409)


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
        raise UsageError(told("sheet.foreign", file=file.name))
    return table, columns


def take_scores(
    ledger: Ledger, answers: Answers, table: Table, columns: Mapping[str, int], author: str
) -> list[Remark]:
    """Each row stands or is refused by itself."""
    rows: dict[str, list[int]] = defaultdict(list)
    for row in table.body:
        if any(table.cell(row, columns.get(name)) for name in ("items", "score", "comment")):
            rows[table.cell(row, columns["code"])].append(row)
    alike: dict[str, dict[str, list[Answer]]] = {}  # by exercise and content, as before any row
    for exercise in (v.id for v in (ledger.grader.blank.exercises if ledger.grader else ())):
        alike[exercise] = defaultdict(list)
        for answer in answers(exercise).values():
            alike[exercise][answer.content] += [answer] * answer.is_open
    remarks, taken = [], 0
    for code, (row, *repeats) in rows.items():
        try:
            exercise, content, version = ["", "", *code.rsplit("#", 2)][-3:]
            if exercise not in alike:
                raise UsageError(told("sheet.no_code"))
            if not (found := alike[exercise].get(content)):
                raise UsageError(told("sheet.changed"))
            shown = next((r for r in ledger.of(Rubric, exercise) if str(r.id) == version), None)
            changes, *others = (
                _changes(ledger, found[0], shown, table, each, columns) for each in (row, *repeats)
            )
            if any(other != changes for other in others):
                raise UsageError(told("sheet.twice"))
            give(ledger, _reached(found, changes, author), changes, author)
            taken += 1
        except UsageError as error:
            remarks += [Remark(f"{table.where(each)}: {error}", True) for each in (row, *repeats)]
    return [Remark(told("sheet.taken", n=taken)), *remarks]


def _reached(found: Sequence[Answer], changes: Changes, author: str) -> list[Answer]:
    """A sheet corrects its own author's marks, and nobody else's."""
    own = [a for a in found if a.waits or (a.mark and a.mark.author == author)]
    for other in found if not own else ():
        if other.mark and not has_already(other, changes):
            points = f"{other.score.points:g}"
            raise UsageError(told("sheet.marked", author=other.mark.author, points=points))
    return own


def _is_text_of(answer: Answer, letters: str) -> bool:
    text = answer.score.verdict.answer
    own = _letters(unicodedata.normalize("NFKC", text[:LONGEST_CELL]))
    return letters.startswith(own) if text[LONGEST_CELL:] else letters == own


def _letters(text: str) -> str:
    """Those that outlast any spreadsheet and any encoding."""
    return re.sub(r"_x[0-9A-F]{4}_|[^A-Za-z0-9]", "", text)


def _changes(
    ledger: Ledger,
    answer: Answer,
    shown: Rubric | None,
    table: Table,
    row: int,
    columns: Mapping[str, int],
) -> Changes:
    beside = _letters(table.cell(row, columns.get("answer")))
    if beside and not _is_text_of(answer, beside):
        raise UsageError(told("sheet.shuffled"))
    most, rubric = answer.score.maximum, ledger.rubric(answer.score.verdict.id)
    typed, listed = table.cell(row, columns["score"]), table.cell(row, columns.get("items"))
    if (points := read_points(typed, 0, most)) is None and typed:
        raise UsageError(told("sheet.range", text=typed[:20], most=f"{most:g}"))
    numbered = {str(n): item for n, item in enumerate(shown.items if shown else (), 1)}
    numbers = set(re.findall(r"[^\s,;.+]+", listed)) - {"y", "and"}
    keys = sorted(numbered[n].key for n in numbers & numbered.keys())
    if len(numbers) != len(rubric.chosen(keys) if rubric else ()):
        raise UsageError(told("sheet.items", text=listed[:20]))
    cells, place = table.rows[row], columns.get("comment", len(table.rows[row]))
    comment = "".join(cells[place : place + 1]).strip()  # with its lines
    if len(comment) > LONGEST_COMMENT:
        raise UsageError(told("sheet.long", most=LONGEST_COMMENT))
    changes = scored(rubric, keys, points, most) if keys or typed else Changes()
    return changes | {"comment": comment}
