"""Telling a student's own cells from the released ones, and finding each written answer."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..authoring.exercises import Kind
from ..course.assignment import HEADING, Assignment
from ..course.notebooks import notebook
from ..messages import LANGUAGES, wording
from .reading import SubmittedCell

FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)
ESSAY_WORDS = 15  # less stray text than this is a name or a title, not a misplaced answer
SENTENCE_WORDS = 6


@dataclass(frozen=True)
class Writing:
    text: str  # empty if the question was not attempted
    cell: int | None = None  # None if the text was not where the answer goes


class Layout:
    """The released notebook, as a map for reading students' copies of it."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.cells = notebook(assignment)["cells"]
        self.sources = {_squeezed(cell["source"]) for cell in self.cells}
        self.code = {_squeezed(c["source"]) for c in self.cells if c["cell_type"] == "code"}
        self.placeholders = {_squeezed(wording(lang).say("your-answer")) for lang in LANGUAGES}
        texts = [cell["source"] for cell in self.cells]
        self.own_lines = {line for text in texts for line in _lines(text)}
        everything = texts + [block.source for block in assignment.every_block]
        self.lines = {line for text in everything for line in _lines(text)} | self.placeholders
        counts = Counter(line for text in texts for line in set(_lines(text)))
        self.places = {
            line: place
            for place, text in enumerate(texts)
            for line in _lines(text)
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
            if cell["metadata"]:
                start = place + 1

    def likeness(self, cells: Sequence[SubmittedCell]) -> int:
        return len(self.own_lines.intersection(_lines("\n".join(cell.source for cell in cells))))

    def is_own(self, cell: SubmittedCell) -> bool:
        return bool(cell.source.strip()) and _squeezed(cell.source) not in self.sources

    def answer_cell(self, cells: Sequence[SubmittedCell], exercise: str) -> int | None:
        """Where the answer was meant to go: its own cell, or the one before its self-check."""
        found = [i for i, cell in enumerate(cells) if cell.id == f"{exercise}-answer"]
        check = f'self_check("{exercise}")'
        found = found or [
            i - 1 for i, cell in enumerate(cells) if i and cell.source.strip() == check
        ]
        return max(found, key=lambda i: self.is_own(cells[i]), default=None)

    def retyped(self, cell: SubmittedCell, code: str) -> str | None:
        """The code that a text cell holds by accident. `code` is that of all the code cells."""
        source = FENCE.sub("", cell.source)
        if _squeezed(source) in self.code:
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

    def writings(self, cells: Sequence[SubmittedCell]) -> dict[str, Writing]:
        """A question is not attempted only if it is untouched, or no text could answer it."""
        texts: dict[str | None, list[tuple[int, str]]] = {}
        untouched = set()
        place = -1
        for number, cell in enumerate(cells):
            lines = _lines(cell.source)
            if cell.kind == "markdown" or not self.is_own(cell):
                place = max(
                    (self.places[line] for line in lines if line in self.places), default=place
                )
            question = cell.id if cell.id in self.written else self.question_at.get(place)
            if self.placeholders.intersection(lines):
                untouched.add(question)
            if text := self._prose(cell, question is not None):
                texts.setdefault(question, []).append((number, text))
        # What follows the last question's own answer may be meant for any of them.
        last = self.written[-1] if self.written else ""
        trailing = texts.get(last, [])[last not in untouched :]
        stray = "\n\n".join(text for _, text in texts.get(None, []) + trailing)
        everything = "\n\n".join(text for found in texts.values() for _, text in found)
        writings = {}
        for question in self.written:
            if found := texts.get(question):
                writings[question] = Writing("\n\n".join(text for _, text in found), found[0][0])
            elif question in untouched:
                writings[question] = Writing(stray if len(stray.split()) >= ESSAY_WORDS else "")
            else:
                writings[question] = Writing(stray or everything)
        return writings

    def _prose(self, cell: SubmittedCell, in_question: bool) -> str:
        lines = [line for line in cell.source.split("\n") if _squeezed(line) not in self.lines]
        remark = in_question and all(line.lstrip()[:1] in "#" for line in lines)
        if cell.kind == "code" and cell.id not in self.written and not remark:
            lines = [line for line in lines if _is_sentence(line)]
        return "\n".join(lines).strip()


def layouts(assignment: Assignment) -> list[Layout]:
    """One for each language in which it may have been released; the course's comes first."""
    ids, found = sorted(exercise.id for exercise in assignment.exercises), []
    for language in dict.fromkeys((assignment.language, *LANGUAGES)):
        released = replace(assignment, language=language)
        if sorted(block.exercise for block in released.blocks if block.exercise) == ids:
            found.append(Layout(released))
    return found


def defines(code: str, name: str) -> bool:
    return bool(
        re.search(
            rf"^(def +{name} *\(|(\w+, *){{0,9}}{name} *(, *\w+ *){{0,9}}=)", code, re.MULTILINE
        )
    )


def _is_sentence(line: str) -> bool:
    """Words in a row, whether in a comment, a string or bare."""
    run = 0
    for word in line.split():
        run = run + 1 if word.strip("#\"'.,;:¿?¡!").isalpha() else 0
        if run >= SENTENCE_WORDS and not re.search(r"\b(import|for \w+ in)\b", line):
            return True
    return False


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _lines(text: str) -> list[str]:
    return [squeezed for line in text.split("\n") if (squeezed := _squeezed(line))]
