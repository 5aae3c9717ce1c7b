"""Giving students more minutes in a timed assignment, and taking them back."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import ExtraTime
from ..store.records import AssignmentRecords
from ..store.roster import Roster
from ..store.schedule import EVERYONE
from ..text.numbers import read_points
from .sittings import Sitting, SittingStage

MOST_MINUTES = 24 * 60  # at once


class Grant(NamedTuple):
    """The extra time that one request gave. Its facts were recorded at the same moment."""

    number: int  # from 1, and never used again
    author: str
    recorded: datetime
    minutes: dict[str, float]  # by person, with the time that had passed since their end

    @property
    def least(self) -> float:
        """The minutes that each of them got, at least."""
        return round(self.minutes.get(EVERYONE) or min(self.minutes.values()), 1)

    def recipients(self, roster: Roster) -> str:
        if EVERYONE in self.minutes:
            return translate("exam.everyone")
        first, *others = self.minutes
        return translate("exam.students", n=len(self.minutes)) if others else roster.name_of(first)


def give_time(
    records: AssignmentRecords,
    chosen: Sequence[Sitting],
    typed_minutes: str,
    author: str,
    *,
    by_name: bool = False,
    whole_class: bool = False,
) -> str:
    """Gives it, and says what that did. For those whose time is over, it counts from now.

    Someone who never came is let in again only `by_name`. What the `whole_class` gets is also for
    students who join it later.
    """
    minutes = read_points(typed_minutes, 0, MOST_MINUTES)
    if not minutes:
        raise UsageError(translate("exam.bad_minutes", most=MOST_MINUTES))
    if not chosen:
        raise UsageError(translate("exam.nobody"))
    finished = (SittingStage.ENDED, SittingStage.ABSENT) if by_name else (SittingStage.ENDED,)
    given = {EVERYONE: minutes} if whole_class else {}
    for sitting in chosen:
        passed = -sitting.minutes_left if sitting.stage in finished else 0
        if own := passed if whole_class else passed + minutes:
            given |= {member.id: own for member in sitting.work.members}
    _record(records, given, author)
    reopened = sum(sitting.stage in finished for sitting in chosen)
    return _told(chosen, minutes, reopened, records.published)


def _told(chosen: Sequence[Sitting], minutes: float, reopened: int, is_published: bool) -> str:
    who = chosen[0].name if len(chosen) == 1 else translate("exam.students", n=len(chosen))
    sentences = [translate("exam.given", who=who, n=f"{minutes:g}")]
    if reopened:
        sentences.append(translate("exam.from_now", n=reopened))
        if is_published:
            sentences.append(translate("exam.after_publication"))
    return " ".join(sentences)


def standing_grants(records: AssignmentRecords) -> list[Grant]:
    """Those that have not been taken back, the oldest first."""
    requests: dict[tuple[str, datetime], dict[str, float]] = defaultdict(dict)
    for extra in records.every(ExtraTime):
        requests[extra.author, extra.recorded][extra.person] = extra.minutes
    grants: list[Grant] = []
    for number, ((author, recorded), minutes) in enumerate(requests.items(), 1):
        if min(minutes.values()) > 0:
            grants.append(Grant(number, author, recorded, minutes))
        elif undone := [grant for grant in grants if grant.minutes == _opposite(minutes)]:
            grants.remove(undone[-1])
    return grants


def grant_numbered(records: AssignmentRecords, number: int) -> Grant:
    for grant in standing_grants(records):
        if grant.number == number:
            return grant
    raise UsageError(translate("exam.no_grant"))


def take_back(records: AssignmentRecords, grant: Grant, author: str) -> str:
    """Takes it back, and says what that did."""
    _record(records, _opposite(grant.minutes), author)
    return translate("exam.taken_back")


def _opposite(minutes: dict[str, float]) -> dict[str, float]:
    return {person: -own for person, own in minutes.items()}


def _record(records: AssignmentRecords, minutes: dict[str, float], author: str) -> None:
    now = datetime.now(UTC)
    for person, own in minutes.items():
        records.add(ExtraTime(person=person, author=author, minutes=own, recorded=now))
