"""Which grades move when students change section, since each has their current section's dates."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..messages.staff import translate
from .roster import Roster
from .roster_wording import described
from .student_grades import StudentGrade

Grading = Callable[[Roster], Iterable[StudentGrade]]  # the term's grades with these people


def section_moves(before: Roster, after: Roster, grades_with: Grading) -> list[str]:
    """A sentence for each grade that the new sections change, and then what to do about it."""
    people = (replace(each, section=_earlier_section(before, each.ids)) for each in after.people)
    unmoved = Roster(tuple(people))
    if unmoved == after:
        return []
    lines = []
    for old, new in zip(grades_with(unmoved), grades_with(after), strict=True):
        if new.work and (changes := ", ".join(_changes(old, new))):
            who, name = described(new.work.person), new.result.assignment
            lines.append(translate("sections.move", who=who, name=name, changes=changes))
    return [*lines, translate("sections.advice")] if lines else []


def _earlier_section(before: Roster, ids: Iterable[str]) -> str:
    return next(filter(None, (before.person(id).section for id in ids)), "")


def _changes(old: StudentGrade, new: StudentGrade) -> Iterator[str]:
    if old.so_far != new.so_far:
        yield translate("sections.grade", old=_points(old), new=_points(new))
    if old.days_late != new.days_late:
        yield translate("sections.days_late", old=old.days_late, new=new.days_late)
    if old.slip_days != new.slip_days:
        yield translate("sections.slip_days", old=old.slip_days, new=new.slip_days)
    if old.review_reason != new.review_reason:
        yield translate("sections.to_review" if new.review_reason else "sections.from_review")


def _points(grade: StudentGrade) -> str:
    return "–" if grade.so_far is None else f"{grade.so_far:g}"
