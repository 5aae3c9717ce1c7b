"""Taking in what a worksheet says: who is who, the groups, and Moodle's times and extensions."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from ..errors import UsageError
from ..integrations.class_lists import ClassList, Column
from ..integrations.moodle import Submission, read_submission
from ..messages.staff import translate
from ..store.facts import Attempt, DueDate, Flag, Source, Timing
from ..store.groups import Groups
from ..store.lateness import replaced
from ..store.people import Person
from ..store.policy import Policy
from ..store.records import AssignmentRecords
from ..store.schedule import class_due, section_dates
from ..term import Term
from .rosters import follow_worksheet


def identify_rows(
    term: Term, records: AssignmentRecords, sheet: ClassList, regroup: bool = False
) -> dict[int, str]:
    """The id of each row's student."""
    rows = sheet.students(records.name)
    seen = list(dict.fromkeys(rows.values()))  # a row given twice is one student
    groups = Groups(person.group for person in seen if sheet.is_moodle)
    # A group that came in before this was known was taken for a participant.
    mistaken = [
        owner for owner, attempt in records.current.items() if groups.called(attempt.signed)
    ]
    roster = term.roster.unnumbered(records.name, mistaken)
    if records.current and roster.numbered_otherwise(records.name, seen):
        raise UsageError(
            translate("worksheet.other_assignment", file=sheet.table.path.name, name=records.name)
        )
    roster, found = roster.identify(seen)
    term.learn(roster)
    who = {one: person.id for one, person in zip(seen, found, strict=True)}
    if groups.names:
        follow_worksheet(term, records, {id: one.group for one, id in who.items()}, regroup)
    return {row: who[one] for row, one in rows.items()}


def take_dates(
    term: Term, records: AssignmentRecords, sheet: ClassList, students: Mapping[int, str]
) -> None:
    policy = term.policy(records)
    people = {row: term.roster.person(id) for row, id in students.items()}
    due = {row: section_dates(records, policy, each.section).due for row, each in people.items()}
    if any(due.values()) and policy.per_day and not policy.zone:
        raise UsageError(translate("worksheet.no_zone"))
    rows = {row: read_submission(sheet, row) for row in students}
    works = {work.person.id: work for work in term.allotment(records).works()}
    dated: set[int] = set()
    for row, said in rows.items():
        person = people[row]
        name, work = term.roster.name_of(person.id), works.get(person.id)
        for fault in said.faults:
            term.tell(f"{name}: {fault}.", attention=bool(due[row] and policy.per_day))
        if said.at and not said.draft and not (work and (work.attempts or work.unsure)):
            term.tell(translate("worksheet.no_work", name=name), attention=True)
        # Where members hand in for a roster's group, a row is about its own student's files.
        shared = work and sheet.columns[Column.GROUP] and work.attempts
        ids = work.person.ids if work else person.ids
        own = [attempt for id in ids if (attempt := records.counting(id))]
        for attempt in shared or own:
            if attempt.id not in dated and (said.at or said.draft or said.faults):
                dated.add(attempt.id)
                if not _take_time(records, policy, attempt, said):
                    term.tell(translate("worksheet.older", name=name, file=sheet.table.path.name))
    with_dates = [(people[row], said, due[row]) for row, said in rows.items()]
    for section in sorted(_take_due_dates(records, policy, with_dates)):
        term.tell(translate("sections.later_in_moodle", section=section))


def _take_due_dates(
    records: AssignmentRecords,
    policy: Policy,
    rows: Sequence[tuple[Person, Submission, datetime | None]],
) -> set[str]:
    """Each row comes with its section's due date. A later one is an extension, since they saw it.

    An earlier one is an override, and no stale setting, if another row has this row's section's
    date. The class's date never is: it only shows that Moodle has not been told of the section's.
    Returns the sections whose earlier date Moodle's for the class has overruled.
    """
    of_class = _minute(class_due(records, policy))
    in_moodle = {policy.moment(said.due) for _, said, _ in rows}
    overruled = set()
    for person, said, due in rows:
        own_due, minute = policy.moment(said.due), _minute(due)
        is_later = not minute or not own_due or own_due > minute
        _extend(records, person, said.extension, said.due if is_later else None)
        if not own_due or not minute:
            continue
        if is_later and own_due == of_class:
            overruled.add(person.section)
        if minute in in_moodle:
            is_override = own_due not in (minute, of_class) and not is_later
            _grant(records, person, Source.OVERRIDE, said.due if is_override else None)
    return overruled


def _extend(records: AssignmentRecords, person: Person, *dates: datetime | None) -> None:
    """Until the latest of the dates, if there is any."""
    if until := max(filter(None, dates), key=datetime.timestamp, default=None):
        _grant(records, person, Source.WORKSHEET, until)


def _minute(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(second=0)


def _grant(
    records: AssignmentRecords, person: Person, source: Source, until: datetime | None
) -> None:
    said = [fact.until for fact in records.of(DueDate, *person.ids) if fact.source is source]
    if until != (said or [None])[-1]:
        records.add(DueDate(person=person.id, source=source, until=until))


def _take_time(
    records: AssignmentRecords, policy: Policy, attempt: Attempt, said: Submission
) -> bool:
    """Unless the row is about an earlier version. One about a later version holds the grade."""
    if attempt.is_from_site:  # the row is about other files, which matter only if they came later
        if not said.draft and (policy.moment(said.at) or attempt.recorded) > attempt.recorded:
            newer = Timing(attempt=attempt.id, source=Source.WORKSHEET, at=said.at, flag=Flag.NEWER)
            records.note_timing(newer)
        return True
    timings = records.of(Timing, attempt.id)
    given = [
        t for t in timings if t.source is Source.WORKSHEET and t.at and t.flag is not Flag.NEWER
    ]
    flag = Flag.DRAFT if said.draft else Flag.UNCLEAR if said.faults else None
    if at := policy.moment(said.at):
        before = policy.moment(given[-1].at) if given else None
        if (before and at < before) or (
            not before
            and any(other.at and at <= other.at for other in replaced(records, attempt, policy))
        ):
            return False
        downloads = [t for t in timings if t.source is Source.DOWNLOAD]
        last_held = max(fact.recorded for fact in (attempt, *downloads))
        unconfirmed = before and at > before and all(t.id < given[-1].id for t in downloads)
        if unconfirmed or last_held < at <= datetime.now(UTC):
            flag = Flag.NEWER
    records.note_timing(Timing(attempt=attempt.id, source=Source.WORKSHEET, at=said.at, flag=flag))
    return True
