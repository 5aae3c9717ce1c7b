"""The number that makes one student's data differ from another's."""

import hashlib

LIMIT = 10**9  # so that it is a valid seed for every generator, even when it is multiplied by four


def salt_of(seed: int, assignment: str) -> str:
    """It may be handed out, so it is a digest and not the course's seed itself."""
    return hashlib.sha256(f"variants {seed} {assignment}".encode()).hexdigest()[:8]


def number_for(salt: str, id: str) -> int:
    """Of a student's id or a group's name, whatever its letter case, spaces and leading zeros."""
    typed = "".join(id.casefold().split()).lstrip("0")
    return int(hashlib.sha256(f"{salt}{typed}".encode()).hexdigest(), 16) % LIMIT
