"""A project: an assignment with a brief and no solution, which a person grades by rubric."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from ..atomic import write_atomically
from ..contents import Content, read_contents
from ..errors import UsageError
from ..messages import wording
from ..messages.staff import translate
from ..text.names import is_litter, is_notebook
from .cells import as_bytes, cell, wrapped
from .folder import PROJECT, Course
from .handout import HEADING
from .scaffold import require_free
from .solved.files.spelled import pictures_in
from .solved.notebook import read_document
from .solved.written_cells import kind_of, source_of

EXERCISE = "project"  # the id of its one exercise
USUAL_POINTS, MOST_POINTS = 10, 10**6
QUOTED = re.compile(r"""["']([\w ./()-]{1,100}\.\w{1,8})["']""")


@dataclass(frozen=True)
class Project:
    """All that is needed to release one project and to grade it."""

    name: str
    language: str
    points: float
    cells: tuple[dict[str, Any], ...]  # of the brief
    files: dict[str, Content]  # the teacher's, which students get beside it

    @property
    def text(self) -> str:
        """What the brief asks, without its code."""
        return "\n\n".join(each["source"] for each in self.cells if each["cell_type"] != "code")

    @property
    def title(self) -> str:
        return next(iter(HEADING.findall(self.text)), self.name)

    @property
    def notebook(self) -> dict[str, Any]:
        """The brief as students get it. Its last cell carries the points in nbgrader."""
        note = wording(self.language).say("project.worth", n=f"{self.points:g}")
        return wrapped([*self.cells, cell("markdown", note, EXERCISE, self.points, solution=True)])


def load_project(course: Course, name: str) -> Project:
    """Raises `UsageError`, with the file, for what its teacher must mend."""
    place = course.statement(name)
    brief = course.root / place
    paths = {
        path.relative_to(brief.parent).as_posix(): path
        for path in sorted(brief.parent.rglob("*"))
        if path.is_file() and not is_litter(path.relative_to(brief.parent))
    }
    del paths[PROJECT], paths[brief.name]
    return Project(
        name=name,
        language=course.settings.language,
        points=_points(course, name),
        cells=tuple(_bare_cells(brief, place)),
        files=read_contents(paths),
    )


def make_project(
    course: Course,
    name: str,
    points: float | None,
    brief: Path | None,
    files: Mapping[str, Content],
) -> list[Path]:
    """Writes a project, or what is given of one that exists. Returns the files that it wrote."""
    folder, notebook = course.root / "assignments" / name, f"{name}.ipynb"
    is_new = not course.is_project(name)
    if is_new:
        require_free(course, name)
        if any(folder.glob("*")):  # students would get whatever it holds
            raise UsageError(translate("new_project.folder", folder=f"assignments/{name}"))
    if taken := {PROJECT, notebook}.intersection(files):
        raise UsageError(translate("new_project.reserved", file=min(taken)))
    written = dict(files)
    if points is not None or is_new:
        chosen = _checked(USUAL_POINTS if points is None else points, name)
        written[PROJECT] = f"points = {chosen:g}\n".encode()
    if brief:
        written[notebook] = as_bytes(wrapped(_bare_cells(brief, brief.name)))
    elif is_new:
        text = wording(course.settings.language).say("project.brief")
        written[notebook] = as_bytes(wrapped([cell("markdown", f"# {name}\n\n{text}", "brief")]))
    for file, content in written.items():  # the brief last, which makes it an assignment
        write_atomically(folder / file, content)
    return [folder / file for file in written]


def files_named_in(brief: Path) -> dict[str, Content]:
    """The data and pictures in its folder, or below, whose paths it spells out."""
    text = "\n".join(each["source"] for each in _bare_cells(brief, str(brief)))
    names = map(PurePosixPath, [*QUOTED.findall(text), *pictures_in(text)])
    inside = [name for name in names if not (name.anchor or is_litter(name) or is_notebook(name))]
    paths = {str(name): brief.parent / name for name in inside}
    return read_contents({name: path for name, path in paths.items() if path.is_file()})


def _bare_cells(brief: Path, place: str) -> list[dict[str, Any]]:
    """With their pasted pictures, and with no outputs or marks of other tools."""
    cells = []
    for number, written in enumerate(read_document(brief, place)["cells"]):
        made = cell(kind_of(written), source_of(written), f"given-{number}")
        if attachments := written.get("attachments"):
            made["attachments"] = attachments
        cells.append(made)
    return cells


def _points(course: Course, name: str) -> float:
    """Those of the settings come before those of its own file."""
    place, settings = f"assignments/{name}/{PROJECT}", course.settings.of(name)
    if settings.drop or settings.points.keys() - {EXERCISE}:
        raise UsageError(translate("new_project.one_exercise", name=name, id=EXERCISE))
    try:
        written = tomllib.loads((course.root / place).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UsageError(f"{place}: {error}.") from error
    return _checked(settings.points.get(EXERCISE, written.get("points")), place)


def _checked(points: object, place: str) -> float:
    if not isinstance(points, int | float) or not 0 < points <= MOST_POINTS:
        raise UsageError(translate("new_project.points", place=place))
    return points
