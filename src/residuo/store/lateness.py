"""When an attempt was handed in, when it was due, and whether that is known well enough."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ..course.folder import Course
from ..text.dates import named_zone, whole_minute, zone_taken
from .database import Store
from .facts import Attempt, DueDate, Flag, Source, Timing
from .people import Person
from .policy import Policy
from .records import AssignmentRecords

FIRST_ZONE = "first time zone"  # a memo, for the extensions that did not record their own


@dataclass(frozen=True)
class When:
    """All that has been said of one attempt."""

    at: datetime | None = None
    lms_says: Flag | None = None  # late or on time
    obstacle: Flag | None = None  # any other flag
    accepted: bool = False


def when(timings: Iterable[Timing], policy: Policy) -> When:
    known = When()
    for timing in timings:
        at = policy.moment(timing.at)
        if timing.source is Source.STAMP or (timing.at and timing.flag is not Flag.NEWER):
            known = replace(known, at=at)
        if timing.source is Source.TEACHER:
            # Accepting it as on time leaves a draft a draft; accepting it outright does not.
            stays = timing.flag and known.obstacle is not Flag.UNCLEAR
            known = replace(known, accepted=True, obstacle=known.obstacle if stays else None)
        elif timing.flag in (Flag.LATE, Flag.ON_TIME):
            known = replace(known, lms_says=timing.flag)
        elif timing.flag or timing.source is Source.WORKSHEET:
            known = replace(known, obstacle=timing.flag)
    return known


def replaced(records: AssignmentRecords, attempt: Attempt, policy: Policy) -> list[When]:
    """Of the attempts that counted before this one, which it cannot be earlier than."""
    succession = records.succession(attempt.owner)
    before = succession[: succession.index(attempt)] if attempt in succession else []
    return [when(records.of(Timing, other.id), policy) for other in before]


def class_due(records: AssignmentRecords, policy: Policy) -> datetime | None:
    """The class's due date. The settings win over a date entered through nbgrader."""
    entered = records.of(DueDate, "")
    if policy.due or not entered:
        return policy.due
    return deadline_of(records, policy, entered[-1])


def class_deadline(records: AssignmentRecords, policy: Policy) -> datetime | None:
    """The date that an extension moves: the due date, or else the closing date."""
    return class_due(records, policy) or policy.closes


def due_for(
    records: AssignmentRecords, policy: Policy, members: Sequence[Person]
) -> datetime | None:
    """The due date of a student or a group, which has the latest of its members' dates."""
    due = class_due(records, policy)
    if due is None:
        return None
    return max(_own(records, policy, records.of(DueDate, *p.ids), due) for p in members)


def extension_end(
    records: AssignmentRecords,
    policy: Policy,
    members: Sequence[Person],
    given_before: datetime | None = None,
) -> datetime | None:
    """When the time runs out that they have beyond the class's, with any grace; None if none."""
    deadline = class_deadline(records, policy)
    if deadline is None:
        return None
    latest = deadline
    for person in members:
        facts = records.of(DueDate, *person.ids)
        if given_before:
            facts = [fact for fact in facts if fact.recorded < given_before]
        latest = max(latest, _own(records, policy, facts, deadline))
    if latest == deadline:
        return None
    return latest + policy.grace if class_due(records, policy) else latest


def remember_first_zone(store: Store, course: Course) -> None:
    """Notes the time zone once, before it can be corrected, for extensions from format 3."""
    if store.recall(FIRST_ZONE) is None:
        store.remember(FIRST_ZONE, course.settings.timezone or "")


def _own(
    records: AssignmentRecords, policy: Policy, facts: Iterable[DueDate], of_class: datetime
) -> datetime:
    """One person's deadline, given their extensions and the class's."""
    dates: dict[Source, datetime | None] = {}
    for fact in facts:
        if fact.source in (Source.TEACHER, Source.NBGRADER):
            dates.clear()  # what a teacher grants here replaces all that came before
        dates[fact.source] = deadline_of(records, policy, fact)
    # An extension must not hurt when the whole class is later given even more time.
    return max([dates.pop(Source.OVERRIDE, None) or of_class, *filter(None, dates.values())])


def deadline_of(records: AssignmentRecords, policy: Policy, fact: DueDate) -> datetime | None:
    """In UTC. A date on the course's clock keeps its clock time when the zone is corrected."""
    if fact.until is None:
        return None
    until = fact.until if fact.is_last_second else whole_minute(fact.until)
    zone = _likely_zone(records, policy, fact) if fact.zone is None else fact.zone
    if zone and policy.zone:
        until = until.astimezone(named_zone(zone)).replace(tzinfo=policy.zone)
    return policy.moment(until)


def _likely_zone(records: AssignmentRecords, policy: Policy, fact: DueDate) -> str:
    """The course's zone when an extension from format 3 was given, if it was on that clock."""
    if not fact.person or not fact.until or not fact.until.tzinfo:
        return ""
    first = records.store.recall(FIRST_ZONE)
    if not first:
        return ""
    if fact.source is Source.NBGRADER:  # it counts from the class's date, on that date's clock
        return first if policy.due_text and zone_taken(policy.due_text, policy.zone) else ""
    has_its_offset = fact.until.utcoffset() == fact.until.astimezone(named_zone(first)).utcoffset()
    return first if fact.source is Source.TEACHER and has_its_offset else ""


def days_late(
    records: AssignmentRecords, attempt: Attempt, policy: Policy, due: datetime | None
) -> int | None:
    """None if it may be late, that would cost points, and nobody has said when it came."""
    known = when(records.of(Timing, attempt.id), policy)
    if due is None:
        return 0
    if known.at:
        days = policy.days_late(known.at, due)
        return None if days and policy.per_day and known.obstacle is Flag.UNCLEAR else days
    earlier = replaced(records, attempt, policy)
    at_least = max((policy.days_late(other.at, due) for other in earlier if other.at), default=0)
    if known.accepted or not policy.per_day:
        return at_least
    if at_least:
        return None
    if known.lms_says is Flag.ON_TIME:
        return 0
    # Work that we held before it was due is on time, unless the LMS denies the class's date.
    flagged = any(said.lms_says is Flag.LATE for said in (known, *earlier))
    denied = flagged and attempt.recorded <= (class_due(records, policy) or due)
    return None if denied or policy.days_late(attempt.recorded, due) else 0
