"""Proving follow-through: a mistake or a blank costs its own exercise, and no other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...course.assignment import Assignment
from ...course.notebooks import answer, reference_answers
from ...judge.results import Result, Status
from ...messages.staff import translate, worded
from ...protocol.records import CellRun
from ...sandbox.dependencies import DependencyGraph
from .unsound import Fault, Unsound
from .variants import place_of


@dataclass(frozen=True)
class Reuse:
    """A notebook whose answers call one another, and are right but for these."""

    answers: Mapping[str, str]
    spoilt: tuple[Exercise, ...]
    place: str
    blank: bool

    def faults(self, result: Result) -> Iterator[Fault]:
        ids = {exercise.id: exercise for exercise in self.spoilt}
        how = translate(
            "verify.a_blank" if self.blank else "verify.this_mistake", ids=", ".join(ids)
        )
        for verdict in (verdict for verdict in result.exercises if not verdict.written):
            if verdict.id in ids and self.blank and verdict.score:
                yield self._earned_blank(ids[verdict.id])
            elif verdict.id not in ids and verdict.status is not Status.PASSED:
                said = verdict.crash or worded(verdict.message)
                yield translate(
                    "verify.also_costs", place=self.place, how=how, id=verdict.id, message=said
                )

    def _earned_blank(self, exercise: Exercise) -> Fault:
        if exercise.cell:
            return Unsound.of(exercise, "blank_passes")
        return translate("verify.blank_earns", place=self.place, id=exercise.id)


def automatic(assignment: Assignment) -> list[Exercise]:
    """The exercises that no person has to grade."""
    code = (each for each in assignment.exercises if each.kind is not Kind.WRITTEN)
    return [exercise for exercise in code if not exercise.manual]


def reuses(assignment: Assignment, runs: Mapping[str, CellRun]) -> Iterator[Reuse]:
    """`runs` are those of that notebook when it is all right, by the id of each cell."""
    right = reference_answers(assignment, reusing=True)
    built_on = _built_on(assignment, runs)
    left_blank_together = []
    for exercise in automatic(assignment):
        if exercise in built_on:
            yield from _with_each_mistake(assignment, right, exercise)
        if exercise in built_on or exercise.kind is Kind.PLOT:  # one plot could pass for another
            yield _with_blanks(assignment, right, [exercise])
        else:
            left_blank_together.append(exercise)
    if left_blank_together:
        yield _with_blanks(assignment, right, left_blank_together)


def _built_on(assignment: Assignment, runs: Mapping[str, CellRun]) -> list[Exercise]:
    """The exercises whose results some later answer uses."""
    graph, cell_ids = DependencyGraph(list(runs.values())), list(runs)
    exercises = automatic(assignment)
    found = []
    for at, exercise in enumerate(exercises):
        made = *exercise.names, *(exercise.cell.others if exercise.cell else ())
        reached = {cell_ids[place.cell] for place in graph.downstream(made)}
        if any(f"{later.id}-answer" in reached for later in exercises[at + 1 :]):
            found.append(exercise)
    return found


def _with_each_mistake(
    assignment: Assignment, right: Mapping[str, str], exercise: Exercise
) -> Iterator[Reuse]:
    for mistake in exercise.mistakes.values():
        code = mistake.forms[0]
        answers = {**right, exercise.id: answer(assignment, exercise, code, reusing=True)}
        yield Reuse(answers=answers, spoilt=(exercise,), place=place_of(code), blank=False)


def _with_blanks(
    assignment: Assignment, right: Mapping[str, str], exercises: Sequence[Exercise]
) -> Reuse:
    ids = {exercise.id for exercise in exercises}
    answers = {id: code for id, code in right.items() if id not in ids}
    is_one_cell = len(exercises) == 1 and assignment.solution_notebook
    place = exercises[0].origin if is_one_cell else assignment.place
    return Reuse(answers=answers, spoilt=tuple(exercises), place=place, blank=True)
