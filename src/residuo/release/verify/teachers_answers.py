"""Solutions that hold what is right on the teacher's number, and would fail students on theirs.

Such a solution runs on every number, and gives the same key for each. So it is told by how it is
written: it types a figure of the teacher's run, or answers a question about data without them.
"""

import ast
import inspect
import linecache
import re
from collections.abc import Collection, Iterator
from decimal import Decimal

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...course.assignment import Assignment
from ...course.code import parsed, words_of
from ...course.handout import HEADING, Block
from ...course.solutions import Solution
from ...judge.notebook_grader import NotebookGrader
from ...messages.places import cell_place
from ...messages.staff import translate
from .own_values import FIGURE, OwnValues, figures_in
from .reuse import automatic

VOUCHED_FOR = re.compile(r"(?i)#.*\b(same for everyone|igual para todos)\b")
THE_DATA = re.compile(
    r"(?i)\b(your|the|these|this|which|tus?|sus?|el|los|las?|est[aeo]s?|qué) (\w+ )?"
    r"(data|sample|mean|median|group|slope|coefficient|correlation|residual|p.value|interval|plot"
    r"|histogram|result|table|dato|muestra|media|mediana|grupo|pendiente|coeficiente|correlación"
    r"|residuo|valor.p|intervalo|gráfic[ao]|histograma|resultado|tabla)s?\b"
    r"|\b(your|tus?) (model|test|prueba)"
)
CONCLUSION = re.compile(r"(?i)\b(reject|significan|rechaz|significativ)")
PRECISE = 3  # significant digits, with which two figures seldom agree by chance
OF_EVERY_COURSE = {1.96, 1.645, 2.576, 0.975, 0.995}


class TeachersAnswers:
    """Reads each solution beside what changes with the number. `varying` holds exercises' ids."""

    def __init__(
        self, notebook_grader: NotebookGrader, own: OwnValues, varying: Collection[str]
    ) -> None:
        self.notebook_grader, self.own, self.varying = notebook_grader, own, varying
        self.assignment = notebook_grader.assignment
        given = [block for block in self.assignment.blocks if not block.exercise]
        self.in_handout = figures_in("\n".join(block.source for block in given))
        code = (block.source for block in given if block.kind == "code")
        self.in_given_code = figures_in("\n".join(code))

    def faults(self) -> Iterator[str]:
        for exercise in automatic(self.assignment):
            for part in exercise.judged_parts:
                solution = self.notebook_grader.solution(part)
                if not _is_vouched_for(exercise, solution) and (fault := self._of(part, solution)):
                    yield f"{part.origin}: {fault}"

    def remarks(self) -> Iterator[str]:
        """The figures in the handout's text that only the teacher's data give."""
        for block in (block for block in self.assignment.blocks if block.kind != "code"):
            for figure in filter(self._is_teachers, FIGURE.findall(block.source)):
                remark = translate("numbers.in_text", figure=figure)
                yield f"{place_of_block(self.assignment, block)}: {remark}"

    def _of(self, exercise: Exercise, solution: Solution) -> str | None:
        if exercise.kind is Kind.FUNCTION:
            return None
        for figure in FIGURE.findall(_without_comments(solution)):
            if self._is_teachers(figure):
                return translate("numbers.typed_figure", id=exercise.id, figure=figure)
        if exercise.id in self.varying or exercise.kind is Kind.PLOT:
            return None
        if self._ignores_the_data(exercise, solution) and self._needs_them(exercise, solution):
            return translate("numbers.typed_answer", id=exercise.id)
        return None

    def _is_teachers(self, figure: str) -> bool:
        """Whether it is a figure of the teacher's run alone, rounded or not."""
        _, digits, exponent = Decimal(figure).normalize().as_tuple()
        value = float(figure)
        if len(digits) < PRECISE or value.is_integer():
            return False
        if value in OF_EVERY_COURSE | self.in_given_code:
            return False
        own = self.own.held | self.own.shown
        return any(round(each, -int(exponent)) == value for each in own)

    def _ignores_the_data(self, exercise: Exercise, solution: Solution) -> bool:
        if not exercise.cell:
            return self.own.names.isdisjoint(inspect.signature(exercise.solutions[0]).parameters)
        # Such as `random_state=0`, where the task asks for the student's number.
        cell = self.assignment.per_student
        is_asked_for = cell is not None and f"`{cell.name}`" in _own_task(solution)
        is_unread = self.own.names.isdisjoint(parsed(solution.code).inputs)
        return solution.is_typed or (is_asked_for and is_unread)

    def _needs_them(self, exercise: Exercise, solution: Solution) -> bool:
        """Whether the answer, or else its task, shows that it is about the student's data."""
        answer = repr(self.notebook_grader.key(exercise).rights[0][0])
        task = _own_task(solution)
        figures = figures_in(_without_comments(solution) if exercise.cell else answer)
        if figures and exercise.kind is not Kind.CHOICE:
            if not figures.isdisjoint(self.own.held):
                return True
            if figures <= self.in_handout:
                return False  # such as the size of the sample
        elif CONCLUSION.search(task) and not re.fullmatch(r"'\w'", answer):
            return True
        code = re.sub(r"""(["']).*?\1""", "", " ".join(re.findall(r"`[^`]+`", task)))
        return bool(THE_DATA.search(task) or words_of(code) & self.own.names)


def place_of_block(assignment: Assignment, block: Block) -> str:
    return cell_place(assignment.place, block.cell) if block.cell else assignment.place


def _without_comments(solution: Solution) -> str:
    return "\n".join(map(ast.unparse, parsed(solution.code).statements))


def _own_task(solution: Solution) -> str:
    """From its last heading on, since the text before a first exercise describes the data."""
    return HEADING.split(solution.task)[-1]


def _is_vouched_for(exercise: Exercise, solution: Solution) -> bool:
    """Whether a comment in its cell, or where it is declared, says that it holds for everyone."""
    file, _, line = exercise.origin.rpartition(":")
    if exercise.cell or not line.isdecimal():
        return bool(VOUCHED_FOR.search(solution.code))
    linecache.checkcache(file)
    return bool(VOUCHED_FOR.search(linecache.getline(file, int(line))))
