"""Taking in an LMS's download, or a plain folder or zip of notebooks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from ..integrations.downloads.arrange import arrange
from ..integrations.downloads.claims import Claim, Expected
from ..integrations.downloads.files import UNREADABLE, Skipped, summarised, unpack
from ..integrations.downloads.layouts import sort_out
from ..integrations.submitted import MB
from ..messages.staff import translate
from ..store.facts import Attempt, Source, Timing
from ..store.groups import Groups, memberships
from ..store.people import Person
from ..store.records import AssignmentRecords
from ..store.roster import Roster
from ..term import Term
from ..text.dates import parse_timestamp
from ..text.names import plain, squashed
from .files import as_released
from .folders import place
from .rosters import take_groups
from .strays import NAMED_BY_HAND, is_stray, stray_owner
from .versions import deposit, origin_of


@dataclass(frozen=True)
class Intake:
    layout: str
    taken: tuple[str, ...]  # the owners whose work in the download is the one that counts
    skipped: tuple[Skipped, ...]


class _Arrival(NamedTuple):
    """An attempt that has been read from a download, and has yet to be recorded."""

    person: Person
    claim: Claim  # of its first file
    attempt: Attempt
    timing: Timing
    remarks: list[Skipped]


def take_in(
    term: Term, records: AssignmentRecords, source: Path, titles: Sequence[str] = ()
) -> Intake:
    """Records each attempt, and puts the ones that count in `submitted/`."""
    submitted, where = term.course.stage("submitted").resolve(), source.resolve()
    if where == submitted:
        return Intake("plain", tuple(records.current), ())
    if submitted.is_relative_to(where) or where.is_relative_to(submitted):
        raise UsageError(translate("course.overlaps", path=source, folder=submitted))
    expected = _expected(term, records, where.stem, titles)
    with unpack(source) as (files, skipped):
        layout, found = sort_out(files, expected)
        claims = [item for item in found if isinstance(item, Claim)]
        skipped = _listed([*skipped, *(item for item in found if isinstance(item, Skipped))])
        if not claims:
            cause = "".join(f" ({item.file}: {item.reason})" for item in skipped[-1:])
            raise UsageError(translate("intake.no_submissions", path=source, cause=cause))
        attempts = _by_attempt(term, records, claims, source)
        blank = as_released(term.course, records.name)
        term.store.commit()  # the files are kept first, so that the site waits only for the facts
        arrivals = [
            _Arrival(person, own[0], *_read(term, expected, layout, own, blank))
            for person, own in attempts
        ]
    taken, remarks = _record(term, records, expected, arrivals)
    place(term, records)
    return Intake(layout, tuple(sorted(taken)), (*skipped, *remarks))


def _listed(skipped: Sequence[Skipped]) -> list[Skipped]:
    """The files to mention: few of those that are harmless, and most of the others."""
    harmless = [each for each in skipped if not each.attention]
    serious = [each for each in skipped if each.attention]
    return summarised(harmless, 3) + summarised(serious, 50)


def _by_attempt(
    term: Term, records: AssignmentRecords, claims: Sequence[Claim], source: Path
) -> list[tuple[Person, list[Claim]]]:
    """Learns whose the files are, and groups them by person and attempt, the newest first."""
    seen = list(dict.fromkeys(claim.who for claim in claims))
    if term.roster.numbered_otherwise(records.name, seen) > 1:  # just one may be a namesake
        raise UsageError(translate("intake.other_assignment", path=source, name=records.name))
    roster, people = term.roster.identify(seen)
    term.learn(roster)
    who = dict(zip(seen, people, strict=True))
    attempts = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: (who[claim.who].id, -claim.order)):
        attempts[who[claim.who], claim.order].append(claim)
    return [(person, own) for (person, _), own in attempts.items()]


def _record(
    term: Term, records: AssignmentRecords, expected: Expected, arrivals: Sequence[_Arrival]
) -> tuple[set[str], list[Skipped]]:
    """Stores the attempts, and returns the owners whose attempt counts and what there is to say."""
    term.store.reserve()
    records.refresh()  # a student may have submitted on the site meanwhile
    policy, taken, said = term.policy(records), set(), []
    known = {_fingerprint(attempt): attempt.owner for attempt in records.attempts.values()}
    for person, claim, attempt, timing, remarks in arrivals:
        # A known file stays its owner's, even if its name has become a classmate's id.
        earlier_owner = (
            known.get(_fingerprint(attempt)) if attempt.layout in NAMED_BY_HAND else None
        )
        owner = attempt.owner = earlier_owner or _owner(term, records, expected, person, attempt)
        counts, outcome = deposit(records, policy, attempt, timing, claim.file.label)
        said += outcome
        if counts:
            taken.add(owner)
            counting = records.counting(owner)
            if counting and counting.files == attempt.files:  # or the teacher has corrected them
                said += remarks
            if not term.roster.recipient(records.name, owner):
                said += _doubts(expected, term.roster, person, claim, owner)
    take_groups(term, records)
    term.store.commit()
    return taken, said


def _fingerprint(attempt: Attempt) -> tuple[str, frozenset[tuple[str, str]]]:
    """Equal for the same files under the same name."""
    return attempt.signed, frozenset(attempt.files.items())


def _owner(
    term: Term, records: AssignmentRecords, expected: Expected, person: Person, attempt: Attempt
) -> str:
    """The id to record an attempt under: that of the work which it follows, if there is any."""
    is_named_by_hand = attempt.layout in NAMED_BY_HAND and not expected.groups.called(person.name)
    if is_named_by_hand and is_stray(term.roster, person, records.name):
        return stray_owner(term, records, person)
    ids = term.roster.within(records.name).person(person.id).ids
    return next((id for id in ids if records.counting(id)), person.id)


def _expected(
    term: Term, records: AssignmentRecords, source_name: str, titles: Sequence[str]
) -> Expected:
    course, name = term.course, records.name
    classic = [] if name in course.assignments else (course.stage("source") / name).glob("*.ipynb")
    groups, source = memberships(records, term.roster)
    names = groups.values() if groups else [person.group for person in term.roster.enrolled]
    known = Groups(names)
    numbered = (attempt for attempt in records.current.values() if attempt.number)
    return Expected(
        assignment=name,
        titles=titles or [name],
        notebooks=sorted(file.name for file in classic),
        other_assignments=[other for other in course.every_assignment if other != name],
        source_name=source_name,
        roster=term.roster,
        groups=known,
        in_groups=source is Source.WORKSHEET,
        numbered={each.number: each.signed for each in numbered if known.called(each.signed)},
        is_project=course.is_project(name),
    )


def _read(
    term: Term,
    expected: Expected,
    layout: str,
    claims: Sequence[Claim],
    blank: bytes | None,
) -> tuple[Attempt, Timing, list[Skipped]]:
    """The attempt has no owner yet."""
    first, handed_in = claims[0], [claim for claim in claims if not claim.is_timestamp]
    contents, remarks = arrange(handed_in, expected, blank)
    at = first.at
    for stamp in (
        c.file for c in claims if c.is_timestamp and not c.file.problem and c.file.size < MB
    ):
        try:
            at = parse_timestamp(stamp.read())
        except (*UNREADABLE, OverflowError) as error:
            remarks.append(Skipped(stamp.label, translate("intake.no_time", cause=error)))
    files = {name: term.store.keep(content) for name, content in contents.items()}
    attempt = Attempt(
        owner="",
        signed=first.who.name,
        files=files,
        layout=layout,
        number=first.number,
        order=first.order,
        origin=origin_of(files, at if at and at.tzinfo else None),
        modified=max(filter(None, (claim.file.modified for claim in claims)), default=None),
    )
    return attempt, Timing(attempt=0, source=Source.DOWNLOAD, at=at, flag=first.flag), remarks


def _doubts(
    expected: Expected, roster: Roster, person: Person, claim: Claim, owner: str
) -> Iterator[Skipped]:
    label, signed, known = claim.file.label, claim.who.name, expected.roster
    if expected.groups.called(signed):
        return
    advice = translate("doubt.name_members")
    if claim.who.values("group"):
        yield Skipped(label, translate("doubt.group", owner=owner, advice=advice))
    elif claim.who.values("canvas") and not any(
        w in squashed(signed) for w in plain(person.name).split()
    ):
        if signed:
            yield Skipped(label, translate("doubt.other_name", owner=owner, name=repr(signed)))
    elif person.enrolled:
        return
    elif roster.has_namesake(person):
        if not person.values("email") or known.enrolled:
            # Harmless while it cannot be anyone whom the course already knows under another id.
            unsure = known.has_namesake(person)
            yield Skipped(label, translate("doubt.namesakes", owner=owner), unsure)
    elif known.enrolled:
        yield Skipped(label, translate("doubt.not_enrolled", owner=owner, advice=advice))
