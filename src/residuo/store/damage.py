"""What a run records when the store had lost the file that it was to grade."""

from dataclasses import replace

from ..judge.results import Result
from ..messages.phrases import Message

DAMAGED = "damaged"  # the code of an `Unreadable` that is our fault, and not the student's


def damage_note(result: Result) -> Message | None:
    """The note that names the lost file, if the result has one."""
    for note in result.notes:
        if any(phrase.code == f"unreadable-{DAMAGED}" for phrase in note):
            return note
    return None


def despite_damage(result: Result, earlier: Result | None) -> Result:
    """The attempt's earlier result, if it is for the same points, so that no grade moves.

    Either way the result says which file is lost, and is tried again by the next grading.
    """
    if earlier is None or _points(earlier) != _points(result):
        return replace(result, retry=True)
    notes = [note for note in earlier.notes if note != damage_note(earlier)]
    return replace(earlier, notes=(*notes, *result.notes), retry=True)


def _points(result: Result) -> list[tuple[str, float]]:
    return [(verdict.id, verdict.max_score) for verdict in result.exercises]
