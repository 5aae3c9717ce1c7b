"""From the bytes of one notebook to its result."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.explaining import joined, quoted
from ..compare.phrases import Message, say
from ..compare.records import Script
from ..course.assignment import Assignment, load_assignment
from ..course.folder import Course
from ..course.keys import Calls, build_key
from ..errors import UsageError
from ..sandbox.launcher import Launcher, LaunchError
from ..sandbox.session import Session
from .layout import Layout, defines, layouts
from .reading import SubmittedCell, read_cells
from .results import Cell, Result, State, Status, Verdict
from .transcript import imports_of, notes_of, transcribed
from .verdicts import Judge, Question

SILENT_SELF_CHECK = {"selfcheck.py": b"def self_check(exercise): pass"}


class Examiner:
    """Grades notebooks of one assignment, from any number of threads."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course, self.assignment = course, assignment
        self.layouts = layouts(assignment)
        self.keys: dict[str, Calls] = {}
        self.lock = threading.Lock()

    def calls(self, exercise: Exercise) -> Calls:
        with self.lock:
            if exercise.id not in self.keys:
                self.keys[exercise.id] = build_key(exercise, self.assignment.seed)
            return self.keys[exercise.id]

    @property
    def blank(self) -> Result:
        """The result of a notebook in which nothing was attempted."""
        return self._result(State.GRADED, [*map(self._blank, self.assignment.exercises)], [])

    def examine(self, launcher: Launcher, content: bytes, pictures: bool) -> Result:
        """Raises `Unreadable`, or `LaunchError` if no worker starts."""
        cells = read_cells(content)
        layout = max(self.layouts, key=lambda layout: layout.likeness(cells))
        code = self._code(layout, cells)
        files, script = (
            self.assignment.files | SILENT_SELF_CHECK,
            self._script(layout, code, pictures),
        )
        with Session(launcher, script, files, self.course.settings.timeout) as session:
            verdicts = self._verdicts(session, layout, cells, list(code))
        runs = dict(zip(code, session.runs, strict=True))
        transcript = tuple(
            transcribed(cell.source, layout.is_own(cell), runs[i])
            if i in runs
            else Cell("markdown", cell.source, layout.is_own(cell))
            for i, cell in enumerate(cells)
        )
        notes = notes_of(session.runs)
        if any(cells[i].kind != "code" for i in code):
            notes.append(say("note-retyped"))
        doubts = self._doubts(session, layout, cells, verdicts)
        broken = [verdict.id for verdict in verdicts if verdict.status is Status.GRADER_ERROR]
        faults = [say("note-grader-error", ids=", ".join(broken))] * bool(broken)
        state = State.NEEDS_REVIEW if doubts or faults else State.GRADED
        result = self._result(state, verdicts, doubts + faults + notes)
        return replace(
            result,
            confinement=launcher.confinement,
            imports=imports_of(code.values(), session.runs),
            doubtful=bool(doubts),
            retry=bool(broken),
            cells=transcript,
        )

    def _code(self, layout: Layout, cells: Sequence[SubmittedCell]) -> dict[int, str]:
        """What to run, by the cell's position."""
        typed = "\n".join(cell.source for cell in cells if cell.kind == "code")
        sources = (c.source if c.kind == "code" else layout.retyped(c, typed) for c in cells)
        return {i: source for i, source in enumerate(sources) if source is not None}

    def _script(self, layout: Layout, code: dict[int, str], pictures: bool) -> Script:
        assignment = self.assignment
        followed = tuple(name for exercise in assignment.exercises for name in exercise.follows)
        given = [c for c in layout.cells if c["cell_type"] == "code" and not c["metadata"]]
        return Script(
            tuple(code.values()),
            assignment.names(Kind.FUNCTION),
            assignment.names(Kind.VARIABLE, Kind.CHOICE) + followed,
            tuple(cell["source"] for cell in given),
            tuple(assignment.files),
            pictures,
        )

    def _verdicts(
        self, session: Session, layout: Layout, cells: Sequence[SubmittedCell], positions: list[int]
    ) -> list[Verdict]:
        released = "\n".join(c["source"] for c in layout.cells if c["cell_type"] == "code")
        judge = Judge(session, released)
        writings = layout.writings(cells)
        verdicts = []
        for exercise in self.assignment.exercises:
            verdict = self._blank(exercise)
            if exercise.kind is Kind.WRITTEN:
                if (writing := writings[exercise.id]).text:
                    message = say("manual-elsewhere" if writing.cell is None else "manual")
                    verdict = replace(verdict, status=Status.MANUAL, score=None, message=message)
                verdicts.append(replace(verdict, answer=writing.text, cell=writing.cell))
                continue
            at = layout.answer_cell(cells, exercise.id)
            slot = positions.index(at) if at in positions else None
            touched = at is not None and layout.is_own(cells[at])
            try:
                verdict = judge.verdict(
                    Question(exercise, self.calls(exercise), verdict, slot, touched)
                )
            except LaunchError:
                raise
            except Exception as error:
                message = say("grader-error", cause=self.assignment.code.explain(error))
                verdict = replace(
                    verdict, status=Status.GRADER_ERROR, score=None, message=message, cell=slot
                )
            if verdict.cell is not None:
                at = positions[verdict.cell]
                verdict = replace(verdict, cell=at, answer=cells[at].source)
            verdicts.append(self._traced(exercise, verdict, verdicts))
        return verdicts

    def _traced(self, exercise: Exercise, verdict: Verdict, earlier: list[Verdict]) -> Verdict:
        """Points to an earlier wrong function that an unexplained wrong answer calls."""
        failed = Status.WRONG, Status.PARTIAL
        if verdict.status not in failed or verdict.mistake or exercise.kind is Kind.CHOICE:
            return verdict
        called = set(re.findall(r"(?<![.\w])(?<!def )(\w+)\(", verdict.answer))
        suspects = [
            other.names[0]
            for other, found in zip(self.assignment.exercises, earlier, strict=False)
            if other.kind is Kind.FUNCTION and found.status in failed and other.names[0] in called
        ]
        hint = suspects and say("calls-wrong", names=quoted(suspects))
        return replace(verdict, message=joined(verdict.message, hint))

    def _doubts(
        self,
        session: Session,
        layout: Layout,
        cells: Sequence[SubmittedCell],
        verdicts: Sequence[Verdict],
    ) -> list[Message]:
        """The reasons for which a person should look before this score stands."""
        doubts = [say("note-budget")] if session.exhausted else []
        code, names = "\n".join(session.script.cells), self.assignment.names()
        ours = sum(defines(code, name) for name in names)
        if ours * 2 < len(names):
            counts = {
                other: sum(defines(code, n) for n in theirs)
                for other, theirs in self._others.items()
            }
            likely = max(counts, key=counts.__getitem__, default=None)
            unrelated = all(layout.is_own(cell) for cell in cells if cell.source.strip())
            if likely and counts[likely] > 2 * ours:
                doubts.append(say("note-other-assignment", name=likely))
            elif (
                unrelated
                and all(v.status is Status.NOT_ATTEMPTED for v in verdicts if not v.written)
                and not ours
            ):
                doubts.append(say("note-no-names"))
        return doubts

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
            self.assignment.titles[exercise.id],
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
