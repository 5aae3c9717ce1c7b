"""Verifying an assignment with per-student data on other numbers than the teacher's."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property

from ...atomic import write_atomically
from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...authoring.shown.parts import are_same, parts_from
from ...compare.matching import AnswerKey, assess
from ...course.assignment import Assignment, load_assignment
from ...course.code import parsed
from ...course.given import declares_given
from ...course.per_student import PerStudent
from ...course.solved.parts import whole_id
from ...course.variant_keys import VariantKeys, variant_keys
from ...course.variant_numbers import LIMIT, number_for
from ...judge.notebook_grader import NotebookGrader
from ...messages.staff import same_language, translate
from ...sandbox.inside.answers import snapshot
from ...sandbox.launcher import Launcher, LaunchError
from .own_values import OwnValues, own_values, values_of
from .reuse import automatic
from .teachers_answers import TeachersAnswers, place_of_block
from .trial import TrialRun

FEW, MANY = 4, 30  # numbers that `release` tries, and that `verify` does
WITH_ALTERNATIVES = 10  # these take several notebooks, so only one number in so many gets them
COMPARED = 2  # numbers whose every variable is compared with the teacher's
MOST_LISTED = 5
ID_LINE = re.compile(
    r"(?im)^(?P<name>\w+) *= *[\"']?\d+[\"']? *#.*\b(your|tu|su) (\w+ )?(number|id|n[uú]mero|matr)"
    r"|^(?P<telling>(student|alumno|estudiante|my|mi)_?(id|num\w*|no)|matr[ií]cula) *= *[\"']?\d"
)


@dataclass
class _Tried:
    """What came of one number."""

    number: int
    faults: list[str] = field(default_factory=list)
    keys: dict[str, AnswerKey] = field(default_factory=dict)
    differing: set[str] = field(default_factory=set)  # ids of answers that are not the teacher's


class NumberTrial:
    """Grades the solution as the work of students who have other numbers."""

    def __init__(
        self, notebook_grader: NotebookGrader, cell: PerStudent, launcher: Launcher, jobs: int
    ) -> None:
        self.notebook_grader, self.cell = notebook_grader, cell
        self.launcher, self.jobs = launcher, jobs
        self.assignment = notebook_grader.assignment
        self.parts = [part for each in automatic(self.assignment) for part in each.judged_parts]
        self.tried: list[_Tried] = []
        # A number that once failed is tried first, so that `release` finds what `verify` did.
        root = notebook_grader.course.root
        self.failed_before = root / ".residuo" / "failed-numbers" / self.assignment.name

    def faults(self, count: int) -> list[str]:
        self._try_up_to(count)
        # A few numbers may give the teacher's answers by chance.
        if not self._varying and not any(each.faults for each in self.tried):
            self._try_up_to(MANY)
        failed = [each for each in self.tried if each.faults]
        if failed:
            numbers = " ".join(str(each.number) for each in failed[:MOST_LISTED])
            write_atomically(self.failed_before, numbers)
        faults = [*self._givens_that_ignore_it(), *self._failures(failed)]
        faults += self._teachers_answers.faults()
        if not faults and not self._varying and not self._has_manual_answers:
            faults.append(f"{self._place}: {translate('numbers.none_varies', name=self.cell.name)}")
        return faults

    def remarks(self) -> Iterator[str]:
        """Of the numbers that `faults` tried."""
        if any(each.faults for each in self.tried):
            return
        if not self._varying and self._has_manual_answers:
            yield f"{self._place}: {translate('numbers.none_automatic', name=self.cell.name)}"
        same = [part for part in self.parts if part.id not in self._varying]
        if functions := [part.id for part in same if part.kind is Kind.FUNCTION]:
            yield f"{self._place}: {translate('numbers.same_functions', ids=', '.join(functions))}"
        for part in self.parts:
            if part in same and part.kind is not Kind.FUNCTION:
                yield f"{part.origin}: {translate('numbers.same', id=part.id)}"
            elif part.kind is Kind.CHOICE:
                yield f"{part.origin}: {translate('numbers.choice_varies', id=part.id)}"
            yield from self._mistakes_that_pass(part)
        yield from self._teachers_answers.remarks()

    def _try_up_to(self, count: int) -> None:
        """The numbers are consecutive, so that they reach every branch of a `number % 3`."""
        first = number_for(self.cell.salt, "verify")
        earlier = self.failed_before.read_text() if self.failed_before.is_file() else ""
        numbers = [*map(int, re.findall(r"\d+", earlier))]
        numbers += [(first + step) % LIMIT for step in range(count)]
        waiting = list(enumerate(dict.fromkeys(numbers)))[len(self.tried) :]
        with ThreadPoolExecutor(self.jobs, initializer=same_language()) as pool:
            self.tried += pool.map(lambda each: self._try(*each), waiting)

    def _try(self, turn: int, number: int) -> _Tried:
        tried = _Tried(number)
        try:
            with variant_keys(self.notebook_grader.key_store, number, self.launcher) as keys:
                for part in self.parts:
                    self._compare(part, keys, tried)
            trial = TrialRun(self.notebook_grader, self.launcher, 1, self._on_number(number))
            tried.faults += map(str, trial.solution_faults())
            if not tried.faults and turn % WITH_ALTERNATIVES == 0:
                tried.faults += trial.alternative_faults(set(map(whole_id, tried.differing)))
        except LaunchError:
            raise
        except Exception as error:  # the course's code may raise anything, and that is the fault
            tried.faults.append(self.assignment.code.explain(error))
        return tried

    def _compare(self, exercise: Exercise, keys: VariantKeys, tried: _Tried) -> None:
        """Notes the exercise's key on this number, and whether its answer is the teacher's."""
        key = teachers = self.notebook_grader.key(exercise)
        own = keys.exercises.own(exercise, teachers)
        if own is not exercise and own.kind is not Kind.FUNCTION:
            if own.mistakes:
                keys.exercises.widen([own])
            key = keys.full_key(own) if own.mistakes else keys.plain_key(own)
        tried.keys[exercise.id] = key
        if own is not exercise and (own.kind is Kind.FUNCTION or _differs(own, teachers, key)):
            tried.differing.add(exercise.id)

    def _on_number(self, number: int) -> Assignment:
        """A suite is loaded again, since the answers to its choices are computed and typed in."""
        if self.assignment.solution_notebook:
            return self.assignment.with_number(number)
        return load_assignment(self.notebook_grader.course, self.assignment.name, number=number)

    def _failures(self, failed: Sequence[_Tried]) -> Iterator[str]:
        name = self.cell.name
        for first in failed[:1]:
            for fault in first.faults:
                yield translate("numbers.fails", fault=fault, name=name, number=first.number)
        if others := ", ".join(str(each.number) for each in failed[1:MOST_LISTED]):
            yield f"{self._place}: {translate('numbers.fails_too', name=name, numbers=others)}"

    def _givens_that_ignore_it(self) -> Iterator[str]:
        for part in filter(declares_given, self.parts):
            keys = [each.keys[part.id] for each in self.tried if part.id in each.keys]
            given = self.notebook_grader.key(part).cases[0]
            for variable in sorted(self._own.names.intersection(given)):
                values = {snapshot(key.cases[0].get(variable)) for key in keys}
                if values == {snapshot(given[variable])}:
                    name = self.cell.name
                    fault = translate("numbers.given_ignores", variable=variable, name=name)
                    yield f"{part.origin}: {part.id}: {fault}"

    def _mistakes_that_pass(self, exercise: Exercise) -> Iterator[str]:
        if exercise.kind is Kind.FUNCTION:
            return
        passing: dict[str, int] = {}
        for each in self.tried:
            key = each.keys[exercise.id]
            for id, results in key.mistakes:
                if id in exercise.mistakes and not assess(key, results).refusals:
                    passing.setdefault(id, each.number)
        for id, number in passing.items():
            name = self.cell.name
            remark = translate("numbers.mistake_passes", mistake=id, name=name, number=number)
            yield f"{exercise.origin}: {remark}"

    @property
    def _varying(self) -> set[str]:
        """The ids of the answers that depend on the number."""
        return {id for each in self.tried for id in each.differing}

    @cached_property
    def _own(self) -> OwnValues:
        numbers = [each.number for each in self.tried if each.keys][:COMPARED]
        assignments = [self.assignment, *map(self._on_number, numbers)]
        teachers, *others = (values_of(self.notebook_grader, a, self.launcher) for a in assignments)
        return own_values(teachers, others)

    @property
    def _teachers_answers(self) -> TeachersAnswers:
        return TeachersAnswers(self.notebook_grader, self._own, self._varying)

    @property
    def _has_manual_answers(self) -> bool:
        """Nothing tells whether these depend on the number."""
        return len(automatic(self.assignment)) < len(self.assignment.exercises)

    @property
    def _place(self) -> str:
        [tagged] = (block for block in self.assignment.blocks if block.is_per_student)
        return place_of_block(self.assignment, tagged)


def _differs(exercise: Exercise, teachers: AnswerKey, own: AnswerKey) -> bool:
    """Whether the right answer on a student's number is wrong on the teacher's."""
    if exercise.kind is Kind.RESULT:
        parts, own_parts = (parts_from(key.rights[0][0]) for key in (teachers, own))
        return not are_same(own_parts, parts, teachers.compare_options.rtol)
    if exercise.kind is Kind.PLOT and exercise.custom_check:  # its key need not hold a drawing
        return snapshot(teachers.cases[0]) != snapshot(own.cases[0])
    return bool(assess(teachers, own.rights[0]).refusals)


def own_number_remarks(assignment: Assignment) -> Iterator[str]:
    """Where a given cell asks for the student's number, and no tag makes her key follow it."""
    code = [block for block in assignment.blocks if block.kind == "code"]
    solutions = [each.cell.source for each in assignment.exercises if each.cell]
    read = set().union(*(parsed(text).needs for text in [*solutions, *(b.source for b in code)]))
    for block in (block for block in code if not block.exercise):
        for found in ID_LINE.finditer(block.source):
            if (name := found["name"] or found["telling"]) in read:
                place = place_of_block(assignment, block)
                yield f"{place}: {translate('numbers.untagged', name=name)}"
