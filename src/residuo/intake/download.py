"""Taking in an LMS's download, or a plain folder or zip of notebooks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ..course.folder import Course
from ..errors import UsageError
from ..term.class_lists import ClassList
from ..term.dates import TIMESTAMP, course_zone, parse_moment, parse_timestamp
from ..term.people import Person
from ..term.roster import Roster, folder_of
from ..term.worksheet_rows import identify_rows, numbered_otherwise
from .arrange import arrange
from .files import MB, UNREADABLE, Skipped, unpack
from .layouts import Claim, Expected, sort_out
from .submitted import as_released, submissions
from .versions import Work, deposit

__all__ = ["Intake", "Skipped", "take_in"]


@dataclass(frozen=True)
class Intake:
    layout: str
    taken: tuple[str, ...]  # the students whose work in the download is the one that counts
    skipped: tuple[Skipped, ...]


def take_in(
    course: Course,
    assignment: str,
    source: Path,
    notebooks: Sequence[str] = (),
    worksheet: Path | None = None,
) -> Intake:
    """Put each student's work in `submitted/`.

    `notebooks` are the file names of a classic nbgrader assignment. Moodle's `worksheet` tells
    students of one name apart by their email addresses.
    """
    submitted, place = course.stage("submitted").resolve(), source.resolve()
    if place == submitted:
        return Intake("plain", tuple(s.student for s in submissions(course, assignment)), ())
    if submitted.is_relative_to(place) or place.is_relative_to(submitted):
        raise UsageError(f"{source} overlaps {submitted}. Keep the download somewhere else.")
    roster = Roster.load(course)
    if worksheet:
        roster, _ = identify_rows(course, assignment, ClassList.read(worksheet))
    others = [name for name in course.every_assignment if name != assignment]
    expected = Expected(assignment, notebooks, others, place.stem, roster)
    course_zone(course)  # a bad setting stops us before anything is written
    with unpack(source) as (files, skipped):
        layout, found = sort_out(files, expected)
        claims = [item for item in found if isinstance(item, Claim)]
        skipped += [item for item in found if isinstance(item, Skipped)]
        if not claims:
            worst = sorted(skipped, key=lambda item: not item.attention)[:1]
            cause = "".join(f" ({item.file}: {item.reason})" for item in worst)
            raise UsageError(f"{source} holds no submissions{cause}.")
        seen = list(dict.fromkeys(claim.who for claim in claims))
        if numbered_otherwise(roster, assignment, seen) > 1:  # just one may be a namesake
            raise UsageError(
                f"{source} belongs to another assignment: its participant numbers are not those "
                f"of the work in {assignment}. If that work is the wrong one, delete it first."
            )
        known, (roster, people) = roster, roster.identify(seen)
        roster.save(course)
        taken = []
        for person, own in _attempts(claims, dict(zip(seen, people, strict=True))):
            folder = folder_of(course, person, assignment)
            work, remarks = _work(course, assignment, notebooks, layout, own)
            try:
                counts, outcome = deposit(course, folder, work)
            except OSError as error:
                raise UsageError(f"Cannot write {folder}: {error.strerror}.") from error
            skipped += outcome
            if counts:
                taken.append(folder.parent.name)
                skipped += [*remarks, *_doubts(known, roster, person, own, folder)]
    return Intake(layout, tuple(sorted(set(taken))), tuple(skipped))


def _attempts(
    claims: Sequence[Claim], who: Mapping[Person, Person]
) -> list[tuple[Person, list[Claim]]]:
    """The files of each submission; a student's newest comes first."""
    attempts = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: (who[claim.who].id, -claim.attempt)):
        attempts[who[claim.who], claim.attempt].append(claim)
    return [(person, own) for (person, _), own in attempts.items()]


def _work(
    course: Course, assignment: str, notebooks: Sequence[str], layout: str, claims: Sequence[Claim]
) -> tuple[Work, list[Skipped]]:
    label = claims[0].file.label
    handed_in = [claim for claim in claims if not claim.is_timestamp]
    files, remarks = arrange(handed_in, assignment, notebooks, as_released(course, assignment))
    try:
        time = _time(course, claims)
    except UNREADABLE as error:
        time = None
        matters = assignment in course.settings.due
        remarks.append(Skipped(label, f"taken in with no time: {error}", matters))
    modified = max(filter(None, (claim.file.modified for claim in claims)), default=None)
    return Work(label, files, time, layout, claims[0].attempt, modified), remarks


def _time(course: Course, claims: Sequence[Claim]) -> datetime | None:
    for claim in claims:
        if claim.local_time:
            return parse_moment(claim.local_time, course_zone(course)).astimezone(UTC)
        if claim.is_timestamp and not claim.file.problem and claim.file.size < MB:
            return parse_timestamp(claim.file.read())
    return None


def _doubts(
    known: Roster, roster: Roster, person: Person, claims: Sequence[Claim], folder: Path
) -> Iterator[Skipped]:
    label, taken = claims[0].file.label, f"taken in as {folder.parent.name}"
    if any(claim.late for claim in claims) and not (folder / TIMESTAMP).exists():
        advice = f"for a late penalty, write the time in {folder / TIMESTAMP}"
        yield Skipped(label, f"{taken}; Canvas marks it LATE but gives no time: {advice}")
    if person.enrolled:
        return
    if any(other.spellings & person.spellings for other in roster.people if other != person):
        # Harmless while it cannot be anyone whom the course already knows under another id.
        unsure = any(o.spellings & person.spellings for o in known.people if o.id != person.id)
        advice = "the LMS's worksheet or gradebook tells them apart"
        if not person.values("email") or known.enrolled:
            yield Skipped(label, f"{taken}; several students have this name: {advice}", unsure)
    elif known.enrolled:
        yield Skipped(label, f"{taken}, who is not in the roster")
