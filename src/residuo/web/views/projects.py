"""Grading a whole notebook by rubric, and commenting on its cells."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from flask import Blueprint, abort, request, session
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...judge.reading import MAX_CELLS
from ...judge.results import Cell
from ...marking.answers import Answer
from ...marking.cell_comments import comment_on, comments_on, with_comments
from ...marking.masking import NameMask
from ...pages.markup import prose
from ...pages.notebook import ShownCell, shown_cells
from ...server.grade_cache import GradeCache
from ...server.links import STAFF
from ...store.facts import Attempt
from ...text.names import is_notebook
from ..context import me, said, writing
from ..faults import Stale
from ..forms import typed_comment
from ..guards.access import allow

pages = Blueprint("projects", __name__, url_prefix="/assignments/<name>")


@dataclass(frozen=True)
class ProjectView:
    """A notebook as its grader sees it."""

    cells: list[ShownCell]
    other_files: Counter[str]  # by their endings, since a file's name may hold the student's


def project_view(
    grade_cache: GradeCache, answer: Answer, cells: Sequence[Cell]
) -> ProjectView | None:
    """What project.html shows in the answer's place; None unless the answer is a whole notebook."""
    if not answer.score.verdict.is_project:
        return None
    assert answer.student_grade.work
    cells = with_comments(grade_cache.records, answer.attempt, cells)
    mask = NameMask(answer.student_grade.work.members)
    if not session.get("names") and "from" not in request.args:
        cells = [mask.cell(cell) for cell in cells]
    paths = map(PurePosixPath, answer.attempt.files)
    endings = (mask.text(path.suffix).lower() or "…" for path in paths if not is_notebook(path))
    return ProjectView(cells=shown_cells(cells), other_files=Counter(endings))


@pages.post("/cell-comment")
@allow(*STAFF, by_section=True)
def comment(name: str) -> Reply:
    """Saves one cell's comment for the page's script, on each of some identical submissions."""
    text, cell = typed_comment(), request.args.get("cell", -1, int)
    if not 0 <= cell < MAX_CELLS:
        abort(404)
    with writing(name) as grade_cache:
        attempts = _shown_attempts(grade_cache)
        now = comments_on(grade_cache.records, attempts[0]).get(cell, "")
        if now not in (text, request.form.get("was", "").replace("\r\n", "\n")):
            raise Stale(said("cell_comment.conflict", text=now), now, True)
        for attempt in attempts:
            # A personal comment on one of the identical submissions stays.
            if comments_on(grade_cache.records, attempt).get(cell, "") in (now, ""):
                comment_on(grade_cache.records, attempt, cell, text, me().person)
    return {"text": text, "html": prose(text)}


def _shown_attempts(grade_cache: GradeCache) -> list[Attempt]:
    """Those that the page showed. They must still count, or no student would read the comment."""
    works = (each.work for each in grade_cache.student_grades if each.work)
    counting = {work.attempt.id: work.attempt for work in works if work.attempt}
    ids = request.args.getlist("attempt", int) or abort(404)
    if not counting.keys() >= set(ids):
        raise UsageError(said("cell_comment.replaced"))
    return [counting[id] for id in ids]
