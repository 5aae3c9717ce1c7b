"""Results that a student typed in, that are wrong for their own data, and that a classmate has."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal

from ...judge.results import Result, Status
from ...store.records import AssignmentRecords
from ...store.student_grades import StudentGrade
from .exercise import Pair, SharedWork
from .shingles import MOST_CHARACTERS

FIGURE = re.compile(r"(?<![\w.])\d{1,12}\.\d{1,20}(?![\w.])")
ALIKE_DIGITS = 2  # students' results often agree in so many, which say nothing
LEAST_DIGITS, MOST_DIGITS = 4, 12
MOST_HOLDERS = 3  # a figure that more classmates have is a constant, or the same for everyone


def pasted_figures(
    records: AssignmentRecords, grades: Mapping[str, StudentGrade]
) -> dict[Pair, list[SharedWork]]:
    """For each pair, the exercises in which one of them typed the other's figures."""
    typed = {student: dict(_typed_in(grade.result)) for student, grade in grades.items()}
    wanted = {figure for own in typed.values() for figure in own}
    holders = _holders(records, grades, wanted) if wanted else {}
    evidence: dict[Pair, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for student, own in typed.items():
        for figure, exercise in own.items():
            others = {each for each in holders.get(figure, ()) if each != student}
            if len(others) > MOST_HOLDERS:
                continue
            for other in others:
                if _number(grades[other]) != _number(grades[student]):
                    pair = min(student, other), max(student, other)
                    evidence[pair][exercise] += _surprise(figure)
    return {
        pair: [_shared_work(exercise, weight) for exercise, weight in found.items()]
        for pair, found in evidence.items()
    }


def _number(grade: StudentGrade) -> int | None:
    return grade.result.variant.number if grade.result.variant else None


def _typed_in(result: Result) -> Iterator[tuple[Decimal, str]]:
    """The long figures in wrong answers that depend on the student's data, with their exercises."""
    for verdict in result.exercises:
        if verdict.variant is None or verdict.written or verdict.status is Status.PASSED:
            continue
        for figure in _figures(verdict.answer):
            if _digits(figure) >= LEAST_DIGITS:
                yield figure, verdict.id


def _holders(
    records: AssignmentRecords, grades: Mapping[str, StudentGrade], wanted: set[Decimal]
) -> dict[Decimal, set[str]]:
    """For each wanted figure, whose notebooks hold or show one that rounds to it."""
    lengths = {_digits(figure) for figure in wanted}
    holders = defaultdict(set)
    for student, grade in grades.items():
        assert grade.work and grade.work.attempt
        cells = records.with_cells(grade.work.attempt, grade.result).cells
        for figure in _figures("\n".join(f"{cell.source}\n{cell.output}" for cell in cells)):
            for rounded in wanted.intersection(_rounded(figure, digits) for digits in lengths):
                holders[rounded].add(student)
    return holders


def _figures(text: str) -> set[Decimal]:
    return {_rounded(Decimal(each), MOST_DIGITS) for each in FIGURE.findall(text[:MOST_CHARACTERS])}


def _rounded(figure: Decimal, digits: int) -> Decimal:
    return Decimal(f"{figure:.{digits}g}").normalize()


def _digits(figure: Decimal) -> int:
    return len(figure.as_tuple().digits)


def _surprise(figure: Decimal) -> float:
    """Minus the log of the chance that a classmate's result rounds to it."""
    return (_digits(figure) - ALIKE_DIGITS) * math.log(10)


def _shared_work(exercise: str, evidence: float) -> SharedWork:
    return SharedWork(
        exercise=exercise,
        evidence=evidence,
        is_nearly_whole=False,
        others=0,
        same_mistake=False,
        written=False,
        is_pasted=True,
    )
