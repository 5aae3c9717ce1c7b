"""Someone as a platform describes them, and their role in one of its courses."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

from ...store.facts import Role
from .platform import SPEC

VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
CUSTOM = f"{SPEC}/lti/claim/custom"
CANVAS_PARAMETERS = {
    "canvas_user": "$Canvas.user.id",
    "canvas_sections": "$com.instructure.User.sectionNames",
    "canvas_limited": "$Canvas.course.sectionRestricted",
}
# Canvas calls an assistant an instructor too. A role in the institution or the system is none here.
ROLES = {
    "Instructor#TeachingAssistant": Role.ASSISTANT,
    "TeachingAssistant": Role.ASSISTANT,
    "Instructor": Role.TEACHER,
    "Learner": Role.STUDENT,
}


@dataclass(frozen=True)
class Member:
    """A user of the LMS. Students may be able to edit their name, email and ID number there."""

    subject: str
    name: str = ""
    email: str = ""
    id_number: str = ""
    username: str = ""
    canvas_id: str = ""
    role: Role | None = None
    is_test_student: bool = False  # the one of Canvas's Student View
    sections: tuple[str, ...] = ()
    is_limited: bool = False  # to the students of those sections

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        """From an entry of a list of members."""
        roles = fields.get("roles") or ()
        given, family = _text(fields.get("given_name")), _text(fields.get("family_name"))
        messages = fields.get("message") or [{}]  # what a launch of theirs would say
        custom = messages[0].get(CUSTOM) or {}
        return cls(
            subject=str(fields["user_id"] or ""),
            name=_text(fields.get("name") or f"{given} {family}"),
            email=_text(fields.get("email")).casefold(),
            id_number=_text(fields.get("lis_person_sourcedid")),
            username=_text(fields.get("ext_user_username")),
            role=_role_in_course(roles),
            is_test_student=TEST_USER in roles,
            sections=_names(custom.get("canvas_sections")),
            is_limited=str(custom.get("canvas_limited")).lower() == "true",
        )


def _names(given: object) -> tuple[str, ...]:
    """From a list in JSON. Canvas sends the variable's own name when it has no value for it."""
    try:
        names = json.loads(given) if isinstance(given, str) else given
    except ValueError:
        return ()
    return tuple(filter(None, map(_text, names))) if isinstance(names, list) else ()


def _role_in_course(roles: Collection[str]) -> Role | None:
    short_names = {role.removeprefix(VOCABULARY).lstrip("#/") for role in roles}
    return next((role for name, role in ROLES.items() if name in short_names), None)


def _text(value: object) -> str:
    words = "".join(c if c.isprintable() else " " for c in str(value or "")[:200]).split()
    return " ".join(words)
