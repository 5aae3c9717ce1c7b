"""The suite's own answers, and what grading must say of each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...authoring import Exercise
from ...authoring.exercises import Code
from ...messages.staff import translate


@dataclass(frozen=True)
class Variant:
    """One solution or alternative, which must pass, or one form of a mistake, which must not."""

    exercise: Exercise
    code: Code | str  # the latter is the source of an `# alternative:` cell
    mistake: str | None = None

    def fault(self, full_marks: bool, mistake: str | None, said: str = "") -> str | None:
        """What is amiss, given what grading made of this answer."""
        if isinstance(self.code, str):
            place, name = self.exercise.origin, translate("verify.alternative")
        elif self.code is self.exercise.solutions[0] and (
            self.exercise.cell or self.exercise.options
        ):
            place, name = self.exercise.origin, translate("verify.solution")
        else:
            place, name = place_of(self.code), self.code.__name__
        if not self.mistake:
            wrong = translate("verify.not_full", name=name, message=said or mistake)
            return None if full_marks else f"{place}: {self.exercise.id}: {wrong}"
        if mistake == self.mistake:
            return None
        found = (
            translate("verify.taken_for", mistake=mistake)
            if mistake
            else translate("verify.unnamed", message=said).strip()
        )
        found = translate("verify.full") if full_marks else found
        return f"{place}: {self.exercise.id}: {self.mistake} {found}"


def place_of(code: Code) -> str:
    return f"{code.__code__.co_filename}:{code.__code__.co_firstlineno}"


def variants(exercise: Exercise) -> list[Variant]:
    """All but the reference."""
    right = [Variant(exercise, code) for code in exercise.solutions[1:] + exercise.alternatives]
    if exercise.cell:
        right += [Variant(exercise, code) for code in exercise.cell.alternatives]
    return right + [Variant(exercise, f, m.id) for m in exercise.mistakes.values() for f in m.forms]


def untold_faults(exercise: Exercise, untold: Iterable[str]) -> Iterator[str]:
    for id in untold:
        yield translate(
            "verify.untold", place=exercise.mistakes[id].origin, id=exercise.id, mistake=id
        )
