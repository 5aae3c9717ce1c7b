"""Whether downloaded work takes the place of what its owner had handed in before."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from pathlib import PurePosixPath

from ..integrations.downloads.files import Skipped
from ..messages.staff import translate
from ..store.facts import Attempt, Choice, Flag, Source, Timing, Withdrawal
from ..store.lateness import when
from ..store.policy import Policy
from ..store.records import AssignmentRecords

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
        _note(records, current, timing)  # and whatever the teacher has put right in it stays
        return True, []
    if any(records.of(Withdrawal, attempt.id) for attempt in twins):
        return False, [Skipped(label, translate("intake.withdrawn"), attention=False)]
    if current and (newer is False or (newer is None and (twins or _is_in_doubt(new, current)))):
        if not twins:
            _note(records, records.add(new), timing)
        reason = translate(
            "intake.site_counts" if newer is None and current.is_from_site else "intake.older"
        )
        if newer is None and not current.is_from_site:
            reason += ". " + translate("intake.make_it_count", owner=new.owner, name=records.name)
        return False, [
            Skipped(label, reason, attention=newer is None and not (twins and current.is_from_site))
        ]
    attempt = twin or records.add(new)
    if current and when(records.of(Timing, current.id), policy).obstacle is Flag.DRAFT:
        timing.flag = timing.flag or Flag.DRAFT  # until a worksheet says that it was submitted
    _note(records, attempt, timing)
    records.add(Choice(owner=new.owner, attempt=attempt.id, placed=False))
    return True, [Skipped(label, translate("intake.replaces"), False)] if current else []


def _note(records: AssignmentRecords, attempt: Attempt, timing: Timing) -> None:
    """Even with no time or flag, it says that the LMS still had these files."""
    timing.attempt = attempt.id
    dated_since = any(t.source is Source.WORKSHEET for t in records.of(Timing, attempt.id))
    (records.add if dated_since else records.note_timing)(timing)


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
