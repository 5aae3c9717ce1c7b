"""One slip, one charge: judging an answer again with the earlier ones put right.

The process of that second run holds solutions. So nothing that it says is kept, but for choices
among our own texts and among the student's own lines.
"""

import builtins
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.explaining import joined
from ..compare.labels import as_code, plain, quoted
from ..messages.phrases import Message, say, verbatim
from ..protocol.encoding import encode
from ..protocol.records import Repair
from ..sandbox.flow import Reach, reach
from ..sandbox.limits import Limit
from ..sandbox.session import Session
from .carrying import carried_question, carried_script
from .diagnosis.locating import evidence
from .questions import Judged, Question
from .results import Status, Verdict
from .verdicts import judge

DATA = (pd.DataFrame, pd.Series, np.ndarray)
FORMS = 2  # of a solved cell's value: as it is, and in the student's container
MAX_STAND_INS = 5  # right answers that are tried in turn, while the student's code raises on them


@dataclass(frozen=True)
class Slip:
    """An earlier exercise that is not right, or whose value later answers get inexactly."""

    exercise: Exercise
    cells: tuple[int, ...]
    reach: Reach
    spoilt: str  # encoded: the statement's data that the student's cells had changed by then
    endless: bool
    charged: bool  # it lost points
    is_right: bool = False  # and only in another form than the reference's
    others: tuple[str, ...] | None = None  # what else a solved cell sets, if its steps are mended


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
        # A solved cell leaves more than its answer, which later ones may miss.
        is_judged = question.exercise.names and verdict.score is not None
        if (is_judged or question.exercise.cell) and not exact:
            self.slips.append(self._slip(question, verdict))

    def hangs_on_choice(self, question: Question, first: Judged) -> bool:
        """Whether a second run could tell if an earlier choice is right."""
        failed = first.verdict.status is not Status.PASSED
        return failed and any(self._reaches(slip, question, first) for slip in self.choices)

    def _slip(self, question: Question, verdict: Verdict) -> Slip:
        names, runs = question.exercise.names, self.first.runs
        binding = next((cell for cell, run in enumerate(runs) if {*names} & {*run.binds}), None)
        more = (
            [c for c in question.near or () if {*names} & {*runs[c].binds}]
            if question.turn
            else [binding]
        )
        cells = sorted({cell for cell in (question.cell, verdict.cell, *more) if cell is not None})
        changed = {
            n for c in self.context.own_cells if c <= max(cells, default=0) for n in runs[c].binds
        }
        given = question.key.cases[0] if question.exercise.kind is not Kind.FUNCTION else {}
        spoilt = {n: v for n, v in given.items() if n in changed and isinstance(v, DATA)}
        endless, is_right = verdict.message[:1] == say(Limit.TIME), verdict.status is Status.PASSED
        slip = partial(Slip, question.exercise, tuple(cells), endless=endless, charged=not is_right)
        reached = partial(reach, runs, in_place=question.key.in_place)
        if solved := question.exercise.cell:
            own = {name for cell in cells for name in runs[cell].binds}
            others = tuple(sorted({*solved.others, *own.intersection(spoilt)}.difference(names)))
            return slip(reached([*names, *others, *own]), "", is_right=is_right, others=others)
        return slip(reached([*names, *spoilt]), encode(spoilt) * bool(spoilt))

    def again(self, question: Question, first: Judged) -> Verdict | None:
        """None if the first verdict stands."""
        if first.verdict.status is Status.PASSED or first.verdict.score is None:
            return None
        if not (causes := [slip for slip in self.slips if self._reaches(slip, question, first)]):
            return None
        second = self._repaired(question, first, causes)
        if not question.exercise.cell or (
            second and second.status in (Status.PASSED, Status.MANUAL)
        ):
            return second
        wrong = [slip for slip in causes if not slip.is_right]
        best = second or first.verdict
        tried = first.verdict.status is not Status.NOT_ATTEMPTED
        carried = self._carried(question, first, causes) if wrong and tried else None
        if carried and (carried.score or 0) > (best.score or 0):
            is_right = carried.status is Status.PASSED
            said = say("passed") if is_right else self._own_words(question, Judged(carried))
            return self._kept(
                question, first, carried, wrong, "follows" if is_right else "follows-too", said
            )
        is_own_slip = best.mistake or (best.line and best.status is not Status.ERROR)
        we_broke_it = (
            tried and best.status is Status.ERROR and first.verdict.status is not best.status
        )
        unmended = [
            slip
            for slip in wrong
            if we_broke_it or (not is_own_slip and self._leaks(slip, question, first))
        ]
        held = replace(best, status=Status.MANUAL, score=None)
        return self._kept(question, first, held, unmended, "may-follow", ()) if unmended else second

    def _carried(self, question: Question, first: Judged, causes: Sequence[Slip]) -> Verdict | None:
        """The first run's answer, by what the solution makes of the student's earlier ones."""
        exercise = question.exercise
        if exercise.kind not in (Kind.VARIABLE, Kind.PLOT) or exercise.custom_check:
            return None
        earlier = [(slip.exercise, slip.cells) for slip in causes]
        if not (script := carried_script(self.first, exercise, earlier)):
            return None
        session = Session(self.first.launcher, script, self.first.files, self.first.timeout)
        session.budget = self.budget
        with session:
            asked = carried_question(session, question)
        self.budget = session.budget
        return judge(self.first, asked, self.context.released).verdict if asked else None

    def _leaks(self, slip: Slip, question: Question, first: Judged) -> bool:
        """Whether the slip may reach the answer by a name of the student's that no repair sets."""
        runs, own_cells = self.first.runs, self.context.own_cells
        given = {name for at, run in enumerate(runs) if at not in own_cells for name in run.binds}
        given |= {*self.first.script.variables, *self.first.script.functions, *(slip.others or ())}
        own = {name for cell in slip.cells for name in runs[cell].binds} - given
        cells = [*(question.near or ()), *filter(None, [first.verdict.cell])]
        for run in runs[max(slip.cells, default=0) + 1 : min(cells, default=0)]:
            own |= set() if own.isdisjoint(run.inputs) else set(run.binds) - given
        return not own.isdisjoint(first.uses or (n for cell in cells for n in runs[cell].inputs))

    def _repaired(
        self, question: Question, first: Judged, causes: Sequence[Slip]
    ) -> Verdict | None:
        most = max(FORMS if s.exercise.cell else len(self._stand_ins(s)) for s in causes)
        for turn in range(min(most, MAX_STAND_INS)):
            second = self._judge(question, causes, turn)
            if second.verdict.status is not Status.ERROR or second.verdict == first.verdict:
                break
        # The student may have changed the statement's data on purpose, so both ways are tried.
        if second.verdict.status is not Status.PASSED and any(
            slip.spoilt or slip.exercise.cell for slip in causes
        ):
            as_left = [replace(slip, spoilt="", others=None) for slip in causes]
            other = self._judge(question, as_left, 0)
            if (other.verdict.score or 0) >= (second.verdict.score or 0):
                causes, turn, second = as_left, 0, other
            else:  # the search for its line needs that run open again
                second = self._judge(question, causes, turn)
        verdict = second.verdict
        if verdict.status is Status.PASSED:
            for slip in [s for s in causes[::-1] if not s.is_right]:  # some only seemed to matter
                rest = [other for other in causes if other is not slip]
                if rest and self._judge(question, rest, turn).verdict.status is Status.PASSED:
                    causes = rest
            if self._spells_options(question, verdict) and not any(s.charged for s in causes):
                held = replace(verdict, status=Status.MANUAL, score=None)
                unsure = [replace(slip, is_right=False) for slip in causes]
                return self._kept(question, first, held, unsure, "may-follow", ())
            return self._kept(question, first, verdict, causes, "follows", say("passed"))
        self.starved |= self.budget <= 0
        no_answer = verdict.status is Status.NOT_ATTEMPTED or verdict.score is None
        if (
            no_answer
            or verdict == first.verdict
            or (verdict.score or 0) < (first.verdict.score or 0)
        ):
            return None
        if verdict.score == first.verdict.score and all(slip.is_right for slip in causes):
            return None
        assert self.session
        self.searched = bool(second.lead) and not second.explained
        line, where = evidence(self.session, question, second, self.context.own_lines)
        where = where or (say("at-line", line=as_code(line[:200])) if line else ())
        said = joined(self._own_words(question, second), where)
        return replace(self._kept(question, first, verdict, causes, "follows-too", said), line=line)

    def _spells_options(self, question: Question, verdict: Verdict) -> bool:
        """Then a cell that tells the second run from the first would get two guesses."""
        source = "" if verdict.cell is None else self.first.script.cells[verdict.cell]
        texts = {plain(text) for _, text in re.findall(r"(['\"])(.*?)\1", source)}
        return len(texts.intersection(map(plain, question.exercise.options))) > 1

    def _reaches(self, slip: Slip, question: Question, first: Judged) -> bool:
        names, runs = set(question.exercise.names), self.first.runs
        evolves = question.turn and question.exercise.kind is Kind.VARIABLE
        if not names.isdisjoint(slip.exercise.names) and not evolves:
            return False
        if self.first.exhausted and slip.endless:
            return True  # it took the time in which this one would have been judged
        if first.uses is not None:
            return not slip.reach.names.isdisjoint(first.uses)
        cells = slip.reach.cells.intersection(self.context.own_cells)
        if question.near and question.exercise.cell:
            return not cells.isdisjoint(question.near)
        if question.exercise.kind is not Kind.PLOT:
            return any(names & set(runs[cell].binds) for cell in cells)
        return any(c == question.cell or runs[c].panels or runs[c].failures for c in cells)

    def _judge(self, question: Question, causes: Sequence[Slip], turn: int) -> Judged:
        repairs = tuple(self._repair(slip, turn) for slip in causes)
        solved = max((s.exercise.cell.code for s in causes if s.exercise.cell), key=len, default=())
        script = replace(self.first.script, repairs=repairs, solved=solved, pictures=False)
        if not self.session or self.session.script != script or self.searched:
            self.close()
            mended = {cell for slip in causes for cell in (*slip.reach.cells, *slip.cells)}
            self.session = self.enter_context(self.first.sequel(script, mended, self.budget))
            self.searched = False
        judged = judge(self.session, question, self.context.released)
        self.budget = self.session.budget
        return judged

    def _repair(self, slip: Slip, turn: int) -> Repair:
        names, solved = slip.exercise.names, slip.exercise.cell
        if solved:
            others = () if slip.others is None else (*names, *slip.others)
            return Repair(names, "", slip.cells, "", len(solved.code), others, turn % FORMS == 1)
        codes = self._stand_ins(slip)
        return Repair(names, codes[turn % len(codes)], slip.cells, slip.spoilt)

    def _stand_ins(self, slip: Slip) -> Sequence[str]:
        return self.context.stand_ins(slip.exercise)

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
        wrong = [slip for slip in causes if not slip.is_right]
        code, causes = (code, wrong) if wrong else ("follows-form", causes)
        names = quoted({name: 0 for s in causes for name in s.exercise.names or [s.exercise.id]})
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
