"""Attempts by someone who could have seen the expected values, which a teacher must accept."""

from collections.abc import Sequence
from datetime import datetime

from .facts import Attempt, AttemptReview, Choice, Publication
from .groups import Work
from .policy import Policy
from .records import AssignmentRecords
from .schedule import extension_end, times_changed


def could_have_seen_answers(
    records: AssignmentRecords, policy: Policy, work: Work, now: datetime
) -> bool:
    """Whether the assignment was ever published while no extension of theirs was running.

    Neither taking publication back nor a later extension makes anyone forget what they saw.
    """
    first = next((fact for fact in records.every(Publication) if fact.shown), None)
    if not first or now < first.recorded:
        return False
    changes = [at for at in times_changed(records, policy, work.members) if at >= first.recorded]
    if _has_reached(first, work, changes, now):
        return True
    # Between two changes to their dates, an extension that runs at the end has run throughout.
    for moment in (*changes, now):
        end = extension_end(records, policy, work.members, as_of=moment)
        if end is None or moment.replace(microsecond=0) > end:
            return True
    return False


def _has_reached(
    publication: Publication, work: Work, changes: Sequence[datetime], now: datetime
) -> bool:
    """Whether the time has passed for which it was hidden from them, with no more given in it.

    A change of section, or of the settings, has no time of its own, so it may have come later.
    """
    if publication.held_back is None:
        return False
    for member in work.members:
        ends = (publication.held_back.get(id) for id in member.ids)
        end = max(filter(None, ends), default=None)
        if end is None:
            return True
        if now.replace(microsecond=0) > end and all(change > end for change in changes):
            return True
    return False


def attempt_to_accept(records: AssignmentRecords, work: Work) -> Attempt | None:
    """Their last attempt after publication, unless a teacher has accepted or declined it."""
    reviews = records.of(AttemptReview, *work.owners)
    if not reviews or reviews[-1].declined:
        return None
    last = reviews[-1]
    if any(choice.attempt == last.attempt for choice in records.of(Choice, last.owner)):
        return None
    return records.attempts[last.attempt]
