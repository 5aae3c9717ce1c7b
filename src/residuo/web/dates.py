"""The dates in the form for an assignment's settings: the class's, and each section's."""

from collections.abc import Mapping
from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import NamedTuple
from zoneinfo import available_timezones

from ..server.grade_cache import GradeCache
from ..server.settings import Place
from ..store.policy import Dates
from ..store.schedule import class_due
from ..text.dates import named_zone, parse_moment
from ..text.names import natural_order, section_key
from .context import said
from .setting_fields import field_error

WHOLE_CLASS = ""  # in the place of a section's name


class DateField(NamedTuple):
    """One date of the class, or of one section."""

    kind: str  # one of the fields of `Dates`
    section: str

    @property
    def name(self) -> str:
        return f"{self.kind}:{section_key(self.section)}" if self.section else self.kind

    @property
    def label(self) -> str:
        kind = said(f"dates.{self.kind}")
        return said("dates.of_section", date=kind, section=self.section) if self.section else kind

    def place(self, assignment: str) -> Place:
        if self.section:
            return "assignments", assignment, "sections", self.section, self.kind
        return ("due", assignment) if self.kind == "due" else ("assignments", assignment, self.kind)


@cache
def zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


def date_rows(grade_cache: GradeCache) -> dict[str, list[DateField]]:
    """The class's, and those of each section with students or dates, as the settings name it."""
    names = {section_key(name): name for name in grade_cache.term.roster.sections}
    for name, own in grade_cache.term.course.settings.of(grade_cache.name).sections.items():
        if section_key(name) in names or own.opens or own.due or own.closes:
            names[section_key(name)] = name
    sections = [WHOLE_CLASS, *sorted(names.values(), key=natural_order)]
    return {section: [DateField(kind, section) for kind in Dates._fields] for section in sections}


def date_fields(grade_cache: GradeCache) -> dict[str, str]:
    """What each field holds when the page is loaded, with the time zone."""
    policy = grade_cache.term.policy(grade_cache.records)
    of_class = Dates(policy.opens, class_due(grade_cache.records, policy), policy.closes)
    values = {"zone": grade_cache.term.course.settings.timezone or ""}
    for section, fields in date_rows(grade_cache).items():
        dates = policy.sections.get(section_key(section), Dates()) if section else of_class
        for field, moment in zip(fields, dates, strict=True):
            local = moment and moment.astimezone(policy.zone or UTC)
            values[field.name] = f"{local:%Y-%m-%dT%H:%M}" if local else ""
    return values


def date_changes(grade_cache: GradeCache, edited: Mapping[str, str]) -> dict[Place, object]:
    """The settings for the edited dates and time zone."""
    typed = date_fields(grade_cache) | dict(edited)
    try:
        zone = named_zone(typed["zone"]) if typed["zone"] else None
    except ValueError as error:
        raise field_error(said("dates.zone"), error) from error
    changes: dict[Place, object] = {}
    rows = date_rows(grade_cache)
    for field in (field for row in rows.values() for field in row if field.name in edited):
        _moment(field, edited, zone)
        changes[field.place(grade_cache.name)] = edited[field.name].replace("T", " ") or None
    if changes:
        _check_order(rows, typed, zone or UTC)
    if "zone" in edited:
        changes["timezone",] = edited["zone"] or None
    return changes


def _moment(field: DateField, typed: Mapping[str, str], zone: tzinfo | None) -> datetime | None:
    text = typed[field.name].replace("T", " ")
    try:
        return parse_moment(text, zone) if text else None
    except ValueError as error:
        raise field_error(field.label, error) from error


def _check_order(
    rows: Mapping[str, list[DateField]], typed: Mapping[str, str], zone: tzinfo
) -> None:
    """A section takes the class's dates where it has none, but its own due date moves closing."""
    for row in rows.values():
        opens, due, closes = (
            own if typed[own.name] else of_class
            for own, of_class in zip(row, rows[WHOLE_CLASS], strict=True)
        )
        pairs = [(opens, due)]
        if closes.section or not due.section:
            pairs.append((opens, closes))
        if closes.section == due.section:
            pairs.append((due, closes))
        for earlier, later in pairs:
            start, end = _moment(earlier, typed, zone), _moment(later, typed, zone)
            if start and end and end < start:
                raise field_error(later.label, said("dates.not_before", other=earlier.label))
