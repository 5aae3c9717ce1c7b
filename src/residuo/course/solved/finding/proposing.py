"""Finding the solutions in a notebook that has no handout, no tags and no delimiters.

In doubt a cell is taken for a solution: the teacher can still give it to students, but she
cannot take back one that was released.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from ...code import parsed
from ...handout import HEADING
from ..statements import (
    comments_in,
    definitions_in,
    is_preview,
    is_setting,
    is_setup,
    loads_data,
)
from .drafts import Draft, Role
from .prose import (
    ADDRESSES_STUDENT,
    ANSWER_LABEL,
    CONCLUDES,
    GIVES_CODE,
    TASK_LABEL,
    asks_for_words,
    is_request,
)

FENCED = re.compile(r"(?ms)^ *```.*?^ *```")
FINDINGS = re.compile(
    r"(?i)#+ +(?:analysis|conclusions?|observations|findings|análisis|conclusi\w+|observaciones)\W*"
)
OPENING_COMMENTS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")


def proposed(drafts: Sequence[Draft]) -> list[Draft]:
    """The cells with their roles. One that holds both a task and its answer is cut in two."""
    pieces = [piece for draft in drafts for piece in _pieces(draft)]
    reader = _Proposal(pieces)
    cells = [each for each in pieces if each.role is Role.GIVEN and each.source.strip()]
    for cell, below in zip(cells, [*cells[1:], None], strict=False):
        if cell.is_code:
            reader.read_code(cell)
        else:
            reader.read_text(cell, leads_to_code=bool(below and below.is_code))
    return pieces


def with_labelled_answers(drafts: Sequence[Draft]) -> list[Draft]:
    """Makes a written exercise of each text that calls itself an answer."""
    cells = []
    for draft in drafts:
        is_labelled = draft.is_given_text and ANSWER_LABEL.search(draft.source)
        pieces = list(_pieces(draft)) if is_labelled else [draft]
        for piece in pieces:
            if is_labelled and ANSWER_LABEL.match(piece.source):
                piece.role = Role.SOLUTION
        cells += pieces
    return cells


class _Proposal:
    """Goes through the cells from the top, and remembers the task that they stand under."""

    def __init__(self, cells: Sequence[Draft]) -> None:
        texts = [cell.source for cell in cells if not cell.is_code]
        self.numbers_its_tasks = sum(bool(TASK_LABEL.search(text)) for text in texts) > 1
        self.has_begun = False  # the first task that has a number, or else the first code
        self.task = ""  # the text that asks for what follows, if any does
        self.is_solved = False  # that task has code under it already
        self.is_given = False  # the text above says that the code is provided
        self.heading = ""  # of the cell just above, if that is all that it holds

    def read_text(self, cell: Draft, leads_to_code: bool) -> None:
        text = cell.source.strip()
        if self._is_answer(text, leads_to_code):
            is_asked = asks_for_words(self.task) or not self.task or ANSWER_LABEL.match(text)
            cell.role = Role.SOLUTION if is_asked else Role.WITHHELD
            return
        is_only_heading = not HEADING.sub("", text).strip()
        self.heading = text if is_only_heading else ""
        self.has_begun |= bool(TASK_LABEL.search(text))
        if HEADING.match(text) or self.is_solved:
            self.task, self.is_solved, self.is_given = "", False, False
        is_asking = is_request(GIVES_CODE.sub("x", text))
        is_example = bool(GIVES_CODE.search(text.partition("\n")[0])) and text.startswith("#")
        self.is_given = is_example or (bool(GIVES_CODE.search(text)) and not is_asking)
        if is_asking:
            self.task += f"\n{text}"

    def read_code(self, cell: Draft) -> None:
        source = parsed(cell.source)
        opening = _opening_comments(cell.source)
        self.heading = ""
        is_introduction = self.numbers_its_tasks and not self.has_begun and not self.task
        self.has_begun |= not self.numbers_its_tasks
        is_looking = not self.task or any(map(loads_data, source.statements))
        only_sets_up = not source.error and all(
            is_setup(each) or (is_looking and is_preview(each)) for each in source.statements
        )
        is_answer_in_comments = not source.statements and self.task and not is_request(opening)
        if is_answer_in_comments and comments_in(cell.source).strip() and not source.error:
            cell.source = ""
        if only_sets_up or is_introduction or self.is_given:
            self.is_given &= not self.task
            return
        cell.role = Role.SOLUTION
        if not self.task and comments_in(opening).strip():
            cell.states_task = True
            cell.starter = None if definitions_in(cell.source) else opening.strip("\n")
        self.is_solved = True

    def _is_answer(self, text: str, leads_to_code: bool) -> bool:
        """Whether the text belongs to the solution, as an answer or as a remark."""
        if ANSWER_LABEL.match(text):
            return True
        if HEADING.match(text) or is_request(text) or not re.search(r"\w", text):
            return False
        if FINDINGS.fullmatch(self.heading):
            return not ADDRESSES_STUDENT.search(text)
        if ADDRESSES_STUDENT.search(text) and not CONCLUDES.search(text):
            return False
        if self.is_solved:
            return not leads_to_code or bool(CONCLUDES.search(text))
        return self.has_begun and asks_for_words(self.task)


def _pieces(draft: Draft) -> Iterator[Draft]:
    if draft.role is not Role.GIVEN:
        yield draft
        return
    cuts = _code_cuts(draft.source) if draft.is_code else _text_cuts(draft.source)
    starts = sorted({0, *cuts})
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        piece = draft.source[start:end]
        if piece.strip() or not start:
            yield replace(draft, source=piece.strip("\n"), entries={})


def _text_cuts(text: str) -> Iterator[int]:
    """Where an answer may start or end: at its label, and around a heading that asks."""
    prose = FENCED.sub(lambda found: "x" * len(found[0]), text)
    labels = [found.start() for found in ANSWER_LABEL.finditer(prose)]
    yield from labels
    if labels:
        yield from (found.start() for found in TASK_LABEL.finditer(prose))
    for heading in HEADING.finditer(prose):
        is_answered_below = heading[0].rstrip().endswith("?") or FINDINGS.fullmatch(heading[0])
        if is_answered_below or labels or not HEADING.match(prose.lstrip()):
            yield heading.start()
        if is_answered_below:
            yield heading.end()


def _code_cuts(code: str) -> Iterator[int]:
    """After the lines that load the data, if the cell goes on to work with it."""
    source = parsed(code)
    setup = list(takewhile(is_setup, source.statements))
    rest = source.statements[len(setup) :]
    has_work = not all(is_preview(each) or is_setting(each) for each in rest)
    if has_work and any(map(loads_data, setup)) and rest[0].lineno != setup[-1].end_lineno:
        yield len("\n".join(code.split("\n")[: setup[-1].end_lineno]))


def _opening_comments(code: str) -> str:
    found = OPENING_COMMENTS.match(f"{code}\n")
    return found[0] if found else ""
