"""The number that makes one student's data differ from another's."""

import hashlib
from dataclasses import dataclass

LIMIT = 10**9  # so that it is a valid seed for every generator, even when it is multiplied by four


@dataclass(frozen=True)
class Variant:
    """Which data a notebook was graded on, in an assignment that gives each student their own."""

    salt: str  # with which an id gives its number
    number: int | None = None  # None in a blank result, and if the notebook does not tell
    typed_id: str | None = None  # if the number comes from an id in the notebook, even an empty one
    teachers_number: int | None = None  # only in a blank result


def salt_of(seed: int, assignment: str) -> str:
    """It may be handed out, so it is a digest and not the course's seed itself."""
    return hashlib.sha256(f"variants {seed} {assignment}".encode()).hexdigest()[:8]


def number_for(salt: str, id: str) -> int:
    """Of a student's id or a group's name, whatever its letter case, spaces and leading zeros."""
    typed = "".join(id.casefold().split()).lstrip("0")
    return int(hashlib.sha256(f"{salt}{typed}".encode()).hexdigest(), 16) % LIMIT
