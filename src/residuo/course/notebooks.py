"""An assignment as a notebook: blank for students, or filled in with any of the suite's answers."""

import inspect
import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from ..authoring import Dataset, Exercise
from ..authoring.exercises import Code, Kind
from ..messages import wording
from .assignment import Assignment
from .cells import as_bytes, cell, wrapped
from .handout import HEADING, Block
from .loader import CourseCode
from .per_student import CELL_ID
from .snippets import Snippet

NamedFunctions = tuple[tuple[Code, str], ...]

STATED_POINTS = re.compile(r"(?i)(\d+(?:[.,]\d+)?) *(?:points?|pts?|marks?|puntos?|ptos?)\b")
SELF_CHECK = """\
import sys

sys.path.append("selfcheck.pyz")
try:
    from selfcheck import self_check
except ImportError:
    def self_check(exercise):
        print({missing})"""


def notebook(assignment: Assignment, answers: Mapping[str, str] = {}) -> dict[str, Any]:
    """The students' notebook, with one grade cell per exercise. `answers` replace the stubs."""
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    cells: list[dict[str, Any]] = []
    has_self_check = False
    parts: Counter[str] = Counter()
    bonuses = {exercise.id for exercise in assignment.exercises if exercise.bonus}
    for number, block in enumerate(assignment.blocks):
        if block.kind == "code" and not has_self_check:
            cells.append(_self_check_cell(assignment.language))
            has_self_check = True
        answering = block.exercise or block.part_of
        if answering in bonuses and not parts[answering]:
            note = wording(assignment.language).say("bonus.handout")
            cells.append(cell("markdown", note, f"bonus-note-{number}"))
        if block.exercise:
            exercise = exercises[block.exercise]
            source = answers.get(exercise.id) or _blank(block, exercise, assignment.language)
            cells += _exercise_cells(exercise, source, assignment.language)
        elif block.part_of:
            parts[block.part_of] += 1
            id = f"{block.part_of}-answer-{parts[block.part_of] + 1}"
            is_answered = answers.get(block.part_of)
            source = block.solved if is_answered else _blank(block, None, assignment.language)
            cells.append(cell("code", source, id))
        else:
            id = CELL_ID if block.is_per_student else f"given-{number}"
            cells.append(_given(assignment, block, id))
    _show_points(cells, bonuses, assignment.language)
    for made in cells:
        if made["cell_type"] == "code":  # Run All then gets past what relies on a missing answer
            made["metadata"]["tags"] = ["raises-exception"]
    return wrapped(cells)


def _self_check_cell(language: str) -> dict[str, Any]:
    missing = json.dumps(wording(language).say("selfcheck-missing"), ensure_ascii=False)
    return cell("code", SELF_CHECK.format(missing=missing), "self-check")


def _blank(block: Block, exercise: Exercise | None, language: str) -> str:
    """What students find in the place of an exercise's answer, or of an earlier part of one."""
    if block.source or block.stays_empty:
        return block.source
    return stub(exercise, language) if exercise else f"# {wording(language).say('your-code')}"


def _exercise_cells(exercise: Exercise, source: str, language: str) -> list[dict[str, Any]]:
    """The cell to answer in, and for code the one that carries its points in nbgrader."""
    if exercise.kind is Kind.WRITTEN:
        return [cell("markdown", source, exercise.id, exercise.points, solution=True)]
    if exercise.kind is Kind.RESULT or exercise.manual:  # the self-check has nothing to look at
        closing = f"# {exercise.id}: {worth(exercise.points, language)}"
    else:
        closing = f'self_check("{exercise.id}")'
    return [
        cell("code", source, f"{exercise.id}-answer", solution=True),
        cell("code", closing, exercise.id, exercise.points),
    ]


def _given(assignment: Assignment, block: Block, id: str) -> dict[str, Any]:
    """A cell of the handout, which may be the solution of an exercise that was dropped."""
    if not block.solution_of:
        pictures = {"attachments": block.attachments} if block.attachments else {}
        return cell(block.kind, block.source, id) | pictures
    [exercise] = (each for each in assignment.whole.exercises if each.id == block.solution_of)
    note = wording(assignment.language).say("dropped")
    if exercise.kind is Kind.WRITTEN:
        model = exercise.model_answer.get(assignment.language, "")
        return cell("markdown", f"*{note}*\n\n{model}", id)
    solution = answer(assignment, exercise, exercise.solutions[0], reusing=True)
    return cell("code", f"# {note}\n{solution}", id)


def worth(points: float, language: str) -> str:
    return wording(language).say("page.points", n=f"{points:g}")


def _show_points(cells: list[dict[str, Any]], bonuses: Collection[str], language: str) -> None:
    """Adds to each heading the points of the exercises under it: the required ones, if any are."""
    below: dict[str, float] = {}
    for made in reversed(cells):
        grading, text = made["metadata"].get("nbgrader", {}), made["source"]
        if "points" in grading:
            below[made["id"]] = grading["points"]
        elif made["cell_type"] == "markdown" and below and HEADING.search(text):
            heading = list(HEADING.finditer(text))[-1]
            if not STATED_POINTS.search(heading[0]):
                above, rest = text[: heading.end()].rstrip(), text[heading.end() :]
                required = [points for id, points in below.items() if id not in bonuses]
                total = sum(required or below.values())
                made["source"] = f"{above} ({worth(total, language)}){rest}"
            below = {}


def stub(exercise: Exercise, language: str) -> str:
    """What an answer's cell holds in the release, unless the handout has starter code."""
    words = wording(language).catalogue
    if exercise.kind is Kind.WRITTEN:
        return words["your-answer"]
    if exercise.parts:
        return "\n\n\n".join(dict.fromkeys(stub(part, language) for part in exercise.parts))
    if exercise.stub:
        return f"# {words['your-code']}\n{exercise.stub}"
    if exercise.kind is Kind.FUNCTION:
        parameters = inspect.signature(exercise.solutions[0]).parameters.values()
        listed = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
        body = f"    # {words['your-code']}\n    raise NotImplementedError"
        return f"def {exercise.names[0]}({listed}):\n{body}"
    held = exercise.cell.held if exercise.cell else ()
    lines = [
        words["goes-in"].format(name=name) if name in held else f"{name} = ..."
        for name in exercise.names
    ]
    if exercise.cell and exercise.options:
        lines[0] += f"  # {', '.join(map(repr, exercise.options))}"
    return "\n".join([f"# {words['your-code']}", *lines])


def answer(
    assignment: Assignment, exercise: Exercise, code: Code | str, reusing: bool = False
) -> str:
    """The cell of a student who answers with this solution, alternative or mistake.

    `reusing` has it call the notebook's earlier answers, where it calls their references.
    """
    if isinstance(code, str):
        return code
    if exercise.cell and code is exercise.solutions[0]:
        return exercise.cell.source
    if exercise.kind is Kind.CHOICE:
        with assignment.code.running():
            picked = exercise.runner.result_of(code)
        shown = sorted(picked) if isinstance(picked, set | frozenset) else picked
        return f"{exercise.names[0]} = {shown!r}"
    known = _earlier_functions(assignment, exercise) if reusing else ()
    if exercise.kind is Kind.FUNCTION:
        return _pasted(assignment.code, code, exercise.names[0], known)
    name = f"my_{exercise.id.replace('-', '_')}"
    definition = _pasted(assignment.code, code, name, known)
    target = f"{', '.join(exercise.names)} = " if exercise.names else ""
    return f"{definition}\n\n{target}{name}({_arguments(assignment, exercise, code)})"


@lru_cache(maxsize=512)
def _pasted(course_code: CourseCode, code: Code, name: str, known: NamedFunctions) -> str:
    return Snippet(course_code, code, name, dict(known)).text


def _earlier_functions(assignment: Assignment, exercise: Exercise) -> NamedFunctions:
    """The references of the functions that students write before it, with their names there."""
    every = assignment.whole.exercises
    return tuple(
        (earlier.solutions[0], earlier.names[0])
        for earlier in every[: every.index(exercise)]
        if earlier in assignment.exercises and earlier.kind is Kind.FUNCTION and not earlier.cell
    )


def _arguments(assignment: Assignment, exercise: Exercise, code: Code) -> str:
    """What the code is called with in a notebook: variables by name, and data as a file name."""
    with assignment.code.running():
        given = exercise.given()
    return ", ".join(
        repr(given[name].path.name) if isinstance(given[name], Dataset) else name
        for name in inspect.signature(code).parameters
        if name in given
    )


def reference_answers(assignment: Assignment, reusing: bool = False) -> dict[str, str]:
    """By exercise, the cell of a student who answers as the teacher does."""
    answers = {}
    for exercise in assignment.exercises:
        if exercise.kind is Kind.WRITTEN:
            answers[exercise.id] = exercise.model_answer.get(assignment.language) or "…"
        else:
            answers[exercise.id] = answer(assignment, exercise, exercise.solutions[0], reusing)
    return answers


def solved_notebook(assignment: Assignment) -> bytes:
    return as_bytes(notebook(assignment, reference_answers(assignment)))
