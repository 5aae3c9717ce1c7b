"""What the settings say of one assignment: its due date, and what lateness costs."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from typing import Self

from ..course.folder import CONFIG, Course
from ..errors import UsageError
from ..text.dates import named_zone, parse_deadline, parse_moment
from ..text.numbers import exact


@dataclass(frozen=True)
class Policy:
    """One assignment's dates and rules. `due` and `closes` are the last second that is in time."""

    zone: tzinfo | None = None
    due: datetime | None = None
    due_text: str = ""  # as the settings have it
    per_day: float = 0
    grace: timedelta = timedelta(0)
    groups: bool | None = None
    opens: datetime | None = None  # these three bind submissions on the site only
    closes: datetime | None = None
    attempts: int | None = None
    best: bool = False  # of the attempts counts, and not the last

    @classmethod
    def read(cls, course: Course, name: str) -> Self:
        settings, own = course.settings, course.settings.of(name)
        zone = _checked_zone(course)
        forfeits = course.config.LateSubmissionPlugin.get("penalty_method") == "zero"
        per_day = 1.0 if forfeits else settings.late_penalty_per_day
        grace = settings.grace_minutes if own.grace_minutes is None else own.grace_minutes
        due = settings.due.get(name, "")
        return cls(
            zone=zone,
            due=parse_deadline(due, zone).astimezone(UTC) if due else None,
            due_text=due,
            per_day=per_day if own.late_penalty_per_day is None else own.late_penalty_per_day,
            grace=timedelta(minutes=grace),
            groups=own.groups,
            opens=parse_moment(own.opens, zone).astimezone(UTC) if own.opens else None,
            closes=parse_deadline(own.closes, zone).astimezone(UTC) if own.closes else None,
            attempts=own.attempts,
            best=own.counts == "best",
        )

    def moment(self, stored: datetime | None) -> datetime | None:
        """In UTC. A time that names no zone is on the course's clock, and unknown without one."""
        zone = stored and (stored.tzinfo or self.zone)
        return stored.replace(tzinfo=zone).astimezone(UTC) if stored and zone else None

    def share_off(self, days: int) -> Decimal:
        return min(Decimal(1), days * exact(self.per_day))

    def days_late(self, at: datetime, due: datetime) -> int:
        """Each started day counts, from the due date, once the grace period is over."""
        delay = at.replace(microsecond=0) - due
        return math.ceil(delay / timedelta(days=1)) if delay > self.grace else 0


def _checked_zone(course: Course) -> tzinfo | None:
    """The course's time zone, once every date in the settings has been found readable in it."""
    settings = course.settings
    place = "timezone"
    try:
        zone = None if settings.timezone is None else named_zone(settings.timezone)
        for name, own in settings.assignments.items():
            place = f"assignments[{name!r}]"
            course.require(name)
            for text in filter(None, (own.opens, own.closes)):
                parse_moment(text, zone)
        for name, text in settings.due.items():
            place = f"due[{name!r}]"
            course.require(name)  # a misspelt name would mean that nobody is ever late
            parse_moment(text, zone)
    except (ValueError, UsageError) as error:
        cause = str(error) if isinstance(error, UsageError) else f"{error}."
        raise UsageError(f"{CONFIG}: c.Residuo.{place}: {cause}") from error
    return zone
