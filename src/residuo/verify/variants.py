"""The suite's own answers, and what grading must say of each."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..authoring import Exercise
from ..authoring.exercises import Code, Kind
from ..course.assignment import Assignment
from ..judge.keys import build_key, outcomes
from ..judge.matching import assess


@dataclass(frozen=True)
class Variant:
    exercise: Exercise
    code: Code
    mistake: str | None = None

    def fault(self, full_marks: bool, mistake: str | None, said: str = "") -> str | None:
        """What is amiss, given what grading made of this answer."""
        place = f"{self.code.__code__.co_filename}:{self.code.__code__.co_firstlineno}"
        if not self.mistake:
            wrong = f"{self.code.__name__} should earn full marks, but is told: {said or mistake}"
            return None if full_marks else f"{place}: {self.exercise.id}: {wrong}"
        if mistake == self.mistake:
            return None
        found = f"is taken for {mistake}" if mistake else f"is not named. {said}".strip()
        found = "earns full marks" if full_marks else found
        return f"{place}: {self.exercise.id}: {self.mistake} {found}"


def variants(exercise: Exercise) -> list[Variant]:
    """All but the reference."""
    right = [Variant(exercise, code) for code in exercise.solutions[1:] + exercise.alternatives]
    return right + [Variant(exercise, f, m.id) for m in exercise.mistakes.values() for f in m.forms]


def seed_faults(assignment: Assignment, seed: int) -> Iterator[str]:
    """Judges every function's variants on this seed's inputs, without running notebooks."""
    for exercise in assignment.exercises:
        if exercise.kind is not Kind.FUNCTION:
            continue
        try:
            calls = build_key(exercise, seed)
            results = [results for _, results in calls.key.mistakes]
            for variant in variants(exercise):
                got = results.pop(0) if variant.mistake else outcomes(variant.code, calls.arguments)
                finding = assess(calls.key, got)
                said = "; ".join(repr(vars(refusal)) for refusal in finding.refusals.values())
                if fault := variant.fault(not finding.refusals, finding.mistake, said[:200]):
                    yield f"{fault} (seed {seed})"
        except Exception as error:
            yield f"{assignment.code.explain(error)} (seed {seed})"
