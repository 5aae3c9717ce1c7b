"""The alike pairs of one assignment, and the lines that a pair has in common."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ...errors import UsageError
from ...grading.declaring import complete_grader
from ...judge.results import Verdict
from ...messages.staff import translate
from ...store.records import AssignmentRecords
from ...sync.opening import current
from ...term import Term
from .exercise import ExerciseAnswers, Trait
from .pairs import Match, matches
from .pasted import pasted_figures
from .shingles import shingles


class Line(NamedTuple):
    text: str
    shared: bool


def find_similar(name: str, term: Term) -> list[Match]:
    """A group's work is there once, under its first member."""
    records = current(term, name)
    graded = {s.run: s for s in term.student_grades(records)[::-1] if s.run}
    if not records.grader or not graded:
        raise UsageError(
            translate(
                "export.ungraded", name=name, again=translate("export.grade_first", name=name)
            )
        )
    complete_grader(term, records)
    statement, exercises = _statement(records), records.grader.blank.exercises

    @cache
    def runs(text: str, written: bool) -> frozenset[int]:
        return frozenset(shingles(text, written).keys() - statement)

    answers: dict[str, dict[str, frozenset[Trait]]] = defaultdict(dict)
    for each in sorted(graded.values(), key=lambda each: each.student):
        counted: set[str] = set()  # one cell may answer several exercises
        for verdict in each.result.exercises:
            if verdict.answer and verdict.answer not in counted:
                own = runs(verdict.answer, verdict.is_prose)
                answers[verdict.id][each.student] = own | _own_mistake(verdict)
                counted.add(verdict.answer)
    return matches(
        [
            ExerciseAnswers(
                id=blank.id,
                answers=answers[blank.id],
                model=runs(records.guide(blank.id).model, blank.is_prose),
                written=blank.is_prose,
            )
            for blank in exercises
        ],
        pasted_figures(records, {each.student: each for each in graded.values()}),
    )


def _own_mistake(verdict: Verdict) -> set[str]:
    """The signature of wrong values, unless a listed or an earlier mistake explains them."""
    if verdict.written or verdict.mistake or verdict.follows_from or not verdict.signature:
        return set()
    return {f"{verdict.signature} {verdict.variant}"}  # equal values count only on the same data


def side_by_side(
    records: AssignmentRecords, texts: tuple[str, str], written: bool
) -> list[list[Line]]:
    found = [shingles(text, written) for text in texts]
    common = (found[0].keys() & found[1].keys()) - _statement(records)
    marked = [{line for run in common for line in own[run]} for own in found]
    return [
        [Line(line, number in lines) for number, line in enumerate(text.split("\n"))]
        for text, lines in zip(texts, marked, strict=True)
    ]


def _statement(records: AssignmentRecords) -> set[int]:
    """Whatever everybody was given."""
    assert records.grader
    cells = [cell for notebook in records.grader.notebooks.values() for cell in notebook["cells"]]
    given = [(cell["source"], cell["cell_type"] != "code") for cell in cells]
    given += [(guide.question, True) for guide in (records.grader.guides or {}).values()]
    return {run for text, written in given for run in shingles(text, written)}
