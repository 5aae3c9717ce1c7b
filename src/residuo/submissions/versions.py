"""Whether downloaded work takes the place of what its owner had handed in before."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from pathlib import PurePosixPath

from ..integrations.downloads.files import Skipped
from ..messages.staff import translate
from ..store.facts import Attempt, Flag, Timing, Withdrawal
from ..store.lateness import when
from ..store.policy import Policy
from ..store.records import AssignmentRecords
from .recording import Effect, record_attempt

ZIP_CLOCK_STEP = 2  # seconds


def origin_of(files: Mapping[str, str], stamp: datetime | None) -> str:
    """Equal for two downloads of one attempt. It is stored, so the recipe stays."""
    digest = hashlib.sha256(str(stamp).encode())
    for name in sorted(files, key=PurePosixPath):
        digest.update(name.encode() + bytes.fromhex(files[name]))
    return digest.hexdigest()


def deposit(
    records: AssignmentRecords, policy: Policy, new: Attempt, timing: Timing, label: str
) -> tuple[bool, list[Skipped]]:
    """Records the attempt unless it is known. Returns whether it counts, and any remark."""
    current = records.counting(new.owner)
    twins = [
        a for a in records.of(Attempt, new.owner) if (a.origin, a.order) == (new.origin, new.order)
    ]
    twin = next((attempt for attempt in twins if attempt.files == new.files), None)
    newer = current and _is_newer(records, policy, current, new, timing)
    if current and (current in twins or (newer is None and current.files == new.files)):
        # Whatever the teacher has put right in it stays.
        record_attempt(records, current, timing, Effect.COUNTS)
        return True, []
    if any(records.of(Withdrawal, attempt.id) for attempt in twins):
        return False, [Skipped(label, translate("intake.withdrawn"), attention=False)]
    if current and (newer is False or (newer is None and (twins or _is_in_doubt(new, current)))):
        if not twins:
            record_attempt(records, new, timing, Effect.NONE)
        return False, [_why_it_does_not_count(label, current, newer is None, bool(twins))]
    if current and when(records.of(Timing, current.id), policy).obstacle is Flag.DRAFT:
        timing.flag = timing.flag or Flag.DRAFT  # until a worksheet says that it was submitted
    record_attempt(records, twin or new, timing, Effect.COUNTS)
    return True, [Skipped(label, translate("intake.replaces"), False)] if current else []


def _why_it_does_not_count(label: str, current: Attempt, is_guess: bool, is_known: bool) -> Skipped:
    """`is_guess` says that no LMS has told us which of the two is the newer."""
    if not is_guess:
        return Skipped(label, translate("intake.older"), attention=False)
    if current.is_from_site:
        return Skipped(label, translate("intake.site_counts"), attention=not is_known)
    advice = translate("intake.make_it_count", owner=current.owner, name=current.assignment)
    return Skipped(label, f"{translate('intake.older')}. {advice}", attention=True)


def _is_newer(
    records: AssignmentRecords, policy: Policy, current: Attempt, new: Attempt, timing: Timing
) -> bool | None:
    """None unless the LMS or nbgrader says so."""
    at, before = policy.moment(timing.at), when(records.of(Timing, current.id), policy).at
    if at and before and at != before:
        return at > before
    if current.layout == new.layout and new.order != current.order and new.order and current.order:
        return new.order > current.order
    return None


def _is_in_doubt(new: Attempt, current: Attempt) -> bool:
    """A file's own date may be that of the download, so it never outranks the site's clock."""
    if current.is_from_site:
        return True
    if new.modified is None or current.modified is None:
        return False
    return new.modified < current.modified - ZIP_CLOCK_STEP
