"""Measures the graders against mistakes that nobody listed.

    python -m benchmarks.mutants [--seed N] [ASSIGNMENT...]

Each function that students write is mutated and graded as an answer. A mutant that keeps full marks
is compared with the reference on independent inputs. docs/reference/graders.md has the figures.
"""

import argparse
import resource
import signal
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.mutation import Mutant, mutants
from benchmarks.mutation_accepted import ACCEPTED
from benchmarks.mutation_inputs import arguments
from residuo.authoring.exercises import Code, Exercise, Kind
from residuo.compare.matching import assess
from residuo.course.assignment import Assignment, load_assignment
from residuo.course.folder import Course
from residuo.course.keys import build_key, outcomes
from residuo.course.snippets import Snippet
from residuo.protocol.encoding import encode
from residuo.protocol.projections import Model
from residuo.protocol.records import Raised

PROBES = 60
CPU_SECONDS = 5
MEMORY = 4_000_000_000


class Fate(StrEnum):
    CRASHES = "lose points: an error on every input, or no end"
    CAUGHT = "lose points: a wrong result"
    EQUIVALENT = "keep full marks, and behave like the reference"
    ACCEPTED = "keep full marks, and differ in a way that is accepted on purpose"
    ESCAPED = "keep full marks, and should not"
    GRADER_ERROR = "break the check"


class Endless(BaseException):
    """Not an `Exception`, so that nothing takes it for the mutant's own error."""


class Trial:
    def __init__(self, assignment: Assignment, exercise: Exercise, seed: int) -> None:
        self.exercise, self.key = exercise, build_key(exercise, seed)
        reasons = ACCEPTED.get(f"{assignment.name}/{exercise.id}", {})
        self.accepted = {line: reason for reason, lines in reasons.items() for line in lines}
        self.source = Snippet(assignment.code, exercise.solutions[0], "answer").text

    def fate(self, mutant: Mutant) -> Fate:
        scope: dict[str, Any] = {}
        try:
            with _bounded():
                exec(mutant.source, scope)
                results = outcomes(scope["answer"], self.key.arguments)
        except (Endless, Exception):
            return Fate.CRASHES
        if all(isinstance(result, Raised) for result in results):
            return Fate.CRASHES
        try:
            if assess(replace(self.key, mistakes=()), results).refusals:
                return Fate.CAUGHT
        except Exception:
            return Fate.GRADER_ERROR
        if self._behaves_the_same(scope["answer"]):
            return Fate.EQUIVALENT
        return Fate.ACCEPTED if mutant.change in self.accepted else Fate.ESCAPED

    def _behaves_the_same(self, code: Code) -> bool:
        try:
            with _bounded():
                return all(
                    identical(outcomes(code, [case])[0], right) for case, right in self._probes
                )
        except Endless:
            return False

    @cached_property
    def _probes(self) -> list[tuple[str, Any]]:
        rng, solution = np.random.default_rng(0), self.exercise.solutions[0]
        cases = [encode(arguments(solution, rng)) for _ in range(PROBES)]
        cases += self.key.arguments
        probes = zip(cases, outcomes(solution, cases), strict=True)
        valid = [(case, right) for case, right in probes if not isinstance(right, Raised)]
        if len(valid) < PROBES:
            raise ValueError(f"{solution.__name__} refuses too many of the independent inputs")
        return valid


def identical(a: Any, b: Any) -> bool:
    """Equal but for floating-point noise: far stricter than grading, and not by its code."""
    if isinstance(b, Model):
        return isinstance(a, Model) and identical(vars(a), vars(b))
    if isinstance(b, pd.DataFrame | pd.Series):
        return type(a) is type(b) and a.equals(b)
    if isinstance(b, dict):
        return type(a) is dict and a.keys() == b.keys() and all(identical(a[k], b[k]) for k in b)
    if isinstance(b, tuple | list):
        return isinstance(a, tuple | list) and len(a) == len(b) and all(map(identical, a, b))
    if isinstance(b, np.ndarray | float | int) and isinstance(a, np.ndarray | float | int):
        noise = 1e-12 * np.abs(np.nan_to_num(b, posinf=0, neginf=0)).max(initial=1)
        return np.shape(a) == np.shape(b) and np.allclose(a, b, 1e-7, noise, equal_nan=True)
    return type(a) is type(b) and a == b


@contextmanager
def _bounded() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise Endless

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def measure(course: Course, names: Sequence[str], seed: int) -> Counter[Fate]:
    """Prints each mutant that does not lose points."""
    fates: Counter[Fate] = Counter()
    for name in names:
        assignment = load_assignment(course, name)
        for exercise in (e for e in assignment.exercises if e.kind is Kind.FUNCTION):
            trial = Trial(assignment, exercise, seed)
            for mutant in mutants(trial.source):
                fates[fate := trial.fate(mutant)] += 1
                if fate not in (Fate.CRASHES, Fate.CAUGHT):
                    reason = f"  ({trial.accepted[mutant.change]})" if fate is Fate.ACCEPTED else ""
                    print(f"{fate.name} {name}/{exercise.id}: {mutant.change}{reason}", flush=True)
    return fates


def main() -> None:
    course = Course.open(Path(__file__).parents[1])
    parser = argparse.ArgumentParser(description="Grade mechanical mutants of reference/.")
    parser.add_argument("assignments", nargs="*", default=course.assignments)
    parser.add_argument("--seed", type=int, default=course.settings.seed)
    options = parser.parse_args()
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if not 0 <= soft <= MEMORY:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, hard))
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        fates = measure(course, options.assignments, options.seed)
    print(f"{fates.total():6} mutants", *(f"{fates[fate]:6} {fate}" for fate in Fate), sep="\n")
    sys.exit(bool(fates[Fate.ESCAPED] or fates[Fate.GRADER_ERROR]))


if __name__ == "__main__":
    main()
