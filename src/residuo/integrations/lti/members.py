"""Someone as a platform describes them, and their role in one of its courses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from ...store.facts import Role

VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# Canvas calls an assistant an instructor too. A role in the institution or the system is none here.
ROLES = {
    "Instructor#TeachingAssistant": Role.ASSISTANT,
    "TeachingAssistant": Role.ASSISTANT,
    "Instructor": Role.TEACHER,
    "Learner": Role.STUDENT,
}


@dataclass(frozen=True)
class Member:
    subject: str
    name: str = ""
    email: str = ""
    ids: tuple[str, ...] = ()  # that the institution gave them
    role: Role | None = None
    canvas: str = ""  # their number there

    @classmethod
    def read(
        cls, subject: object, said: Mapping[str, Any], roles: Iterable[str], *ids: object
    ) -> Self:
        parts = (
            said.get("name") or f"{said.get('given_name') or ''} {said.get('family_name') or ''}"
        )
        own = {role.removeprefix(VOCABULARY).lstrip("#/") for role in roles}
        return cls(
            str(subject or ""),
            _text(parts),
            _text(said.get("email")).casefold(),
            tuple(filter(None, map(_text, ids))),
            next((role for name, role in ROLES.items() if name in own), None),
        )


def _text(value: object) -> str:
    words = "".join(c if c.isprintable() else " " for c in str(value or "")[:200]).split()
    return " ".join(words)
