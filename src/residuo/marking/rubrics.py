"""An exercise's rubric: first the grader's, and once it is in use, the staff's."""

from collections.abc import Collection, Sequence

from ..store.facts import Grader, Item, ManualScore, Rubric
from ..store.records import AssignmentRecords
from ..text.numbers import cents
from .manual_scores import Changes

NEW = 0  # the key of an item that has none yet


def set_rubric(
    records: AssignmentRecords, exercise: str, items: Sequence[Item], deducts: bool, author: str
) -> None:
    """No key is given out twice, so a mark never comes to mean another item."""
    history = records.of(Rubric, exercise)
    last = max((item.key for rubric in history for item in rubric.items), default=0)
    keyed = tuple(
        Item(item.key or last + place, item.points, item.text)
        for place, item in enumerate(items, 1)
    )
    if (keyed, deducts) != ((history[-1].items, history[-1].deducts) if history else ((), False)):
        records.add(Rubric(exercise=exercise, author=author, deducts=deducts, items=keyed))


def scored(
    rubric: Rubric | None, keys: Collection[int], points: float | None, most: float
) -> Changes:
    """Points that were typed beside some items are an adjustment to what those come to."""
    if not rubric or not keys:
        return {"score": points, "extra": 0}
    worth = rubric.worth(keys, most)
    score = worth if points is None else points
    return {"score": score, "extra": 0, "items": tuple(keys), "adjustment": cents(score - worth)}


def adopt_rubrics(records: AssignmentRecords, grader: Grader) -> list[str]:
    """Returns the exercises whose rubric changed in the grader, and is kept as it was."""
    used, kept = {mark.exercise for mark in records.every(ManualScore) if mark.items}, []
    for exercise, guide in (grader.guides or {}).items():
        now = records.rubric(exercise)
        if guide.rubric == records.guide(exercise).rubric:
            continue
        if now and (now.author or exercise in used):
            kept.append(exercise)
        else:
            items = [Item(NEW, cents(points), text) for points, text in guide.rubric]
            deducts = any(item.points for item in items) and all(item.points <= 0 for item in items)
            set_rubric(records, exercise, items, deducts, "")
    return kept
