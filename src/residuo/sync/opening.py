"""The round that each command makes: open the store, take in what changed, and show the result."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from ..course.folder import Course
from ..messages.staff import translate
from ..store.database import database_file, open_store
from ..store.lock import locked
from ..store.policy import Policy
from ..store.records import AssignmentRecords
from ..store.schedule import remember_first_zone
from ..store.student_grades import StudentGrade
from ..submissions.folders import take_folders
from ..submissions.rosters import take_groups
from ..term import Remark, Term
from .feedback import write_feedback
from .format_1 import is_format_1, migrate
from .format_3 import finish_migration, is_from_format_3
from .format_5 import take_earlier_sections
from .mirror import read_mirror, write_mirror

SLIP_DAYS = "slip days shown"  # a memo: those that the mirror and the feedback pages show as used


@contextmanager
def open_term(course: Course, remarks: list[Remark] | None = None) -> Iterator[Term]:
    """Holds the course's lock. `remarks` gets what the teacher should hear, even after an error."""
    remarks = [] if remarks is None else remarks
    Policy.read(course, "")  # a bad setting stops us before anything is written
    with locked(course):
        migrated = migrate(course, remarks) if is_format_1(course) else []
        with open_store(database_file(course)) as store:
            term = Term(course, store, remarks)
            course.remember_settings()
            remember_first_zone(store, course)
            term.read_people()
            if is_from_format_3(store):
                finish_migration(term)
            take_earlier_sections(term)
            store.commit()  # or the site could record nothing while the command works
            for name in migrated:
                current(term, name)
            yield term


def current(term: Term, name: str) -> AssignmentRecords:
    """The assignment's facts, with what people have since put in submitted/ and in the mirror."""
    if name not in term.open_records:
        records = term.open_records[name] = term.records(name)
        records.refresh()
        take_folders(term, records)
        take_groups(term, records)
        read_mirror(term, records)
        term.store.commit()
    return term.open_records[name]


def write_copies(
    term: Term, records: AssignmentRecords, repair: bool = False
) -> list[StudentGrade]:
    """The grades, once the mirror and the feedback pages show them too.

    Slip days tie the term's grades together, so any other assignment whose days moved follows.
    """
    if term.course.settings.slip_days:
        for name in term.course.every_assignment:
            current(term, name)
        term.refresh_records()
    student_grades = _write_copies(term, records, repair)
    shown, used = json.loads(term.store.recall(SLIP_DAYS) or "{}"), _slip_days_used(term)
    if used != shown:
        for name in term.course.every_assignment:
            if name != records.name and used.get(name) != shown.get(name):
                moved = _write_copies(term, current(term, name), repair=False)
                _tell_of_slip_days(term, name, moved, shown.get(name, {}))
        term.store.remember(SLIP_DAYS, json.dumps(used))
    return student_grades


def _tell_of_slip_days(
    term: Term, name: str, student_grades: list[StudentGrade], before: dict[str, int]
) -> None:
    for each in student_grades:
        was = before.get(each.work.person.id, 0) if each.work else 0
        if each.slip_days != was and each.so_far is not None:
            points = f"{each.so_far:g}/{each.maximum:g}"
            line = translate(
                "moved.slip_days",
                name=name,
                who=each.name,
                was=was,
                now=each.slip_days,
                points=points,
            )
            term.tell(line)


def _slip_days_used(term: Term) -> dict[str, dict[str, int]]:
    """By assignment and person."""
    if not term.course.settings.slip_days:
        return {}
    used: dict[str, dict[str, int]] = {}
    slip_days = term.slip_days()
    for person in term.roster.people:
        for name, days in slip_days.used_by(person).items():
            used.setdefault(name, {})[person.id] = days
    return used


def _write_copies(term: Term, records: AssignmentRecords, repair: bool) -> list[StudentGrade]:
    records.refresh()  # the site may have been in use meanwhile, or nbgrader's tools
    read_mirror(term, records)
    term.store.commit()
    student_grades = term.student_grades(records)
    write_mirror(term, records, student_grades, repair)
    write_feedback(term, records, student_grades)
    return student_grades
