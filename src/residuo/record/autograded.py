"""The notebook under autograded/, which formgrader shows: the student's cells and our verdicts."""

import html
from typing import Any

from ..course.notebooks import cell, wrapped
from ..results import Cell, Result, Verdict


def autograded_notebook(result: Result) -> dict[str, Any]:
    """It has each grade cell exactly once, whatever became of them in the student's copy."""
    cells = []
    for number, ran in [*enumerate(result.cells), (None, None)]:
        here = [verdict for verdict in result.exercises if verdict.cell == number]
        shown_below = any(verdict.written or verdict.answer for verdict in here)
        if ran and not shown_below and not ran.source.startswith("self_check("):
            cells.append(transcribed(ran, cell(ran.kind, ran.source, f"cell-{number}")))
        for verdict in here:
            cells += _graded(verdict, ran if shown_below else None)
    return wrapped(cells)


def transcribed(ran: Cell, made: dict[str, Any]) -> dict[str, Any]:
    """Formgrader renders Markdown with its HTML, so a student's text is made inert."""
    if made["cell_type"] != "code":
        return made | {"source": inert(ran.source) if ran.own else ran.source}
    text = "\n".join(part for part in (ran.output, ran.error) if part)
    streams = [{"output_type": "stream", "name": "stdout", "text": text}] if text else []
    images = [
        {"output_type": "display_data", "metadata": {}, "data": {"image/png": html.escape(image)}}
        for image in ran.images
    ]
    return made | {"outputs": streams + images}


def inert(text: str) -> str:
    """One preformatted block, in which no tag, link, image or formula is live."""
    escaped = html.escape(text).replace("\n", "&#10;")
    return f'<pre style="white-space: pre-wrap">{escaped}</pre>'


def _graded(verdict: Verdict, ran: Cell | None) -> list[dict[str, Any]]:
    if verdict.written:
        return [cell("markdown", inert(verdict.answer), verdict.id, verdict.max_score, True)]
    answer = cell("code", verdict.answer, f"{verdict.id}-answer", solution=True)
    # nbgrader reads a test cell's last value as its points, and silence as full marks.
    points = {"text/plain": repr(float(verdict.score or 0))}
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": f"{verdict.status}: {verdict.message}"},
        {"output_type": "execute_result", "execution_count": None, "metadata": {}, "data": points},
    ]
    test = cell("code", f"# {verdict.title}", verdict.id, verdict.max_score) | {"outputs": outputs}
    return [transcribed(ran, answer) if ran else answer, test]
