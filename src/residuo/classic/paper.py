"""Grading a classic nbgrader assignment: its test cells run in the student's confined process."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..course.folder import Course
from ..course.notebooks import cell, wrapped
from ..intake.notebook import Unreadable
from ..judge.transcript import notes_of, transcribed
from ..judge.wording import Wording
from ..messages import catalogue
from ..record import autograded
from ..record.fingerprint import files_digest
from ..results import Cell, Result, State, Status, Verdict
from ..run.launcher import Launcher
from ..run.session import Session
from ..wire.protocol import CellRun, Script
from .copies import find_copies
from .merge import Merged, solved
from .scoring import Ran, Scorer
from .settings import cell_timeout, refuse_plugins, student_files
from .source import Part, read_notebooks, read_support

WRITES_TO_STDERR = re.compile(rb"\b(stderr|print_exc|logging)\b")


class ClassicPaper:
    """Holds plain data only, so that it can be sent to a cluster."""

    def __init__(self, course: Course, name: str) -> None:
        refuse_plugins(course)
        self.timeout = cell_timeout(course)
        self.say = Wording(course.settings.language, catalogue(course.settings.language))
        self.parts, self.files = read_notebooks(course, name), read_support(course, name)
        theirs = student_files(course, name)
        self.support = {file: content for file, content in self.files.items() if file not in theirs}
        facts = self.parts, theirs, self.timeout, self.say.language
        self.digest = files_digest(self.files | {"": repr(facts).encode()})
        code = [content for file, content in self.support.items() if file.endswith(".py")]
        code += [p.source.encode() for parts in self.parts.values() for p in parts if p.is_test]
        self.stderr_fails = any(map(WRITES_TO_STDERR.search, code))
        blanks = (v for notebook in self.parts for v in self._blanks(notebook).values())
        self.blank = Result("", name, name, State.GRADED, tuple(blanks))
        self.solutions: dict[str, Ran] = {}

    def sources(self) -> dict[str, dict[str, Any]]:
        def unanswered(parts: Sequence[Part]) -> Iterator[Merged]:
            return (Merged(p.kind, p.public if p.is_answer else p.source, p) for p in parts if p.id)

        return {
            name: wrapped([_node(merged, i) for i, merged in enumerate(unanswered(parts))])
            for name, parts in self.parts.items()
        }

    def examine(
        self, launcher: Launcher, student: str, files: Mapping[str, bytes], pictures: bool
    ) -> tuple[Result, dict[str, dict[str, Any]]]:
        verdicts: list[Verdict] = []
        cells: list[Cell] = []
        notes: list[str] = []
        notebooks = self.sources()
        for name, copy in find_copies(self.parts, files).items():
            blanks = self._blanks(name)
            if isinstance(copy, Unreadable):
                if len(self.parts) == 1:
                    raise copy
                note = f"{name}: {self.say(f'unreadable-{copy.code}', **copy.details)}"
                held = partial(replace, status=Status.GRADER_ERROR, score=None, message=note)
                verdicts += map(held, blanks.values())
            elif copy is None:
                verdicts += blanks.values()
                notes.append(self.say("note-missing-notebook", name=name))
            else:
                ran = self._run(launcher, copy, {**files, **self.support}, pictures)
                solution = partial(self._solution, launcher, name)
                scorer = Scorer(ran, solution, self.stderr_fails, self.say)
                places = {merged.part.id: i for i, merged in enumerate(copy) if merged.part}
                for verdict in (scorer.verdict(blanks[id], places[id]) for id in blanks):
                    verdicts.append(replace(verdict, cell=len(cells) + (verdict.cell or 0)))
                shown = [self._shown(merged, run) for merged, run in ran]
                cells += shown
                notes += notes_of([run for merged, run in ran if merged.kind == "code"], self.say)
                notebooks[name] = _autograded(copy, shown)
        doubts = [v.message for v in verdicts if v.status is Status.GRADER_ERROR]
        result = replace(
            self.blank,
            student=student,
            status=State.NEEDS_REVIEW if doubts else State.GRADED,
            exercises=tuple(verdicts),
            notes=tuple(dict.fromkeys(doubts + notes)),
            confinement=launcher.confinement,
            cells=tuple(cells),
        )
        return result, notebooks

    def _run(
        self,
        launcher: Launcher,
        cells: Sequence[Merged],
        files: Mapping[str, bytes],
        pictures: bool,
    ) -> Ran:
        code = tuple(merged.source for merged in cells if merged.kind == "code")
        script = Script(code, data=tuple(self.support), pictures=pictures, like_jupyter=True)
        with Session(launcher, script, files, self.timeout) as session:
            runs = map(partial(_without_hidden_lines, cells), session.runs)
        return [(merged, next(runs) if merged.kind == "code" else CellRun()) for merged in cells]

    def _solution(self, launcher: Launcher, name: str) -> Ran:
        if name not in self.solutions:
            self.solutions[name] = self._run(launcher, solved(self.parts[name]), self.files, False)
        return self.solutions[name]

    def _shown(self, merged: Merged, run: CellRun) -> Cell:
        """For the student's feedback, which has neither hidden tests nor marking schemes."""
        source = merged.part.public if merged.part and not merged.own else merged.source
        if merged.kind != "code":
            return Cell("markdown", source, merged.own)
        return transcribed(source, merged.own, run, self.say)

    def _blanks(self, notebook: str) -> dict[str, Verdict]:
        return {
            part.id: Verdict(
                f"{notebook}/{part.id}",
                part.id if len(self.parts) == 1 else f"{notebook}: {part.id}",
                Status.NOT_ATTEMPTED,
                0,
                float(part.marks["points"]),
                self.say("not-attempted"),
                written=part.kind != "code",
            )
            for part in self.parts[notebook]
            if part.is_graded
        }


def _without_hidden_lines(cells: Sequence[Merged], run: CellRun) -> CellRun:
    def hides(part: Part | None, line: str) -> bool:
        return bool(part and not part.is_answer and line in part.source and line not in part.public)

    failures = (
        replace(failure, line="") if any(hides(c.part, failure.line) for c in cells) else failure
        for failure in run.failures
    )
    return replace(run, failures=tuple(failures))


def _autograded(cells: Sequence[Merged], shown: Sequence[Cell]) -> dict[str, Any]:
    """For formgrader, where the instructor sees whole tests."""
    return wrapped(
        [
            autograded.transcribed(replace(ran, source=merged.source), _node(merged, number))
            for number, (merged, ran) in enumerate(zip(cells, shown, strict=True))
        ]
    )


def _node(merged: Merged, number: int) -> dict[str, Any]:
    made = cell(merged.kind, merged.source, f"cell-{number}")
    return made | {"metadata": {"nbgrader": merged.part.marks}} if merged.part else made
