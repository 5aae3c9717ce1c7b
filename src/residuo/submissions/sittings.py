"""Where each student stands in a timed assignment, as those who invigilate see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import Attempt
from ..store.groups import Work
from ..store.policy import Policy
from ..store.records import AssignmentRecords
from ..store.schedule import Schedule, schedule_of
from ..text.names import plain
from .on_site import has_ended


class SittingStage(StrEnum):
    UNSTARTED = "unstarted"
    WORKING = "working"
    ENDED = "ended"
    ABSENT = "absent"  # it closed before they started


@dataclass(frozen=True)
class Sitting:
    """One student's clock and work at one moment."""

    work: Work
    schedule: Schedule
    now: datetime
    last_attempt: Attempt | None  # None if they have no work that counts

    @property
    def name(self) -> str:
        return self.work.person.name or self.work.student

    @property
    def has_time(self) -> bool:
        return not has_ended(self.schedule, self.now)

    @property
    def stage(self) -> SittingStage:
        if self.schedule.started:
            return SittingStage.WORKING if self.has_time else SittingStage.ENDED
        return SittingStage.UNSTARTED if self.has_time else SittingStage.ABSENT

    @property
    def minutes_left(self) -> float:
        """Until their last moment. It is below zero after that, and zero if they have none."""
        return ((self.schedule.last_moment or self.now) - self.now).total_seconds() / 60


def sittings(
    records: AssignmentRecords, policy: Policy, works: Iterable[Work], now: datetime
) -> list[Sitting]:
    """In the order of their names."""
    if not policy.time_limit:
        raise UsageError(translate("exam.untimed", name=records.name))
    found = [
        Sitting(
            work=work,
            schedule=schedule_of(records, policy, work.members),
            now=now,
            last_attempt=records.of(Attempt, *work.owners)[-1] if work.attempts else None,
        )
        for work in works
    ]
    return sorted(found, key=lambda sitting: plain(sitting.name))
