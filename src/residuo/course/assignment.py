"""An assignment: its statement joined to its grader suite, and checked for authors' slips."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jupytext

from ..authoring import Dataset, Exercise
from ..authoring.exercises import Kind
from ..errors import UsageError
from ..messages import LANGUAGES
from .folder import Course
from .loader import CourseCode

HEADING = re.compile(r"^#{1,6} +(.+)$", re.MULTILINE)
ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")


@dataclass(frozen=True)
class Block:
    """A cell of the statement."""

    kind: str  # "code" or "markdown"
    source: str
    language: str | None = None
    exercise: str | None = None  # whose answer goes here


@dataclass(frozen=True)
class Assignment:
    name: str
    language: str
    every_block: tuple[Block, ...]  # in all languages
    exercises: tuple[Exercise, ...]  # in the statement's order
    files: dict[str, bytes]  # the data that students get
    seed: int
    code: CourseCode

    @property
    def blocks(self) -> list[Block]:
        return [block for block in self.every_block if block.language in (None, self.language)]

    @cached_property
    def titles(self) -> dict[str | None, str]:
        """Each exercise's title by its id, and the assignment's under None."""
        titles: dict[str | None, str] = {}
        last = ""
        for block in self.blocks:
            for last in HEADING.findall(block.source) if block.kind == "markdown" else ():
                titles.setdefault(None, last)
            if block.exercise:
                titles[block.exercise] = last or block.exercise
        return {None: self.name} | titles

    def names(self, *kinds: Kind) -> tuple[str, ...]:
        chosen = (e for e in self.exercises if not kinds or e.kind in kinds)
        return tuple(dict.fromkeys(name for exercise in chosen for name in exercise.names))

    @property
    def inputs(self) -> list[str]:
        """The course's files that it is made from, some of which need not exist."""
        root, text = self.code.root, "".join(self.code.sources.values())
        modules = (Path(str(module.__file__)) for module in self.code.modules.values())
        named = [file.name for file in (root / "datasets").glob("*.*") if file.name in text]
        data = {f"datasets/{name}" for name in (*self.files, *named)}
        data |= {f"datasets/{Path(name).stem}.py" for name in self.files}
        return sorted(data | {file.relative_to(root).as_posix() for file in modules})


def load_assignment(course: Course, name: str, language: str | None = None) -> Assignment:
    course.require(name, course.assignments)
    place = f"assignments/{name}.md"
    text = (course.root / place).read_text(encoding="utf-8-sig", errors="replace")
    try:
        statement = jupytext.reads(text, "md")
    except Exception as error:
        raise UsageError(f"{place} cannot be read: {str(error).splitlines()[0]}") from error
    blocks = tuple(
        Block(cell.cell_type, cell.source, cell.metadata.get("lang"), cell.metadata.get("exercise"))
        for cell in statement.cells
        if cell.source.strip() or "exercise" in cell.metadata
    )
    for block in blocks:
        if block.language not in (None, *LANGUAGES):
            fault = f"{block.language!r} is not a language: use {' or '.join(LANGUAGES)}"
            raise UsageError(f"{place}:{_line(text, block.language)}: {fault}.")
    language = language or course.settings.language
    code = CourseCode(course.root)
    suite = _suite(code, name)
    slots = [b.exercise for b in blocks if b.exercise and b.language in (None, language)]
    for slot in slots:
        if slot not in suite or slots.count(slot) > 1:
            fault = "stands twice" if slot in suite else "is not in the grader suite"
            raise UsageError(f"{place}:{_line(text, slot)}: exercise {slot!r} {fault}.")
    for exercise in suite.values():
        for origin, fault in _faults(exercise, slots, place):
            raise UsageError(f"{code.relative(origin)}: exercise {exercise.id!r} {fault}.")
    listed = statement.metadata.get("residuo", {}).get("files", [])
    files = {file: _content(code, file, place) for file in listed}
    exercises = tuple(suite[slot] for slot in slots)
    return Assignment(name, language, blocks, exercises, files, course.settings.seed, code)


def _line(text: str, value: str | None) -> int:
    """The last line of the statement that gives an attribute this value."""
    return text.rpartition(f'="{value}"')[0].count("\n") + 1


def find_dataset(code: CourseCode, stem: str) -> Dataset | None:
    if not (code.root / "datasets" / f"{stem}.py").is_file():
        return None
    members = vars(code.load(f"datasets.{stem}")).values()
    return next((member for member in members if isinstance(member, Dataset)), None)


def _content(code: CourseCode, file: str, place: str) -> bytes:
    path = code.root / "datasets" / file
    if dataset := find_dataset(code, path.stem):
        return dataset.content()
    if not path.is_file():
        raise UsageError(f"{place} lists the file {file}, which datasets/ does not have.")
    return path.read_bytes()


def _suite(code: CourseCode, name: str) -> dict[str, Exercise]:
    package = name.replace("-", "_")
    files = sorted((code.root / "graders" / package).glob("[!_.]*.py"))
    suite: dict[str, Exercise] = {}
    for module in [f"graders.{package}", *(f"graders.{package}.{file.stem}" for file in files)]:
        for member in vars(code.load(module)).values():
            if isinstance(member, Exercise) and suite.setdefault(member.id, member) is not member:
                raise UsageError(f"{code.relative(member.origin)}: duplicate id {member.id!r}.")
    return suite


def _faults(exercise: Exercise, slots: list[str], place: str) -> Iterator[tuple[str, str]]:
    origin = exercise.origin
    if not ID.fullmatch(exercise.id):
        yield origin, "needs an id of lower-case letters, digits and hyphens"
    if exercise.id not in slots:
        yield origin, f'has no block with exercise="{exercise.id}" in {place}'
    if not isinstance(exercise.points, int | float) or not exercise.points >= 0:
        yield origin, "needs a number of points that is not negative"
    if exercise.kind is Kind.FUNCTION and not exercise.draw:
        yield origin, "has no inputs: decorate a generator with its `inputs`"
    if exercise.kind is Kind.PLOT and not exercise.custom_check:
        yield origin, "is a plot, so it needs a `check`"
    for other in set(exercise.plots or ()).difference(slots):
        yield origin, f"is about the plots of {other!r}, which is not an exercise here"
    forms = [form for mistake in exercise.mistakes.values() for form in mistake.forms]
    for code in (*exercise.solutions, *exercise.alternatives, *forms):
        if not inspect.isfunction(code) or not code.__qualname__.isidentifier():
            yield origin, f"uses {code!r}, which is not a top-level `def`"
