"""The course's own copy of a teacher's notebook, with the files that it needs."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from ...contents import Content, read_contents
from ...errors import Faults
from ...messages.phrases import Message, say
from ...messages.staff import translate
from ..cells import as_bytes, cell, wrapped
from ..confinement import shared_launcher
from ..folder import Course
from .data import MAX_MB, Audience
from .files.audiences import for_students, given_away
from .files.spelled import paths_in, pictures_in
from .files.surroundings import NotebookFolder
from .files.watching import FileWatcher, Opening
from .notebook import SolutionNotebook, read_solution
from .runner import SolutionRunner
from .written_cells import WrittenCell, notes_of, source_of


def course_copy(
    course: Course,
    document: Mapping[str, Any],
    source: Path,
    place: str,
    within: Path | None = None,
) -> dict[str, Content]:
    """The files for a tagged `document` that came from `source`, by their places in the course.

    The notebook comes last, since it lists the others. No file is taken from outside `within`.
    """
    folder = NotebookFolder(source.parent, within)
    _add_stand_ins(folder, read_solution(document, str(source), {}))
    notebook = read_solution(_copy(document, folder.moved), str(source), {})
    seconds = SolutionRunner(course, notebook).seconds
    with shared_launcher(course) as launcher:
        readings = FileWatcher(launcher, notebook, folder, seconds).readings()
    audiences = _audiences(notebook, folder, readings)
    paths = folder.files(sorted(audiences))
    moved = folder.moves_to(paths)
    _require_fit(notebook, paths, moved)

    copy = _copy(document, moved)
    lists = {each.value: [name for name in paths if audiences[name] is each] for each in Audience}
    copy["metadata"]["residuo"] = lists
    beside = place.rpartition("/")[0]
    files = {f"{beside}/{name}": content for name, content in read_contents(paths).items()}
    return files | {place: as_bytes(copy)}


def kept_back_report(notebook: SolutionNotebook) -> Message:
    """Tells a teacher which of the notebook's files students do not get, if there are any."""
    report: Message = ()
    if notebook.kept_back:
        report += say("files.kept_back", files=", ".join(notebook.kept_back))
    if notebook.test_data:
        report += say("files.test_data", files=", ".join(notebook.test_data))
    return report


def _add_stand_ins(folder: NotebookFolder, notebook: SolutionNotebook) -> None:
    """For the paths that the notebook writes out, so that its copy can have others instead."""
    for each in notebook.cells:
        find_paths = paths_in if each.kind == "code" else pictures_in
        for path in find_paths(each.source):
            if not folder.add_stand_in(path):
                folder.add_folder_stand_in(path)
        if each.tag and each.tag.hidden:
            folder.add_stand_in(each.tag.hidden)


def _audiences(
    notebook: SolutionNotebook, folder: NotebookFolder, readings: list[Opening]
) -> dict[str, Audience]:
    """Whom each file is for, of those that the notebook reads, shows or names in a tag."""
    hidden = {each.tag.hidden: each for each in notebook.cells if each.tag and each.tag.hidden}
    faults = [
        f"{notebook.at(each)}: {translate('files.no_test_data', file=name)}"
        for name, each in hidden.items()
        if not folder.file(name)
    ]
    test_data = folder.files(hidden)
    readings = [each for each in readings if each.name not in test_data]
    read = folder.files(each.name for each in readings)
    released = for_students(notebook, readings, read)
    faults += dict.fromkeys(given_away(notebook, readings, released))
    if faults:
        raise Faults(faults)
    text = "\n".join(each.source for each in notebook.cells if each.kind == "markdown")
    audiences = dict.fromkeys([*read, *folder.files(pictures_in(text))], Audience.SOLUTIONS)
    released.update(folder.files(pictures_in(notebook.handout)))
    audiences |= dict.fromkeys(released, Audience.STUDENTS)
    return audiences | dict.fromkeys(test_data, Audience.TESTS)


def _require_fit(
    notebook: SolutionNotebook, paths: Mapping[str, Path], moved: Mapping[str, str]
) -> None:
    """Stops if the files are too large, or if a student's own path could stand for two of them."""
    if sum(path.stat().st_size for path in paths.values()) > MAX_MB * 10**6:
        raise Faults([f"{notebook.place}: {translate('files.too_large', mb=MAX_MB)}"])
    for name in (PurePosixPath(name).name for name in moved.values() if name in paths):
        if len({path for other, path in paths.items() if PurePosixPath(other).name == name}) > 1:
            raise Faults([f"{notebook.place}: {translate('files.namesakes', file=name)}"])


def _copy(document: Mapping[str, Any], moved: Mapping[str, str]) -> dict[str, Any]:
    return wrapped([_bare(each, number, moved) for number, each in enumerate(document["cells"])])


def _bare(original: WrittenCell, number: int, moved: Mapping[str, str]) -> dict[str, Any]:
    """The cell with no outputs, and with the data's paths as students will have them."""
    made = cell(original["cell_type"], _with_paths(source_of(original), moved), f"cell-{number}")
    if notes := notes_of(original):
        if isinstance(notes.get("starter"), str):
            notes["starter"] = _with_paths(notes["starter"], moved)
        made["metadata"]["residuo"] = notes
    if original.get("attachments"):
        made["attachments"] = original["attachments"]
    return made


def _with_paths(source: str, moved: Mapping[str, str]) -> str:
    for path in sorted(moved, key=len, reverse=True):
        escaped = path.replace("\\", "\\\\")
        source = source.replace(escaped, moved[path]).replace(path, moved[path])
    return source
