"""Attempts by someone who could have seen the expected values, which a teacher must accept."""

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
    publications = [fact.recorded for fact in records.every(Publication) if fact.shown]
    if not publications or now < publications[0]:
        return False
    # Between two changes to their dates, an extension that runs at the end has run throughout.
    for moment in (*times_changed(records, policy, work.members), now):
        if moment >= publications[0]:
            end = extension_end(records, policy, work.members, as_of=moment)
            if end is None or moment.replace(microsecond=0) > end:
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
