"""A teacher's say on which of a student's attempts counts, if any. The store keeps them all."""

import shutil
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from ..errors import UsageError
from ..marking.decisions import named
from ..messages.staff import translate
from ..store.facts import Attempt, Choice, Withdrawal
from ..store.groups import Groups
from ..store.records import AssignmentRecords
from ..term import Term
from .folders import aside_folder, place


def counting_owners(term: Term, records: AssignmentRecords, who: str | None) -> list[str]:
    """`who` names a student, a group or one of several folders. None means everyone."""
    if who is None:
        return list(records.current)
    work = named(term, records, who)[0][0]
    # A group's identical copies count as one attempt, and must go together.
    owners = sorted(owner for owner in work.owners if records.counting(owner))
    if not owners:
        raise UsageError(translate("marking.no_work", who=who, name=records.name))
    return [who] if who in owners and len(work.attempts) > 1 else owners


def withdrawn_owners(term: Term, records: AssignmentRecords, who: str | None) -> list[str]:
    """Those of `who`, or of everyone, whose work the last such withdrawal took away."""
    withdrawn = records.withdrawn
    owners = list(withdrawn)
    if who is not None:
        work = named(term, records, who)[0][0]
        group = Groups([work.group, work.person.group])
        owners = [o for o in owners if o in work.owners or group.called(withdrawn[o][-1].signed)]
    if not owners:
        raise UsageError(translate("withdraw.nothing", who=who or "anyone", name=records.name))
    times = {owner: records.of(Choice, owner)[-1].recorded for owner in owners}
    last = times.get(who or "") or max(times.values())
    return [owner for owner in owners if times[owner] == last]


def withdraw(term: Term, records: AssignmentRecords, owners: Iterable[str]) -> None:
    """Their work counts no more, even if a download or a folder brings the same files again."""
    term.store.reserve()
    records.refresh()
    now, choices = datetime.now(UTC), []
    for attempt in filter(None, map(records.counting, owners)):
        records.add(Withdrawal(attempt=attempt.id))
        choices.append(records.add(Choice(owner=attempt.owner, attempt=None, recorded=now)))
    term.store.commit()
    for choice in choices:
        if folder := term.folders.get(records.name, {}).pop(choice.owner, None):
            _move(folder, aside_folder(term, choice))
        term.tell(translate("withdraw.done", who=term.roster.name_of(choice.owner)))
    if not records.current:  # so this undoes a download that was taken in under the wrong name
        everyone = (person.id for person in term.roster.people)
        term.learn(term.roster.unnumbered(records.name, everyone))
    term.store.commit()


def restore(term: Term, records: AssignmentRecords, owners: Iterable[str]) -> None:
    """Undoes a withdrawal. Each attempt counts again in its turn, so the best is still the best."""
    for owner in owners:
        term.store.reserve()
        records.refresh()
        if not (attempts := records.withdrawn.get(owner)):
            continue
        aside = aside_folder(term, records.of(Choice, owner)[-1])
        folder = term.course.work("submitted", owner, records.name)
        moves_back = aside.is_dir() and not folder.exists()
        for attempt in attempts:
            records.add(Choice(owner=owner, attempt=attempt.id, placed=moves_back))
        term.store.commit()
        if moves_back:
            _move(aside, folder)
            term.folders.setdefault(records.name, {})[owner] = folder
        term.tell(translate("withdraw.undone", who=term.roster.name_of(owner)))
    place(term, records)


def make_count(term: Term, records: AssignmentRecords, attempt: Attempt) -> None:
    """In the place of its owner's other attempts."""
    before = records.counting(attempt.owner)
    if before and before.origin != attempt.origin:
        records.add(Withdrawal(attempt=before.id))
    if term.policy(records).best:  # so that no earlier one competes with it
        records.add(Choice(owner=attempt.owner, attempt=None))
    records.add(Choice(owner=attempt.owner, attempt=attempt.id, placed=False))
    term.store.commit()
    place(term, records)


def _move(folder: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, target)
