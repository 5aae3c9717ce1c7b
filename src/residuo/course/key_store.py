"""The answer keys of an assignment, computed once and then kept in `.residuo/keys/`."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ..authoring import Exercise
from ..compare.matching import AnswerKey
from ..contents import digest_of, read_content
from ..protocol.encoding import TooBig, decode, encode
from ..text.names import is_litter
from .assignment import Assignment
from .folder import Course
from .keys import Results, compute_results, key_from
from .loader import FOLDERS
from .stored import StoredReplies, digest, environment_digest, stored_in

QUOTED_PATH = re.compile(r"""(?<=["'])(?:\.\./)*([\w./ -]{1,200})(?=["'])""")
NEVER_INPUTS = "results", "submitted", "feedback", "reports", ".residuo"

logger = logging.getLogger("residuo")


class KeyStore:
    """Gives each exercise its key. Make it as soon as the assignment has been loaded."""

    def __init__(self, assignment: Assignment, course: Course) -> None:
        self.assignment = assignment.whole
        self.files = _files_in_reach(self.assignment)
        self.times_written = _times_written(self.files)
        on_disk = _files_digest(self.files, assignment.code.root)
        limits = course.settings.timeout, course.settings.memory_mb
        environment = environment_digest(course.environment)
        facts = environment, _loaded_digest(self.assignment), on_disk, limits
        self.version = digest([repr(facts).encode()])

    def key(self, exercise: Exercise) -> AnswerKey:
        with self.assignment.code.running():
            return key_from(exercise, self._results(exercise))

    def _results(self, exercise: Exercise) -> Results:
        """They are read back even when they are new, so that every command sees the same ones."""
        assignment, seed = self.assignment, self.assignment.seed
        path = stored_in(assignment.code.root, assignment.name) / f"{exercise.id}.{seed}.key"
        stored = StoredReplies(path, self.version)
        try:
            texts = stored.get((exercise.id, seed), partial(_encoded, exercise, seed))
        except TooBig:
            logger.info("The key of %s is too large to be stored.", exercise.id)
            return compute_results(exercise, seed)
        # A key that was computed while a file was being edited belongs to neither version.
        if stored.has_news and _times_written(self.files) == self.times_written:
            stored.save()
        return _decoded(texts)


def _encoded(exercise: Exercise, seed: int) -> list[str]:
    """A heading, the cases' arguments, and then each result apart, since each may be large."""
    results = compute_results(exercise, seed)
    ids = [id for id, _ in results.mistakes]
    heading = len(results.arguments), ids, results.public, results.untold, results.in_place
    rows = [*results.rights, *(row for _, row in results.mistakes)]
    return [encode(heading), *results.arguments, *(encode(each) for row in rows for each in row)]


def _decoded(texts: list[str]) -> Results:
    cases, ids, public, untold, in_place = decode(texts[0])
    values = [decode(text) for text in texts[1 + cases :]]
    width = max(cases, 1)  # anything but a function has one result, and no arguments
    rows = [values[start : start + width] for start in range(0, len(values), width)]
    first_mistake = len(rows) - len(ids)
    return Results(
        rights=rows[:first_mistake],
        mistakes=list(zip(ids, rows[first_mistake:], strict=True)),
        arguments=texts[1 : 1 + cases],
        public=public,
        untold=untold,
        in_place=in_place,
    )


def _loaded_digest(assignment: Assignment) -> str:
    """Of the code and data as they were read, whatever has happened to their files since."""
    notebook = assignment.solution_notebook
    cells = notebook.cells if notebook else assignment.blocks
    code = assignment.code
    texts = repr((list(map(vars, cells)), code.sources, list(code.files)))
    return digest([texts.encode(errors="backslashreplace"), *code.files.values()])


def _files_in_reach(assignment: Assignment) -> list[Path]:
    """What its code may yet import or open: the folders of course code, and any path in quotes."""
    root = assignment.code.root
    texts = [*assignment.code.sources.values(), *(block.source for block in assignment.blocks)]
    quoted = set(QUOTED_PATH.findall("\n".join(texts))).difference(NEVER_INPUTS)
    found = set()
    for name in quoted.union(FOLDERS):
        path = Path(os.path.normpath(root / name))
        found.add(path)
        if root in path.parents:
            found.update(_files_under(path))
    return sorted(path for path in found if os.access(path, os.R_OK) and path.is_file())


def _files_under(top: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(top, followlinks=True):
        folders[:] = [name for name in folders if not is_litter(Path(name))]
        yield from (Path(folder, name) for name in files if not is_litter(Path(name)))


def _files_digest(files: Sequence[Path], root: Path) -> str:
    """It stays the same when the course is moved."""
    parts = []
    for file in files:
        name = file.relative_to(root) if file.is_relative_to(root) else file
        parts += [bytes(name), digest_of(read_content(file))]
    return digest(parts)


def _times_written(files: Sequence[Path]) -> list[int]:
    """Empty if any of them is gone."""
    try:
        return [file.stat().st_mtime_ns for file in files]
    except OSError:
        return []
