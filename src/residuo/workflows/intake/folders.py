"""Keeping `submitted/` and the store in step: each folder holds its owner's attempt that counts."""

from pathlib import Path

from ...lms.submitted import TIMESTAMP, Snapshot, read_folder, replace_folder
from ...messages.staff import told
from ...store.facts import Attempt, Choice, Source, Timing
from ...store.ledger import Ledger
from ...text.dates import parse_timestamp
from ..term import Term


def take_folders(term: Term, ledger: Ledger) -> None:
    place(term, ledger)  # what a command that was cut short left undone
    folders = term.folders.get(ledger.name, {})
    for owner in sorted(ledger.current.keys() - folders.keys()):
        ledger.add(Choice(owner=owner, attempt=None))
        term.tell(told("intake.gone", owner=owner, name=ledger.name))
    if not folders:  # so deleting them all undoes a download taken in under the wrong name
        term.learn(
            term.roster.unnumbered(ledger.name, (person.id for person in term.roster.people))
        )
    for owner, folder in folders.items():
        snapshot, before = read_folder(folder, term.store.keep), ledger.counting(owner)
        stamp = read_stamp(term, snapshot, folder)
        attempt = before if before and _holds(before, snapshot) else _twin(ledger, owner, snapshot)
        if not attempt and before and _corrects(ledger, before, stamp):
            attempt = corrected(ledger, before, snapshot)
            term.tell(told("intake.changed", owner=owner, name=ledger.name))
        attempt = attempt or ledger.add(
            Attempt(owner=owner, signed=owner, files=snapshot.files, faults=snapshot.faults)
        )
        if attempt is not before:
            ledger.add(Choice(owner=owner, attempt=attempt.id))
        if stamp:
            stamp.attempt = attempt.id
            ledger.note_timing(stamp)


def read_stamp(term: Term, snapshot: Snapshot, folder: Path) -> Timing | None:
    """For no attempt yet. One that cannot be read leaves the time unknown."""
    try:
        at = parse_timestamp(snapshot.stamp)
    except (ValueError, OverflowError) as error:
        at = None
        term.tell(f"{folder / TIMESTAMP}: {error}.", attention=True)
    return Timing(attempt=0, source=Source.STAMP, at=at) if snapshot.stamp else None


def corrected(ledger: Ledger, attempt: Attempt, snapshot: Snapshot) -> Attempt:
    """A copy with other files, and all that has been said of its time."""
    kept = "owner", "signed", "layout", "number", "order", "origin", "modified", "recorded"
    facts = {name: getattr(attempt, name) for name in kept}
    copy = ledger.add(Attempt(files=snapshot.files, faults=snapshot.faults, **facts))
    for said in ledger.of(Timing, attempt.id):
        ledger.add(Timing(attempt=copy.id, source=said.source, at=said.at, flag=said.flag))
    return copy


def place(term: Term, ledger: Ledger) -> None:
    """Writes the folders of the attempts that came some other way. The store has them first."""
    for owner, attempt in ledger.current.items():
        if (choice := ledger.of(Choice, owner)[-1]).placed:
            continue
        folders = term.folders.setdefault(ledger.name, {})
        folder = folders.get(owner) or term.course.work("submitted", owner, ledger.name)
        there = read_folder(folder, term.store.keep) if folder.exists() else None
        unkept = there and (there.faults or not _twin(ledger, owner, there))
        aside = term.course.root / "results" / "replaced" / ledger.name / f"{owner}-{choice.id}"
        files = {name: term.store.file(digest) for name, digest in attempt.files.items()}
        replace_folder(folder, files, aside if unkept else None)
        if unkept:
            term.tell(told("intake.moved", folder=folder, aside=aside))
        folders[owner], choice.placed = folder, True
    term.store.commit()


def _holds(attempt: Attempt, snapshot: Snapshot) -> bool:
    return (attempt.files, attempt.faults) == (snapshot.files, snapshot.faults)


def _twin(ledger: Ledger, owner: str, snapshot: Snapshot) -> Attempt | None:
    return next((a for a in ledger.of(Attempt, owner)[::-1] if _holds(a, snapshot)), None)


def _corrects(ledger: Ledger, before: Attempt, stamp: Timing | None) -> bool:
    """A teacher who mends a download or dated work leaves timestamp.txt as it was."""
    timings = ledger.of(Timing, before.id)
    stamps = [timing.at for timing in timings if timing.source is Source.STAMP]
    unchanged = stamps[-1:] == ([stamp.at] if stamp else [])
    return unchanged and bool(before.layout or any(timing.at for timing in timings))
