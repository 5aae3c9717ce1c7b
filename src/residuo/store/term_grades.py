"""A student's grade for the term: weighted, with the lowest dropped, on the course's scale."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from ..course.folder import CONFIG, Settings
from ..errors import UsageError
from ..judge.results import State
from ..messages.staff import translate
from ..text.numbers import cents, exact
from .student_grades import StudentGrade

DEFAULT_SCALE = 100


@dataclass(frozen=True)
class TermGrade:
    total: float | None  # of the points, with nothing weighted or dropped
    maximum: float
    grade: float | None
    waiting: list[str]
    missing: list[str]
    excused: list[str]
    dropped: list[str]


def wants_grade(settings: Settings) -> bool:
    weighted = any(own.weight is not None for own in settings.assignments.values())
    return weighted or bool(settings.drop_lowest or settings.scale)


def weights(settings: Settings, maxima: Mapping[str, float]) -> dict[str, float]:
    """Each assignment weighs its points, unless the settings weigh them all."""
    given = {name: weight for name in maxima if (weight := settings.of(name).weight) is not None}
    if all(own.weight is None for own in settings.assignments.values()):
        return dict(maxima)
    if lacking := [name for name in maxima if name not in given]:
        raise UsageError(translate("export.no_weight", file=CONFIG, names=", ".join(lacking)))
    return given


def term_grade(
    student_grades: Mapping[str, StudentGrade],
    weight: Mapping[str, float],
    settings: Settings,
    now: datetime,
) -> TermGrade:
    """Work that was not handed in counts as zero, but only once it is due."""
    excused = [name for name, each in student_grades.items() if each.excused]
    counted = {name: each for name, each in student_grades.items() if not each.excused}
    missing = [name for name, each in counted.items() if each.state is State.NOT_SUBMITTED]
    waiting = [name for name, each in counted.items() if each.waiting]
    earned = [each.grade for each in counted.values() if each.grade is not None]
    total = cents(sum(earned)) if earned and not waiting else None
    maximum = cents(sum(each.maximum for each in counted.values()))
    shares = {
        name: exact(each.grade or 0) / exact(each.maximum)
        for name, each in counted.items()
        if weight[name] and each.maximum
    }
    if wants_grade(settings):
        waiting += [name for name in missing if name in shares and (counted[name].due or now) > now]
    if not earned or not shares or shares.keys() & waiting:
        return TermGrade(total, maximum, None, waiting, missing, excused, [])
    lowest = sorted(shares, key=lambda name: (shares[name], -weight[name]))
    dropped = lowest[: min(settings.drop_lowest, len(lowest) - 1)]
    kept = {name: exact(weight[name]) for name in shares if name not in dropped}
    mean = Decimal(sum(shares[name] * kept[name] for name in kept)) / sum(kept.values())
    # Twelve digits undo the error of a division that has no end, so that a half rounds up.
    grade = cents(float(mean * exact(settings.scale or DEFAULT_SCALE)))
    return TermGrade(total, maximum, grade, waiting, missing, excused, dropped)
