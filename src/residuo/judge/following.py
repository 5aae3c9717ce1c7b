"""One slip, one charge: judging an answer again with the earlier ones put right.

The process of that second run holds solutions. So nothing that it says is kept, but for choices
among our own texts and among the student's own lines.
"""

import builtins
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.explaining import joined
from ..compare.labels import as_code, quoted
from ..compare.phrases import Message, say, verbatim
from ..compare.records import Repair
from ..compare.values import encode
from ..sandbox.flow import Reach, reach
from ..sandbox.limits import Limit
from ..sandbox.session import Session
from .locating import evidence
from .questions import Judged, Question
from .results import Status, Verdict
from .verdicts import judge

DATA = (pd.DataFrame, pd.Series, np.ndarray)
MAX_STAND_INS = 5  # right answers that are tried in turn, while the student's code raises on them


@dataclass(frozen=True)
class Slip:
    """An earlier exercise that is not right, or whose value later answers get inexactly."""

    exercise: Exercise
    cells: tuple[int, ...]
    reach: Reach
    spoilt: str  # encoded: the statement's data that the student's cells had changed by then
    endless: bool


@dataclass(frozen=True)
class Context:
    """What judging needs to know of one notebook besides its run."""

    released: Collection[str]  # the words of the statement's own code
    own_cells: Collection[int]
    own_lines: Collection[str]
    stand_ins: Callable[[Exercise], Sequence[str]]  # cells with right answers, the reference first


class FollowThrough(ExitStack):
    """All the second runs of a notebook share one more budget of time."""

    def __init__(self, first: Session, context: Context) -> None:
        super().__init__()
        self.first, self.context = first, context
        self.slips: list[Slip] = []
        self.choices: list[Slip] = []  # right or wrong
        self.session: Session | None = None
        self.searched = self.starved = False
        self.budget = first.allowance

    def note(self, question: Question, verdict: Verdict, inexact: bool) -> None:
        """After each exercise's final verdict, in order."""
        if question.exercise.kind is Kind.CHOICE:
            self.choices.append(self._slip(question, verdict))
        exact = verdict.status is Status.PASSED and not inexact
        if question.exercise.names and verdict.score is not None and not exact:
            self.slips.append(self._slip(question, verdict))

    def hangs_on_choice(self, question: Question, first: Judged) -> bool:
        """Whether a second run could tell if an earlier choice is right."""
        failed = first.verdict.status is not Status.PASSED
        return failed and any(self._reaches(slip, question, first) for slip in self.choices)

    def _slip(self, question: Question, verdict: Verdict) -> Slip:
        names, runs = question.exercise.names, self.first.runs
        binding = next((cell for cell, run in enumerate(runs) if {*names} & {*run.binds}), None)
        cells = sorted(
            {cell for cell in (question.cell, verdict.cell, binding) if cell is not None}
        )
        changed = {
            n for c in self.context.own_cells if c <= max(cells, default=0) for n in runs[c].binds
        }
        given = question.calls.key.cases[0] if question.exercise.kind is not Kind.FUNCTION else {}
        spoilt = {n: v for n, v in given.items() if n in changed and isinstance(v, DATA)}
        found = reach(runs, [*names, *spoilt])
        data, endless = encode(spoilt) * bool(spoilt), verdict.message[:1] == say(Limit.TIME)
        return Slip(question.exercise, tuple(cells), found, data, endless)

    def again(self, question: Question, first: Judged) -> Verdict | None:
        """None if the first verdict stands."""
        if first.verdict.status is Status.PASSED or first.verdict.score is None:
            return None
        if not (causes := [slip for slip in self.slips if self._reaches(slip, question, first)]):
            return None
        most = max(len(self.context.stand_ins(slip.exercise)) for slip in causes)
        for turn in range(min(most, MAX_STAND_INS)):
            second = self._judge(question, causes, turn)
            if second.verdict.status is not Status.ERROR or second.verdict == first.verdict:
                break
        # The student may have changed the statement's data on purpose, so both ways are tried.
        if second.verdict.status is not Status.PASSED and any(slip.spoilt for slip in causes):
            as_left = [replace(slip, spoilt="") for slip in causes]
            other = self._judge(question, as_left, 0)
            if (other.verdict.score or 0) >= (second.verdict.score or 0):
                causes, turn, second = as_left, 0, other
            else:  # the search for its line needs that run open again
                second = self._judge(question, causes, turn)
        verdict = second.verdict
        if verdict.status is Status.PASSED:
            for slip in causes[::-1]:  # some may only have seemed to matter
                rest = [other for other in causes if other is not slip]
                if rest and self._judge(question, rest, turn).verdict.status is Status.PASSED:
                    causes = rest
            return self._kept(question, first, verdict, causes, "follows", say("passed"))
        self.starved |= self.budget <= 0
        no_answer = verdict.status is Status.NOT_ATTEMPTED or verdict.score is None
        if no_answer or verdict == first.verdict or (verdict.score or 0) < first.verdict.score:
            return None
        assert self.session
        self.searched = bool(second.lead)
        line, where = evidence(self.session, question, second, self.context.own_lines)
        where = where or (say("at-line", line=as_code(line[:200])) if line else ())
        said = joined(self._own_words(question, second), where)
        return replace(self._kept(question, first, verdict, causes, "follows-too", said), line=line)

    def _reaches(self, slip: Slip, question: Question, first: Judged) -> bool:
        names, runs = set(question.exercise.names), self.first.runs
        if not names.isdisjoint(slip.exercise.names):
            return False
        if self.first.exhausted and slip.endless:
            return True  # it took the time in which this one would have been judged
        if first.uses is not None:
            return not slip.reach.names.isdisjoint(first.uses)
        cells = slip.reach.cells.intersection(self.context.own_cells)
        if question.exercise.kind is not Kind.PLOT:
            return any(names & set(runs[cell].binds) for cell in cells)
        return any(c == question.cell or runs[c].panels or runs[c].failures for c in cells)

    def _judge(self, question: Question, causes: Sequence[Slip], turn: int) -> Judged:
        repairs = []
        for slip in causes:
            codes = self.context.stand_ins(slip.exercise)
            code = codes[turn % len(codes)]
            repairs.append(Repair(slip.exercise.names, code, slip.cells, slip.spoilt))
        script = replace(self.first.script, repairs=tuple(repairs), pictures=False)
        if not self.session or self.session.script != script or self.searched:
            self.close()
            mended = {cell for slip in causes for cell in (*slip.reach.cells, *slip.cells)}
            self.session = self.enter_context(self.first.sequel(script, mended, self.budget))
            self.searched = False
        judged = judge(self.session, question, self.context.released)
        self.budget = self.session.budget
        return judged

    def _own_words(self, question: Question, second: Judged) -> Message:
        verdict, error = second.verdict, second.error
        hints = {each.id: each.hint for each in question.exercise.hinted}
        if hint := verbatim(hints.get(verdict.mistake or "", {})):
            return joined(say("perhaps") * (say("perhaps")[0] in verdict.message), hint)
        if error and error.kind in list(Limit):
            return say(error.kind)
        if error:
            known = isinstance(getattr(builtins, error.kind, None), type)
            return say("raised", error=error.kind if known else "Exception")
        return tuple(phrase for phrase in verdict.message if not phrase.details) or say("values")

    def _kept(
        self,
        question: Question,
        first: Judged,
        second: Verdict,
        causes: Sequence[Slip],
        code: str,
        message: Message,
    ) -> Verdict:
        names = quoted(name for slip in causes for name in slip.exercise.names)
        cell = question.cell if first.verdict.cell is None else first.verdict.cell
        return replace(
            question.blank,
            status=second.status,
            score=second.score,
            mistake=second.mistake,
            message=joined(message, say(code, names=names)),
            cell=cell,
            follows_from=tuple(slip.exercise.id for slip in causes),
        )
