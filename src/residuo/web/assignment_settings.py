"""The form for an assignment's settings, which reads and writes the settings file."""

from collections.abc import Mapping

from ..server.grade_cache import GradeCache
from ..server.settings import change_settings
from ..store.facts import DueDate, Source
from ..text.numbers import exact
from .context import said, service
from .dates import date_changes, date_fields
from .setting_fields import as_typed, edited_fields, typed_amount, typed_count

# For each field that is a choice: what each option sets. None leaves the default.
CHOICES: dict[str, dict[str, object]] = {
    "groups": {"": None, "yes": True, "no": False},
    "counts": {"last": None, "best": "best"},
    "feedback": {"verdicts": None, "none": "none"},
    "per_student": {"no": None, "yes": True},
}
MOST_ATTEMPTS = 9999


def assignment_fields(grade_cache: GradeCache) -> dict[str, str]:
    """What each field holds when the page is loaded."""
    policy = grade_cache.term.policy(grade_cache.records)
    own = grade_cache.term.course.settings.of(grade_cache.name)
    return date_fields(grade_cache) | {
        "penalty": as_typed(policy.per_day * 100),
        "grace": as_typed(policy.grace.total_seconds() / 60),
        "attempts": as_typed(own.attempts),
        "minutes": as_typed(own.minutes),
        "groups": next(text for text, value in CHOICES["groups"].items() if value is own.groups),
        "counts": own.counts,
        "feedback": own.feedback,
        "per_student": "yes" if own.per_student else "no",
    }


def save_assignment_settings(grade_cache: GradeCache) -> None:
    name, edited = grade_cache.name, edited_fields(assignment_fields(grade_cache))
    changes = date_changes(grade_cache, edited)
    for setting, value in _rule_changes(edited).items():
        changes["assignments", name, setting] = value
    change_settings(service.course_state.folder, changes)
    with service.course_state.writing(name):
        from_nbgrader = grade_cache.records.of(DueDate, "")
        if "due" in edited and from_nbgrader and from_nbgrader[-1].until:
            grade_cache.records.add(DueDate(person="", source=Source.TEACHER, until=None))


def _rule_changes(edited: Mapping[str, str]) -> dict[str, object]:
    """The assignment's own settings for the edited fields that are no dates."""
    changes = {field: CHOICES[field].get(edited[field]) for field in CHOICES if field in edited}
    if "penalty" in edited:
        percent = typed_amount(edited["penalty"].rstrip("% "), said("dates.penalty"), most=100)
        changes["late_penalty_per_day"] = float(exact(percent or 0) / 100)
    if "grace" in edited:
        changes["grace_minutes"] = typed_amount(edited["grace"], said("dates.grace")) or 0
    if "attempts" in edited:
        label = said("dates.attempts")
        changes["attempts"] = typed_count(edited["attempts"], label, least=1, most=MOST_ATTEMPTS)
    if "minutes" in edited:
        changes["minutes"] = typed_amount(edited["minutes"], said("dates.minutes"), least=1)
    return changes
