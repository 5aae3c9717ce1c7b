"""A student's grade for the term: weighted, with the lowest dropped, on the course's scale."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from ..course.folder import Settings
from ..judge.results import State
from ..text.numbers import cents, exact
from .bonus import full_scale
from .policy import Policy
from .schedule import Schedule
from .student_grades import StudentGrade

DEFAULT_SCALE = 100
Grades = Mapping[str, StudentGrade]  # one student's, by assignment


@dataclass(frozen=True)
class TermGrade:
    """One student's. Neither of its grades exists while an assignment lacks a weight."""

    total: float | None  # of the points, with nothing weighted or dropped
    maximum: float
    grade: float | None  # once nothing that counts waits or may still come
    so_far: float | None  # without the work that does
    waiting: list[str]  # for a person, or for work that is not yet due
    missing: list[str]
    excused: list[str]
    dropped: list[str]  # from the grade so far
    counted: list[str]  # in the grade so far


def wants_grade(settings: Settings) -> bool:
    weighted = any(own.weight is not None for own in settings.assignments.values())
    return weighted or bool(settings.drop_lowest or settings.scale)


def has_weights(settings: Settings) -> bool:
    """A weight of 0 only leaves its assignment out, so the others may still go by their points."""
    return any(own.weight for own in settings.assignments.values())


def lacking_weight(settings: Settings, names: Collection[str]) -> list[str]:
    return [name for name in names if has_weights(settings) and settings.of(name).weight is None]


def has_time_left(schedule: Schedule, policy: Policy, now: datetime) -> bool:
    """Whether the work is not yet due. With no deadline, it is due once it has opened."""
    dates = schedule.dates
    end = schedule.ends or (dates.due + policy.grace if dates.due else dates.closes or dates.opens)
    return end is not None and now.replace(microsecond=0) <= end


def term_grade(student_grades: Grades, settings: Settings, not_due: Collection[str]) -> TermGrade:
    """Work that was not submitted counts as zero, unless its assignment is among the `not_due`."""
    required = {name: each for name, each in student_grades.items() if not each.excused}
    missing = [name for name, each in required.items() if each.state is State.NOT_SUBMITTED]
    waiting = _waiting(required, settings, [name for name in missing if name in not_due])
    weights = {} if lacking_weight(settings, student_grades) else _weights(required, settings)
    settled = {name: weight for name, weight in weights.items() if name not in waiting}
    dropped = _lowest(required, settled, settings.drop_lowest)
    counted = {name: weight for name, weight in settled.items() if name not in dropped}
    so_far = _mean(required, counted, settings.scale or DEFAULT_SCALE)
    return TermGrade(
        total=_total(required),
        maximum=cents(sum(each.maximum for each in required.values())),
        grade=so_far if _is_final(required, weights, waiting) else None,
        so_far=so_far,
        waiting=waiting,
        missing=missing,
        excused=[name for name in student_grades if name not in required],
        dropped=dropped,
        counted=list(counted),
    )


def _waiting(student_grades: Grades, settings: Settings, to_come: list[str]) -> list[str]:
    """The work that waits for a person, and that which may still come and would count."""
    unscored = [name for name, each in student_grades.items() if each.waiting]
    return unscored + [name for name in to_come if settings.of(name).weight != 0]


def _weights(student_grades: Grades, settings: Settings) -> dict[str, Decimal]:
    """Of the assignments that count. One that has no weight of its own weighs its points."""
    weights = {}
    for name, each in student_grades.items():
        points, given = full_scale(each.result), settings.of(name).weight
        if points and given != 0:
            weights[name] = exact(given or points)
    return weights


def _total(student_grades: Grades) -> float | None:
    earned = [each.grade for each in student_grades.values() if each.grade is not None]
    waits = any(each.waiting for each in student_grades.values())
    return cents(sum(earned)) if earned and not waits else None


def _is_final(student_grades: Grades, weights: Mapping[str, Decimal], waiting: list[str]) -> bool:
    """Someone who has no grade in any assignment has none for the term, and not a zero."""
    has_any = any(each.grade is not None for each in student_grades.values())
    return has_any and weights.keys().isdisjoint(waiting)


def _share(student_grade: StudentGrade) -> Decimal:
    """Bonus points may take it above 1."""
    return exact(student_grade.grade or 0) / exact(full_scale(student_grade.result))


def _lowest(student_grades: Grades, weights: Mapping[str, Decimal], most: int) -> list[str]:
    """The heavier goes first among equals, and one always stays. A bonus is never dropped."""
    names = [name for name in weights if student_grades[name].maximum]
    names.sort(key=lambda name: (_share(student_grades[name]), -weights[name]))
    return names[:-1][:most]


def _mean(student_grades: Grades, weights: Mapping[str, Decimal], scale: float) -> float | None:
    """An assignment that has only bonus exercises adds to it, and never lowers it."""
    whole = sum(weight for name, weight in weights.items() if student_grades[name].maximum)
    if not whole:
        return None
    mean = Decimal(sum(_share(student_grades[name]) * weights[name] for name in weights)) / whole
    # Twelve digits undo the error of a division that has no end, so that a half rounds up.
    return cents(float(mean * exact(scale)))
