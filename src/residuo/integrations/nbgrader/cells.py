"""Adding, changing and removing graded cells, which nbgrader refuses once there are submissions."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import from_dict
from nbgrader import api, dbutil, utils
from sqlalchemy import delete, inspect, select
from sqlalchemy.orm import Session

from ...course.folder import Course
from ...errors import UsageError
from ...messages.staff import translate
from ...text.numbers import cents
from .book import connected

KINDS = {
    api.GradeCell: utils.is_grade,
    api.SolutionCell: utils.is_solution,
    api.TaskCell: utils.is_task,
}


def declare(course: Course, name: str, sources: Mapping[str, dict[str, Any]]) -> None:
    """Makes the gradebook's notebooks and cells those of `sources`, making it if need be."""
    with connected(course) as connection:
        if set(inspect(connection).get_table_names()) <= {"alembic_version"}:
            # nbgrader would run the `alembic` command for this, which is not always on the PATH.
            scripts = ScriptDirectory(str(Path(dbutil.__file__).with_name("alembic")))
            MigrationContext.configure(connection).stamp(scripts, "head")
        api.Base.metadata.create_all(connection)
        with Session(connection) as db:
            db.merge(api.Course(id=course.course_id))
            found = db.query(api.Assignment).filter_by(name=name).one_or_none()
            assignment = found or api.Assignment(name, course_id=course.course_id)
            _declare_all(db, assignment, sources, course.settings.of(name).drop)
            db.commit()


def _declare_all(
    db: Session,
    assignment: api.Assignment,
    sources: Mapping[str, dict[str, Any]],
    dropped: Collection[str],
) -> None:
    db.add(assignment)
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    for name in sorted(sources.keys() | notebooks.keys()):
        notebook = notebooks.get(name) or api.Notebook(name=name, assignment=assignment)
        db.add(notebook)
        cells = from_dict(sources[name]).cells if name in sources else []
        for row in _declare(db, notebook, [cell for cell in cells if "nbgrader" in cell.metadata]):
            _remove(db, row, row.name.removesuffix("-answer") in dropped)


def _declare(db: Session, notebook: api.Notebook, cells: list[Any]) -> list[api.BaseCell]:
    """Returns the cells that it no longer has."""
    rows = notebook.grade_cells + notebook.solution_cells + notebook.task_cells
    old = {(type(row), row.name): row for row in rows}
    saved = {row.name for row in notebook.source_cells}
    for cell in cells:
        name = cell.metadata.nbgrader.get("grade_id")
        for kind in (kind for kind, holds in KINDS.items() if holds(cell)):
            row = old.pop((kind, name), None) or kind(name=name, notebook=notebook)
            if kind is not api.SolutionCell:
                row.max_score, row.cell_type = (
                    cents(float(cell.metadata.nbgrader.points)),
                    cell.cell_type,
                )
            db.add(row)
        if name and name not in saved and cell.cell_type != "raw":
            facts = {"cell_type": cell.cell_type, "source": cell.source}
            facts |= {"locked": utils.is_locked(cell), "checksum": utils.compute_checksum(cell)}
            db.add(api.SourceCell(name=name, notebook=notebook, **facts))
    return list(old.values())


def _remove(db: Session, cell: api.BaseCell, on_purpose: bool) -> None:
    """One that the settings drop keeps its marks in the store."""
    grade, comment = api.Grade.__table__, api.Comment.__table__
    scored = grade.c.manual_score.is_not(None) | (grade.c.extra_credit != 0)
    submissions = api.SubmittedAssignment.__table__
    for table, by_hand in (grade, scored), (comment, comment.c.manual_comment != ""):
        rows = table.join(api.SubmittedNotebook.__table__).join(submissions)
        query = select(submissions.c.student_id).select_from(rows)
        students = sorted(db.scalars(query.where(table.c.cell_id == cell.id, by_hand)))
        if students and not on_purpose:
            raise UsageError(
                translate(
                    "classic.cell_gone",
                    id=cell.name.removesuffix("-answer"),
                    name=cell.notebook.assignment.name,
                    students=", ".join(students),
                )
            )
        db.execute(delete(table).where(table.c.cell_id == cell.id))
    db.delete(cell)
