"""The form for an assignment's dates, which reads and writes the settings file."""

import re
from collections.abc import Mapping
from datetime import UTC
from functools import cache
from zoneinfo import available_timezones

from flask import request

from ..errors import UsageError
from ..server.grade_cache import GradeCache
from ..server.settings import Place, change_settings
from ..store.facts import DueDate, Source
from ..store.schedule import class_due
from ..text.dates import named_zone, parse_moment
from ..text.numbers import exact, read_points
from .context import said, service

GROUPS = {"": None, "yes": True, "no": False}
LONGEST_GRACE = 10**6


@cache
def zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


def date_fields(grade_cache: GradeCache) -> dict[str, str]:
    policy = grade_cache.term.policy(grade_cache.records)
    dates = {
        "due": class_due(grade_cache.records, policy),
        "opens": policy.opens,
        "closes": policy.closes,
    }
    return {
        field: f"{moment.astimezone(policy.zone or UTC):%Y-%m-%dT%H:%M}" if moment else ""
        for field, moment in dates.items()
    } | {
        "attempts": str(policy.attempts or ""),
        "counts": "best" if policy.best else "last",
        "zone": grade_cache.term.course.settings.timezone or "",
        "penalty": f"{policy.per_day * 100:g}",
        "grace": f"{policy.grace.total_seconds() / 60:g}",
        "groups": next(text for text, value in GROUPS.items() if value is policy.groups),
    }


def save_dates(grade_cache: GradeCache) -> None:
    """Saves only what was edited, so that a page left open undoes no change made elsewhere."""
    form, name, now = request.form, grade_cache.name, date_fields(grade_cache)
    typed = {field: form.get(field, now[field]).strip() for field in now}
    edited = {f: text for f, text in typed.items() if text != form.get(f"was-{f}", now[f])}
    try:
        changes = _date_changes(name, edited, typed["zone"])
    except ValueError as error:
        raise UsageError(f"{error}.") from error
    for setting, value in _rule_changes(edited).items():
        changes["assignments", name, setting] = value
    if typed["closes"] and typed["closes"] < max(typed["opens"], typed["due"]):
        raise UsageError(said("dates.order"))
    change_settings(service.course_state.folder, changes)
    with service.course_state.writing(name):
        from_nbgrader = grade_cache.records.of(DueDate, "")
        if "due" in edited and from_nbgrader and from_nbgrader[-1].until:
            grade_cache.records.add(DueDate(person="", source=Source.TEACHER, until=None))


def _date_changes(name: str, edited: Mapping[str, str], zone_name: str) -> dict[Place, object]:
    """The settings for the edited dates and time zone. Raises ValueError if one cannot be read."""
    changes: dict[Place, object] = {}
    zone = named_zone(zone_name) if zone_name else None
    if "zone" in edited:
        changes["timezone",] = zone_name or None
    for field in edited.keys() & {"due", "opens", "closes"}:
        text = edited[field].replace("T", " ")
        if text:
            parse_moment(text, zone)
        place = ("due", name) if field == "due" else ("assignments", name, field)
        changes[place] = text or None
    return changes


def _rule_changes(edited: Mapping[str, str]) -> dict[str, object]:
    """The assignment's own settings for the other edited fields."""
    changes: dict[str, object] = {}
    if "penalty" in edited:
        share = exact(_amount(edited["penalty"].rstrip("% "), 100)) / 100
        changes["late_penalty_per_day"] = float(share)
    if "grace" in edited:
        changes["grace_minutes"] = _amount(edited["grace"], LONGEST_GRACE)
    if "attempts" in edited:
        if not re.fullmatch(r"([1-9][0-9]{0,3})?", edited["attempts"]):
            raise UsageError(said("dates.bad_attempts"))
        changes["attempts"] = int(edited["attempts"]) if edited["attempts"] else None
    if "counts" in edited:
        changes["counts"] = "best" if edited["counts"] == "best" else None
    if "groups" in edited:
        changes["groups"] = GROUPS.get(edited["groups"])
    return changes


def _amount(text: str, most: float) -> float:
    if (number := read_points(text or "0", 0, most)) is None:
        raise UsageError(said("mark.range", text=text[:20], most=f"{most:.10g}"))
    return number
