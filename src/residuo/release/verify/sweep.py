"""Whether the graders of functions hold for other course seeds, without grading notebooks."""

from collections.abc import Iterator
from pathlib import Path

from joblib import Parallel, delayed

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...compare.matching import assess
from ...course.assignment import Assignment, load_assignment
from ...course.folder import Course
from ...course.keys import hidden_key, outcomes
from ...messages.staff import translate
from .variants import Variant, untold_faults

SEEDS_PER_JOB = 10  # fewer do not pay for starting a process


def sweep(assignment: Assignment, seeds: int, jobs: int) -> list[str]:
    """The faults that show with any of the first `seeds` seeds."""
    jobs = min(jobs, seeds // SEEDS_PER_JOB)
    # For a solved notebook, each process would have to start a sandbox of its own.
    if jobs < 2 or assignment.solution_notebook:
        return list(seed_faults(assignment, range(seeds)))
    root, name = assignment.code.root, assignment.name
    shares = Parallel(jobs)(delayed(_share)(root, name, range(i, seeds, jobs)) for i in range(jobs))
    return [fault for share in shares for fault in share]


def _share(root: Path, name: str, seeds: range) -> list[str]:
    return list(seed_faults(load_assignment(Course.open(root), name), seeds))


def seed_faults(assignment: Assignment, seeds: range) -> Iterator[str]:
    for exercise in assignment.judged_parts:
        if exercise.kind is not Kind.FUNCTION or not seeds:
            continue
        with assignment.code.running(), exercise.runner.session():
            faults = {seed: _faults_or_error(assignment, exercise, seed) for seed in seeds}
        for seed, found in faults.items():
            yield from (translate("verify.with_seed", fault=fault, seed=seed) for fault in found)


def _faults_or_error(assignment: Assignment, exercise: Exercise, seed: int) -> list[str]:
    try:
        return list(_faults(exercise, seed))
    except Exception as error:  # the course's code may raise anything, and that is the fault
        return [assignment.code.explain(error)]


def _faults(exercise: Exercise, seed: int) -> Iterator[str]:
    key = hidden_key(exercise, seed)
    yield from untold_faults(exercise, key.untold)
    for code in exercise.solutions + exercise.alternatives:
        finding = assess(key, outcomes(code, key.arguments))
        refusals = "; ".join(repr(vars(refusal)) for refusal in finding.refusals.values())
        if fault := Variant(exercise, code).fault(not refusals, finding.mistake, refusals[:200]):
            yield fault
