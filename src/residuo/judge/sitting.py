"""The automatic exercises of one notebook, in order: judged, followed through, and diagnosed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from ..authoring.exercises import Kind
from ..compare.labels import quoted
from ..compare.phrases import Message, say
from ..sandbox.launcher import LaunchError
from ..sandbox.session import Session
from .following import Context, FollowThrough
from .locating import located
from .questions import Question
from .results import Status, Verdict
from .verdicts import judge, rehearse


class Sitting:
    """`explain` words a fault in the course's own code."""

    def __init__(
        self, session: Session, context: Context, explain: Callable[[BaseException], str]
    ) -> None:
        self.session, self.context, self.explain = session, context, explain
        self.follow = FollowThrough(session, context)
        self.starved = False  # some points may have been lost for lack of time
        self.withheld: set[str] = set()  # the exercises whose verdict would give a choice away

    def verdicts(
        self, questions: Iterable[tuple[Verdict, Callable[[], Question]]]
    ) -> dict[str, Verdict]:
        verdicts, standing, questions = {}, [], list(questions)
        self.session.fetch([*self.session.script.functions, *self.session.script.variables])
        for _, ask in questions:
            with suppress(Exception):  # it fails again below, as that exercise's verdict
                rehearse(self.session, ask())
        with self.follow:
            for blank, ask in questions:
                try:
                    question = ask()
                    first = judge(self.session, question, self.context.released)
                    second = self.follow.again(question, first)
                except LaunchError:
                    raise
                except Exception as error:
                    message = say("grader-error", cause=self.explain(error))
                    status = Status.GRADER_ERROR
                    verdicts[blank.id] = replace(blank, status=status, score=None, message=message)
                    continue
                verdict = verdicts[blank.id] = second or first.verdict
                if question.exercise.kind is Kind.CHOICE or self.follow.hangs_on_choice(
                    question, first
                ):
                    self.withheld.add(blank.id)
                self.follow.note(question, verdict, first.inexact)
                self.starved |= self.session.exhausted and verdict.status is not Status.PASSED
                standing += [] if second else [(question, first)]
        self.starved |= self.follow.starved
        # Last of all, so that nothing which an edit does can earn a point.
        charged: dict[tuple[str, int], Question] = {}
        for question, first in standing:
            verdict = located(self.session, question, first, self.context.own_lines)
            if place := self._shared_line(verdict):
                verdict = _unless_charged(verdict, charged.setdefault(place, question))
            verdicts[verdict.id] = verdict
        return verdicts

    def _shared_line(self, verdict: Verdict) -> tuple[str, int] | None:
        """The line of its slip and that line's cell, if the notebook has it only once."""
        lines = (
            (line.strip(), cell)
            for cell, source in enumerate(self.session.script.cells if verdict.line else ())
            for line in source.split("\n")
        )
        found = [place for place in lines if place[0] == verdict.line]
        return found[0] if len(found) == 1 and verdict.id not in self.withheld else None

    def blamed(self) -> dict[int, Message]:
        """For each cell that failed and relies on an answer that is not right, the first such."""
        return {
            cell: say("relies-on", names=quoted(slip.exercise.names or [slip.exercise.id]))
            for slip in reversed(self.follow.slips)
            if slip.exercise.id not in self.withheld and not slip.is_right
            for cell in slip.reach.cells
            if self.session.runs[cell].failures and cell not in slip.cells
        }


def _unless_charged(verdict: Verdict, first: Question) -> Verdict:
    """One line of a helper can spoil several answers, and only a person can say that it is all."""
    if first.blank.id == verdict.id:
        return verdict
    return replace(
        verdict,
        status=Status.MANUAL,
        score=None,
        message=say("may-follow", names=quoted(first.exercise.names)),
        follows_from=(first.blank.id,),
        public=None,
    )
