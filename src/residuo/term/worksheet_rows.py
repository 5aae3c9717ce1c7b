"""Which student each row of an LMS's worksheet is about."""

from collections.abc import Sequence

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
    # A row given twice is one student, not two of one name.
    distinct = list(dict.fromkeys(rows.values()))
    if numbered_otherwise(roster, assignment, distinct):
        raise UsageError(
            f"{sheet.table.path.name} belongs to another assignment: its participant numbers are "
            f"not those of {assignment}. Download this assignment's grading worksheet."
        )
    roster, found = roster.identify(distinct)
    who = dict(zip(distinct, found, strict=True))
    return roster, {row: who[seen] for row, seen in rows.items()}


def numbered_otherwise(roster: Roster, assignment: str, seen: Sequence[Person]) -> int:
    """How many of `seen` have another participant number in this assignment, if none has the same.

    Moodle numbers the participants anew for each assignment, which gives a mix-up away.
    """
    numbered = [person for person in roster.people if person.values("moodle", assignment)]
    numbers = {number for person in numbered for number in person.values("moodle", assignment)}
    names = {form for person in numbered for form in person.spellings}
    if any(numbers.intersection(one.values("moodle")) for one in seen):
        return 0
    return sum(bool(one.values("moodle") and names & one.spellings) for one in seen)
