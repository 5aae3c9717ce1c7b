"""The course's own copy of a teacher's notebook, with the files that it needs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..cells import as_bytes, cell, wrapped
from ..folder import Course
from .data import data_files
from .notebook import SolutionNotebook, read_solution
from .runner import SolutionRunner


def course_copy(
    course: Course,
    document: Mapping[str, Any],
    source: Path,
    place: str,
    within: Path | None = None,
) -> dict[str, bytes]:
    """The files for a tagged `document` that came from `source`, by their places in the course.

    The notebook comes last, since it lists the others. No file is taken from outside `within`.
    """
    cells = read_solution(document, str(source), {}).cells
    code = [each.source for each in cells if each.kind == "code"]
    text = [each.source for each in cells if each.kind == "markdown"]
    data, moved = data_files(source.parent, code, text, within)
    copy = wrapped([_bare(each, number, moved) for number, each in enumerate(document["cells"])])
    for name in _unread(course, read_solution(copy, str(source), data), [*code, *text]):
        del data[name]
    copy["metadata"]["residuo"] = {"files": list(data)}
    beside = place.rpartition("/")[0]
    return {f"{beside}/{name}": content for name, content in data.items()} | {place: as_bytes(copy)}


def _unread(course: Course, notebook: SolutionNotebook, cells: Sequence[str]) -> set[str]:
    """The files that were only guessed, and that a run does not read.

    A path that code fills in, such as f"{year}.csv", may also fit files that are private.
    """
    written = unquote("\n".join(cells))
    data = [name for name in notebook.files if not name.endswith(".py")]
    guessed = {name for name in data if Path(name).name not in written}
    return guessed - SolutionRunner(course, notebook).files_read() if guessed else set()


def _bare(original: Mapping[str, Any], number: int, moved: Mapping[str, str]) -> dict[str, Any]:
    """The cell with no outputs, and with the data's paths as students will have them."""
    source = original["source"]
    for path in sorted(moved, key=len, reverse=True):
        escaped = path.replace("\\", "\\\\")
        source = source.replace(escaped, moved[path]).replace(path, moved[path])
    made = cell(original["cell_type"], source, f"cell-{number}")
    if own := original.get("metadata", {}).get("residuo"):
        made["metadata"]["residuo"] = own
    if original.get("attachments"):
        made["attachments"] = original["attachments"]
    return made
