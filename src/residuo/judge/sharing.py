"""One slip in a helper or a constant of the student's own can spoil several answers.

No solution can stand in for those, so the first answer is charged, and a person sees the rest.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ..authoring.exercises import Kind
from ..compare.explaining import joined
from ..compare.labels import quoted
from ..messages.phrases import say
from ..sandbox.session import Session
from .diagnosis.locating import right_edit
from .questions import Judged, Question
from .results import Status, Verdict

STATEMENT = re.compile(r"\n(?=[^\s#)\]}])")  # starts at the margin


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
        self.session, self.own_cells = session, set(own_cells)
        self.runs, self.script = session.runs, session.script

    def held(self, answers: Sequence[Answer]) -> Iterator[Verdict]:
        """The verdicts of those that may only repeat an earlier one's slip."""
        failing = [answer for answer in answers if _has_wrong_values(answer)]
        uses = [self._used(answer) for answer in failing] if failing[1:] else []
        shared = {own for own, n in Counter(own for each in uses for own in each).items() if n > 1}
        if not shared:
            return
        lines = [
            self._edited(a) if used & shared else "" for a, used in zip(failing, uses, strict=True)
        ]
        blamed = {own for line in lines for own in self._holding(line, shared)}
        mixed = {answer.verdict.cell for answer in failing}  # a variable goes by its whole cell
        passed = (answer for answer in answers if answer.verdict.status is Status.PASSED)
        witnesses = (a for a in passed if a.judged.uses is not None or a.verdict.cell not in mixed)
        suspects = blamed | shared.difference(*map(self._read_by, witnesses))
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
        in_helper = self._holding(verdict.line or "", self._used(answer))
        return verdict.line if verdict.line and (is_edit or in_helper) else ""

    def _holding(self, line: str, candidates: Collection[Own]) -> set[Own]:
        """Those in whose definition the line stands."""
        cells = {own.cell for own in candidates if line}
        statements = ((s, n) for n in cells for s in STATEMENT.split(self.script.cells[n]))
        around = [(s, n) for s, n in statements if line in map(str.strip, s.split("\n"))]
        named = {Own(name, n) for s, n in around for name in _defined_by(s)}
        return named.intersection(candidates)

    def _used(self, answer: Answer) -> set[Own]:
        """It errs towards more: with all that is read by the cells that define what it reads."""
        found, seen = self._read_by(answer), set[int]()
        while pending := {own.cell for own in found} - seen:
            found.update(*(self._own(self.runs[cell].needs, cell) for cell in pending))
            seen |= pending
        return found

    def _read_by(self, answer: Answer) -> set[Own]:
        if (cell := answer.verdict.cell) is None:
            return set()
        uses = answer.judged.uses
        return self._own(self.runs[cell].needs if uses is None else uses, cell)

    def _own(self, names: Iterable[str], cell: int) -> set[Own]:
        """Each by its last definition up to that cell or, as a function's may be, the next."""
        known = ((name, self._definitions.get(name, [-1])) for name in names)
        found = (Own(name, cells[max(bisect(cells, cell) - 1, 0)]) for name, cells in known)
        return {own for own in found if own.cell in self.own_cells}

    @cached_property
    def _definitions(self) -> dict[str, list[int]]:
        cells = defaultdict(list)
        for cell, run in enumerate(self.runs):
            for name in set(run.binds).difference(
                run.inputs, self.script.functions, self.script.variables
            ):
                cells[name].append(cell)
        return cells


def _defined_by(statement: str) -> list[str]:
    code = re.sub(r"(?m)^#.*", "", statement)
    return re.findall(r"\w+", re.split(r"[(=:]", code, maxsplit=1)[0])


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
