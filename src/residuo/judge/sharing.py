"""One slip in a helper or a constant of the student's own can spoil several answers.

No solution can stand in for those, so the first answer is charged, and a person sees the rest.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..authoring.exercises import Kind
from ..compare.explaining import joined
from ..compare.labels import quoted
from ..compare.phrases import say
from ..sandbox.session import Session
from .layout import defines
from .locating import right_edit
from .questions import Judged, Question
from .results import Status, Verdict


class Answer(NamedTuple):
    question: Question
    judged: Judged
    verdict: Verdict  # with its line, if one was found


class Own(NamedTuple):
    """A name that answers no exercise, with the cell that defines it."""

    name: str
    cell: int


class SharedSlips:
    def __init__(self, session: Session, own_cells: Collection[int]) -> None:
        self.session, self.own_cells = session, own_cells
        self.runs, self.script = session.runs, session.script

    def held(self, answers: Sequence[Answer]) -> Iterator[Verdict]:
        """The verdicts of those that may only repeat an earlier one's slip."""
        failing = [answer for answer in answers if _has_wrong_values(answer)]
        uses = [self._used(answer.verdict) for answer in failing] if failing[1:] else []
        shared = {own for own, n in Counter(own for each in uses for own in each).items() if n > 1}
        if not shared:
            return
        lines = [
            self._edited(a) if used & shared else "" for a, used in zip(failing, uses, strict=True)
        ]
        blamed = {own for own in shared for line in lines if self._holds(own, line)}
        passed = (answer.verdict for answer in answers if answer.verdict.status is Status.PASSED)
        suspects = blamed | shared.difference(*map(self._used, passed))
        charged: dict[Own, Question] = {}
        for answer, used, line in zip(failing, uses, lines, strict=True):
            causes = sorted(used & suspects)
            repeated = [own for own in causes if own in charged]
            # An edit of a line that uses it may only make up for it.
            touched = {own.name for own in used & shared}.intersection(re.findall(r"\w+", line))
            if repeated and (not line or touched or blamed.intersection(repeated)):
                yield _waiting(answer, repeated, charged[repeated[0]])
            else:
                charged = dict.fromkeys(causes, answer.question) | charged

    def _edited(self, answer: Answer) -> str:
        """The line at which one edit puts it right, or at which it raised inside a helper."""
        question, judged, verdict = answer
        if judged.explained:
            trial = right_edit(self.session, question, judged)
            return trial.line if trial else ""
        is_edit = any(phrase.code == "slip.line" for phrase in verdict.message)
        in_helper = any(self._holds(own, verdict.line or "") for own in self._used(verdict))
        return verdict.line if verdict.line and (is_edit or in_helper) else ""

    def _holds(self, own: Own, line: str) -> bool:
        """Whether the line is a part of that definition."""
        statements = re.split(r"\n(?=[^\s#)\]}])", self.script.cells[own.cell]) if line else ()
        return any(
            defines(s, own.name) and line in map(str.strip, s.split("\n")) for s in statements
        )

    def _used(self, verdict: Verdict) -> set[Own]:
        """By its cell, or by the cells that define what it uses."""
        found: set[Own] = set()
        cells = [] if verdict.cell is None else [verdict.cell]
        for cell in cells:
            for own in set(self._defined(self.runs[cell].needs, cell)) - found:
                found.add(own)
                cells += [own.cell] * (own.cell not in cells)
        return found

    def _defined(self, names: Iterable[str], reader: int) -> Iterator[Own]:
        """Each by its last definition up to that cell or, as a function may be, the next."""
        for name in set(names).difference(self.script.functions, self.script.variables):
            runs = enumerate(self.runs)
            cells = [n for n, run in runs if name in run.binds and name not in run.inputs]
            cell = max((n for n in cells if n <= reader), default=min(cells, default=-1))
            if cell in self.own_cells and name.isidentifier():
                yield Own(name, cell)


def _has_wrong_values(answer: Answer) -> bool:
    exercise, verdict = answer.question.exercise, answer.verdict
    is_ruled_out = verdict.mistake in [rule.id for rule in exercise.ruled_out.values()]
    is_wrong = verdict.status in (Status.WRONG, Status.PARTIAL, Status.ERROR, Status.TIMEOUT)
    is_badly_drawn = exercise.kind is Kind.PLOT and verdict.mistake
    return is_wrong and not (is_ruled_out or is_badly_drawn)


def _waiting(answer: Answer, causes: Sequence[Own], first: Question) -> Verdict:
    """Without the line that a search found, which may not be the one at fault."""
    verdict, public = answer.judged.verdict, answer.judged.verdict.public
    said = say("may-share", names=quoted(own.name for own in causes))
    return replace(
        verdict,
        status=Status.MANUAL,
        score=None,
        message=joined(verdict.message, said),
        follows_from=(first.blank.id,),
        public=public and replace(public, message=joined(public.message, said)),
    )
