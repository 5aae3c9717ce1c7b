"""An assignment as a notebook: blank for students, or filled in with any of the suite's answers."""

import inspect
import json
from collections.abc import Mapping
from typing import Any

from ..authoring import Dataset, Exercise
from ..authoring.exercises import Code, Kind
from ..messages import wording
from .assignment import Assignment
from .cells import as_bytes, cell, wrapped
from .handout import HEADING, Block
from .keys import result_of
from .snippets import Snippet

SELF_CHECK = """\
import sys

sys.path.append("selfcheck.pyz")
try:
    from selfcheck import self_check
except ImportError:
    def self_check(exercise):
        print({missing})"""


def notebook(assignment: Assignment, answers: Mapping[str, str] = {}) -> dict[str, Any]:
    """In nbgrader's format, with one stable grade cell per exercise. `answers` replace stubs."""
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    missing = json.dumps(wording(assignment.language).say("selfcheck-missing"), ensure_ascii=False)
    setup = [cell("code", SELF_CHECK.format(missing=missing), "self-check")]
    cells: list[dict[str, Any]] = []
    for number, block in enumerate(assignment.blocks):
        if block.kind == "code":
            cells, setup = cells + setup, []
        if not block.exercise:
            cells.append(_given(assignment, block, f"given-{number}"))
            continue
        exercise = exercises[block.exercise]
        source = answers.get(exercise.id) or block.source or stub(exercise, assignment.language)
        if exercise.kind is Kind.WRITTEN:
            cells.append(cell("markdown", source, exercise.id, exercise.points, solution=True))
        else:
            cells.append(cell("code", source, f"{exercise.id}-answer", solution=True))
            cells.append(cell("code", f'self_check("{exercise.id}")', exercise.id, exercise.points))
    _show_points(cells, assignment.language)
    for made in cells:  # Run All then gets past whatever relies on an unwritten answer
        made["metadata"] |= {"tags": ["raises-exception"]} if made["cell_type"] == "code" else {}
    return wrapped(cells)


def _given(assignment: Assignment, block: Block, id: str) -> dict[str, Any]:
    if not block.solution_of:
        pictures = {"attachments": block.attachments} if block.attachments else {}
        return cell(block.kind, block.source, id) | pictures
    [exercise] = (each for each in assignment.whole.exercises if each.id == block.solution_of)
    note = wording(assignment.language).say("dropped")
    if exercise.kind is Kind.WRITTEN:
        return cell(
            "markdown", f"*{note}*\n\n{exercise.model_answer.get(assignment.language, '')}", id
        )
    return cell(
        "code", f"# {note}\n{answer(assignment, exercise, exercise.solutions[0], True)}", id
    )


def worth(points: float, language: str) -> str:
    return wording(language).say("page.points", n=f"{points:g}")


def _show_points(cells: list[dict[str, Any]], language: str) -> None:
    """In each heading, those of the exercises that stand under it."""
    below: list[float] = []
    for made in reversed(cells):
        if "points" in (marks := made["metadata"].get("nbgrader", {})):
            below.append(marks["points"])
        elif made["cell_type"] == "markdown" and below:
            text = made["source"]
            for end in [found.end() for found in HEADING.finditer(text)][-1:]:
                points, below = worth(sum(below), language), []
                made["source"] = f"{text[:end].rstrip()} ({points}){text[end:]}"


def stub(exercise: Exercise, language: str) -> str:
    words = wording(language).catalogue
    if exercise.kind is Kind.WRITTEN:
        return words["your-answer"]
    if exercise.kind is Kind.FUNCTION:
        parameters = inspect.signature(exercise.solutions[0]).parameters.values()
        listed = ", ".join(str(p.replace(annotation=p.empty)) for p in parameters)
        body = f"    # {words['your-code']}\n    raise NotImplementedError"
        return f"def {exercise.names[0]}({listed}):\n{body}"
    held = exercise.cell.held if exercise.cell else ()
    lines = [words["goes-in"].format(name=n) if n in held else f"{n} = ..." for n in exercise.names]
    if exercise.cell and exercise.options:
        lines[0] += f"  # {', '.join(map(repr, exercise.options))}"
    return "\n".join([f"# {words['your-code']}", *lines])


def answer(assignment: Assignment, exercise: Exercise, code: Code, reusing: bool = False) -> str:
    """The cell of a student who answers with this solution, alternative or mistake.

    `reusing` has it call the notebook's earlier answers, where it calls their references.
    """
    if exercise.cell and code is exercise.solutions[0]:
        return exercise.cell.source
    every = assignment.whole.exercises
    earlier = [e for e in every[: every.index(exercise)] if reusing and e in assignment.exercises]
    known = {e.solutions[0]: e.names[0] for e in earlier if e.kind is Kind.FUNCTION and not e.cell}
    if exercise.kind is Kind.FUNCTION:
        return Snippet(assignment.code, code, exercise.names[0], known).text
    with assignment.code.running():
        given = exercise.given()
        picked = result_of(exercise, code) if exercise.kind is Kind.CHOICE else None
    if exercise.kind is Kind.CHOICE:
        shown = sorted(picked) if isinstance(picked, set | frozenset) else picked
        return f"{exercise.names[0]} = {shown!r}"
    name = f"my_{exercise.id.replace('-', '_')}"
    arguments = ", ".join(
        repr(given[p].path.name) if isinstance(given[p], Dataset) else p
        for p in inspect.signature(code).parameters
        if p in given
    )
    target = f"{', '.join(exercise.names)} = " if exercise.names else ""
    return f"{Snippet(assignment.code, code, name, known).text}\n\n{target}{name}({arguments})"


def reference_answers(assignment: Assignment, reusing: bool = False) -> dict[str, str]:
    return {
        exercise.id: exercise.model_answer.get(assignment.language) or "…"
        if exercise.kind is Kind.WRITTEN
        else answer(assignment, exercise, exercise.solutions[0], reusing)
        for exercise in assignment.exercises
    }


def solved_notebook(assignment: Assignment) -> bytes:
    return as_bytes(notebook(assignment, reference_answers(assignment)))
