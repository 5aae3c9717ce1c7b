"""Deciding which cells of solutions make up one exercise, and naming each exercise."""

import re
from collections.abc import Sequence

from ...code import parsed
from ...handout import HEADING
from ..retagging import free_id
from ..statements import definitions_in, draws, made_by, only_prepares, shows_something
from .drafts import Draft, Role

NUMBERED_ITEM = re.compile(r"(?m)^\W*(?:\d+|[a-z])[.)] ")
POINTS_IN_BRACKETS = re.compile(
    r"(?i)[(\[] *(\d{1,3}(?:[.,]\d+)?) *(?:points?|pts?|marks?|puntos?|ptos?)\.? *[)\]]"
)

Group = list[Draft]


def name_exercises(drafts: Sequence[Draft]) -> None:
    """Gives every cell of a solution its id. Those that had none are q1, q2... in order."""
    groups = _with_preparations_joined(_groups(drafts))
    taken = {draft.entries["id"] for draft in drafts if "id" in draft.entries}
    found = [group for group in groups if not _id_of(group)]
    for group in groups:
        id = _id_of(group) or free_id(taken)
        taken.add(id)
        for draft in group:
            draft.entries["id"] = id
    for group in found:
        if group[0].is_code:
            group[0].entries["any_name"] = True
    _share_stated_points(drafts, [group[0] for group in found])


def _groups(drafts: Sequence[Draft]) -> list[Group]:
    """The cells of each task's solution. Its code and its written answer are two exercises."""
    groups: list[Group] = []
    code: Group = []
    text: Group = []
    lists_tasks = has_remark = False
    for draft in drafts:
        is_written = draft.role in (Role.SOLUTION, Role.WITHHELD) and not draft.is_code
        if draft.is_given_text or (is_written and HEADING.match(draft.source)):
            code, text = [], []
            lists_tasks = len(NUMBERED_ITEM.findall(draft.source)) > 1
        if draft.is_given_code and parsed(draft.source).statements:
            code = []
        if draft.is_solution_code:
            if not _continues(code, draft, is_set_apart=lists_tasks or has_remark):
                groups.append(code := [])
            code.append(draft)
            text = []
        elif draft.role is Role.SOLUTION:
            if not text or draft.starter is not None or draft.entries or _id_of(text):
                groups.append(text := [])
            text.append(draft)
        if is_written and HEADING.search(draft.source):
            code = []
        has_remark = is_written
    return groups


def _continues(group: Group, cell: Draft, is_set_apart: bool) -> bool:
    """Whether the cell goes on with the solution above it, under the same text."""
    if not group or cell.states_task or group[-1].entries.get("manual"):
        return False
    if "id" in cell.entries and _id_of(group):
        return cell.entries["id"] == _id_of(group)
    above = group[-1].source
    made = {name for each in group for name in made_by(each.source)}
    if made & parsed(cell.source).inputs:
        return True
    if definitions_in(above) and definitions_in(cell.source):
        return False
    # An exercise has one kind of answer, so a figure and a number are graded apart.
    is_another_result = is_set_apart or draws(above) != draws(cell.source)
    return not (is_another_result and shows_something(above) and shows_something(cell.source))


def _with_preparations_joined(groups: Sequence[Group]) -> list[Group]:
    """A solution that leaves nothing to grade joins the next one that is code."""
    joined: list[Group] = []
    waiting: Group = []
    for group in groups:
        if not group[0].is_code:
            joined.append(group)
        elif _only_prepares(group):
            waiting += group
        else:
            joined.append([*waiting, *group])
            waiting = []
    return [*joined, waiting] if waiting else joined


def _only_prepares(group: Group) -> bool:
    if any(draft.entries for draft in group):
        return False
    return all(draft.only_prepares or only_prepares(draft.source) for draft in group)


def _id_of(group: Group) -> str | None:
    return next((draft.entries["id"] for draft in group if "id" in draft.entries), None)


def _share_stated_points(drafts: Sequence[Draft], first_cells: Sequence[Draft]) -> None:
    """A text that says "(2 points)" gives them to the exercises up to the next heading."""
    below: list[Draft] = []
    for draft in reversed(drafts):
        if draft in first_cells and "points" not in draft.entries:
            below.append(draft)
        text = draft.source if draft.is_given_text else draft.starter or ""
        stated = POINTS_IN_BRACKETS.findall(text)
        if stated:
            for each in below:
                each.entries["points"] = round(float(stated[-1].replace(",", ".")) / len(below), 4)
        if stated or (draft.is_given_text and HEADING.search(text)):
            below = []
