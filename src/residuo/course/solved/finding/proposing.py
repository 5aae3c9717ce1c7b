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
    is_constant,
    is_glance,
    is_preview,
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
    r"(?i)#+ +(?:analysis|análisis|findings|results|resultados|summary"
    r"|.*\b(?:insights|observable trends)"
    r"|(?:conclusi|observa[tc]i|interpreta[tc]i|discus|expl[ai][nc]a[tc]i|comm?ent)\w*)\W*"
)
EXAMPLE = re.compile(r"(?i)#+ +(?:.*\((?:example|ejemplo)\)|(?:example|ejemplo)\b)")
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
            reader.read_text(cell, below)
    return pieces


def with_labelled_answers(drafts: Sequence[Draft]) -> list[Draft]:
    """Makes a written exercise of each text that calls itself an answer."""
    cells = []
    for draft in drafts:
        is_labelled = draft.is_given_text and ANSWER_LABEL.search(_prose_of(draft.source))
        pieces = list(_pieces(draft)) if is_labelled else [draft]
        for piece in pieces:
            if is_labelled and ANSWER_LABEL.match(piece.source):
                piece.role = Role.SOLUTION
        cells += pieces
    return cells


class _Proposal:
    """Goes through the cells from the top, and remembers the task that they stand under."""

    def __init__(self, cells: Sequence[Draft]) -> None:
        labelled = [cell.source for cell in cells if not cell.is_code and _is_labelled(cell.source)]
        self.labels_its_tasks = len(labelled) > 1  # as in "Question 3"
        self.task_level = max((_level(text) for text in labelled), default=0)
        self.is_between_tasks = self.labels_its_tasks
        self.has_code = False
        self.text = ""  # the given text just above, if no code has come since
        self.task = ""  # the text that asks for what follows, if any does
        self.is_solved = False  # that task has a solution under it already
        self.is_given = False  # the code here comes with the handout

    def read_text(self, cell: Draft, below: Draft | None) -> None:
        text = cell.source.strip()
        if self._is_answer(text, below):
            is_asked = asks_for_words(self.task) or not self.task or ANSWER_LABEL.match(text)
            cell.role = Role.SOLUTION if is_asked else Role.WITHHELD
            return
        if _is_labelled(text):
            self.is_between_tasks = False
        elif 0 < _level(text) <= self.task_level:
            self.is_between_tasks = True
        if HEADING.match(text) or not self.text:
            self.task, self.is_solved = "", False
        if is_request(GIVES_CODE.sub("x", text)):
            self.task += f"\n{text}"
        is_narration = self.is_between_tasks and bool(HEADING.sub("", text).strip())
        is_said_to_be_given = is_narration or bool(GIVES_CODE.search(text))
        self.is_given = bool(EXAMPLE.match(text)) or (is_said_to_be_given and not self.task)
        self.text = text

    def read_code(self, cell: Draft) -> None:
        source = parsed(cell.source)
        opening = _opening_comments(cell.source)
        follows_setup = self.has_code and not (self.text or self.task or self.is_solved)
        loads = any(map(loads_data, source.statements))
        is_asked = bool(self.task) or (is_request(comments_in(opening)) and not loads)
        self.text, self.has_code = "", True
        if not source.statements and not source.error:
            if self.task:  # its comments may be an answer
                cell.source = ""
        elif not self.is_given and not _only_sets_up(cell.source, is_asked, follows_setup):
            cell.role, self.is_solved = Role.SOLUTION, True
            if not self.task and comments_in(opening).strip():
                cell.states_task = True
                cell.starter = None if definitions_in(cell.source) else opening.strip("\n")
        elif self.is_between_tasks and not self.is_solved:
            self.task = ""  # it was an introduction

    def _is_answer(self, text: str, below: Draft | None) -> bool:
        """Whether the text belongs to the solution, as an answer or as a remark."""
        if ANSWER_LABEL.match(text):
            return True
        concludes = bool(CONCLUDES.search(text))
        is_for_students = ADDRESSES_STUDENT.search(text) and not concludes
        if is_for_students or _is_labelled(text) or not re.search(r"\w", HEADING.sub("", text)):
            return False
        # A task has something under it, so what ends a section is none, whatever its words.
        ends_section = not below or (not below.is_code and _starts_section(below.source))
        if HEADING.match(text):
            return self.is_solved and ends_section and concludes and not is_request(text)
        if is_request(text) and (asks_for_words(text) or not ends_section):
            return False
        if self.is_solved or FINDINGS.fullmatch(self.text):
            return concludes or not (below and below.is_code)
        return (self.has_code or _is_labelled(self.task)) and asks_for_words(self.task)


def _only_sets_up(code: str, is_asked: bool, follows_setup: bool) -> bool:
    """Whether the cell imports and loads data, and at most types some in or looks at it."""
    source = parsed(code)
    work = [each for each in source.statements if not is_setup(each)]
    loads = any(map(loads_data, source.statements))
    if is_asked:
        return not source.error and all(loads and is_preview(each) for each in work)
    may_look = loads or follows_setup
    return not source.error and all(
        is_preview(each) or is_constant(each) or (may_look and is_glance(each)) for each in work
    )


def _is_labelled(text: str) -> bool:
    return bool(TASK_LABEL.search(text))


def _starts_section(text: str) -> bool:
    return bool(HEADING.match(text.lstrip())) or _is_labelled(text)


def _level(text: str) -> int:
    """That of the heading with which the text starts, or 0."""
    return len(text) - len(text.lstrip("#"))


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
    """Where an answer may start or end: at its label, after a question, around a heading."""
    prose = _prose_of(text)
    labels = [found.start() for found in ANSWER_LABEL.finditer(prose)]
    yield from labels
    questions = re.match(r"(?s).*\?[*_]* *\n", prose)
    if questions and CONCLUDES.search(prose, questions.end()):
        yield questions.end()
    if labels:
        yield from (found.start() for found in TASK_LABEL.finditer(prose))
    for heading in HEADING.finditer(prose):
        is_answered_below = asks_for_words(heading[0]) or FINDINGS.fullmatch(heading[0])
        if is_answered_below or labels or not HEADING.match(prose.lstrip()):
            yield heading.start()
        if is_answered_below:
            yield heading.end()


def _prose_of(text: str) -> str:
    """The text with its blocks of code blotted out, since a comment looks like a heading."""
    return FENCED.sub(lambda found: "x" * len(found[0]), text)


def _code_cuts(code: str) -> Iterator[int]:
    """After the lines that load the data, if the cell goes on to work with it."""
    source = parsed(code)
    setup = list(takewhile(is_setup, source.statements))
    rest = source.statements[len(setup) :]
    has_work = not all(is_preview(each) or is_setup(each) or is_constant(each) for each in rest)
    if has_work and any(map(loads_data, setup)) and rest[0].lineno != setup[-1].end_lineno:
        yield len("\n".join(code.split("\n")[: setup[-1].end_lineno]))


def _opening_comments(code: str) -> str:
    found = OPENING_COMMENTS.match(f"{code}\n")
    return found[0] if found else ""
