"""The feedback pages as one zip, laid out for Moodle's upload of feedback files."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from ..course.folder import Course
from ..errors import UsageError
from ..results import Standing
from ..term.names import safe_id
from ..term.roster import Roster
from ..term.tables import save


def write_feedback_zip(
    course: Course, assignment: str, standings: Sequence[Standing], out: Path
) -> list[str]:
    """Returns a line for each student whose page Moodle will not get."""
    if is_zipfile(out):
        with ZipFile(out) as earlier:
            if not all(name.endswith(".html") for name in earlier.namelist()):
                raise UsageError(f"{out} exists, and holds more than feedback. Name another file.")
    roster = Roster.load(course)
    numbers = {
        student: roster.person(student).values("moodle", assignment)
        for student in (standing.result.student for standing in standings)
    }
    uses = Counter(number for own in numbers.values() for number in own)
    content, lines = io.BytesIO(), []
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for standing in standings:
            folder = student = standing.result.student
            page = course.work("feedback", student, assignment) / f"{assignment}.html"
            if not page.is_file():
                lines.append(f"{standing.name} ({student}): there is no feedback page.")
                continue
            if len(numbers[student]) == 1 and uses[numbers[student][0]] == 1:
                # Moodle splits the name at underscores, and before 4.1 needs the last one.
                name = safe_id(standing.name).replace("_", " ")
                folder = f"{name}_{numbers[student][0]}_assignsubmission_file_"
            elif uses:
                lines.append(
                    f"{standing.name} ({student}): no Moodle participant is known to be them, "
                    f"so Moodle will skip {student}/{page.name}."
                )
            archive.writestr(f"{folder}/{page.name}", page.read_bytes())
        if not archive.namelist():
            raise UsageError(f"{assignment} has no feedback pages. Run `residuo grade` first.")
    save(out, content.getvalue())
    return lines
