"""The files that the course's copy of a notebook lists, and whom each is for."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any

from ...contents import Content, read_contents
from ...errors import UsageError
from ...messages.staff import translate

MAX_MB = 500  # of one notebook's files in all


class Audience(StrEnum):
    """Whom a file is for. Each value is the key of its list in the notebook's metadata."""

    STUDENTS = "files"
    SOLUTIONS = "kept_back"
    TESTS = "test_data"


def listed_files(
    document: Mapping[str, Any], root: Path, place: str
) -> dict[Audience, dict[str, Content]]:
    """Those that the course's copy of a notebook lists, which stand beside it."""
    lists = document["metadata"].get("residuo", {})
    files = {}
    for audience in Audience:
        paths = {name: _beside(root, place, name) for name in lists.get(audience, [])}
        files[audience] = read_contents(paths)
    return files


def _beside(root: Path, place: str, name: str) -> Path:
    # Each is also written under that name, into a worker's folder.
    if Path(name).anchor or ".." in Path(name).parts:
        raise UsageError(translate("notebook.file_outside", place=place, file=name))
    path = (root / place).parent / name
    if not path.is_file():
        raise UsageError(translate("notebook.file_gone", place=place, file=name))
    return path
