"""One assignment's submissions and scores in nbgrader's gradebook.

Rows are written with plain SQL on nbgrader's own tables, a submission in one transaction: its API
commits cell by cell, and loads a dozen aggregates with each row.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api, dbutil
from sqlalchemy import bindparam, create_engine, exc, insert, inspect, select, update

from ..course.folder import Course
from ..errors import UsageError
from ..results import Mark, Result, State, Status, Verdict
from .cells import declare_cells

STUDENT, SUBMISSION = api.Student.__table__, api.SubmittedAssignment.__table__
NOTEBOOK, GRADE, COMMENT = (
    api.SubmittedNotebook.__table__,
    api.Grade.__table__,
    api.Comment.__table__,
)
Place = tuple[str, str]  # a notebook's name and a cell's


@dataclass(frozen=True)
class Entry:
    """A submission's own row."""

    timestamp: datetime | None
    extension: timedelta | None
    penalty: float


def _stored(moment: datetime | None) -> datetime | None:
    """nbgrader keeps times in UTC, without a zone."""
    return moment and moment.astimezone(UTC).replace(tzinfo=None)


def _aware(stored: datetime | None) -> datetime | None:
    return stored and stored.replace(tzinfo=UTC)


@contextmanager
def open_book(course: Course, assignment: str) -> Iterator["Book"]:
    try:
        _stamp_if_new(course.db_url)
        with api.Gradebook(course.db_url, course.course_id) as gradebook:
            yield Book(gradebook, assignment)
    except exc.DBAPIError as error:
        raise OSError(f"the gradebook cannot be used ({error.orig})") from error


def _stamp_if_new(url: str) -> None:
    """nbgrader would run the `alembic` command for this, which is not always on the PATH."""
    engine = create_engine(url)
    with engine.begin() as connection:
        if set(inspect(connection).get_table_names()) <= {"alembic_version"}:
            scripts = ScriptDirectory(str(Path(dbutil.__file__).with_name("alembic")))
            MigrationContext.configure(connection).stamp(scripts, "head")
    engine.dispose()


def _by_hand(grade: Any) -> bool:
    return grade.manual_score is not None or bool(grade.extra_credit)


class Book:
    def __init__(self, gradebook: api.Gradebook, assignment: str) -> None:
        self.gradebook, self.db, self.name = gradebook, gradebook.db, assignment
        self._index()

    def _index(self) -> None:
        self.assignment = self.db.query(api.Assignment).filter_by(name=self.name).one_or_none()
        notebooks = self.assignment.notebooks if self.assignment else []
        self.id = self.assignment and self.assignment.id
        self.notebooks = {notebook.name: notebook.id for notebook in notebooks}
        self.graded = {
            (n.name, c.name): c.id for n in notebooks for c in n.grade_cells + n.task_cells
        }
        self.commented = {
            (n.name, c.name): c.id for n in notebooks for c in n.solution_cells + n.task_cells
        }

    @property
    def due(self) -> datetime | None:
        return _aware(self.assignment and self.assignment.duedate)

    def declare(self, sources: Mapping[str, dict[str, Any]]) -> None:
        """Makes the gradebook's notebooks and cells those of `sources`."""
        course_id = self.gradebook.course_id
        assignment = self.assignment or api.Assignment(self.name, course_id=course_id)
        declare_cells(self.db, assignment, sources)
        self.db.commit()
        self._index()

    def set_due(self, due: datetime | None) -> None:
        self.assignment.duedate = _stored(due)
        self.db.commit()

    def record(self, result: Result, changed: Collection[str]) -> None:
        """Scores given by hand stay. They wait for review if `changed` or above the maximum."""
        notebooks = self._submitted_notebooks(result.student)
        of_student = GRADE.c.notebook_id.in_(notebooks.values())
        grades = {row.cell_id: row for row in self.db.execute(select(GRADE).where(of_student))}
        # Where the doubt is over the whole notebook, no lost point stands until a person agrees.
        doubtful = result.status is State.NEEDS_REVIEW and all(
            verdict.status is not Status.GRADER_ERROR for verdict in result.exercises
        )
        new, known = [], []
        for verdict in result.exercises:
            place = self._place(verdict.id)
            row = grades.get(self.graded[place])
            waits = verdict.score is None or (doubtful and verdict.status is not Status.PASSED)
            if row and row.manual_score is not None:
                waits = row.manual_score > verdict.max_score
            if row and _by_hand(row):
                waits = waits or row.needs_manual_grade or verdict.id in changed
            values = {"auto_score": verdict.score, "needs_manual_grade": waits}
            if row:
                known.append(values | {"row": row.id})
            else:
                new.append(
                    values | {"cell_id": self.graded[place], "notebook_id": notebooks[place[0]]}
                )
        if known:
            self.db.execute(update(GRADE).where(GRADE.c.id == bindparam("row")), known)
        noted = select(COMMENT.c.cell_id).where(COMMENT.c.notebook_id.in_(notebooks.values()))
        have = set(self.db.scalars(noted))
        comments = [
            {"cell_id": id, "notebook_id": notebooks[notebook]}
            for (notebook, _), id in self.commented.items()
            if id not in have
        ]
        for table, rows in (GRADE, new), (COMMENT, comments):
            if rows:
                self.db.execute(insert(table), rows)
        self.db.commit()

    def _submitted_notebooks(self, student: str) -> dict[str, str]:
        self._row(STUDENT, id=student)
        submission = self._row(SUBMISSION, assignment_id=self.id, student_id=student)
        return {
            name: self._row(NOTEBOOK, assignment_id=submission, notebook_id=id)
            for name, id in self.notebooks.items()
        }

    def _row(self, table: Any, **values: Any) -> str:
        found = self.db.scalar(select(table.c.id).filter_by(**values))
        return found or self.db.execute(insert(table), values).inserted_primary_key[0]

    def entries(self) -> dict[str, Entry]:
        columns = SUBMISSION.c.student_id, SUBMISSION.c.timestamp, SUBMISSION.c.extension
        query = select(*columns, api.SubmittedAssignment.late_submission_penalty)
        rows = self.db.execute(query.where(SUBMISSION.c.assignment_id == self.id))
        return {student: Entry(_aware(time), *facts) for student, time, *facts in rows}

    def set_entries(self, entries: Mapping[str, Entry], names: Mapping[str, str]) -> None:
        for student, entry in entries.items():
            mine = (SUBMISSION.c.assignment_id == self.id) & (SUBMISSION.c.student_id == student)
            times = {"timestamp": _stored(entry.timestamp), "extension": entry.extension}
            self.db.execute(update(SUBMISSION).where(mine).values(times))
            for number, id in enumerate(self._submitted_notebooks(student).values()):
                penalty = None if number else entry.penalty or None
                self.db.execute(
                    update(NOTEBOOK).filter_by(id=id).values(late_submission_penalty=penalty)
                )
        unnamed = select(STUDENT.c.id).filter_by(first_name=None, last_name=None)
        for student in self.db.scalars(unnamed).all():
            if names.get(student, student) != student:
                # nbgrader's export quotes nothing, so a comma would shift a row's columns.
                name = " ".join(re.findall(r"\w[\w.'-]*", names[student]))
                named = update(STUDENT).filter_by(id=student)
                self.db.execute(named.values(first_name="", last_name=name))
        self.db.commit()

    def marks(self, results: Mapping[str, Result]) -> dict[str, tuple[Mark, ...]]:
        grades, comments = self._by_student(GRADE), self._by_student(COMMENT)

        def mark(student: str, verdict: Verdict) -> Mark:
            grade = grades[student].get(self.graded.get(self._place(verdict.id)))
            note = comments[student].get(self._comment_cell(verdict.id))
            comment = (note and note.manual_comment) or ""
            if not grade:
                return Mark(verdict, None, comment=comment)
            score = grade.auto_score if grade.manual_score is None else grade.manual_score
            if score is None or grade.needs_manual_grade:
                reopened = score is not None and _by_hand(grade)
                return Mark(verdict, None, comment=comment, reopened=reopened)
            return Mark(verdict, score + (grade.extra_credit or 0), _by_hand(grade), comment)

        return {s: tuple(mark(s, v) for v in result.exercises) for s, result in results.items()}

    def score_by_hand(
        self, student: str, id: str, score: float | None, comment: str | None
    ) -> None:
        place = self._place(id)
        notebook = self._submitted_notebooks(student)[place[0]]
        waits = GRADE.c.auto_score.is_(None) if score is None else False
        grade = update(GRADE).filter_by(cell_id=self.graded[place], notebook_id=notebook)
        self.db.execute(grade.values(manual_score=score, needs_manual_grade=waits))
        if comment is not None:
            if not (cell := self._comment_cell(id)):
                raise UsageError(f"{id} is a test cell, which cannot hold a comment.")
            note = update(COMMENT).filter_by(cell_id=cell, notebook_id=notebook)
            self.db.execute(note.values(manual_comment=comment or None))
        self.db.commit()

    def _by_student(self, table: Any) -> dict[str, dict[str | None, Any]]:
        joined = table.join(NOTEBOOK).join(SUBMISSION)
        query = select(SUBMISSION.c.student_id, table).select_from(joined)
        rows: dict[str, dict[str | None, Any]] = defaultdict(dict)
        for row in self.db.execute(query.where(SUBMISSION.c.assignment_id == self.id)):
            rows[row.student_id][row.cell_id] = row
        return rows

    def _place(self, id: str) -> Place:
        """A classic assignment's exercises are named "notebook/cell"."""
        notebook, _, cell = id.rpartition("/")
        return notebook or self.name, cell

    def _comment_cell(self, id: str) -> str | None:
        return self.commented.get(self._place(id)) or self.commented.get(
            self._place(f"{id}-answer")
        )
