"""The round that each command makes: open the store, take in what changed, and show the result."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..course.folder import Course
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
from .mirror import read_mirror, write_mirror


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
    """The grades, once the mirror and the feedback pages show them too."""
    records.refresh()  # the site may have been in use meanwhile, or nbgrader's tools
    read_mirror(term, records)
    term.store.commit()
    student_grades = term.student_grades(records)
    write_mirror(term, records, student_grades, repair)
    write_feedback(term, records, student_grades)
    return student_grades
