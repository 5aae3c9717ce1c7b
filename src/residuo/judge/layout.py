"""Telling a student's own cells from the released ones."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from ..authoring.exercises import Kind
from ..course.assignment import Assignment
from ..course.cells import is_tracked
from ..course.handout import HEADING
from ..course.notebooks import notebook
from ..messages import LANGUAGES, wording
from .reading import SubmittedCell

FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)
LONGEST_KEPT = 4000
# They may change after the release.
POINTS = re.compile(r"(?m)^(#.*) \([\d.,]+ (?:point|punto)s?\)$")
NUMBER = re.compile(r"(?m)^(#+ [^\d\n]{0,12})[\d.]+")


class Layout:
    """The released notebook, as a map for reading students' copies of it."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.cells = notebook(assignment)["cells"]
        self.sources = {squeezed(cell["source"]) for cell in self.cells}
        self.code = {squeezed(c["source"]) for c in self.cells if c["cell_type"] == "code"}
        code = "\n".join(cell["source"] for cell in self.cells if cell["cell_type"] == "code")
        self.words = {*re.findall(r"\w+", code), "In", "Out", "exit", "quit"}
        self.placeholders = {squeezed(wording(lang).say("your-answer")) for lang in LANGUAGES}
        texts = [cell["source"] for cell in self.cells]
        self.own_lines = {line for text in texts for line in lines_of(text)}
        self.texts = list(dict.fromkeys([block.source for block in assignment.every_block] + texts))
        self.lines = {line for text in self.texts for line in lines_of(text)} | self.placeholders
        counts = Counter(line for text in texts for line in set(lines_of(text)))
        self.places = {
            line: place
            for place, text in enumerate(texts)
            for line in lines_of(text)
            if counts[line] == 1 and len(line) > 8
        }
        self.written = [e.id for e in assignment.exercises if e.kind is Kind.WRITTEN]
        self.question_at: dict[int, str] = {}  # from a question's heading to its answer cell
        start = 0
        for place, cell in enumerate(self.cells):
            if cell["cell_type"] == "markdown" and HEADING.search(cell["source"]):
                start = place
            if cell["id"] in self.written:
                self.question_at |= dict.fromkeys(range(start, place + 1), cell["id"])
            if is_tracked(cell):
                start = place + 1

    def likeness(self, cells: Sequence[SubmittedCell]) -> int:
        return len(self.own_lines.intersection(lines_of("\n".join(cell.source for cell in cells))))

    def is_copy(self, cells: Sequence[SubmittedCell]) -> bool:
        """Whether it grew out of the release. Any two notebooks may share their imports."""
        lines = (line for cell in cells for line in lines_of(cell.source))
        return len({line for line in lines if line in self.places and "import" not in line}) > 2

    def is_own(self, cell: SubmittedCell) -> bool:
        return bool(cell.source.strip()) and squeezed(cell.source) not in self.sources

    def answer_cell(self, cells: Sequence[SubmittedCell], exercise: str) -> int | None:
        """Where the answer was meant to go: its own cell, or the one before its self-check."""
        found = [i for i, cell in enumerate(cells) if cell.id == f"{exercise}-answer"]
        check = f'self_check("{exercise}")'
        found = found or [
            i - 1 for i, cell in enumerate(cells) if i and cell.source.strip() == check
        ]
        return max(found, key=lambda i: self.is_own(cells[i]), default=None)

    def around(self, cells: Sequence[SubmittedCell], at: int) -> list[int]:
        """An answer's cell, with the student's own that stand next to it."""

        def is_apart(cell: SubmittedCell) -> bool:
            return cell.id.endswith("-answer") or (cell.kind != "code" and not self.is_own(cell))

        above = takewhile(
            lambda n: self.is_own(cells[n]) and not is_apart(cells[n]), range(at - 1, -1, -1)
        )
        below = takewhile(lambda n: not is_apart(cells[n]), range(at + 1, len(cells)))
        return [n for n in (*above, at, *below) if self.is_own(cells[n])]

    def retyped(self, cell: SubmittedCell, code: str) -> str | None:
        """The code that a text cell holds by accident. `code` is that of all the code cells."""
        source = FENCE.sub("", cell.source)
        if squeezed(source) in self.code:
            return source if cell.id not in self.written else None
        if not self.is_own(cell) or cell.id in self.written:
            return None
        if cell.id.endswith("-answer"):
            return source
        try:
            statements = ast.parse(re.sub(r"(?m)^[%!].*", "", source)).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        acts = any(
            isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)
            or isinstance(getattr(getattr(node, "value", None), "func", None), ast.Attribute)
            for node in statements
        )
        answers = any(defines(source, n) and not defines(code, n) for n in self.assignment.names())
        return source if acts or answers else None


def layouts(assignment: Assignment) -> list[Layout]:
    """One for each language in which it may have been released; the course's comes first.

    It may also have been released before some exercises were dropped.
    """
    ids, found = sorted(exercise.id for exercise in assignment.exercises), []
    for language in dict.fromkeys((assignment.language, *LANGUAGES)):
        released = replace(assignment, language=language)
        if sorted(block.exercise for block in released.blocks if block.exercise) == ids:
            found.append(Layout(released))
    return found + (layouts(assignment.uncut) if assignment.uncut else [])


def defines(code: str, name: str) -> bool:
    return bool(
        re.search(
            rf"^(def +{name} *\(|(\w+, *){{0,9}}{name} *(, *\w+ *){{0,9}}=)", code, re.MULTILINE
        )
    )


def squeezed(text: str) -> str:
    return (_squeezed if len(text) < LONGEST_KEPT else _squeezed.__wrapped__)(text)


@lru_cache(maxsize=4096)  # most of a notebook is the statement
def _squeezed(text: str) -> str:
    return "".join(NUMBER.sub(r"\1", POINTS.sub(r"\1", text)).split())


def lines_of(text: str) -> list[str]:
    return [kept for line in text.split("\n") if (kept := squeezed(line))]
