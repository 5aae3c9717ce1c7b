"""The zip that one student downloads from the site."""

import io
import json
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ..archives import with_member_edited, zipped
from ..course.cells import as_bytes
from ..course.folder import Course
from ..course.per_student import salt_in, tagged_name, with_number
from ..course.variant_numbers import number_for
from ..store.groups import Work
from ..text.names import is_litter


def handout_zip(course: Course, name: str, work: Work) -> Path | BinaryIO:
    """What was released, with their own number if it asks for an id.

    It needs no store and runs no notebook.
    """
    folder = course.stage("release") / name
    archive = folder.with_name(f"{name}.zip")
    if not archive.is_file():  # nbgrader released it
        return _zip_of(folder)
    numbered = partial(_with_own_number, id=_id_of(course, name, work))
    return with_member_edited(archive, f"{name}/{name}.ipynb", numbered)


def _id_of(course: Course, name: str, work: Work) -> str:
    """An assignment has no groups of its own until work comes in, so the roster's stand in."""
    in_roster = work.person.group if course.settings.of(name).groups else ""
    return work.group or in_roster or work.person.id


def _with_own_number(content: bytes, id: str) -> bytes | None:
    """None if the notebook is the same for everyone."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if tagged_name(source) and (salt := salt_in(source)):
            cell["source"] = with_number(source, number_for(salt, id))
            return as_bytes(notebook)
    return None


def _zip_of(folder: Path) -> BinaryIO:
    files = {file.relative_to(folder.parent): file for file in sorted(folder.rglob("*"))}
    kept = {name: file for name, file in files.items() if file.is_file() and not is_litter(name)}
    return io.BytesIO(zipped({name.as_posix(): file.read_bytes() for name, file in kept.items()}))
