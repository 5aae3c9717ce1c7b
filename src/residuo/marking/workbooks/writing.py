"""The written answers that wait, as a workbook."""

import base64
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...errors import UsageError
from ...messages.staff import translate, worded
from ...store.facts import Rubric
from ...store.records import AssignmentRecords
from ...text.workbook_cells import fitting_part, put_row, style_header
from ..answers import Answer, grouped

WIDTHS = {"question": 22, "answer": 90, "students": 13, "most": 11, "items": 14, "score": 10}
WIDTHS |= {"comment": 45, "code": 26}
PICTURES, PICTURE_SIZE = 4, (420, 300)  # beside one answer
LINE_HEIGHT, PICTURE_ROW, HIGHEST_ROW = 15, 230, 409  # in points; the last is Excel's limit
Answers = Callable[[str], Mapping[str, Answer]]  # to an exercise, by token


def write_sheet(records: AssignmentRecords, answers: Answers, exercises: Sequence[str]) -> bytes:
    """The answers that wait, with no names; identical ones share a row."""
    from openpyxl import Workbook

    book = Workbook()
    sheet, guide = book.worksheets[0], book.create_sheet(translate("sheet.guide"))
    sheet.title = translate("sheet.answers")
    rows: list[list[Any]] = [translate("sheet.columns").split("|")]
    notes = [[translate("sheet.how")]]
    for exercise in exercises:
        rubric, known = records.rubric(exercise), records.guide(exercise)
        answer_groups = grouped(answer for answer in answers(exercise).values() if answer.waits)
        for first, *others in answer_groups:
            verdict, code = (
                first.score.verdict,
                f"{exercise}#{first.content}#{rubric and rubric.id}",
            )
            whole, pictures = _as_shown(records, first)
            text = fitting_part(whole, spare=100)
            if text != whole:
                text += translate("sheet.cut")
            title, size, most = verdict.title, 1 + len(others), first.score.maximum
            if LINE_HEIGHT * _count_lines(text, WIDTHS["answer"]) > HIGHEST_ROW:
                title += "\n\n" + translate("cell.overflows")
            rows.append([title, text, size, most, None, None, first.comment, code])
            _add_pictures(sheet, len(rows), first.content, pictures)
        for first, *_ in answer_groups[:1]:
            notes += [[], [first.score.verdict.title], [known.question]]
            notes += [[translate("sheet.model", text=known.model)], *_listed(rubric)]
    if not rows[1:]:
        raise UsageError(translate("sheet.nothing"))
    _fill(sheet, rows, list(WIDTHS.values()))
    _fill(guide, notes, [130])
    for row in range(2, len(rows) + 1):
        for name in "items", "comment":  # or "1,3" becomes a date, and "- no units" a formula
            sheet.cell(row, list(WIDTHS).index(name) + 1).number_format = "@"
    sheet.freeze_panes = "A2"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _as_shown(records: AssignmentRecords, answer: Answer) -> tuple[str, Sequence[str]]:
    """Its text and its pictures. Code is followed by what it gave."""
    verdict = answer.score.verdict
    if verdict.is_project:  # one cell would lose its outputs, and show its author's name
        raise UsageError(translate("cell.project"))
    if not verdict.is_code:
        return verdict.answer, verdict.pictures
    ran = verdict.ran_in(records.with_cells(answer.attempt, answer.student_grade.result).cells)
    outputs = [text for cell in ran for text in (cell.output, *map(worded, cell.errors)) if text]
    pictures = [f"data:image/png;base64,{png}" for cell in ran for png in cell.images]
    return "\n\n→ ".join([verdict.answer, *outputs]), pictures


def _listed(rubric: Rubric | None) -> Iterator[list[str]]:
    if rubric and rubric.items:
        yield [translate("sheet.deducts" if rubric.deducts else "sheet.adds")]
        yield from ([f"{n}. ({i.points:+g}) {i.text}"] for n, i in enumerate(rubric.items, 1))


def _fill(sheet: Any, rows: Sequence[Sequence[Any]], widths: Sequence[int]) -> None:
    from openpyxl.styles import Alignment

    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(rows, 1):
        for cell in put_row(sheet, number, row):
            cell.alignment = wrapped
        # LibreOffice does not fit the rows of such a sheet to their text when it opens it.
        lines = max(map(_count_lines, row, widths), default=1)
        size = sheet.row_dimensions[number]
        size.height = min(max(size.height or 0, LINE_HEIGHT * lines), HIGHEST_ROW)
    style_header(sheet, widths)


def _count_lines(value: object, width: int) -> int:
    """About how many a cell needs in a column that is `width` digits wide."""
    return sum(len(line) // width + 1 for line in str(value).split("\n"))


def _add_pictures(sheet: Any, row: int, code: str, urls: Sequence[str]) -> None:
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
                sheet.row_dimensions[row].height = PICTURE_ROW
