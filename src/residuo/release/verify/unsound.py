"""A fault that belongs to one exercise, and ends once a person grades that exercise."""

from dataclasses import dataclass

from ...authoring import Exercise
from ...course.solved.parts import whole_id
from ...messages.phrases import Phrase
from ...messages.staff import translate


@dataclass(frozen=True)
class Unsound:
    """Why one exercise of a solved notebook cannot be graded automatically."""

    exercise: str
    place: str
    reason: Phrase  # of the staff's catalogue, so that it can be stored and read in any language

    @classmethod
    def of(cls, exercise: Exercise, cause: str, **details: object) -> "Unsound":
        texts = tuple((name, str(value)) for name, value in details.items())
        reason = Phrase(f"unsound.{cause}", texts)
        return cls(exercise=whole_id(exercise.id), place=exercise.origin, reason=reason)

    def __str__(self) -> str:
        return f"{self.place}: {translate(self.reason.code, **dict(self.reason.details))}"


Fault = str | Unsound
