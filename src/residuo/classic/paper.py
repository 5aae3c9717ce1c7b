"""Grading a classic nbgrader assignment: its test cells run in the student's confined process."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ..course.folder import Course
from ..course.notebooks import cell, wrapped
from ..intake.notebook import SubmittedCell, Unreadable, read_cells
from ..intake.submitted import files_in, is_notebook
from ..judge.transcript import notes_of, transcribed
from ..judge.wording import Wording
from ..messages import catalogue
from ..record import autograded
from ..record.fingerprint import files_digest
from ..results import Cell, Result, State, Status, Verdict
from ..run.launcher import Launcher
from ..run.session import Session
from ..wire.limits import Limit
from ..wire.protocol import CellRun, Script
from .merge import Merged, Part, merge
from .source import read_parts, read_texts

NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")


class ClassicPaper:
    def __init__(self, course: Course, name: str) -> None:
        self.timeout = course.settings.timeout
        self.say = Wording(course.settings.language, catalogue(course.settings.language))
        folder, release = course.stage("source") / name, course.stage("release") / name
        self.parts = {
            f.stem: read_parts(f, release / f.name) for f in sorted(folder.glob("[!.]*.ipynb"))
        }
        self.given = {text for n in self.parts for text in read_texts(folder / f"{n}.ipynb")}
        support = [file for file in files_in(folder) if not is_notebook(file)]
        self.support = {file.relative_to(folder).as_posix(): file.read_bytes() for file in support}
        self.replaceable = course.config.Autograde.get("exclude_overwriting", {}).get(name, ())
        facts = repr(
            (self.parts, sorted(self.given), list(self.replaceable), self.say.language)
        ).encode()
        self.digest = files_digest(self.support | {"": facts})
        blanks = [
            self._blank(n, part)
            for n, parts in self.parts.items()
            for part in parts
            if part.is_graded
        ]
        self.blank = Result("", name, name, State.GRADED, tuple(blanks))

    def sources(self) -> dict[str, dict[str, Any]]:
        return {
            name: wrapped([_node(Merged(p.kind, p.source, p), i) for i, p in enumerate(parts)])
            for name, parts in self.parts.items()
        }

    def examine(
        self, launcher: Launcher, student: str, files: Mapping[str, bytes], pictures: bool
    ) -> tuple[Result, dict[str, dict[str, Any]]]:
        handed = {name: files[name] for name in files if is_notebook(PurePosixPath(name))}
        if not handed:
            raise Unreadable("none", files=", ".join(list(files)[:10]) or "—")
        theirs = {name: content for name, content in files.items() if name not in handed}
        support = theirs | self.support | {n: theirs[n] for n in self.replaceable if n in theirs}
        result = replace(
            self.blank, student=student, exercises=(), confinement=launcher.confinement
        )
        notebooks = self.sources()
        for name, parts in self.parts.items():
            blanks = [self._blank(name, part) for part in parts if part.is_graded]
            try:
                cells = self._copy_of(name, handed)
            except Unreadable as cause:
                if len(self.parts) == 1:
                    raise
                note = f"{name}: {self.say(f'unreadable-{cause.code}', **cause.details)}"
                held = [replace(v, status=Status.MANUAL, score=None, message=note) for v in blanks]
                result = _extended(result, held, [], [note], doubtful=True)
                continue
            if cells is None:
                result = _extended(
                    result, blanks, [], [self.say("note-missing-notebook", name=name)]
                )
                continue
            merged = merge(parts, self.given, cells)
            code = tuple(m.source for m in merged if m.kind == "code")
            script = Script(code, data=tuple(self.support), pictures=pictures, like_jupyter=True)
            with Session(launcher, script, support, self.timeout) as session:
                runs = iter(session.runs)
            ran = [next(runs) if m.kind == "code" else CellRun() for m in merged]
            shown = [self._shown(m, run) for m, run in zip(merged, ran, strict=True)]
            verdicts = self._verdicts(name, merged, ran, shown, len(result.cells))
            notes = [self.say("note-budget")] * session.exhausted + notes_of(session.runs, self.say)
            broken = any(verdict.status is Status.GRADER_ERROR for verdict in verdicts)
            result = _extended(result, verdicts, shown, notes, session.exhausted or broken)
            nodes = (
                autograded.transcribed(replace(shown[i], source=m.source), _node(m, i))
                for i, m in enumerate(merged)
            )
            notebooks[name] = wrapped(list(nodes))
        return result, notebooks

    def _copy_of(self, name: str, handed: Mapping[str, bytes]) -> list[SubmittedCell] | None:
        """The notebook of that name or, if it was renamed, the one that holds its cells."""
        if f"{name}.ipynb" in handed:
            return read_cells(handed[f"{name}.ipynb"])
        spare = [file for file in handed if file.removesuffix(".ipynb") not in self.parts]
        ids = {part.id for part in self.parts[name]}
        likely = [
            file
            for file in spare
            if len(self.parts) == len(spare) == 1
            or 2 * len(ids & {c.id for c in read_cells(handed[file])}) > len(ids)
        ]
        if len(likely) > 1:
            raise Unreadable("several", files=", ".join(likely[:10]))
        if spare and not likely and len(handed) - len(spare) + 1 >= len(self.parts):
            raise Unreadable("none", files=", ".join(spare[:10]))
        return read_cells(handed[likely[0]]) if likely else None

    def _shown(self, merged: Merged, run: CellRun) -> Cell:
        """For the student's feedback, which must not show hidden tests."""
        part = merged.part
        own = merged.source.strip() != part.released and part.is_answer if part else merged.added
        if merged.kind != "code":
            return Cell("markdown", merged.source, own)
        source = merged.source if own or not part else part.released
        if part and part.is_test:
            hidden = [f for f in run.failures if f.inside == "<module>" and f.line not in source]
            run = replace(
                run, failures=tuple(replace(f, line="") if f in hidden else f for f in run.failures)
            )
        return transcribed(source, own, run, self.say)

    def _verdicts(
        self,
        name: str,
        merged: Sequence[Merged],
        runs: Sequence[CellRun],
        shown: Sequence[Cell],
        offset: int,
    ) -> list[Verdict]:
        verdicts = {}
        latest = None  # the student's last answer above, which a test presumably tries
        for place, cell_ in enumerate(merged):
            part = cell_.part
            latest = place if part and part.is_answer and part.kind == "code" else latest
            if not part or not part.is_graded:
                continue
            verdict = replace(self._blank(name, part), cell=offset + place)
            if part.is_test:
                verdict = self._tested(verdict, runs[place], shown[place].error)
                if latest is not None:
                    verdict = replace(verdict, answer=merged[latest].source, cell=offset + latest)
            elif not part.is_answer or shown[place].own or self._added_after(merged, place):
                answer = cell_.source if part.is_answer else ""
                verdict = replace(
                    verdict,
                    status=Status.MANUAL,
                    score=None,
                    message=self.say("manual"),
                    answer=answer,
                )
            verdicts[part.id] = verdict
        return [verdicts[part.id] for part in self.parts[name] if part.is_graded]

    @staticmethod
    def _added_after(merged: Sequence[Merged], place: int) -> bool:
        """Whether the stub was left alone and the answer typed in a new cell below it."""
        return any(m.added and m.source.strip() for m in merged[place + 1 : place + 2])

    def _tested(self, verdict: Verdict, run: CellRun, error: str) -> Verdict:
        if run.failures:
            kind = run.failures[0].kind
            statuses = {"AssertionError": Status.WRONG, "NotImplementedError": Status.NOT_ATTEMPTED}
            statuses |= dict.fromkeys((Limit.TIME, Limit.BUDGET), Status.TIMEOUT)
            status = statuses.get(kind, Status.ERROR)
            return replace(
                verdict,
                status=status,
                message=verdict.message if status is Status.NOT_ATTEMPTED else error,
            )
        # As in nbgrader, a number at the end of a test is its points.
        score = 0.0 if run.value in ("False", "np.False_") else verdict.max_score
        with suppress(ValueError):
            score = float(NUMPY_SCALAR.sub(r"\1", run.value))
        if not 0 <= score <= verdict.max_score:
            message = self.say("grader-error", cause=f"{score:g} / {verdict.max_score:g}")
            return replace(verdict, status=Status.GRADER_ERROR, score=None, message=message)
        if score == verdict.max_score:
            return replace(verdict, status=Status.PASSED, score=score, message=self.say("passed"))
        status = Status.PARTIAL if score else Status.WRONG
        return replace(verdict, status=status, score=score, message=self.say("values"))

    def _blank(self, notebook: str, part: Part) -> Verdict:
        return Verdict(
            f"{notebook}/{part.id}",
            part.id if len(self.parts) == 1 else f"{notebook}: {part.id}",
            Status.NOT_ATTEMPTED,
            0,
            float(part.marks.get("points", 0)),
            self.say("not-attempted"),
            written=part.kind != "code",
        )


def _extended(
    result: Result,
    verdicts: Sequence[Verdict],
    cells: Sequence[Cell],
    notes: Sequence[str],
    doubtful: bool = False,
) -> Result:
    return replace(
        result,
        status=State.NEEDS_REVIEW if doubtful else result.status,
        exercises=(*result.exercises, *verdicts),
        cells=(*result.cells, *cells),
        notes=tuple(dict.fromkeys((*result.notes, *notes))),
    )


def _node(merged: Merged, number: int) -> dict[str, Any]:
    made = cell(merged.kind, merged.source, f"cell-{number}")
    return made | {"metadata": {"nbgrader": merged.part.marks}} if merged.part else made
