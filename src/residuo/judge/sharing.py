"""One slip in a helper or a constant of the student's own can spoil several answers.

No solution can stand in for those, so the first answer is charged, and a person sees the rest.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from ..authoring.exercises import Kind
from ..compare.labels import quoted
from ..compare.phrases import say
from ..sandbox.session import Session
from .questions import Question
from .results import Status, Verdict

Answer = tuple[Question, Verdict]
Own = tuple[str, int]  # a name that answers no exercise, with the cell that defines it


class SharedSlips:
    def __init__(self, session: Session, own_cells: Collection[int]) -> None:
        self.runs, self.script, self.own_cells = session.runs, session.script, own_cells

    def held(self, answers: Sequence[Answer]) -> Iterator[Verdict]:
        """The verdicts of those that may only repeat an earlier one's slip."""
        failing = [(q, v) for q, v in answers if v.score is not None and v.score < v.max_score]
        if not failing[1:]:
            return
        proven = {own for _, v in answers if v.status is Status.PASSED for own in self._used(v)}
        charged: dict[object, Question] = {}  # by what may be to blame: a name, or a line
        for question, verdict in failing:
            line = self._only_place(verdict.line)
            suspects = (
                sorted(self._used(verdict) - proven) if _is_about_values(question, verdict) else []
            )
            causes = [line] if _has_own_edit(verdict, line) else [line, *suspects]
            if first := next((charged[cause] for cause in causes if cause in charged), None):
                yield _waiting(verdict, first)
            else:
                charged = dict.fromkeys(filter(None, [line, *suspects]), question) | charged

    def _only_place(self, line: str | None) -> tuple[int, str] | None:
        """If the notebook has that line only once."""
        cells = enumerate(self.script.cells if line else ())
        found = [cell for cell, text in cells for each in text.split("\n") if each.strip() == line]
        return (found[0], line) if line and len(found) == 1 else None

    def _used(self, verdict: Verdict) -> set[Own]:
        """By its cell, or by the cells that define what it uses."""
        found: set[Own] = set()
        cells = [] if verdict.cell is None else [verdict.cell]
        for cell in cells:
            for own in set(self._defined(self.runs[cell].needs, cell)) - found:
                found.add(own)
                cells += [own[1]] * (own[1] not in cells)
        return found

    def _defined(self, names: Iterable[str], reader: int) -> Iterator[Own]:
        """Each by its last definition up to that cell or, as a function may be, the next."""
        for name in set(names).difference(self.script.functions, self.script.variables):
            runs = enumerate(self.runs)
            cells = [n for n, run in runs if name in run.binds and name not in run.inputs]
            cell = max((n for n in cells if n <= reader), default=min(cells, default=-1))
            if cell in self.own_cells:
                yield name, cell


def _is_about_values(question: Question, verdict: Verdict) -> bool:
    exercise = question.exercise
    is_ruled_out = verdict.mistake in [rule.id for rule in exercise.ruled_out.values()]
    is_tried = verdict.status is not Status.NOT_ATTEMPTED
    return exercise.kind in (Kind.FUNCTION, Kind.VARIABLE) and is_tried and not is_ruled_out


def _has_own_edit(verdict: Verdict, line: tuple[int, str] | None) -> bool:
    is_edit = any(phrase.code == "slip.line" for phrase in verdict.message)
    return is_edit and (not line or line[0] == verdict.cell)


def _waiting(verdict: Verdict, first: Question) -> Verdict:
    return replace(
        verdict,
        status=Status.MANUAL,
        score=None,
        message=say("may-follow", names=quoted(first.exercise.names or [first.blank.id])),
        follows_from=(first.blank.id,),
        public=None,
    )
