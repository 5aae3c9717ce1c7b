"""Whether the graders of functions hold for other course seeds, without running notebooks."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from joblib import Parallel, delayed

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...compare.matching import assess
from ...course.assignment import Assignment, load_assignment
from ...course.folder import Course
from ...course.keys import hidden_key, outcomes
from .variants import Variant, untold_faults

SEEDS_PER_JOB = 10  # fewer do not pay for starting a process


def sweep(assignment: Assignment, seeds: int, jobs: int) -> list[str]:
    jobs = min(jobs, seeds // SEEDS_PER_JOB)
    if jobs < 2:
        return list(seed_faults(assignment, range(seeds)))
    root, name = assignment.code.root, assignment.name
    shares = Parallel(jobs)(delayed(_share)(root, name, range(i, seeds, jobs)) for i in range(jobs))
    return [fault for share in shares for fault in share]


def _share(root: Path, name: str, seeds: range) -> list[str]:
    return list(seed_faults(load_assignment(Course.open(root), name), seeds))


def seed_faults(assignment: Assignment, seeds: range) -> Iterator[str]:
    functions = [e for e in assignment.exercises if e.kind is Kind.FUNCTION]
    for exercise, seed in product(functions, seeds):
        try:
            with assignment.code.running():
                faults = list(_faults(exercise, seed))
            yield from (f"{fault} (seed {seed})" for fault in faults)
        except Exception as error:
            yield f"{assignment.code.explain(error)} (seed {seed})"


def _faults(exercise: Exercise, seed: int) -> Iterator[str]:
    calls = hidden_key(exercise, seed)
    yield from untold_faults(exercise, calls.untold)
    for code in exercise.solutions + exercise.alternatives:
        finding = assess(calls, outcomes(code, calls.arguments))
        said = "; ".join(repr(vars(refusal)) for refusal in finding.refusals.values())
        if fault := Variant(exercise, code).fault(not said, finding.mistake, said[:200]):
            yield fault
