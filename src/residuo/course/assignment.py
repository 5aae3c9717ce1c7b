"""An assignment: its statement joined to its grader suite, and checked for authors' slips."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from ..authoring import Dataset, Exercise
from ..authoring.exercises import MARKED, Kind
from ..errors import Faults, UsageError
from ..text.names import module_of
from .code import parsed
from .dropping import without
from .folder import CONFIG, AssignmentSettings, Course
from .given import asked_for, supply_given
from .handout import HEADING, Block, in_language, line_of, read_handout
from .loader import CourseCode
from .snippets import Snippet
from .solved.exercises import exercises_of
from .solved.notebook import SolutionNotebook, open_solution
from .solved.runner import Plan, SolutionRunner
from .solved.steps import plain_values

ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")


@dataclass(frozen=True)
class Assignment:
    name: str
    place: str  # the file that it is written in
    language: str
    every_block: tuple[Block, ...]  # in all languages
    exercises: tuple[Exercise, ...]  # in the statement's order
    files: dict[str, bytes]  # the data that students get
    seed: int
    code: CourseCode
    solution_notebook: SolutionNotebook | None = None  # if it is a solved notebook
    uncut: "Assignment | None" = None  # if the settings drop some exercises

    @property
    def whole(self) -> "Assignment":
        """With the dropped exercises, which students may have answered and built on."""
        return self.uncut or self

    @property
    def blocks(self) -> list[Block]:
        return in_language(self.every_block, self.language)

    @cached_property
    def titles(self) -> dict[str | None, str]:
        """Each exercise's title by its id, and the assignment's under None."""
        titles: dict[str | None, str] = {}
        last = ""
        for block in self.blocks:
            for last in HEADING.findall(block.source) if block.kind == "markdown" else ():
                titles.setdefault(None, last)
            if block.exercise:
                titles[block.exercise] = last if last and last != titles[None] else block.exercise
        counts = Counter(titles.values())
        return {None: self.name} | {
            id: f"{title} ({id})" if id and counts[title] > 1 else title
            for id, title in titles.items()
        }

    def names(self, *kinds: Kind) -> tuple[str, ...]:
        chosen = (e for e in self.exercises if not kinds or e.kind in kinds)
        return tuple(dict.fromkeys(name for exercise in chosen for name in exercise.names))

    def data_file(self, name: str) -> str:
        """Where the course keeps one of `files`."""
        return f"assignments/{self.name}/{name}" if self.solution_notebook else f"datasets/{name}"

    @property
    def inputs(self) -> list[str]:
        """The course's files that it is made from, some of which need not exist."""
        root, text = self.code.root, "".join(self.code.sources.values())
        modules = (Path(str(module.__file__)) for module in self.code.modules.values())
        named = [file.name for file in (root / "datasets").glob("*.*") if file.name in text]
        data = {*map(self.data_file, self.files), *(f"datasets/{name}" for name in named)}
        data |= {
            f"datasets/{Path(name).stem}.py" for name in self.files if not self.solution_notebook
        }
        data |= (
            {f"graders/{module_of(self.name)}.py"} if self.solution_notebook else set()
        )  # she may add it
        return sorted(data | {file.relative_to(root).as_posix() for file in modules})


def load_assignment(course: Course, name: str, language: str | None = None) -> Assignment:
    course.require(name, course.assignments)
    place, code = course.statement(name), CourseCode(course.root)
    bare = Assignment(
        name, place, language or course.settings.language, (), (), {}, course.settings.seed, code
    )
    assignment = _from_text(bare) if place.endswith(".md") else _from_notebook(course, bare)
    for exercise in assignment.exercises:
        for fault in _faults(exercise, assignment):
            raise UsageError(f"{code.relative(exercise.origin)}: exercise {exercise.id!r} {fault}.")
    return _adjusted(assignment, course.settings.of(name))


def _from_text(bare: Assignment) -> Assignment:
    place, code = bare.place, bare.code
    text = (code.root / place).read_text(encoding="utf-8-sig", errors="replace")
    blocks, listed = read_handout(text, place)
    suite, own = _suite(code, bare.name), in_language(blocks, bare.language)
    slots = [block.exercise for block in own if block.exercise]
    for slot in slots:
        if slot not in suite or slots.count(slot) > 1:
            fault = "stands twice" if slot in suite else "is not in the grader suite"
            raise UsageError(f"{place}:{line_of(text, slot)}: exercise {slot!r} {fault}.")
    for exercise in (exercise for exercise in suite.values() if exercise.id not in slots):
        fault = f'has no block with exercise="{exercise.id}" in {place}'
        raise UsageError(f"{code.relative(exercise.origin)}: exercise {exercise.id!r} {fault}.")
    listed = _named_files(code, blocks, suite.values()) if listed is None else listed
    files = {file: _content(code, file, place) for file in listed}
    code.files |= files
    supply_given(own, suite.values(), code)
    return replace(
        bare, every_block=blocks, exercises=tuple(map(suite.__getitem__, slots)), files=files
    )


def _from_notebook(course: Course, bare: Assignment) -> Assignment:
    notebook = open_solution(course.root, bare.place)
    runner = SolutionRunner(course, notebook)
    bare.code.files |= notebook.files
    with runner.keeping("notebook"):
        exercises = exercises_of(runner, bare.code, bare.language)
        _load_additions(bare, exercises)
        _supply_asked_values(runner, exercises)
    return replace(
        bare,
        every_block=notebook.blocks,
        exercises=tuple(exercises.values()),
        files=dict(notebook.files),
        solution_notebook=notebook,
    )


def _load_additions(bare: Assignment, exercises: dict[str, Exercise]) -> None:
    """Imports the file in graders/, if there is one, which decorates the marked exercises."""
    graders = bare.code.root / "graders" / module_of(bare.name)
    if not graders.with_suffix(".py").is_file() and not any(graders.glob("*.py")):
        return
    token = MARKED.set(exercises)
    try:
        suite = _suite(bare.code, bare.name)
    finally:
        MARKED.reset(token)
    for extra in suite.values():
        if extra not in exercises.values():
            raise UsageError(
                f"{bare.code.relative(extra.origin)}: the exercises of {bare.name} are those that "
                f'its notebook marks. Get one with `marked("{extra.id}")`.'
            )


def _supply_asked_values(runner: SolutionRunner, exercises: dict[str, Exercise]) -> None:
    """Adds to each exercise's `given` the variables that its checks and mistakes name."""
    marked = {cell.number: exercises[cell.tag.id] for cell in runner.notebook.code if cell.tag}
    asked = {number: sorted(names) for number, e in marked.items() if (names := asked_for(e))}
    if not asked:
        return
    for step in runner.play(Plan(also_before=asked, last=max(asked))):
        if step.ran.error:
            raise Faults([f"{runner.notebook.at(step.cell)}: it stops with {step.ran.error}"])
        if step.cell.number in asked:
            wanted = parsed(step.cell.source).needs.union(asked[step.cell.number])
            values = {name: value for name, value in step.before.items() if name in wanted}
            marked[step.cell.number].given = partial(plain_values, values)


def _adjusted(assignment: Assignment, settings: AssignmentSettings) -> Assignment:
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    for id in (id for id in (*settings.points, *settings.drop) if id not in exercises):
        raise UsageError(
            f"{CONFIG}: c.Residuo.assignments[{assignment.name!r}] names the exercise {id!r}. "
            f"Its exercises are: {', '.join(exercises)}."
        )
    for id, points in settings.points.items():
        exercise = exercises[id]
        share = points / exercise.points if exercise.points else 0
        exercise.rubric = tuple(
            replace(i, points=round(i.points * share, 4)) for i in exercise.rubric
        )
        exercise.points = points
    kept = tuple(exercise for id, exercise in exercises.items() if id not in settings.drop)
    if not settings.drop:
        return assignment
    if not kept:
        raise UsageError(f"{CONFIG} drops every exercise of {assignment.name}. Keep at least one.")
    blocks = without(assignment.every_block, exercises, settings.drop)
    return replace(assignment, every_block=blocks, exercises=kept, uncut=assignment)


def find_dataset(code: CourseCode, stem: str) -> Dataset | None:
    if not (code.root / "datasets" / f"{stem}.py").is_file():
        return None
    members = vars(code.load(f"datasets.{stem}")).values()
    return next((member for member in members if isinstance(member, Dataset)), None)


def _named_files(code: CourseCode, blocks: Sequence[Block], suite: Iterable[Exercise]) -> list[str]:
    """Those that the statement names and the solved notebook reads. The rest may be secret."""

    def named(names: Iterable[str], texts: Sequence[str]) -> list[str]:
        return [n for n in names if re.search(rf"(?<![\w-]){re.escape(n)}\b", "\n".join(texts))]

    files = (file.name for file in (code.root / "datasets").glob("*.*") if file.suffix != ".py")
    if not (names := named(sorted(files), [block.source for block in blocks])):
        return []
    solutions = (s for e in suite if e.kind is not Kind.CHOICE for s in e.solutions[:1])
    pasted = [
        Snippet(code, each, "solution").text for each in solutions if inspect.isfunction(each)
    ]
    return named(names, [*pasted, *(block.source for block in blocks if block.kind == "code")])


def _content(code: CourseCode, file: str, place: str) -> bytes:
    path = code.root / "datasets" / file
    if dataset := find_dataset(code, path.stem):
        return dataset.content()
    if not path.is_file():
        raise UsageError(f"{place} lists the file {file}, which datasets/ does not have.")
    return path.read_bytes()


def _suite(code: CourseCode, name: str) -> dict[str, Exercise]:
    package = module_of(name)
    files = sorted((code.root / "graders" / package).glob("[!_.]*.py"))
    suite: dict[str, Exercise] = {}
    for module in [f"graders.{package}", *(f"graders.{package}.{file.stem}" for file in files)]:
        for member in vars(code.load(module)).values():
            if isinstance(member, Exercise) and suite.setdefault(member.id, member) is not member:
                raise UsageError(f"{code.relative(member.origin)}: duplicate id {member.id!r}.")
    return suite


def _faults(exercise: Exercise, assignment: Assignment) -> Iterator[str]:
    if not ID.fullmatch(exercise.id):
        yield "needs an id of lower-case letters, digits and hyphens"
    if not isinstance(exercise.points, int | float) or not exercise.points >= 0:
        yield "needs a number of points that is not negative"
    if exercise.kind is Kind.FUNCTION and not exercise.draw:
        yield "has no inputs: decorate a generator with its `inputs`"
    for other in set(exercise.plots or ()).difference(each.id for each in assignment.exercises):
        yield f"is about the plots of {other!r}, which is not an exercise here"
    forms = [form for mistake in exercise.mistakes.values() for form in mistake.forms]
    pasted = exercise.solutions[bool(exercise.cell) or exercise.kind is Kind.CHOICE :]
    for code in (*pasted, *exercise.alternatives, *forms):
        if not inspect.isfunction(code) or not code.__qualname__.isidentifier():
            yield f"uses {code!r}, which is not a top-level `def`"
