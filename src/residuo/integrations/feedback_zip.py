"""The feedback pages as one zip, laid out for Moodle's upload of feedback files."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from zipfile import ZIP_DEFLATED, ZipFile

from ..text.names import safe_id


@dataclass(frozen=True)
class Page:
    student: str
    name: str
    number: str  # Moodle's: the group's in a group assignment, or else the participant's
    content: bytes


def feedback_zip(assignment: str, pages: Iterable[Page]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for page in pages:
            # Moodle splits the name at underscores, and before 4.1 needs the last one.
            name = safe_id(page.name).replace("_", " ")
            folder = f"{name}_{page.number}_assignsubmission_file_" if page.number else page.student
            archive.writestr(f"{folder}/{assignment}.html", page.content)
    return content.getvalue()
