"""One thing that a student's code does otherwise than the solution."""

from dataclasses import dataclass

from ....messages.phrases import Message, as_code, say
from ..code.steps import Step

MAX_DETAIL = 80


@dataclass(frozen=True)
class Difference:
    line: str  # the student's
    hint: Message  # speaks only of the student's own code, so it may be shown at once
    answer: Message = ()  # says what the solution does, so it waits for publication


def own(code: str, **details: object) -> Message:
    """Its details must all come from the student's code."""
    return say(f"calls.{code}", **_shortened(details))


def revealed(code: str, **details: object) -> Message:
    return say(f"solution.{code}", **_shortened(details))


def as_written(value: Step) -> str:
    """A constant or a list of constants, as code."""
    values = value.literals or ()
    return repr(list(values) if value.name == "list" else values[0])


def _shortened(details: dict[str, object]) -> dict[str, str]:
    return {name: as_code(str(detail)[:MAX_DETAIL]) for name, detail in details.items()}
