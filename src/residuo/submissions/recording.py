"""Recording an attempt, whether it came through the site, in a download or in `submitted/`."""

from enum import Enum, auto

from ..store.facts import Attempt, AttemptReview, Choice, Source, Timing
from ..store.records import AssignmentRecords


class Effect(Enum):
    """What an attempt does to its owner's grade."""

    COUNTS = auto()
    NEEDS_ACCEPTANCE = auto()  # it came after publication
    NONE = auto()  # it is for practice, or older than the one that counts


def record_attempt(
    records: AssignmentRecords, attempt: Attempt, timing: Timing | None, effect: Effect
) -> Attempt:
    """`attempt` may be one that is recorded already, and has come again. The caller commits."""
    if attempt.id not in records.attempts:
        records.add(attempt)
    if timing:
        timing.attempt = attempt.id
        _record_timing(records, timing)
    if effect is Effect.NEEDS_ACCEPTANCE:
        records.add(AttemptReview(owner=attempt.owner, attempt=attempt.id))
    elif effect is Effect.COUNTS and attempt is not records.counting(attempt.owner):
        is_from_folder = timing is None or timing.source is Source.STAMP
        records.add(Choice(owner=attempt.owner, attempt=attempt.id, placed=is_from_folder))
    return attempt


def _record_timing(records: AssignmentRecords, timing: Timing) -> None:
    """After a worksheet, even a download with no time says that the LMS still had these files."""
    has_worksheet = any(t.source is Source.WORKSHEET for t in records.of(Timing, timing.attempt))
    if timing.source is Source.DOWNLOAD and has_worksheet:
        records.add(timing)
    else:
        records.note_timing(timing)
