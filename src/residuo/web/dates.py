"""The form for an assignment's dates, which reads and writes the settings file."""

import re
from datetime import UTC
from functools import cache
from zoneinfo import available_timezones

from flask import request

from ..errors import UsageError
from ..server.grade_cache import GradeCache
from ..server.settings import Place, change_settings
from ..store.facts import DueDate, Source
from ..store.lateness import class_due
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
    """Only what was edited, so that a page left open undoes no change made elsewhere."""
    form, name, now = request.form, grade_cache.name, date_fields(grade_cache)
    typed = {field: form.get(field, now[field]).strip() for field in now}
    edited = {f: text for f, text in typed.items() if text != form.get(f"was-{f}", now[f])}
    changes: dict[Place, object] = {}
    try:
        zone = named_zone(typed["zone"]) if typed["zone"] else None
        if "zone" in edited:
            changes["timezone",] = edited["zone"] or None
        for field in edited.keys() & {"due", "opens", "closes"}:
            place = ("due", name) if field == "due" else ("assignments", name, field)
            changes[place] = text = edited[field].replace("T", " ") or None
            if text:
                parse_moment(text, zone)
    except ValueError as error:
        raise UsageError(f"{error}.") from error
    if "penalty" in edited:
        share = exact(_amount(edited["penalty"].rstrip("% "), 100)) / 100
        changes["assignments", name, "late_penalty_per_day"] = float(share)
    if "grace" in edited:
        changes["assignments", name, "grace_minutes"] = _amount(edited["grace"], LONGEST_GRACE)
    if "attempts" in edited:
        if not re.fullmatch(r"([1-9][0-9]{0,3})?", edited["attempts"]):
            raise UsageError(said("dates.bad_attempts"))
        changes["assignments", name, "attempts"] = int(edited["attempts"] or 0) or None
    if "counts" in edited:
        changes["assignments", name, "counts"] = "best" if edited["counts"] == "best" else None
    if "groups" in edited:
        changes["assignments", name, "groups"] = GROUPS.get(edited["groups"])
    if typed["closes"] and typed["closes"] < max(typed["opens"], typed["due"]):
        raise UsageError(said("dates.order"))
    change_settings(service.course_state.folder, changes)
    with service.course_state.writing(name):
        if "due" in edited and any(fact.until for fact in grade_cache.records.of(DueDate, "")[-1:]):
            grade_cache.records.add(
                DueDate(person="", source=Source.TEACHER, until=None)
            )  # nbgrader's


def _amount(text: str, most: float) -> float:
    if (number := read_points(text or "0", 0, most)) is None:
        raise UsageError(said("mark.range", text=text[:20], most=f"{most:.10g}"))
    return number
