"""A teacher's say on which of a student's attempts counts, if any. The store keeps them all."""

import shutil
from collections.abc import Iterable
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
    """`who` names one folder of submitted/, or else a student or a group. None means everyone."""
    if who is None:
        return list(records.current)
    if records.counting(who) and not term.roster.successor(who):
        return [who]
    work = named(term, records, who)[0][0]
    if not work.attempts:
        raise UsageError(translate("marking.no_work", who=who, name=records.name))
    # A group's identical copies count as one attempt, and must go together.
    return sorted(owner for owner in work.owners if records.counting(owner))


def withdrawn_owners(term: Term, records: AssignmentRecords, who: str | None) -> list[str]:
    """As `counting_owners`, among those whose work has been withdrawn."""
    withdrawn = records.withdrawn
    if who is None:
        return list(withdrawn)
    if who in withdrawn and not term.roster.successor(who):
        return [who]
    work = named(term, records, who)[0][0]
    group = Groups([work.group, work.person.group])
    owners = [
        owner
        for owner, attempts in withdrawn.items()
        if owner in work.owners or group.called(attempts[-1].signed)
    ]
    if not owners:
        raise UsageError(translate("withdraw.nothing", who=who, name=records.name))
    return owners


def withdraw(term: Term, records: AssignmentRecords, owners: Iterable[str]) -> None:
    """Their work counts no more, even if a download or a folder brings the same files again."""
    for owner in owners:
        term.store.reserve()
        records.refresh()
        if not (attempt := records.counting(owner)):
            continue
        records.add(Withdrawal(attempt=attempt.id))
        choice = records.add(Choice(owner=owner, attempt=None))
        term.store.commit()
        if folder := term.folders.get(records.name, {}).pop(owner, None):
            _move(folder, aside_folder(term, choice))
        term.tell(translate("withdraw.done", who=term.roster.name_of(owner)))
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
