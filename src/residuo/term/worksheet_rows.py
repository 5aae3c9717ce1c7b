"""Which student each row of an LMS's worksheet is about."""

from ..course.folder import Course
from ..errors import UsageError
from .class_lists import ClassList
from .people import Person
from .roster import Roster


def identify_rows(
    course: Course, assignment: str, sheet: ClassList
) -> tuple[Roster, dict[int, Person]]:
    """The roster with the links that the worksheet teaches, and the student of each row."""
    roster = Roster.load(course)
    rows = sheet.students(assignment)
    if sheet.is_moodle:
        _require_own_worksheet(roster, assignment, sheet, list(rows.values()))
    # A row given twice is one student, not two of one name.
    distinct = list(dict.fromkeys(rows.values()))
    roster, found = roster.identify(distinct)
    who = dict(zip(distinct, found, strict=True))
    return roster, {row: who[seen] for row, seen in rows.items()}


def _require_own_worksheet(
    roster: Roster, assignment: str, sheet: ClassList, rows: list[Person]
) -> None:
    """Moodle numbers the participants anew for each assignment, which gives a mix-up away."""
    numbered = [person for person in roster.people if person.values("moodle", assignment)]
    numbers = {number for person in numbered for number in person.values("moodle", assignment)}
    names = {form for person in numbered for form in person.spellings}
    agree = any(numbers.intersection(row.values("moodle")) for row in rows)
    if not agree and any(names & row.spellings for row in rows):
        raise UsageError(
            f"{sheet.table.path.name} belongs to another assignment: its participant numbers are "
            f"not those of {assignment}. Download this assignment's grading worksheet."
        )
