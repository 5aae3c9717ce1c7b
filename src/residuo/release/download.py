"""The zip that one student downloads from the site."""

import io
from pathlib import Path
from typing import BinaryIO

from ..archives import zipped
from ..course.folder import Course
from ..store.groups import Work
from ..text.names import is_litter


def handout_zip(course: Course, name: str, work: Work) -> Path | BinaryIO:
    """What `residuo release` wrote, or else nbgrader. It needs no store, and runs no notebook."""
    folder = course.stage("release") / name
    archive = folder.with_name(f"{name}.zip")
    return archive if archive.is_file() else _zip_of(folder)


def _zip_of(folder: Path) -> BinaryIO:
    files = {file.relative_to(folder.parent): file for file in sorted(folder.rglob("*"))}
    kept = {name: file for name, file in files.items() if file.is_file() and not is_litter(name)}
    return io.BytesIO(zipped({name.as_posix(): file.read_bytes() for name, file in kept.items()}))
