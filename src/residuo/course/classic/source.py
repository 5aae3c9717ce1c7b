"""Reading a classic assignment from source/, as `nbgrader generate_assignment` does."""

import json
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from textwrap import indent
from typing import Any

from ...errors import UsageError
from ...text.names import is_notebook
from ..folder import Course
from .settings import setting

IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


@dataclass(frozen=True)
class Part:
    """A cell of the source notebook."""

    id: str  # empty unless nbgrader tracks the cell
    cell_id: str
    kind: str
    marks: dict[str, Any]
    source: str
    public: str  # without solutions, hidden tests and marking schemes
    released: str  # differs from `public` if the source was edited after its release

    @property
    def is_answer(self) -> bool:
        return bool(self.marks.get("solution"))

    @property
    def is_graded(self) -> bool:
        return bool(self.marks.get("grade") or self.marks.get("task"))

    @property
    def is_test(self) -> bool:
        return bool(self.marks.get("grade")) and not self.is_answer and self.kind == "code"

    def reads(self, text: str) -> bool:
        """Whether a student's cell is this one, untouched."""
        return text.strip() in (self.public, self.released)


def read_notebooks(course: Course, assignment: str) -> dict[str, list[Part]]:
    """A notebook that was left out of the release is left out of the grade."""
    files = sorted((course.stage("source") / assignment).glob("[!.]*.ipynb"))
    release = course.stage("release") / assignment
    released = [file for file in files if (release / file.name).is_file()]
    return {file.stem: _parts(course, file, release / file.name) for file in released or files}


def read_support(course: Course, assignment: str) -> dict[str, bytes]:
    folder = course.stage("source") / assignment
    ignored = setting(course, "CourseDirectory", "ignore", IGNORED)
    names = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not is_notebook(name)
        and not any(fnmatchcase(step, pattern) for step in name.parts for pattern in ignored)
    }


def _parts(course: Course, source: Path, release: Path) -> list[Part]:
    header, footer = (setting(course, "IncludeHeaderFooter", n, "") for n in ("header", "footer"))
    files = [course.root / file for file in (header, source, footer) if file]
    released = {_id(cell): _text(cell) for cell in _cells(release)} if release.is_file() else {}
    autotest = setting(course, "InstantiateTests", "autotest_delimiter", "AUTOTEST")
    parts: list[Part] = []
    for cell in (cell for file in files for cell in _cells(file, runs=file == source)):
        id, kind, text = _id(cell), cell["cell_type"], _text(cell)
        marks = _marks(cell) if id else {}
        if id and any(other.id == id for other in parts):
            raise UsageError(f"{source} has two cells with the id {id!r}.")
        if kind == "code" and re.search(rf"^\s*#.*{re.escape(autotest)}", text, re.MULTILINE):
            raise UsageError(
                f"{source} uses {autotest}, which Residuo does not expand. "
                "Grade it with `nbgrader autograde`."
            )
        public = _public(course, kind, text, bool(marks.get("solution"))).strip()
        before = released.get(id, public).strip() if id else public
        part = Part(id, cell.get("id", ""), kind, marks, text, public, before)
        if part.is_graded and not re.fullmatch(r"\d+\.?\d*", str(marks.get("points"))):
            raise UsageError(f"{source}: the cell {id!r} needs a number of points.")
        parts.append(part)
    return parts


def _public(course: Course, kind: str, text: str, is_answer: bool) -> str:
    def cut(text: str, section: str, region: str, title: str, stub: str = "") -> str:
        begin, end = (
            re.escape(setting(course, section, f"{at}_{region}_delimeter", f"{at.upper()} {title}"))
            for at in ("begin", "end")
        )
        pattern = rf"(?m)^([ \t]*).*{begin}(?s:.*?)(?:^.*{end}.*\n?|\Z)"
        return re.sub(pattern, lambda found: stub and indent(stub, found[1]) + "\n", text)

    stub = setting(course, "ClearSolutions", "text_stub", "YOUR ANSWER HERE")
    if kind == "code":
        stub = setting(course, "ClearSolutions", "code_stub", {})
        stub = stub.get("python", CODE_STUB) if isinstance(stub, dict) else stub
    public = cut(text, "ClearSolutions", "solution", "SOLUTION", stub)
    if is_answer and public == text:
        return str(stub)
    public = cut(public, "ClearHiddenTests", "test", "HIDDEN TESTS")
    return cut(public, "ClearMarkScheme", "mark_scheme", "MARK SCHEME")


def _cells(path: Path, runs: bool = False) -> list[dict[str, Any]]:
    try:
        document = json.loads(path.read_bytes())
        metadata = document.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language")
        language = language or metadata.get("language_info", {}).get("name") or "python"
        cells = [cell for cell in document["cells"] if cell["cell_type"]]
    except (OSError, ValueError, TypeError, LookupError, AttributeError) as error:
        raise UsageError(f"{path} is not a notebook that can be read: {error}") from error
    if runs and not language.lower().startswith("python"):
        raise UsageError(f"{path} is for a kernel of {language}, and Residuo runs only Python.")
    return cells


def _marks(cell: dict[str, Any]) -> dict[str, Any]:
    return dict(cell.get("metadata", {}).get("nbgrader", {}))


def _id(cell: dict[str, Any]) -> str:
    marks = _marks(cell)
    tracked = any(map(marks.get, ("grade", "solution", "locked", "task")))
    return str(marks.get("grade_id", "")) if tracked else ""


def _text(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source", ""))
