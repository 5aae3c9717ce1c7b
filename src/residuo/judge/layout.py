"""Telling a student's own cells from the released ones."""

import ast
import copy
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from ..authoring.exercises import Kind
from ..course.assignment import Assignment
from ..course.cells import is_tracked
from ..course.notebooks import notebook
from ..course.per_student import ID_NAME
from ..messages import LANGUAGES, wording
from .handout_map import ANSWER_ID, POINTS, HandoutMap, has_heading
from .reading import SubmittedCell

FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)
LONGEST_CACHED = 4000  # characters
TELLING = 8  # a line with more characters than this can tell one cell from another
# A heading's points and number may change after the release.
NUMBER = re.compile(r"(?m)^(#+ [^\d\n]{0,12})[\d.]+")


class Layout:
    """The released notebook, as a map for reading students' copies of it.

    A *place* is the position of a cell in the release. Lines and sources are kept `squeezed`.
    """

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.cells = notebook(assignment)["cells"]
        released = [cell["source"] for cell in self.cells]
        code = [cell["source"] for cell in self.cells if cell["cell_type"] == "code"]
        self._sources = set(map(squeezed, released))
        self._code = set(map(squeezed, code)) - {""}
        self._released_lines = _lines_in(released)
        # The names that a notebook has before the student writes any.
        self.words = {*re.findall(r"\w+", "\n".join(code)), "In", "Out", "exit", "quit", ID_NAME}
        self.placeholders = {squeezed(wording(name).say("your-answer")) for name in LANGUAGES}
        # The handout's cells and lines, in every language.
        handout = [block.source for block in assignment.every_block]
        self.texts = list(dict.fromkeys(handout + released))
        self.lines = _lines_in(self.texts) | self.placeholders
        self.places = _places_of_lines(released)
        self.written = [each.id for each in assignment.exercises if each.kind is Kind.WRITTEN]
        self.question_at = self._questions_by_place()
        self.map = HandoutMap(self.cells, self.written)
        self._tagged_source = assignment.per_student.source if assignment.per_student else ""
        mended = [block for block in assignment.blocks if block.unmended]
        self._mends = {squeezed(block.unmended): block.source for block in mended}
        self.prefix = self._leading_code()

    def on_number(self, number: int) -> "Layout":
        """With a student's number in the released cell that is tagged `per-student`."""
        layout = copy.copy(self)
        layout.assignment = self.assignment.with_number(number)
        tagged, own = self.assignment.per_student, layout.assignment.per_student
        assert tagged and own
        layout.cells = [
            cell | {"source": own.source} if cell["source"] == tagged.source else cell
            for cell in self.cells
        ]
        return layout

    def is_per_student(self, cell: SubmittedCell) -> bool:
        """Whether it is the cell that is tagged so, with any number or id."""
        tagged = self.assignment.per_student
        return tagged is not None and cell.kind == "code" and tagged.is_copy(cell.source)

    def as_mapped(self, cells: Sequence[SubmittedCell]) -> list[SubmittedCell]:
        """With the teacher's number in that cell, so that a student's is not taken for work."""
        return [
            replace(cell, source=self._tagged_source) if self.is_per_student(cell) else cell
            for cell in cells
        ]

    def mended(self, cell: SubmittedCell) -> SubmittedCell:
        """A given cell that the teacher has had to mend runs as she mended it."""
        source = self._mends.get(squeezed(cell.source))
        return cell if source is None or cell.kind != "code" else replace(cell, source=source)

    def is_marked(self, cells: Sequence[SubmittedCell]) -> bool:
        """Whether a notebook has our release's ids, or its self-checks if each exercise has one.

        A written answer's id may be one that the teacher's own handout has too.
        """
        ids = {f"{exercise}-answer" for exercise in self.map.automatic} or set(self.written)
        if any(cell.id in ids for cell in cells):
            return True
        checks = {_self_check(exercise) for exercise in self.map.automatic}
        return checks <= self._code and any(cell.source.strip() in checks for cell in cells)

    def likeness(self, cells: Sequence[SubmittedCell]) -> int:
        """How many lines of the release a notebook has."""
        lines = lines_of("\n".join(cell.source for cell in cells))
        return len(self._released_lines.intersection(lines))

    def is_copy(self, cells: Sequence[SubmittedCell]) -> bool:
        """Whether it grew out of the release. Any two notebooks may share their imports."""
        lines = _lines_in(cell.source for cell in cells)
        return sum(line in self.places and "import" not in line for line in lines) > 2

    def is_own(self, cell: SubmittedCell) -> bool:
        """Whether the student wrote or changed it."""
        is_changed = bool(cell.source.strip()) and squeezed(cell.source) not in self._sources
        return is_changed and not self.is_per_student(cell)

    def answer_cells(self, cells: Sequence[SubmittedCell], exercise: str) -> list[int]:
        """Where the answer was meant to go: its own cells, or the one before its self-check."""
        found = []
        for place in self.map.places_of.get(exercise, ()):
            id = self.cells[place]["id"]
            copies = [at for at, cell in enumerate(cells) if cell.id == id]
            found += self._first_own(cells, copies)
        if found:
            return found
        check = _self_check(exercise)
        checked = [at for at, below in enumerate(cells[1:]) if below.source.strip() == check]
        return self._first_own(cells, checked)

    def _first_own(self, cells: Sequence[SubmittedCell], copies: Sequence[int]) -> list[int]:
        """Of the copies of one cell, the first that the student changed, or else the first."""
        return sorted(copies, key=lambda at: not self.is_own(cells[at]))[:1]

    def around(self, cells: Sequence[SubmittedCell], at: int) -> list[int]:
        """An answer's cell, with the student's own that stand next to it."""
        found = []
        for above in reversed(range(at)):
            if not self.is_own(cells[above]) or self._is_boundary(cells[above]):
                break
            found.append(above)
        found.append(at)
        for below in range(at + 1, len(cells)):
            if self._is_boundary(cells[below]):
                break
            found.append(below)
        return [number for number in found if self.is_own(cells[number])]

    def retyped(self, cell: SubmittedCell, code: str, may_be_meant: bool) -> str | None:
        """The code that a text cell holds by accident. `code` is that of all the code cells.

        Code that `may_be_meant` as text, to quote it or to switch it off, is run only if an answer
        would be lost without it.
        """
        if cell.id in self.written:
            return None
        source = FENCE.sub("", cell.source)
        if squeezed(source) in self._code:
            return source
        if not self.is_own(cell):
            return None
        if ANSWER_ID.fullmatch(cell.id):
            return source
        try:
            statements = ast.parse(re.sub(r"(?m)^[%!].*", "", source)).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        names = self.assignment.names()
        has_lost_answer = any(defines(source, name) and not defines(code, name) for name in names)
        is_accident = not may_be_meant and any(map(_is_surely_code, statements))
        return source if has_lost_answer or is_accident else None

    def _leading_code(self) -> tuple[str, ...]:
        """The code that every student is given, up to the first answer or the first own data."""
        leading = []
        for cell in self.cells:
            if cell["cell_type"] != "code":
                continue
            if is_tracked(cell) or self.is_per_student(SubmittedCell("code", cell["source"])):
                break
            leading.append(cell["source"])
        return tuple(leading)

    def _is_boundary(self, cell: SubmittedCell) -> bool:
        """Whether it is another answer's cell, or a text of the handout."""
        is_given_text = cell.kind != "code" and not self.is_own(cell)
        return is_given_text or bool(ANSWER_ID.fullmatch(cell.id))

    def _questions_by_place(self) -> dict[int, str]:
        """Each written exercise, at the places from its heading to its answer cell."""
        questions: dict[int, str] = {}
        start = 0
        for place, cell in enumerate(self.cells):
            if has_heading(cell):
                start = place
            if cell["id"] in self.written:
                questions |= dict.fromkeys(range(start, place + 1), cell["id"])
            if is_tracked(cell):
                start = place + 1
        return questions


def layouts(assignment: Assignment) -> list[Layout]:
    """One for each language in which it may have been released; the course's comes first.

    It may also have been released before some exercises were dropped.
    """
    ids = sorted(exercise.id for exercise in assignment.exercises)
    found = []
    for language in dict.fromkeys((assignment.language, *LANGUAGES)):
        released = replace(assignment, language=language)
        if sorted(block.exercise for block in released.blocks if block.exercise) == ids:
            found.append(Layout(released))
    if assignment.uncut:
        found += layouts(assignment.uncut)
    return found


def defines(code: str, name: str) -> bool:
    """Whether the code seems to define that name at its top level. It need not parse."""
    as_function = rf"def +{name} *\("
    as_target = rf"(\w+, *){{0,9}}{name} *(, *\w+ *){{0,9}}="
    return bool(re.search(rf"(?m)^({as_function}|{as_target})", code))


def squeezed(text: str) -> str:
    """The text without its spaces, and without the numbers and points of its headings."""
    return _squeezed_cached(text) if len(text) < LONGEST_CACHED else _squeezed(text)


def _squeezed(text: str) -> str:
    return "".join(NUMBER.sub(r"\1", POINTS.sub(r"\1", text)).split())


_squeezed_cached = lru_cache(maxsize=4096)(_squeezed)  # most of a notebook is the handout


def lines_of(text: str) -> list[str]:
    """Its lines that are not blank, squeezed."""
    return [kept for line in text.split("\n") if (kept := squeezed(line))]


def _self_check(exercise: str) -> str:
    return f'self_check("{exercise}")'


def _lines_in(texts: Iterable[str]) -> set[str]:
    return {line for text in texts for line in lines_of(text)}


def _places_of_lines(cells: Sequence[str]) -> dict[str, int]:
    """For each telling line that only one cell has, that cell's place."""
    counts = Counter(line for text in cells for line in set(lines_of(text)))
    return {
        line: place
        for place, text in enumerate(cells)
        for line in lines_of(text)
        if counts[line] == 1 and len(line) > TELLING
    }


def _is_surely_code(statement: ast.stmt) -> bool:
    """A short sentence may parse too, but not as a definition, an import or a method's call."""
    if isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom):
        return True
    value = getattr(statement, "value", None)
    return isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute)
