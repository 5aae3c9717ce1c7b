"""Work on a handout that has changed since: what it loses through the change goes to review."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

from ..course.code import parsed
from ..course.folder import Course
from ..course.released_cells import (
    SELF_CHECK_FILE,
    has_self_check,
    released_notebook,
    without_own_number,
)
from ..judge.reading import SubmittedCell, Unreadable, read_cells, read_file
from ..judge.results import Guide, Public, Result, State, Status, Verdict
from ..messages.phrases import say
from ..sandbox.inside.literals import is_literal
from ..store.facts import Attempt, Grader, Run
from ..store.records import AssignmentRecords
from ..text.names import is_notebook

IMPORTS = ast.Import, ast.ImportFrom


@dataclass(frozen=True)
class ExerciseSetup:
    """What one handout gives a student for one exercise."""

    given: tuple[str, ...]  # the statements of the code above it
    answer_cell: str
    starter: tuple[str, ...]  # the statements in that cell
    guide: Guide


@dataclass(frozen=True)
class Handout:
    """One version of an assignment, as students saw it."""

    grader: str  # its digest
    tasks: Mapping[str, ExerciseSetup]  # by exercise
    traces: frozenset[str]  # what a notebook that was made from it holds
    data: frozenset[str] | None  # the digests of its data files; None if they were not recorded
    since: datetime

    def has_other_data(self, other: "Handout") -> bool:
        return None not in (self.data, other.data) and self.data != other.data

    def is_same(self, other: "Handout") -> bool:
        return self.traces == other.traces and not self.has_other_data(other)

    def likeness(self, traces: frozenset[str]) -> int:
        return len(self.traces & traces) - len(self.traces - traces)


def review_changed_exercises(
    records: AssignmentRecords, attempt: Attempt, result: Result
) -> Result:
    """Sends to review each answer that may be right for the handout that the student had."""
    if len(records.every(Grader)) < 2:
        return result
    versions = [_handout(grader) for grader in records.every(Grader)]
    now = versions[-1]
    if all(version.is_same(now) for version in versions):
        return result
    had = _version_used(records, attempt, versions)
    doubtful = set()
    if not had.is_same(now):
        graders = {version.grader for version in versions if version.is_same(had)}
        before = _verdicts_under(records, attempt, graders)
        doubtful = {v.id for v in result.exercises if _may_be_ours(v, before.get(v.id), had, now)}
    elif any(each.traces == now.traces and each.has_other_data(now) for each in versions):
        # It came after the change, but may have been done before. Code is run on the new data.
        doubtful = {v.id for v in result.exercises if _lost_points(v) and _types_a_value(v)}
    if not doubtful:
        return result
    verdicts = tuple(_for_review(v) if v.id in doubtful else v for v in result.exercises)
    notes = (say("obstacle.earlier-handout"), *result.notes)
    return replace(result, state=State.NEEDS_REVIEW, exercises=verdicts, notes=notes)


def is_release_stale(course: Course, records: AssignmentRecords) -> bool:
    """Whether the notebook that students download is not the one that releasing would give."""
    name, grader = records.name, records.grader
    if not grader or name not in course.assignments or name not in grader.notebooks:
        return False
    folder = course.stage("release") / name
    try:
        released = read_cells(read_file(folder / f"{name}.ipynb"))
    except Unreadable:  # it has not been released
        return False
    if (folder / SELF_CHECK_FILE).is_file() != has_self_check(course, name):
        return True
    graded = grader.notebooks[name]
    if not course.is_project(name):
        graded = released_notebook(course, name, graded)
    now = [without_own_number(cell["source"]).strip() for cell in graded["cells"]]
    return [without_own_number(cell.source).strip() for cell in released] != now


def _version_used(
    records: AssignmentRecords, attempt: Attempt, versions: Sequence[Handout]
) -> Handout:
    """The one most like the notebook. Cells do not show the data, so the time decides on that."""
    traces = _traces(_submitted_cells(records, attempt))
    likest = max(versions, key=lambda version: version.likeness(traces))
    alike = [each for each in versions if each.traces == likest.traces]
    earlier = [each for each in alike if each.since < attempt.recorded]
    return earlier[-1] if earlier else likest


def _may_be_ours(verdict: Verdict, before: Verdict | None, had: Handout, now: Handout) -> bool:
    """`before` is what this work got when its own handout was the one being graded, if it was."""
    if not _lost_points(verdict):
        return False
    if before and _lost_points(before) and _share(before) <= _share(verdict):
        return False
    old, new = had.tasks.get(verdict.id), now.tasks[verdict.id]
    if old is None:  # a new test of an old answer asks nothing new of the student
        return all(task.answer_cell != new.answer_cell for task in had.tasks.values())
    if verdict.written:
        return False
    # New wording alone, with the same solution, leaves the right answer as it was.
    asks_otherwise = old.guide.question != new.guide.question and old.guide.model != new.guide.model
    starts_otherwise = old.given != new.given or old.starter != new.starter
    return asks_otherwise or starts_otherwise or had.has_other_data(now)


def _types_a_value(verdict: Verdict) -> bool:
    """Such as a choice, or a figure that was read off a result."""
    if verdict.written or verdict.status is Status.NOT_ATTEMPTED:
        return False
    return any(map(is_literal, parsed(verdict.answer).statements))


def _lost_points(verdict: Verdict) -> bool:
    return verdict.score is not None and verdict.score < verdict.max_score


def _share(verdict: Verdict) -> float:
    return (verdict.score or 0) / verdict.max_score


def _for_review(verdict: Verdict) -> Verdict:
    reason = say("obstacle.earlier-handout") + say("obstacle.review")
    is_withheld = not verdict.public or verdict.public.withheld
    return replace(
        verdict,
        status=Status.MANUAL,
        score=None,
        message=reason + verdict.message,
        mistake=None,
        public=Public(withheld=True) if is_withheld else Public(reason),
    )


def _verdicts_under(
    records: AssignmentRecords, attempt: Attempt, digests: set[str]
) -> dict[str, Verdict]:
    """By exercise, from the attempt's last run under one of these graders."""
    for run in reversed(records.of(Run, attempt.id)):
        if run.grader in digests and run.engine is not None:
            return {verdict.id: verdict for verdict in records.result_of(run).exercises}
    return {}


@lru_cache(maxsize=128)
def _handout(grader: Grader) -> Handout:
    exercises = {verdict.id for verdict in grader.blank.exercises}
    tasks, cells = {}, []
    for name, notebook in grader.notebooks.items():
        for id, task in _tasks(notebook["cells"]):
            exercise = id if id in exercises else f"{name}/{id}"
            tasks[exercise] = replace(task, guide=(grader.guides or {}).get(exercise, Guide()))
        for cell in notebook["cells"]:
            grading = cell["metadata"].get("nbgrader", {})
            is_test = grading.get("grade") and not grading.get("solution")
            if not is_test:
                id = grading.get("grade_id", "")
                cells.append(SubmittedCell(cell["cell_type"], cell["source"], id))
    return Handout(
        grader=grader.digest,
        tasks=tasks,
        traces=_traces(cells),
        data=grader.data_digests,
        since=grader.recorded,
    )


def _tasks(cells: Sequence[dict[str, Any]]) -> Iterator[tuple[str, ExerciseSetup]]:
    """By the id of each cell that has points."""
    given: tuple[str, ...] = ()
    answer_cell, starter = "", given
    for cell in cells:
        grading = cell["metadata"].get("nbgrader", {})
        statements = _statements(cell["source"]) if cell["cell_type"] == "code" else ()
        if grading.get("solution") or grading.get("task"):
            answer_cell, starter = grading["grade_id"], statements
        elif not grading.get("grade") and cell["id"] != "self-check":
            given += statements
        if "points" in grading:
            yield grading["grade_id"], ExerciseSetup(given, answer_cell, starter, Guide())


def _traces(cells: Sequence[SubmittedCell]) -> frozenset[str]:
    traces = set()
    for cell in cells:
        traces.add(cell.id)
        if cell.kind == "code":
            traces.update(_statements(cell.source))
        else:
            traces.add(" ".join(cell.source.split()))
    return frozenset(traces - {""})


def _statements(code: str) -> tuple[str, ...]:
    """Without comments, layout, imports or a student's own number: none makes another handout."""
    statements = parsed(without_own_number(code)).statements
    try:
        return tuple(ast.dump(s) for s in statements if not isinstance(s, IMPORTS))
    except RecursionError:  # no handout's code is nested so deeply
        return ()


def _submitted_cells(records: AssignmentRecords, attempt: Attempt) -> list[SubmittedCell]:
    cells = []
    for path, digest in attempt.files.items():
        if is_notebook(PurePosixPath(path)) and (file := records.store.files.find(digest)):
            with suppress(Unreadable):
                cells += read_cells(read_file(file))
    return cells
