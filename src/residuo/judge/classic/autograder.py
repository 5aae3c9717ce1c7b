"""Grading a classic nbgrader assignment: its test cells run in the student's confined process."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...course.cells import as_bytes, cell, wrapped
from ...course.classic.settings import cell_timeout, refuse_plugins, student_files
from ...course.classic.source import Part, read_notebooks, read_support
from ...course.folder import Course
from ...errors import UsageError
from ...messages.phrases import Message, say, verbatim
from ...protocol.records import CellRun, Script
from ...sandbox.launcher import Launcher
from ...sandbox.session import Session
from ..fingerprint import grader_digest, imported_by
from ..guides import classic_guides
from ..reading import Unreadable
from ..results import Cell, Guide, Public, Result, State, Status, Verdict
from ..transcript import imports_of, notes_of, transcribed
from .copies import find_copies
from .merge import Merged, solved
from .scoring import Ran, Scorer

WRITES_TO_STDERR = re.compile(rb"\b(stderr|print_exc|logging)\b")


class ClassicAutograder:
    """Holds plain data only, so that it can be sent to a cluster."""

    def __init__(self, course: Course, name: str) -> None:
        refuse_plugins(course)
        self.timeout = cell_timeout(course)
        self.parts, self.files = read_notebooks(course, name), read_support(course, name)
        theirs = student_files(course, name)
        self.support = {file: content for file, content in self.files.items() if file not in theirs}
        # Notebooks with nothing to answer or to hide, which another may `%run`.
        self.libraries = {
            f"{notebook}.ipynb": _file(parts)
            for notebook, parts in self.parts.items()
            if all(p.public == p.source.strip() and not p.is_graded for p in parts)
        }
        self.inputs: list[str] = []
        self.digest = grader_digest(course, name, self.inputs)
        texts = [part.source for parts in self.parts.values() for part in parts]
        self.imports = imported_by([*texts, *_modules(self.files)])
        code = [content for file, content in self.support.items() if file.endswith(".py")]
        code += [p.source.encode() for parts in self.parts.values() for p in parts if p.is_test]
        self.stderr_fails = any(map(WRITES_TO_STDERR.search, code))
        blanks = (v for notebook in self.parts for v in self._blanks(notebook).values())
        self.blank = Result(name, name, State.GRADED, tuple(blanks))
        if not self.blank.exercises:
            raise UsageError(
                f"{name} has nothing to grade: no cell of its notebooks has points. "
                "Mark the tests and answers with nbgrader's Create Assignment toolbar."
            )
        self.solutions: dict[str, Ran] = {}

    def sources(self) -> dict[str, dict[str, Any]]:
        def unanswered(parts: Sequence[Part]) -> Iterator[Merged]:
            return (Merged(p.kind, p.public if p.is_answer else p.source, p) for p in parts if p.id)

        return {
            name: wrapped([_node(merged, i) for i, merged in enumerate(unanswered(parts))])
            for name, parts in self.parts.items()
        }

    def guides(self) -> dict[str, Guide]:
        return dict(classic_guides(self.parts))

    def grade(self, launcher: Launcher, files: Mapping[str, bytes], pictures: bool) -> Result:
        verdicts: list[Verdict] = []
        cells: list[Cell] = []
        notes: list[Message] = []
        runs: list[CellRun] = []
        for name, copy in find_copies(self.parts, files).items():
            blanks = self._blanks(name)
            if isinstance(copy, Unreadable):
                if len(self.parts) == 1:
                    raise copy
                note = verbatim({"en": f"{name}:"}) + copy.message
                held = partial(replace, status=Status.GRADER_ERROR, score=None, message=note)
                verdicts += map(held, blanks.values())
            elif copy is None:
                verdicts += blanks.values()
                notes += [say("note-missing-notebook", name=name)] * bool(blanks)
            else:
                ran = self._run(
                    launcher, copy, {**self.libraries, **files, **self.support}, pictures
                )
                solution = partial(self._solution, launcher, name)
                scorer = Scorer(ran, solution, self.stderr_fails)
                places = {merged.part.id: i for i, merged in enumerate(copy) if merged.part}
                for id, blank in blanks.items():
                    verdict = scorer.verdict(blank, places[id])
                    public = _public(verdict, copy[: 1 + places[id]])
                    at = len(cells) + (verdict.cell or 0)
                    verdicts.append(replace(verdict, cell=at, public=public))
                cells += [_shown(name, merged, run) for merged, run in ran]
                runs += [run for _, run in ran]
                notes += notes_of([run for merged, run in ran if merged.kind == "code"])
        doubts = [v.message for v in verdicts if v.status is Status.GRADER_ERROR]
        return replace(
            self.blank,
            state=State.NEEDS_REVIEW if doubts else State.GRADED,
            exercises=tuple(verdicts),
            notes=tuple(dict.fromkeys(doubts + notes)),
            confinement=launcher.confinement,
            imports=imports_of([*(cell.source for cell in cells), *_modules(files)], runs),
            cells=tuple(cells),
        )

    def _run(
        self,
        launcher: Launcher,
        cells: Sequence[Merged],
        files: Mapping[str, bytes],
        pictures: bool,
    ) -> Ran:
        code = tuple(merged.source for merged in cells if merged.kind == "code")
        parts = [merged.part for merged in cells if merged.kind == "code"]
        tests = tuple(n for n, part in enumerate(parts) if part and part.is_test)
        answers = tuple(n for n, part in enumerate(parts) if part and part.is_answer)
        script = Script(code, (), (), (), tuple(self.support), pictures, True, tests, answers)
        with Session(launcher, script, files, self.timeout) as session:
            runs = map(partial(_without_hidden_lines, cells), session.runs)
        return [(merged, next(runs) if merged.kind == "code" else CellRun()) for merged in cells]

    def _solution(self, launcher: Launcher, name: str) -> Ran:
        if name not in self.solutions:
            files = self.files | {f"{n}.ipynb": _file(parts) for n, parts in self.parts.items()}
            self.solutions[name] = self._run(launcher, solved(self.parts[name]), files, False)
        return self.solutions[name]

    def _blanks(self, notebook: str) -> dict[str, Verdict]:
        return {
            part.id: Verdict(
                f"{notebook}/{part.id}",
                part.id if len(self.parts) == 1 else f"{notebook}: {part.id}",
                Status.NOT_ATTEMPTED,
                0,
                float(part.marks["points"]),
                say("not-attempted"),
                written=part.kind != "code",
            )
            for part in self.parts[notebook]
            if part.is_graded
        }


def _public(verdict: Verdict, cells: Sequence[Merged]) -> Public:
    """`cells` end with its own. After a hidden test has run, an error could repeat its inputs."""
    parts = [merged.part for merged in cells if merged.part and not merged.part.is_answer]
    hidden = [part for part in parts if part.kind == "code" and part.public != part.source.strip()]
    if cells[-1].part in hidden:
        return Public(withheld=True)
    failed = verdict.status in (Status.WRONG, Status.ERROR, Status.TIMEOUT)
    return Public(say("values") if hidden and failed else verdict.message)


def _without_hidden_lines(cells: Sequence[Merged], run: CellRun) -> CellRun:
    # A magic such as %time runs another line than the one written, so only known ones are shown.
    public = "\n".join(c.source if c.own or not c.part else c.part.public for c in cells)
    lines = {line.strip()[:200] for line in public.split("\n")}
    failures = (f if f.line in lines else replace(f, line="") for f in run.failures)
    return replace(run, failures=tuple(failures))


def _shown(notebook: str, merged: Merged, run: CellRun) -> Cell:
    """Its source is for the student's feedback, with neither hidden tests nor marking schemes."""
    source = merged.part.public if merged.part and not merged.own else merged.source
    made = Cell("markdown", source, merged.own)
    return replace(
        transcribed(source, merged.own, run) if merged.kind == "code" else made,
        notebook=notebook,
        metadata=merged.part.marks if merged.part else None,
        hidden="" if source == merged.source else merged.source,
    )


def _file(parts: Sequence[Part]) -> bytes:
    return as_bytes(wrapped([cell(p.kind, p.source, f"cell-{n}") for n, p in enumerate(parts)]))


def _modules(files: Mapping[str, bytes]) -> list[str]:
    return [text.decode(errors="replace") for name, text in files.items() if name.endswith(".py")]


def _node(merged: Merged, number: int) -> dict[str, Any]:
    made = cell(merged.kind, merged.source, f"cell-{number}")
    return made | {"metadata": {"nbgrader": merged.part.marks}} if merged.part else made
