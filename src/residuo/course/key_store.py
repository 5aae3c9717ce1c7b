"""The answer keys of an assignment, computed once and then kept in `.residuo/keys/`."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from math import inf
from pathlib import Path

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.matching import AnswerKey
from ..contents import digest_of, read_content
from ..protocol.encoding import TooBig, decode, encode
from ..text.names import is_litter
from .assignment import Assignment
from .folder import Course
from .keys import Results, build_key, compute_results, has_additions, key_from
from .loader import FOLDERS
from .solved.best_model import Features
from .solved.inputs import Inputs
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
        stored = self._replies(f"{exercise.id}.{self.assignment.seed}.key")
        with self.assignment.code.running():
            key = key_from(exercise, self._results(exercise, stored, "full"))
        self.save(stored)
        return key

    def variant_replies(self, number: int) -> StoredReplies:
        """All that is kept of one student's number."""
        return self._replies(f"variants/{number}")

    def variant_key(self, exercise: Exercise, stored: StoredReplies, label: str) -> AnswerKey:
        """Threads take turns only for course code. What the sandbox gave is in `stored` already."""
        if not _runs_here(exercise):
            return build_key(exercise, self.assignment.seed)
        with self.assignment.code.running():
            return key_from(exercise, self._results(exercise, stored, label))

    def save(self, stored: StoredReplies, most_bytes: float = inf) -> None:
        """What was computed while a file was being edited belongs to neither version."""
        if stored.has_news and _times_written(self.files) == self.times_written:
            stored.save(most_bytes)

    def _replies(self, file: str) -> StoredReplies:
        """Those of an assignment that was loaded on a number may not replace the teacher's."""
        folder = stored_in(self.assignment.code.root, self.assignment.name)
        return StoredReplies(
            folder / file if self.assignment.number is None else None, self.version
        )

    def _results(self, exercise: Exercise, stored: StoredReplies, label: str) -> Results:
        """They are read back even when they are new, so that every command sees the same ones."""
        seed = self.assignment.seed
        try:
            texts = stored.get((exercise.id, seed, label), partial(_encoded, exercise, seed))
        except TooBig:
            logger.info("The key of %s is too large to be stored.", exercise.id)
            return compute_results(exercise, seed)
        return _decoded(texts)


def _runs_here(exercise: Exercise) -> bool:
    """Of a solved notebook, only what graders/ adds to a function does."""
    if not exercise.cell:
        return True
    has_own_inputs = not isinstance(exercise.draw, Inputs | Features)
    return exercise.kind is Kind.FUNCTION and (has_additions(exercise) or has_own_inputs)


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
