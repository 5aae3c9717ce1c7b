"""Reading what a teacher changes in the exercises of a draft."""

import keyword

from flask import request

from ..errors import UsageError
from ..release.drafts.edits import (
    ANSWER_FIELDS,
    CODE_KINDS,
    GIVEN,
    PER_STUDENT,
    TAG_FIELDS,
    TEXT_KINDS,
    Edit,
)
from ..release.drafts.review import HandoutCell, Review, Row
from ..text.numbers import read_number, read_points
from .context import said

MOST_POINTS = 10_000


def edits_from_form(review: Review) -> list[Edit]:
    """All the edits that the draft has once the form is saved."""
    edits = []
    for row in review.rows:
        if f"{row.edit.number}.undo" in request.form:
            continue
        changes = _changes(row)
        if changes or row.is_edited:
            edits.append(row.edit.model_copy(update={"changes": row.edit.changes | changes}))
    return edits + [edit for cell in review.handout if (edit := _edit_of_given(cell))]


def _edit_of_given(cell: HandoutCell) -> Edit | None:
    """It becomes an exercise, or one of its numbers differs for each student, or neither."""
    if not cell.edit or f"{cell.edit.number}.exercise" in request.form:
        return cell.edit
    name = request.form.get(f"{cell.edit.number}.{PER_STUDENT}", cell.per_student)
    if name == cell.per_student:
        return cell.made
    edit = cell.made or cell.edit
    _require_number(edit, name, cell.whole_numbers)
    return edit.model_copy(update={"changes": edit.changes | {PER_STUDENT: name}})


def _require_number(edit: Edit, name: str, whole_numbers: list[str]) -> None:
    if name and name not in whole_numbers:
        raise UsageError(f"{said('draft.cell', n=edit.number)}: {said('draft.no_number')}")


def _changes(row: Row) -> dict[str, str]:
    """The fields that differ from what the page showed."""
    names = *ANSWER_FIELDS, *TAG_FIELDS, PER_STUDENT
    typed = {name: request.form.get(f"{row.edit.number}.{name}", "").strip() for name in names}
    if typed["kind"] != GIVEN:
        typed[PER_STUDENT] = ""
    _require_number(row.edit, typed[PER_STUDENT], row.whole_numbers)
    changes = {name: typed[name] for name in names if typed[name] != row.fields[name]}
    if "points" in changes:
        changes["points"] = _points(row, typed["points"])
    if changes.get("tolerance"):
        changes["tolerance"] = _tolerance(row, typed["tolerance"])
    if changes.keys() & ANSWER_FIELDS:
        _require_answer(row, typed)
        changes |= {name: typed[name] for name in ANSWER_FIELDS}
    return changes


def _points(row: Row, text: str) -> str:
    points = read_points(text, 0, MOST_POINTS)
    if points is None:
        raise _refusal(row, said("draft.bad_points", text=text[:20]))
    return f"{points:g}"


def _tolerance(row: Row, text: str) -> str:
    try:
        tolerance = float(read_number(text, "decimals"))
    except ValueError:
        tolerance = 0
    if not 0 < tolerance < 1:
        raise _refusal(row, said("draft.bad_tolerance"))
    return f"{tolerance:g}"


def _require_answer(row: Row, typed: dict[str, str]) -> None:
    kind = typed["kind"]
    if kind not in (TEXT_KINDS if row.is_text else CODE_KINDS):
        raise _refusal(row, said("draft.no_kind"))
    names = [name.strip() for name in typed["names"].split(",")]
    are_names = all(name.isidentifier() and not keyword.iskeyword(name) for name in names)
    if kind in ("variable", "function", "choice") and not are_names:
        raise _refusal(row, said("draft.bad_names"))
    options = [option for option in typed["options"].split(",") if option.strip()]
    if kind == "choice" and len(options) < 2:
        raise _refusal(row, said("draft.bad_options"))


def _refusal(row: Row, fault: str) -> UsageError:
    return UsageError(f"{row.id or said('draft.cell', n=row.edit.number)}: {fault}")
