"""From the bytes of one notebook to its result."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.matching import AnswerKey
from ..course.assignment import Assignment, load_assignment
from ..course.cells import is_tracked
from ..course.folder import Course
from ..course.handout import HEADING
from ..course.keys import build_key
from ..course.notebooks import answer
from ..course.solutions import Solution, solutions_of
from ..errors import UsageError
from ..messages.phrases import Message, say
from ..protocol.records import Script
from ..sandbox.launcher import Launcher
from ..sandbox.session import Session
from .disclosure import Discloser
from .following import Context
from .layout import Layout, defines, layouts
from .questions import Question
from .reading import SubmittedCell, read_cells
from .results import Cell, Result, State, Status, Verdict
from .sitting import Sitting
from .transcript import imports_of, notes_of, transcribed
from .typing_in import may_type
from .writings import Writing, writings

SILENT_SELF_CHECK = {"selfcheck.py": b"def self_check(exercise): pass\ndef hand_in(*a, **k): pass"}
SELF_CHECK = re.compile(r'self_check\("[\w-]+"\)')  # a cell that need not run at all

AS_ARRAY = "\n{0} = lambda *a, _f={0}, **k: __import__('numpy').asarray(_f(*a, **k))"


class NotebookGrader:
    """Grades notebooks of one assignment, from any number of threads."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course, self.assignment = course, assignment
        self.layouts = layouts(assignment)
        self.keys: dict[str, AnswerKey] = {}
        self.rights: dict[str, list[str]] = {}
        self.lock = threading.Lock()

    def key(self, exercise: Exercise) -> AnswerKey:
        with self.lock:
            if exercise.id not in self.keys:
                with self.assignment.code.running():
                    self.keys[exercise.id] = build_key(exercise, self.assignment.seed)
            return self.keys[exercise.id]

    @property
    def blank(self) -> Result:
        """The result of a notebook in which nothing was attempted."""
        return self._result(State.GRADED, [*map(self._blank, self.assignment.exercises)], [])

    def stand_ins(self, exercise: Exercise) -> list[str]:
        with self.lock:
            if exercise.id not in self.rights:
                codes = [*exercise.solutions[:1], *exercise.alternatives, *exercise.solutions[1:]]
                cells = [answer(self.assignment, exercise, code) for code in codes]
                if exercise.kind is Kind.FUNCTION:  # the student may count on an array
                    cells.insert(1, cells[0] + AS_ARRAY.format(exercise.names[0]))
                self.rights[exercise.id] = cells
            return self.rights[exercise.id]

    def grade(
        self, launcher: Launcher, content: bytes, pictures: bool, follow: bool = True
    ) -> Result:
        """Raises `Unreadable`, or `LaunchError` if no worker starts."""
        cells = read_cells(content)
        layout = max(self.layouts, key=lambda layout: layout.likeness(cells))
        code = self._code(layout, cells)
        positions, script = list(code), self._script(layout, code, pictures)
        own = [n for n, at in enumerate(positions) if layout.is_own(cells[at])]
        lines = dict.fromkeys(line.strip() for n in own for line in script.cells[n].split("\n"))
        context = Context(layout.words, own, lines, self.stand_ins)
        with self.session(launcher, script) as session:
            sitting = Sitting(session, context, self.assignment.code.explain, follow)
            found = sitting.verdicts(self._questions(layout, cells, positions, own))
        blamed = sitting.blamed()
        transcript = [Cell("markdown", cell.source, layout.is_own(cell)) for cell in cells]
        for n, (at, run) in enumerate(zip(positions, session.runs, strict=True)):
            transcript[at] = transcribed(
                cells[at].source, transcript[at].own, run, blamed.get(n, ())
            )
        explained = {v.cell for v in found.values() if v.status in (Status.ERROR, Status.TIMEOUT)}
        notes = notes_of(session.runs, set(own) - explained, blamed)
        if any(cells[i].kind != "code" for i in code):
            notes.append(say("note-retyped"))
        verdicts = list(self._placed(found, writings(layout, cells, transcript), cells, positions))
        for place, exercise in enumerate(self.assignment.exercises):
            is_choice = exercise.kind is Kind.CHOICE
            withheld = is_choice or exercise.id in sitting.withheld
            public = self._discloser.public(verdicts[place], withheld, is_choice)
            verdicts[place] = replace(verdicts[place], public=public)
        doubts = [say("note-budget")] * sitting.starved
        doubts += self._doubts(script, layout, cells, verdicts)
        broken = [verdict.id for verdict in verdicts if verdict.status is Status.GRADER_ERROR]
        faults = [say("note-grader-error", ids=", ".join(broken))] * bool(broken)
        unseen = [v.id for v in verdicts if v.status is Status.MANUAL and not v.written]
        state = State.NEEDS_REVIEW if doubts or faults or unseen else State.GRADED
        faults += [say("note-unseen", ids=", ".join(unseen))] * bool(unseen)
        return replace(
            self._result(state, verdicts, doubts + faults + notes),
            confinement=launcher.confinement,
            imports=imports_of(code.values(), session.runs),
            doubtful=bool(doubts),
            retry=bool(broken),
            cells=tuple(transcript),
        )

    @contextmanager
    def asking(
        self, launcher: Launcher, content: bytes, exercise: Exercise
    ) -> Iterator[tuple[Session, Question]]:
        """A notebook that has been run, for edits of one answer: up to it, if it is a variable."""
        cells, layout = read_cells(content), self.layouts[0]
        code = self._code(layout, cells)
        questions = self._questions(layout, cells, list(code), [])
        [ask] = (ask for blank, ask in questions if blank.id == exercise.id)
        question, script = ask(), self._script(layout, code, False)
        if exercise.kind is Kind.VARIABLE and question.cell is not None:
            script = replace(script, stop=question.cell)
        with self.session(launcher, script) as session:
            yield session, question

    def session(self, launcher: Launcher, script: Script) -> Session:
        files = self.assignment.files | SILENT_SELF_CHECK
        return Session(launcher, script, files, self.course.settings.timeout)

    def _code(self, layout: Layout, cells: Sequence[SubmittedCell]) -> dict[int, str]:
        """What to run, by the cell's position."""
        typed = "\n".join(cell.source for cell in cells if cell.kind == "code")
        sources = (c.source if c.kind == "code" else layout.retyped(c, typed) for c in cells)
        return {i: source for i, source in enumerate(sources) if source is not None}

    def _script(self, layout: Layout, code: dict[int, str], pictures: bool) -> Script:
        assignment = self.assignment.whole
        followed = tuple(name for exercise in assignment.exercises for name in exercise.follows)
        given = [c for c in layout.cells if c["cell_type"] == "code" and not is_tracked(c)]
        variables = [e for e in assignment.exercises if e.kind is Kind.VARIABLE]
        return Script(
            tuple("" if SELF_CHECK.fullmatch(cell) else cell for cell in code.values()),
            assignment.names(Kind.FUNCTION),
            assignment.names(Kind.VARIABLE, Kind.CHOICE) + followed,
            tuple(cell["source"] for cell in given),
            tuple(assignment.files),
            pictures,
            ruled_out=tuple(call for e in variables for call in e.ruled_out),
        )

    def _questions(
        self, layout: Layout, cells: Sequence[SubmittedCell], positions: list[int], own: list[int]
    ) -> Iterator[tuple[Verdict, Callable[[], Question]]]:
        """Each is made only when it is asked, since its key may fail to build."""

        def elsewhere(exercise: Exercise) -> set[int]:
            others = [e.id for e in self.assignment.whole.exercises if e is not exercise]
            homes = [layout.answer_cell(cells, id) for id in others]
            places = {n for at in homes if at is not None for n in layout.around(cells, at)}
            return {n for n, place in enumerate(positions) if place in places}

        def question(exercise: Exercise) -> Question:
            at = layout.answer_cell(cells, exercise.id)
            slot = positions.index(at) if at in positions else None
            touched = at is not None and layout.is_own(cells[at])
            near = None if at is None else {*layout.around(cells, at)}
            return Question(
                exercise, self.key(exercise), self._blank(exercise), slot, touched, own,
                near and {n for n, place in enumerate(positions) if place in near},
                self._turn(exercise), self._text, may_type(exercise, self.assignment.code),
                elsewhere(exercise), self._solutions[exercise.id], plots,
            )  # fmt: skip

        @cache
        def plots() -> list[Question]:
            return [question(e) for e in self.assignment.whole.exercises if e.kind is Kind.PLOT]

        for exercise in self.assignment.whole.exercises:
            if exercise.kind is not Kind.WRITTEN:
                yield self._blank(exercise), cache(partial(question, exercise))

    def _turn(self, exercise: Exercise) -> tuple[int, int] | None:
        sharing = [e for e in self.assignment.whole.exercises if {*e.names} & {*exercise.names}]
        is_shared = exercise.cell and (exercise.cell.held or sharing[1:])
        return (sharing.index(exercise), len(sharing)) if is_shared else None

    @cached_property
    def _solutions(self) -> dict[str, Solution]:
        return solutions_of(self.assignment.whole)

    @cached_property
    def _text(self) -> str:
        return "\n".join(
            HEADING.sub("", block.source) for block in self.assignment.whole.every_block
        )

    def _placed(
        self,
        found: Mapping[str, Verdict],
        written: Mapping[str, Writing],
        cells: Sequence[SubmittedCell],
        positions: list[int],
    ) -> Iterator[Verdict]:
        """Every exercise's verdict, with the place and the text of its answer."""
        for exercise in self.assignment.exercises:
            if exercise.id in written:
                yield written[exercise.id].verdict(self._blank(exercise))
            elif (verdict := found[exercise.id]).cell is None:
                yield verdict
            else:
                at = positions[verdict.cell]
                yield replace(verdict, cell=at, answer=cells[at].source)

    def _doubts(
        self,
        script: Script,
        layout: Layout,
        cells: Sequence[SubmittedCell],
        verdicts: Sequence[Verdict],
    ) -> list[Message]:
        """Why this may be some other homework, which a person should see before a score stands."""
        code, names = "\n".join(script.cells), self.assignment.names()
        ours = sum(defines(code, name) for name in names)
        earned = any(v.score for v in verdicts if v.public and not v.public.withheld)
        if ours * 2 < len(names):
            counts = {
                other: sum(defines(code, n) for n in theirs)
                for other, theirs in self._others.items()
            }
            likely = max(counts, key=counts.__getitem__, default=None)
            if likely and counts[likely] > 2 * ours:
                return [say("note-other-assignment", name=likely)]
            if not layout.is_copy(cells) and (not earned or ours * 4 < len(names)):
                return [say("note-few-names" if ours else "note-no-names")]
        return []

    @cached_property
    def _discloser(self) -> Discloser:
        return Discloser(self.assignment.whole)

    @cached_property
    def _others(self) -> dict[str, tuple[str, ...]]:
        """The names that the course's other assignments ask for."""
        others = {}
        for name in self.course.assignments:
            try:
                others[name] = load_assignment(self.course, name).names()
            except UsageError:
                continue  # an assignment that is still being written
        return {name: names for name, names in others.items() if name != self.assignment.name}

    def _blank(self, exercise: Exercise) -> Verdict:
        return Verdict(
            exercise.id,
            self.assignment.titles.get(exercise.id) or self.assignment.whole.titles[exercise.id],
            Status.NOT_ATTEMPTED,
            0,
            exercise.points,
            say("not-attempted"),
            written=exercise.kind is Kind.WRITTEN,
        )

    def _result(
        self, state: State, verdicts: Sequence[Verdict], notes: Sequence[Message]
    ) -> Result:
        name, title = self.assignment.name, self.assignment.titles[None]
        return Result(name, title, state, tuple(verdicts), tuple(notes))
