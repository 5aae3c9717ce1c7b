"""Proving follow-through: a slip or a blank costs its own exercise, and no other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...course.assignment import Assignment
from ...course.notebooks import answer, reference_answers
from ...judge.results import Result, Status
from ...messages import wording
from ...protocol.records import CellRun
from ...sandbox.dependencies import DependencyGraph
from .variants import place_of


@dataclass(frozen=True)
class Reuse:
    """A notebook whose answers call one another, and are right but for these."""

    answers: Mapping[str, str]
    spoilt: tuple[Exercise, ...]
    place: str
    blank: bool

    def faults(self, result: Result) -> Iterator[str]:
        ids = [exercise.id for exercise in self.spoilt]
        how = f"{'a blank' if self.blank else 'this mistake in'} {', '.join(ids)}"
        for verdict in (verdict for verdict in result.exercises if not verdict.written):
            if verdict.id in ids and self.blank and verdict.score:
                yield f"{self.place}: {verdict.id} earns points though the student leaves it blank"
            elif verdict.id not in ids and verdict.status is not Status.PASSED:
                said = verdict.crash or wording("en")(verdict.message)
                yield f"{self.place}: {how} also costs {verdict.id}: {said}"


def reuses(assignment: Assignment, runs: Mapping[str, CellRun]) -> Iterator[Reuse]:
    """`runs` are those of that notebook when it is all right, by the id of each cell."""
    right, ids = reference_answers(assignment, reusing=True), list(runs)
    automatic = [e for e in assignment.exercises if e.kind is not Kind.WRITTEN]
    graph = DependencyGraph(list(runs.values()))
    statement, leaves = assignment.place, []

    def blank(*exercises: Exercise) -> Reuse:
        answers = {id: code for id, code in right.items() if all(id != e.id for e in exercises)}
        is_marked = exercises[0].cell and not exercises[1:]
        return Reuse(answers, exercises, exercises[0].origin if is_marked else statement, True)

    for at, exercise in enumerate(automatic):
        made = *exercise.names, *(exercise.cell.others if exercise.cell else ())
        reached = {ids[place.cell] for place in graph.downstream(made)}
        if any(f"{later.id}-answer" in reached for later in automatic[at + 1 :]):
            for code in (mistake.forms[0] for mistake in exercise.mistakes.values()):
                wrong = {exercise.id: answer(assignment, exercise, code, reusing=True)}
                yield Reuse(right | wrong, (exercise,), place_of(code), False)
        elif exercise.kind is not Kind.PLOT:  # one plot could pass for another
            leaves.append(exercise)
            continue
        yield blank(exercise)
    yield from [blank(*leaves)] if leaves else []
