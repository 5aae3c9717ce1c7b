"""`submitted/` as an inbox: what is new there is taken in, and what is missing changes nothing.

Each folder is also given its owner's attempt that counts, for nbgrader's tools.
"""

from pathlib import Path

from ..integrations.submitted import (
    MAX_STUDENT_BYTES,
    MB,
    TIMESTAMP,
    TOO_LARGE,
    FolderContents,
    read_folder,
    replace_folder,
)
from ..judge.results import State
from ..messages.staff import translate
from ..store.facts import Attempt, Choice, Source, Timing, Withdrawal
from ..store.files import DamagedFile
from ..store.records import AssignmentRecords
from ..term import Term
from ..text.dates import parse_timestamp
from .recording import Effect, record_attempt


def take_folders(term: Term, records: AssignmentRecords) -> None:
    place(term, records)  # what a command that was cut short left undone
    for owner, folder in term.folders.get(records.name, {}).items():
        contents = read_folder(folder, term.store.keep)
        stamp = read_stamp(term, contents, folder)
        before = records.counting(owner)
        if before and _holds(before, contents):
            attempt = before
        elif _is_new(records, owner, contents, stamp):
            attempt = _attempt_for(term, records, owner, contents, stamp)
        else:
            _explain_ignored(term, records, owner, contents)
            continue
        record_attempt(records, attempt, stamp, Effect.COUNTS)


def _is_new(
    records: AssignmentRecords, owner: str, contents: FolderContents, stamp: Timing | None
) -> bool:
    """An old folder that is put back, or one that has lost files, is not a new submission."""
    known = [attempt for attempt in records.of(Attempt, owner) if _is_part_of(contents, attempt)]
    if not known:
        return True
    times = {timing.at for timing in records.of(Timing, *(attempt.id for attempt in known))}
    if stamp and stamp.at and stamp.at not in times:
        return True  # the same files, submitted again
    before = records.counting(owner)
    if not before:
        return not _is_withdrawn(records, owner)
    # Deleting one of two notebooks is how a teacher mends work that has no grade yet.
    return before in known and bool(contents.files) and not _has_grade(records, before)


def _is_withdrawn(records: AssignmentRecords, owner: str) -> bool:
    """By a teacher. Before format 4, work also stopped counting when its folder went missing."""
    attempts = records.withdrawn.get(owner, [])
    return any(records.of(Withdrawal, attempt.id) for attempt in attempts)


def _has_grade(records: AssignmentRecords, attempt: Attempt) -> bool:
    run = records.done(attempt)
    return bool(run and run.result and run.result.state is not State.UNREADABLE)


def _is_part_of(contents: FolderContents, attempt: Attempt) -> bool:
    """A file that cannot be opened now is taken to be the one that we have."""
    too_large = {name for name, cause in contents.faults.items() if cause == TOO_LARGE}
    return contents.files.items() <= attempt.files.items() and too_large <= attempt.faults.keys()


def _attempt_for(
    term: Term,
    records: AssignmentRecords,
    owner: str,
    contents: FolderContents,
    stamp: Timing | None,
) -> Attempt:
    if twin := _twin(records, owner, contents):
        return twin
    before = records.counting(owner)
    if before and _corrects(records, before, stamp):
        term.tell(translate("intake.changed", owner=owner, name=records.name))
        return corrected(records, before, contents)
    return Attempt(owner=owner, signed=owner, files=contents.files, faults=contents.faults)


def _explain_ignored(
    term: Term, records: AssignmentRecords, owner: str, contents: FolderContents
) -> None:
    """Says so where a folder may hold what the teacher takes to be the work that counts."""
    before, name = records.counting(owner), records.name
    if not before:
        term.tell(translate("folder.withdrawn", owner=owner, name=name))
    elif contents.faults:
        cause = next(iter(contents.faults.values()))
        if cause == TOO_LARGE:  # which is stored, so it is always in English
            cause = translate("skipped.too_large", mb=MAX_STUDENT_BYTES // MB)
        term.tell(translate("folder.closed", owner=owner, name=name, cause=cause), attention=True)
    elif not _is_part_of(contents, before):
        term.tell(translate("folder.earlier", owner=owner, name=name))


def aside_folder(term: Term, choice: Choice) -> Path:
    """Where a folder goes when this choice takes it out of submitted/."""
    replaced = term.course.root / "results" / "replaced"
    return replaced / choice.assignment / f"{choice.owner}-{choice.id}"


def read_stamp(term: Term, contents: FolderContents, folder: Path) -> Timing | None:
    """For no attempt yet. One that cannot be read leaves the time unknown."""
    try:
        at = parse_timestamp(contents.stamp)
    except (ValueError, OverflowError) as error:
        at = None
        term.tell(f"{folder / TIMESTAMP}: {error}.", attention=True)
    return Timing(attempt=0, source=Source.STAMP, at=at) if contents.stamp else None


def corrected(records: AssignmentRecords, attempt: Attempt, contents: FolderContents) -> Attempt:
    """A copy with other files, and all that has been said of its time."""
    whose = "owner", "signed", "submitter", "number"
    kept = *whose, "layout", "order", "origin", "modified", "recorded"
    facts = {name: getattr(attempt, name) for name in kept}
    copy = records.add(Attempt(files=contents.files, faults=contents.faults, **facts))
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
        aside = aside_folder(term, choice)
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


def _holds(attempt: Attempt, contents: FolderContents) -> bool:
    return (attempt.files, attempt.faults) == (contents.files, contents.faults)


def _twin(records: AssignmentRecords, owner: str, contents: FolderContents) -> Attempt | None:
    return next((a for a in records.of(Attempt, owner)[::-1] if _holds(a, contents)), None)


def _corrects(records: AssignmentRecords, before: Attempt, stamp: Timing | None) -> bool:
    """A teacher who mends a download or dated work leaves timestamp.txt as it was."""
    timings = records.of(Timing, before.id)
    stamps = [timing.at for timing in timings if timing.source is Source.STAMP]
    unchanged = stamps[-1:] == ([stamp.at] if stamp else [])
    return unchanged and bool(before.layout or any(timing.at for timing in timings))
