"""Reading a classic assignment from source/, as `nbgrader generate_assignment` does."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from textwrap import indent
from typing import Any

from ...errors import UsageError
from ...messages.staff import translate
from ...text.names import is_notebook
from ..folder import Course
from .settings import setting

IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
SELF_CHECK_LINE = 'sys.path.append("selfcheck.pyz")'
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


@dataclass(frozen=True)
class SourceCell:
    """A cell of the instructor's source notebook."""

    id: str  # nbgrader's; empty unless it tracks the cell
    cell_id: str  # Jupyter's
    kind: str
    metadata: dict[str, Any]  # nbgrader's
    source: str
    public: str  # without solutions, hidden tests and marking schemes
    released: str  # differs from `public` if the source was edited after its release

    @property
    def is_answer(self) -> bool:
        return bool(self.metadata.get("solution"))

    @property
    def is_graded(self) -> bool:
        return bool(self.metadata.get("grade") or self.metadata.get("task"))

    @property
    def is_test(self) -> bool:
        return bool(self.metadata.get("grade")) and not self.is_answer and self.kind == "code"

    @property
    def has_hidden_text(self) -> bool:
        return self.public != self.source.strip()

    def is_unchanged_in(self, text: str) -> bool:
        """Whether a student's cell with that text is this one, untouched."""
        return text.strip() in (self.public, self.released)


def read_notebooks(course: Course, assignment: str) -> dict[str, list[SourceCell]]:
    """The cells of each notebook. One that was left out of the release is left out here too."""
    files = sorted((course.stage("source") / assignment).glob("[!.]*.ipynb"))
    release = course.stage("release") / assignment
    released = [file for file in files if (release / file.name).is_file()]
    return {
        file.stem: _read_notebook(course, file, release / file.name) for file in released or files
    }


def read_support(course: Course, assignment: str) -> dict[str, bytes]:
    """The files that stand beside the notebooks, by their paths from there."""
    folder = course.stage("source") / assignment
    ignored = setting(course, "CourseDirectory", "ignore", IGNORED)
    support = {}
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        is_ignored = any(fnmatchcase(name, pattern) for name in path.parts for pattern in ignored)
        if file.is_file() and not is_notebook(path) and not is_ignored:
            support[path.as_posix()] = file.read_bytes()
    return support


def _read_notebook(course: Course, source: Path, release: Path) -> list[SourceCell]:
    released = {}
    if release.is_file():
        released = {_id(cell): _text(cell) for cell in _cells(release)}
    cells: list[SourceCell] = []
    for cell in _with_header_and_footer(course, source):
        id, kind, text = _id(cell), cell["cell_type"], _text(cell)
        metadata = _metadata(cell) if id else {}
        public = _public_text(course, kind, text, bool(metadata.get("solution"))).strip()
        made = SourceCell(
            id=id,
            cell_id=cell.get("id", ""),
            kind=kind,
            metadata=metadata,
            source=text,
            public=public,
            released=released.get(id, public).strip() if id else public,
        )
        _require_gradable(course, source, made, cells)
        cells.append(made)
    return cells


def _with_header_and_footer(course: Course, source: Path) -> list[dict[str, Any]]:
    header = setting(course, "IncludeHeaderFooter", "header", "")
    footer = setting(course, "IncludeHeaderFooter", "footer", "")
    above = _cells(course.root / header) if header else []
    own = _cells(source, must_be_python=True)
    if any(SELF_CHECK_LINE in _text(cell) for cell in own):
        # Its tests only call the self-check, so they would pass whatever the answers are.
        name = source.parent.name
        raise UsageError(
            translate("classic.only_copy", name=name, source=source, folder=source.parent)
        )
    below = _cells(course.root / footer) if footer else []
    return above + own + below


def _require_gradable(
    course: Course, source: Path, cell: SourceCell, earlier: Sequence[SourceCell]
) -> None:
    if cell.id and any(other.id == cell.id for other in earlier):
        raise UsageError(translate("classic.same_id", source=source, id=repr(cell.id)))
    autotest = setting(course, "InstantiateTests", "autotest_delimiter", "AUTOTEST")
    if cell.kind == "code" and re.search(rf"(?m)^\s*#.*{re.escape(autotest)}", cell.source):
        raise UsageError(translate("classic.autotest", source=source, word=autotest))
    if cell.is_graded and not re.fullmatch(r"\d+\.?\d*", str(cell.metadata.get("points"))):
        raise UsageError(translate("classic.no_points", source=source, id=repr(cell.id)))


def _public_text(course: Course, kind: str, text: str, is_answer: bool) -> str:
    """What students get of a cell. An answer that marks no solution is a solution throughout."""
    stub = _stub(course, kind)
    solutions = _region(course, "ClearSolutions", "solution", "SOLUTION")
    public = solutions.sub(lambda found: indent(stub, found["indent"]) + "\n" if stub else "", text)
    if is_answer and public == text:
        return stub
    public = _region(course, "ClearHiddenTests", "test", "HIDDEN TESTS").sub("", public)
    return _region(course, "ClearMarkScheme", "mark_scheme", "MARK SCHEME").sub("", public)


def _stub(course: Course, kind: str) -> str:
    if kind != "code":
        return str(setting(course, "ClearSolutions", "text_stub", "YOUR ANSWER HERE"))
    stub = setting(course, "ClearSolutions", "code_stub", {})
    return str(stub.get("python", CODE_STUB) if isinstance(stub, dict) else stub)


def _region(course: Course, section: str, name: str, title: str) -> re.Pattern[str]:
    """Matches the lines from one delimiter to the other, or to the end of the cell."""
    # "delimeter" is how nbgrader spells its settings.
    begin = re.escape(setting(course, section, f"begin_{name}_delimeter", f"BEGIN {title}"))
    end = re.escape(setting(course, section, f"end_{name}_delimeter", f"END {title}"))
    return re.compile(rf"(?m)^(?P<indent>[ \t]*).*{begin}(?s:.*?)(?:^.*{end}.*\n?|\Z)")


def _cells(path: Path, must_be_python: bool = False) -> list[dict[str, Any]]:
    try:
        document = json.loads(path.read_bytes())
        metadata = document.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language")
        language = language or metadata.get("language_info", {}).get("name") or "python"
        cells = [cell for cell in document["cells"] if cell["cell_type"]]
    except (OSError, ValueError, TypeError, LookupError, AttributeError) as error:
        raise UsageError(translate("classic.unreadable", path=path, cause=error)) from error
    if must_be_python and not language.lower().startswith("python"):
        raise UsageError(translate("classic.kernel", path=path, language=language))
    return cells


def _metadata(cell: dict[str, Any]) -> dict[str, Any]:
    return dict(cell.get("metadata", {}).get("nbgrader", {}))


def _id(cell: dict[str, Any]) -> str:
    metadata = _metadata(cell)
    is_tracked = any(metadata.get(role) for role in ("grade", "solution", "locked", "task"))
    return str(metadata.get("grade_id", "")) if is_tracked else ""


def _text(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source", ""))
