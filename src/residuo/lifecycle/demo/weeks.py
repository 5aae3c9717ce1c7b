"""The demo's term: one assignment a week, with today near its end."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from babel.dates import LOCALTZ

from .homework import HOMEWORK

PAST = "least-squares", "gradient-descent", "multiple-regression", "normality", "cars", HOMEWORK
STILL_OPEN = {"glm": 1 / 4, "classification": 1 / 15}  # with the share that has submitted
DAYS_SINCE_LAST_DUE = 3


class Week(NamedTuple):
    """One assignment's place in the term."""

    name: str
    due: datetime
    share_submitted: float


def system_zone() -> str:
    name = str(LOCALTZ)
    return name if name in available_timezones() else "UTC"


def weeks(zone: str, chosen: Collection[str]) -> list[Week]:
    """In order of due date. Assignments that are chosen by name are all over."""
    past = dict.fromkeys(chosen or PAST, 1.0)
    shares = past if chosen else past | STILL_OPEN
    tonight = datetime.now(ZoneInfo(zone)).replace(hour=23, minute=59, second=0, microsecond=0)
    first_due = tonight - timedelta(weeks=len(past) - 1, days=DAYS_SINCE_LAST_DUE)
    return [
        Week(name, first_due + timedelta(weeks=place), share)
        for place, (name, share) in enumerate(shares.items())
    ]
