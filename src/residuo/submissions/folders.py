"""Keeping `submitted/` and the store in step: each folder holds its owner's attempt that counts."""

from pathlib import Path

from ..integrations.submitted import TIMESTAMP, Snapshot, read_folder, replace_folder
from ..messages.staff import translate
from ..store.facts import Attempt, Choice, Source, Timing
from ..store.files import DamagedFile
from ..store.records import AssignmentRecords
from ..term import Term
from ..text.dates import parse_timestamp


def take_folders(term: Term, records: AssignmentRecords) -> None:
    place(term, records)  # what a command that was cut short left undone
    folders = term.folders.get(records.name, {})
    for owner in sorted(records.current.keys() - folders.keys()):
        records.add(Choice(owner=owner, attempt=None))
        term.tell(translate("intake.gone", owner=owner, name=records.name))
    if not folders:  # so deleting them all undoes a download taken in under the wrong name
        term.learn(
            term.roster.unnumbered(records.name, (person.id for person in term.roster.people))
        )
    for owner, folder in folders.items():
        snapshot, before = read_folder(folder, term.store.keep), records.counting(owner)
        stamp = read_stamp(term, snapshot, folder)
        attempt = before if before and _holds(before, snapshot) else _twin(records, owner, snapshot)
        if not attempt and before and _corrects(records, before, stamp):
            attempt = corrected(records, before, snapshot)
            term.tell(translate("intake.changed", owner=owner, name=records.name))
        attempt = attempt or records.add(
            Attempt(owner=owner, signed=owner, files=snapshot.files, faults=snapshot.faults)
        )
        if attempt is not before:
            records.add(Choice(owner=owner, attempt=attempt.id))
        if stamp:
            stamp.attempt = attempt.id
            records.note_timing(stamp)


def read_stamp(term: Term, snapshot: Snapshot, folder: Path) -> Timing | None:
    """For no attempt yet. One that cannot be read leaves the time unknown."""
    try:
        at = parse_timestamp(snapshot.stamp)
    except (ValueError, OverflowError) as error:
        at = None
        term.tell(f"{folder / TIMESTAMP}: {error}.", attention=True)
    return Timing(attempt=0, source=Source.STAMP, at=at) if snapshot.stamp else None


def corrected(records: AssignmentRecords, attempt: Attempt, snapshot: Snapshot) -> Attempt:
    """A copy with other files, and all that has been said of its time."""
    kept = "owner", "signed", "layout", "number", "order", "origin", "modified", "recorded"
    facts = {name: getattr(attempt, name) for name in kept}
    copy = records.add(Attempt(files=snapshot.files, faults=snapshot.faults, **facts))
    for said in records.of(Timing, attempt.id):
        records.add(Timing(attempt=copy.id, source=said.source, at=said.at, flag=said.flag))
    return copy


def place(term: Term, records: AssignmentRecords) -> None:
    """Writes the folders of the attempts that came some other way. The store has them first."""
    for owner, attempt in records.current.items():
        if (choice := records.of(Choice, owner)[-1]).placed:
            continue
        folders = term.folders.setdefault(records.name, {})
        folder = folders.get(owner) or term.course.work("submitted", owner, records.name)
        there = read_folder(folder, term.store.keep) if folder.exists() else None
        unkept = there and (there.faults or not _twin(records, owner, there))
        aside = term.course.root / "results" / "replaced" / records.name / f"{owner}-{choice.id}"
        try:
            files = term.store.files.all_of_attempt(term.course, attempt)
        except DamagedFile as damage:
            term.tell(str(damage), attention=True)
            continue
        replace_folder(folder, files, aside if unkept else None)
        if unkept:
            term.tell(translate("intake.moved", folder=folder, aside=aside))
        folders[owner], choice.placed = folder, True
    term.store.commit()


def _holds(attempt: Attempt, snapshot: Snapshot) -> bool:
    return (attempt.files, attempt.faults) == (snapshot.files, snapshot.faults)


def _twin(records: AssignmentRecords, owner: str, snapshot: Snapshot) -> Attempt | None:
    return next((a for a in records.of(Attempt, owner)[::-1] if _holds(a, snapshot)), None)


def _corrects(records: AssignmentRecords, before: Attempt, stamp: Timing | None) -> bool:
    """A teacher who mends a download or dated work leaves timestamp.txt as it was."""
    timings = records.of(Timing, before.id)
    stamps = [timing.at for timing in timings if timing.source is Source.STAMP]
    unchanged = stamps[-1:] == ([stamp.at] if stamp else [])
    return unchanged and bool(before.layout or any(timing.at for timing in timings))
