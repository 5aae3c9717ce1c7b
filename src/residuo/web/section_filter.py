"""The section to which staff have narrowed their lists. It is remembered from page to page.

Only what a view passes through `listed` or `is_listed` is narrowed, and its page then shows the
filter. So whatever acts on the whole class, as publishing and exporting do, is never narrowed.
"""

from typing import NamedTuple

from flask import g, request, session

from ..server.grade_cache import GradeCache
from ..server.progress import students_waiting
from ..server.section_grades import SectionGrades
from ..store.people import Person
from ..text.names import section_key
from .context import service


class SectionFilter(NamedTuple):
    """What site.html shows of it."""

    choices: list[str]
    chosen: str | None  # empty for the students who have no section
    waiting_elsewhere: int


def listed(grade_cache: GradeCache) -> GradeCache:
    """The part of an assignment that is in the chosen section, for a list or a count."""
    chosen = chosen_section()
    if chosen is None:
        return grade_cache
    narrowed = SectionGrades(grade_cache, [chosen])
    g.setdefault("narrowed", {})[grade_cache.name] = narrowed
    return narrowed


def is_listed(person: Person) -> bool:
    """Whether the visitor may see this student, and they are in the chosen section."""
    chosen = chosen_section()
    may_see = not g.own_sections or person.is_in(g.own_sections)
    return may_see and (chosen is None or person.is_in([chosen]))


def chosen_section() -> str | None:
    """None for all of them, also if the one that was chosen is no more."""
    if "section_choices" not in g:
        g.section_choices = _choices()
    chosen = session.get("section")
    return chosen if chosen in g.section_choices else None


def section_filter() -> SectionFilter | None:
    """None unless the view has asked for the chosen section, and there are some to choose from."""
    if not g.get("section_choices") or request.method != "GET":
        return None
    waiting = sum(
        len(students_waiting(each.wider) - students_waiting(each))
        for each in g.get("narrowed", {}).values()
    )
    return SectionFilter(g.section_choices, chosen_section(), waiting)


def _choices() -> list[str]:
    roster = service.course_state.term.roster
    if g.own_sections:
        own = set(map(section_key, g.own_sections))
        choices = [name for name in roster.sections if section_key(name) in own]
    else:
        has_others = any(not person.section for person in roster.people if not person.dropped)
        choices = [*roster.sections, ""] if has_others else roster.sections
    return choices if len(choices) > 1 else []
