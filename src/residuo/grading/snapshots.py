"""A copy of an assignment's files and settings, as they were when it was released or regraded.

The site grades from this copy, so an edit on disk moves no grade until a teacher asks for that.
"""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from traitlets.config import Config

from ..atomic import write_atomically
from ..contents import Content, FileOnDisk, read_content
from ..course.classic.settings import cell_timeout, setting, student_files
from ..course.classic.source import read_support
from ..course.folder import Course, Settings
from ..errors import UsageError
from ..judge.fingerprint import files_digest
from ..messages.staff import translate
from ..store.facts import Grader, Snapshot
from ..term import Term
from ..text.names import is_litter

# The sections of nbgrader's settings that say how a source notebook is read.
SOURCE_SECTIONS = "ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "InstantiateTests"


def take_snapshot(term: Term, name: str, reach: Sequence[Path]) -> Snapshot:
    """Keeps the files in the store, which holds each distinct one only once."""
    course = term.course
    written = Settings(**course.config.Residuo).model_dump(mode="json", exclude_unset=True)
    config: dict[str, Any] = {"Residuo": written}
    if name in course.assignments:
        files = suite_files(course, name, reach)
    else:
        files = _classic_files(course, name)
        config |= _classic_config(course, name)
    return Snapshot(config=config, files={path: term.store.keep(file) for path, file in files})


def restored_course(term: Term, grader: Grader) -> Course:
    """A course folder, under .residuo/, that holds this version of the assignment."""
    if not (snapshot := grader.snapshot):
        raise UsageError(translate("regrade.no_snapshot", name=grader.assignment))
    version = files_digest({path: digest.encode() for path, digest in snapshot.files.items()})
    root = term.course.root / ".residuo" / "snapshots" / grader.assignment / version
    if not root.is_dir():
        _restore(term, snapshot, root)
    config = Config(snapshot.config)
    # Like the libraries in it, the environment belongs to the machine and not to the version.
    settings = Settings(**{**config.Residuo, "python": term.course.settings.python})
    return Course(root, settings, config)


def suite_files(course: Course, name: str, reach: Sequence[Path]) -> Iterator[tuple[str, Content]]:
    """The handouts, and the files within `reach` of a suite's code, by their paths.

    Other assignments only help to recognise a wrong submission, so their large files are left out.
    """
    assignments = course.root / "assignments"
    for place in {assignments, *reach}:
        if not place.is_relative_to(course.root):
            continue
        for file in (place, *place.rglob("*")):
            path = file.relative_to(course.root)
            if not file.is_file() or is_litter(path):
                continue
            content = read_content(file)
            is_of_another = place == assignments and path.parts[1] != name
            if isinstance(content, bytes) or not is_of_another:
                yield path.as_posix(), content


def _classic_files(course: Course, name: str) -> Iterator[tuple[str, Content]]:
    for path, content in read_support(course, name).items():
        yield f"source/{name}/{path}", content
    for stage in "source", "release":
        for file in (course.stage(stage) / name).glob("[!.]*.ipynb"):
            yield f"{stage}/{name}/{file.name}", file.read_bytes()
    for part, file in _header_and_footer(course).items():
        yield f"{part}.ipynb", file.read_bytes()


def _classic_config(course: Course, name: str) -> dict[str, Any]:
    """The settings of nbgrader's that bear on scores, as plain values."""
    config: dict[str, Any] = {
        "CourseDirectory": {"ignore": []},  # what was to be ignored has been left out
        "Execute": {"timeout": cell_timeout(course)},
        "Autograde": {"exclude_overwriting": {name: student_files(course, name)}},
        "IncludeHeaderFooter": {part: f"{part}.ipynb" for part in _header_and_footer(course)},
    }
    whole = course.config
    for scope in whole, whole.get("GenerateAssignment", {}), whole.get("Autograde", {}):
        for section in SOURCE_SECTIONS:
            for key in scope.get(section, {}):
                config.setdefault(section, {})[key] = setting(course, section, key, {})
    return config


def _header_and_footer(course: Course) -> dict[str, Path]:
    named = {
        part: setting(course, "IncludeHeaderFooter", part, "") for part in ("header", "footer")
    }
    return {part: course.root / path for part, path in named.items() if path}


def _restore(term: Term, snapshot: Snapshot, root: Path) -> None:
    """The folder appears whole or not at all, and takes the place of earlier versions."""
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent, prefix=".") as scratch:
        draft = Path(scratch) / "course"
        for path, digest in snapshot.files.items():
            # For a damaged one the course's own may do. The grader's digest is checked on loading.
            copy = term.store.files.find(digest) or term.course.root / path
            if copy.is_file():
                write_atomically(draft / path, FileOnDisk(copy))
        with suppress(OSError):  # another process has just restored it
            draft.rename(root)
    for earlier in root.parent.glob("[!.]*"):
        if earlier != root:
            shutil.rmtree(earlier, ignore_errors=True)
