"""Finding the start of a solution that was left without a tag, above the cell that has one."""

import ast
import re
from collections.abc import Sequence

from ...code import parsed, words_of
from ...handout import HEADING
from ..statements import is_definition, is_setup, made_by
from ..written_cells import notes_of
from .drafts import Draft, Role
from .prose import GIVES_CODE, is_request

SAYS_GIVEN = re.compile(r"(?im)^\s*#.*\b(?:given|provided|do not (?:edit|change|modify)|dad[oa])\b")
AS_CODE = re.compile(r"`[^`]+`|<code>.*?</code>|\*\*.+?\*\*|\w+_\w+")
MAKES_DATA = re.compile(r"\b(?:random|rng)\.")


def tag_first_halves(drafts: Sequence[Draft]) -> None:
    """Adds to each exercise the untagged cells under its task that only its solution needs."""
    for at in reversed(range(len(drafts))):
        below = [each for each in drafts[at + 1 :] if each.source.strip()]
        is_above_solution = drafts[at].is_given_code and below and below[0].is_solution_code
        if is_above_solution and _is_first_half(drafts[at], drafts[:at], below):
            drafts[at].role = Role.SOLUTION
            drafts[at].entries = {"id": below[0].entries["id"]}


def _is_first_half(cell: Draft, above: Sequence[Draft], below: Sequence[Draft]) -> bool:
    task = _task_over(above)
    is_said_to_be_given = SAYS_GIVEN.search(cell.source) or notes_of(cell.original).get("given")
    if not is_request(task) or GIVES_CODE.search(task) or is_said_to_be_given:
        return False
    source = parsed(cell.source)
    known = {name for each in above if each.is_code for name in made_by(each.source)}
    work = [each for each in source.statements if _works_out(each, known)]
    made = {name for each in work for name in made_by(ast.unparse(each))}
    id = below[0].entries["id"]
    own = [each for each in below if each.entries.get("id") == id]
    others = [each for each in below if each.is_code and each.entries.get("id") != id]
    # Students can only build on a given value if the task, or their starter code, names it.
    named = words_of(*AS_CODE.findall(task), *(each.starter or "" for each in own))
    new = made - known
    is_needed = any(made & parsed(each.source).inputs for each in own)
    is_shared = any(
        new & parsed(each.source).inputs for each in others if each.role is not Role.ALTERNATIVE
    )
    return is_needed and not is_shared and not new & named


def _task_over(above: Sequence[Draft]) -> str:
    """The text from the last heading on, unless an exercise has answered it already."""
    texts: list[str] = []
    for each in reversed(above):
        if each.is_solution_code or (each.is_given_code and texts):
            break
        if each.is_given_text:
            texts.insert(0, each.source)
            if HEADING.search(each.source):
                break
    return "\n".join(texts)


def _works_out(statement: ast.stmt, known: set[str]) -> bool:
    """Whether it computes from the notebook's data, where given code would load or type some."""
    text = ast.unparse(statement)
    if is_setup(statement) or MAKES_DATA.search(text):
        return False
    return is_definition(statement) or bool(parsed(text).inputs & known)
