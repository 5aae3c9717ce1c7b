"""A Markdown handout's two editions: with the same data for all, or with each student's own.

The setting `per_student` chooses between them. Lines that belong to only one stand between
`<!-- if per-student -->`, an optional `<!-- else -->`, and `<!-- end if -->`.
"""

import re

from ..errors import UsageError
from ..messages.staff import translate
from .folder import CONFIG, Course

IF, ELSE, END = "if per-student", "else", "end if"
MARKER = re.compile(rf"^[ \t]*<!-- *({IF}|{ELSE}|{END}) *-->[ \t]*$", re.MULTILINE)
MAY_FOLLOW = {END: (IF,), IF: (ELSE, END), ELSE: (END,)}


def edition(text: str, place: str, per_student: bool) -> str:
    """The handout without the other edition's lines, and without the markers."""
    kept = []
    latest, opened_at = END, 0
    for number, line in enumerate(text.split("\n"), 1):
        if marker := MARKER.match(line):
            if marker[1] not in MAY_FOLLOW[latest]:
                raise UsageError(f"{place}:{number}: {translate('editions.misplaced')}")
            latest, opened_at = marker[1], number
        elif latest in (END, IF if per_student else ELSE):
            kept.append(line)
    if latest != END:
        raise UsageError(f"{place}:{opened_at}: {translate('editions.misplaced')}")
    return "\n".join(kept)


def offers_per_student(course: Course, name: str) -> bool:
    """Whether the setting `per_student` changes this assignment. It only reads the handout."""
    handout = course.root / "assignments" / f"{name}.md"
    if not handout.is_file():
        return False
    return IF in MARKER.findall(handout.read_text(encoding="utf-8-sig", errors="replace"))


def refuse_per_student(course: Course, name: str) -> None:
    """Stops if the settings ask for each student's own data, which this assignment lacks."""
    if course.settings.of(name).per_student:
        raise UsageError(translate("editions.not_offered", config=CONFIG, name=name))
