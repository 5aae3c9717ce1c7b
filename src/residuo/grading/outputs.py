"""What leaves the course once it is graded: score tables, worksheets, feedback and the report."""

from collections.abc import Sequence
from pathlib import Path

from ..atomic import write_atomically
from ..course.folder import Course
from ..errors import UsageError
from ..export.feedback_zip import write_feedback_zip
from ..export.tables import write_scores, write_term
from ..export.worksheets import fill_worksheet
from ..intake.submitted import submissions, time_faults
from ..pages.report import render_report
from ..results import Standing
from ..term.roster import ROSTER, Roster
from .standings import current_standings


def graded_standings(course: Course, assignment: str) -> list[Standing]:
    if standings := current_standings(course, assignment):
        return standings
    raise UsageError(f"Nothing of {assignment} has been graded. Run `residuo grade {assignment}`.")


def export(course: Course, assignment: str | None, out: Path, worksheet: Path | None) -> list[str]:
    """Returns a line for each student whose grade was left empty, or is in doubt."""
    kept = [course.root / name for name in ("datasets", "results", ROSTER)]
    kept += [course.stage("source"), course.stage("release"), course.stage("submitted")]
    if any(out.resolve().is_relative_to(place.resolve()) for place in kept):
        raise UsageError(f"{out} is among the course's own files. Export to another place.")
    dated = [name for name in course.settings.due if assignment in (None, name)]
    doubts = [line for name in dated for line in time_faults(submissions(course, name))]
    return _export(course, assignment, out, worksheet) + doubts


def _export(course: Course, assignment: str | None, out: Path, worksheet: Path | None) -> list[str]:
    if assignment is None:
        if worksheet or out.suffix.lower() == ".zip":
            raise UsageError("A worksheet or a zip of feedback is for one assignment: name it.")
        term = {
            name: found
            for name in course.every_assignment
            if (found := current_standings(course, name))
        }
        if not term:
            raise UsageError("Nothing has been graded. Run `residuo grade ASSIGNMENT`.")
        write_term(out, term, Roster.load(course))
        return [f"{name}: {line}" for name in term for line in _waiting(term[name])]
    standings = graded_standings(course, assignment)
    if worksheet:
        return fill_worksheet(course, assignment, standings, worksheet, out)
    if out.suffix.lower() == ".zip":
        return write_feedback_zip(course, assignment, standings, out)
    write_scores(out, standings, missing(course, standings))
    return _waiting(standings)


def write_report(course: Course, assignment: str, standings: Sequence[Standing]) -> Path:
    title, language = standings[0].result.title, course.settings.language
    page = course.root / "reports" / f"{assignment}.html"
    write_atomically(page, render_report(title, standings, missing(course, standings), language))
    return page


def missing(course: Course, standings: Sequence[Standing]) -> list[str]:
    return Roster.load(course).missing(standing.result.student for standing in standings)


def _waiting(standings: Sequence[Standing]) -> list[str]:
    return [
        f"{s.name}: left empty. {s.result.notes[0]}"
        if s.so_far is None
        else f"{s.name}: left empty. A person has yet to grade {', '.join(s.waiting)}."
        for s in standings
        if s.waiting
    ]
