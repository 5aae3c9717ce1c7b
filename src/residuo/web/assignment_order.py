"""The order in which the site lists assignments: by date, and then by title."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from ..server.grade_cache import GradeCache
from ..server.section_grades import SectionGrades
from ..store.policy import Dates
from ..store.schedule import section_dates
from ..submissions.on_site import SubmissionWindow
from ..text.names import natural_order
from .submitting import my_window

UNDATED = datetime.max.replace(tzinfo=UTC)


class OwnAssignment(NamedTuple):
    grade_cache: GradeCache
    state: SubmissionWindow


def in_class_order(grade_caches: Iterable[GradeCache]) -> list[GradeCache]:
    return sorted(grade_caches, key=lambda each: _order(class_dates(each), each))


def own_assignments(grade_caches: Iterable[GradeCache]) -> list[OwnAssignment]:
    """Those that the visiting student may know of, by their own dates."""
    every = (OwnAssignment(each, my_window(each)) for each in grade_caches)
    listed = (own for own in every if own.state.is_listed)
    return sorted(listed, key=lambda own: _order(own.state.schedule.dates, own.grade_cache))


def class_dates(grade_cache: GradeCache) -> Dates:
    """On the course's clock. If only sections have a deadline, those of the first to have it.

    Staff who are looking at one section get that section's.
    """
    records, policy = grade_cache.records, grade_cache.term.policy(grade_cache.records)
    of_class, *of_sections = (section_dates(records, policy, s) for s in ("", *policy.sections))
    first = min(of_sections, key=lambda dates: dates.deadline or UNDATED, default=of_class)
    dates = of_class if of_class.deadline else first
    if isinstance(grade_cache, SectionGrades) and len(grade_cache.sections) == 1:
        dates = section_dates(records, policy, *grade_cache.sections)
    return Dates(*(moment and moment.astimezone(policy.zone or UTC) for moment in dates))


def _order(dates: Dates, grade_cache: GradeCache) -> tuple[datetime, str]:
    return dates.deadline or dates.opens or UNDATED, natural_order(grade_cache.title)
