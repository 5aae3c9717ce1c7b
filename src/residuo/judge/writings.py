"""Finding each written answer, whole: its text, its pictures, and code added under the question."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..messages.phrases import say
from .alignment import Alignment, aligned
from .handout_map import ANSWER_ID
from .layout import TELLING, Layout, defines, lines_of, squeezed
from .pictures import picture_name, with_attachments_named
from .reading import SubmittedCell
from .results import Cell, Status, Verdict

ESSAY_WORDS = 15  # less stray text than this is a name or a title, not a misplaced answer
SENTENCE_WORDS = 6
SUBMITTING = re.compile(r"[#\s]*(from selfcheck import\b|(selfcheck\.)?hand_in *\()")


@dataclass(frozen=True)
class Writing:
    """A written answer, or one cell's part of it."""

    text: str  # empty if the question was not attempted
    cell: int | None = None  # None if the text was not where the answer goes
    pictures: tuple[str, ...] = ()
    cut: bool = False

    def verdict(self, blank: Verdict) -> Verdict:
        found = replace(blank, answer=self.text, cell=self.cell, pictures=self.pictures)
        if not self.text:
            return found
        message = say("manual-elsewhere" if self.cell is None else "manual")
        if self.cut:
            message += say("manual-cut")
        return replace(found, status=Status.MANUAL, score=None, message=message)


def writings(
    layout: Layout, cells: Sequence[SubmittedCell], ran: Sequence[Cell]
) -> dict[str, Writing]:
    """The answer to each written question.

    A question is not attempted only if its placeholder is untouched, or no text could answer it.
    """
    if not layout.written:
        return {}
    if alignment := aligned(layout, cells):
        return _aligned_writings(layout, alignment, cells, ran)
    parts: dict[str | None, list[Writing]] = {}  # by question; None has the stray ones
    untouched = set()
    for number, question in enumerate(_questions_of(layout, cells)):
        cell = cells[number]
        if layout.placeholders.intersection(lines_of(cell.source)):
            untouched.add(question)
        if text := _own_text(layout, cell, in_question=question is not None):
            images = ran[number].images if question else ()
            parts.setdefault(question, []).append(_part(text, number, cell, images))
    stray = _joined(parts.get(None, []) + _trailing(layout, parts, untouched))
    return {
        question: _answer_to(layout, question, parts, stray, is_untouched=question in untouched)
        for question in layout.written
    }


def _aligned_writings(
    layout: Layout, alignment: Alignment, cells: Sequence[SubmittedCell], ran: Sequence[Cell]
) -> dict[str, Writing]:
    """In a notebook made from the teacher's own handout, where a cell may answer several."""
    homes = {question: alignment.text_of(question) for question in layout.written}
    coded = alignment.code_answers()
    parts: dict[str | None, list[Writing]] = {}
    for number, cell in enumerate(cells):
        questions = _questions_at(number, homes)
        in_question = bool(questions) and number not in coded
        if text := _own_text(layout, cell, in_question):
            part = _part(text, number, cell, ran[number].images if in_question else ())
            for question in questions or [None]:
                parts.setdefault(question, []).append(part)
    stray = _joined(parts.get(None, []))
    return {
        question: _answer_to(layout, question, parts, stray, is_untouched=home is not None)
        for question, home in homes.items()
    }


def _questions_at(number: int, homes: Mapping[str, set[int] | None]) -> list[str | None]:
    return [question for question, home in homes.items() if home and number in home]


def _part(text: str, number: int, cell: SubmittedCell, images: Sequence[str]) -> Writing:
    """One cell's text, with its pasted pictures and the `images` that it drew."""
    drawn = [f"data:image/png;base64,{png}" for png in images]
    text = with_attachments_named(text, cell.attachments)
    text += "".join(f"\n\n![]({picture_name(url)})" for url in drawn)
    return Writing(text=text, cell=number, pictures=(*cell.pictures, *drawn), cut=cell.cut)


def _questions_of(layout: Layout, cells: Sequence[SubmittedCell]) -> Iterator[str | None]:
    """For each cell, the written question under which it stands, if any."""
    place = -1  # in the release, of the last cell that was recognised
    for cell in cells:
        if cell.kind == "markdown" or not layout.is_own(cell):
            known = (layout.places[line] for line in lines_of(cell.source) if line in layout.places)
            place = max(known, default=place)
        yield cell.id if cell.id in layout.written else layout.question_at.get(place)


def _trailing(
    layout: Layout, parts: Mapping[str | None, list[Writing]], untouched: Collection[str | None]
) -> list[Writing]:
    """The prose that follows the last question's own answer, which may be meant for any."""
    if not layout.written:
        return []
    last = layout.written[-1]
    below = parts.get(last, [])
    if last not in untouched:
        below = below[1:]
    return [part for part in below if not part.text.startswith("```")]


def _answer_to(
    layout: Layout,
    question: str,
    parts: Mapping[str | None, list[Writing]],
    stray: Writing,
    is_untouched: bool,
) -> Writing:
    if own := parts.get(question):
        return replace(_joined(own), cell=own[0].cell)
    if is_untouched:
        return stray if len(stray.text.split()) >= ESSAY_WORDS else Writing("")
    if any(each.bonus and each.id == question for each in layout.assignment.exercises):
        # Skipping it is usual, so only an essay that no other question needs may be its answer.
        spare = _joined([stray, *(part for id in parts if id for part in parts[id][1:])])
        return spare if len(spare.text.split()) >= ESSAY_WORDS else Writing("")
    # Its cell is gone or empty, so the answer may be anywhere.
    return stray if stray.text else _joined([part for each in parts.values() for part in each])


def _joined(parts: Sequence[Writing]) -> Writing:
    return Writing(
        text="\n\n".join(part.text for part in parts),
        pictures=tuple(picture for part in parts for picture in part.pictures),
        cut=any(part.cut for part in parts),
    )


def _own_text(layout: Layout, cell: SubmittedCell, in_question: bool) -> str:
    """What the student wrote in a cell that could be part of a written answer."""
    if not layout.is_own(cell):
        return ""
    if cell.kind != "code" or cell.id in layout.written:
        return _without_handout(layout, cell)
    return _text_in_code(layout, cell, in_question)


def _text_in_code(layout: Layout, cell: SubmittedCell, in_question: bool) -> str:
    """Under a question, comments or code that answers nothing else. Elsewhere, only sentences."""
    lines = cell.source.split("\n")
    new = [
        line for line in lines if squeezed(line) not in layout.lines and not SUBMITTING.match(line)
    ]
    filled = [line.lstrip() for line in new if line.strip()]
    if not filled:
        return ""
    if in_question and all(line.startswith("#") for line in filled):
        return "\n".join(new).strip()
    if in_question and not _answers_an_exercise(layout, cell):
        return _fenced(cell.source.strip())
    return "\n".join(filter(_is_sentence, new)).strip()


def _answers_an_exercise(layout: Layout, cell: SubmittedCell) -> bool:
    names = layout.assignment.names()
    return bool(ANSWER_ID.fullmatch(cell.id)) or any(defines(cell.source, name) for name in names)


def _fenced(code: str) -> str:
    """As Markdown, between more backticks than it has in a row."""
    longest = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}python\n{code}\n{fence}"


def _without_handout(layout: Layout, cell: SubmittedCell) -> str:
    """A student may type in one of the handout's own cells. Elsewhere, every line is theirs."""
    given = list(layout.placeholders)
    if cell.id not in layout.written:
        typed = set(lines_of(cell.source))
        for original in dict.fromkeys(tuple(lines_of(source)) for source in layout.texts):
            telling = [line for line in original if len(line) > TELLING]
            has_its_start = typed.issuperset(original[:1])
            if has_its_start and len(typed.intersection(telling)) > len(telling) / 2:
                given += original
    kept = []
    for line in cell.source.split("\n"):
        if squeezed(line) in given:
            given.remove(squeezed(line))
        else:
            kept.append(line)
    return "\n".join(kept).strip()


def _is_sentence(line: str) -> bool:
    """Whether it has enough words in a row, be they in a comment, in a string or bare."""
    run = 0
    for word in line.split():
        run = run + 1 if word.strip("#\"'.,;:¿?¡!").isalpha() else 0
        if run >= SENTENCE_WORDS and not re.search(r"\b(import|for \w+ in)\b", line):
            return True
    return False
