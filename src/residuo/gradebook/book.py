"""One assignment in nbgrader's gradebook.

Rows are written with plain SQL on nbgrader's own tables, a submission in one transaction: its API
commits cell by cell, and loads a dozen aggregates with each row.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import from_dict
from nbgrader import api, dbutil, utils
from sqlalchemy import bindparam, create_engine, delete, exc, insert, inspect, select, update

from ..course.folder import Course
from ..errors import UsageError
from ..results import Mark, Result, State, Status, Verdict

STUDENT, SUBMISSION = api.Student.__table__, api.SubmittedAssignment.__table__
NOTEBOOK, GRADE, COMMENT = (
    api.SubmittedNotebook.__table__,
    api.Grade.__table__,
    api.Comment.__table__,
)
Place = tuple[str, str]  # a notebook's name and a cell's


@dataclass(frozen=True)
class Entry:
    """A submission's own row. Times are in UTC, without a zone, as nbgrader keeps them."""

    timestamp: datetime | None
    extension: timedelta | None
    penalty: float


def utc(moment: datetime | None) -> datetime | None:
    return moment and moment.astimezone(UTC).replace(tzinfo=None)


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
        return self.assignment and self.assignment.duedate

    def declare(self, sources: Mapping[str, dict[str, Any]], due: datetime | None) -> None:
        """Adds, changes and removes cells, which nbgrader refuses once there are submissions."""
        assignment = self.assignment or api.Assignment(
            self.name, course_id=self.gradebook.course_id
        )
        assignment.duedate = utc(due) or assignment.duedate
        self.db.add(assignment)
        notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
        for name in sorted(sources.keys() | notebooks.keys()):
            notebook = notebooks.get(name) or api.Notebook(name=name, assignment=assignment)
            self.db.add(notebook)
            cells = from_dict(sources[name]).cells if name in sources else []
            self._declare_cells(notebook, [cell for cell in cells if "nbgrader" in cell.metadata])
        self.db.commit()
        self._index()

    def _declare_cells(self, notebook: api.Notebook, cells: list[Any]) -> None:
        kinds = {
            api.GradeCell: utils.is_grade,
            api.SolutionCell: utils.is_solution,
            api.TaskCell: utils.is_task,
        }
        rows = notebook.grade_cells + notebook.solution_cells + notebook.task_cells
        old = {(type(row), row.name): row for row in rows}
        saved = {row.name for row in notebook.source_cells}
        for cell in cells:
            name = cell.metadata.nbgrader.get("grade_id")
            for kind in (kind for kind, holds in kinds.items() if holds(cell)):
                row = old.pop((kind, name), None) or kind(name=name, notebook=notebook)
                if kind is not api.SolutionCell:
                    row.max_score, row.cell_type = (
                        float(cell.metadata.nbgrader.points),
                        cell.cell_type,
                    )
                self.db.add(row)
            if name and name not in saved and cell.cell_type != "raw":
                facts = {"locked": utils.is_locked(cell), "checksum": utils.compute_checksum(cell)}
                self.db.add(
                    api.SourceCell(
                        name=name,
                        notebook=notebook,
                        cell_type=cell.cell_type,
                        source=cell.source,
                        **facts,
                    )
                )
        for row in old.values():
            self._remove(row)

    def _remove(self, cell: api.BaseCell) -> None:
        by_hand = GRADE.c.manual_score.is_not(None) | GRADE.c.extra_credit.is_not(None)
        scored = select(GRADE.c.id).where(GRADE.c.cell_id == cell.id, by_hand)
        noted = select(COMMENT.c.id).where(
            COMMENT.c.cell_id == cell.id, COMMENT.c.manual_comment != ""
        )
        if self.db.execute(scored.union(noted)).first():
            raise UsageError(
                f"{cell.name} has left {self.name}, but has scores or comments given by hand. "
                "Put it back (it may be worth 0 points), or clear them first."
            )
        for table in GRADE, COMMENT:
            self.db.execute(delete(table).where(table.c.cell_id == cell.id))
        self.db.delete(cell)

    def record(self, result: Result, changed: Collection[str]) -> None:
        """Scores given by hand stay; those of `changed` exercises go back for review."""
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
            if row and row.manual_score is not None:
                waits = row.needs_manual_grade or verdict.id in changed
            else:
                waits = verdict.score is None or (doubtful and verdict.status is not Status.PASSED)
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
        return {student: Entry(*facts) for student, *facts in rows}

    def set_entries(self, entries: Mapping[str, Entry], names: Mapping[str, str]) -> None:
        for student, entry in entries.items():
            mine = (SUBMISSION.c.assignment_id == self.id) & (SUBMISSION.c.student_id == student)
            times = {"timestamp": entry.timestamp, "extension": entry.extension}
            self.db.execute(update(SUBMISSION).where(mine).values(times))
            for number, id in enumerate(self._submitted_notebooks(student).values()):
                penalty = None if number else entry.penalty or None
                self.db.execute(
                    update(NOTEBOOK).filter_by(id=id).values(late_submission_penalty=penalty)
                )
        unnamed = select(STUDENT.c.id).filter_by(first_name=None, last_name=None)
        for student in self.db.scalars(unnamed).all():
            if names.get(student, student) != student:
                self.db.execute(
                    update(STUDENT).filter_by(id=student).values(last_name=names[student])
                )
        self.db.commit()

    def marks(self, results: Mapping[str, Result]) -> dict[str, tuple[Mark, ...]]:
        grades, comments = self._by_student(GRADE), self._by_student(COMMENT)

        def mark(student: str, verdict: Verdict) -> Mark:
            grade = grades[student].get(self.graded.get(self._place(verdict.id)))
            note = comments[student].get(self._comment_cell(verdict.id))
            comment = (note and note.manual_comment) or ""
            if not grade:
                return Mark(verdict, None, comment=comment)
            by_hand = grade.manual_score is not None
            score = grade.manual_score if by_hand else grade.auto_score
            if score is None or grade.needs_manual_grade:
                return Mark(verdict, None, comment=comment)
            return Mark(
                verdict,
                score + (grade.extra_credit or 0),
                by_hand or bool(grade.extra_credit),
                comment,
            )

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
