"""The figures that staff see beside a written answer."""

from collections.abc import Sequence

from ..judge.results import Cell, Guide
from ..marking.answers import Answer

NEAREST = 4  # figures, where the grader does not say which ones a question is about


def figures_discussed(found: Answer, guide: Guide, cells: Sequence[Cell]) -> list[str]:
    """Those that a written answer talks about."""
    verdict, result = found.score.verdict, found.student_grade.result
    if not verdict.is_prose:
        return []
    if guide.plots is None:
        above = [png for cell in cells[: verdict.cell][::-1] for png in cell.images][:NEAREST]
    else:
        places = [v.cell for v in result.exercises if v.id in guide.plots and v.cell is not None]
        above = [png for at in places for cell in cells[at : at + 1] for png in cell.images]
    urls = dict.fromkeys(f"data:image/png;base64,{png}" for png in above)
    return [url for url in urls if url not in verdict.pictures]
