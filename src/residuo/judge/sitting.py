"""The automatic exercises of one notebook, in order: judged, followed through, and diagnosed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from ..authoring.exercises import Kind
from ..compare.labels import quoted
from ..messages.phrases import Message, say
from ..sandbox.launcher import LaunchError
from ..sandbox.session import Session
from .diagnosis.locating import located
from .following import Context, FollowThrough
from .questions import Question
from .results import Status, Verdict
from .sharing import Answer, SharedSlips
from .verdicts import judge, rehearse


class Sitting:
    """`explain` words a fault in the course's own code. Without `follow`, nothing runs again."""

    def __init__(
        self,
        session: Session,
        context: Context,
        explain: Callable[[BaseException], str],
        follow: bool,
    ) -> None:
        self.session, self.context, self.explain, self.follows = session, context, explain, follow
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
                    second = self.follow.again(question, first) if self.follows else None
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
        answers = [
            Answer(question, first, located(self.session, question, first, self.context.own_lines))
            for question, first in standing
        ]
        verdicts |= {answer.verdict.id: answer.verdict for answer in answers}
        shown = [each for each in answers if each.verdict.id not in self.withheld]
        shared = SharedSlips(self.session, self.context.own_cells)
        return verdicts | {verdict.id: verdict for verdict in shared.held(shown)}

    def blamed(self) -> dict[int, Message]:
        """For each cell that failed and relies on an answer that is not right, the first such."""
        return {
            cell: say("relies-on", names=quoted(slip.exercise.names or [slip.exercise.id]))
            for slip in reversed(self.follow.slips)
            if slip.exercise.id not in self.withheld and not slip.is_right
            for cell in slip.reach.cells
            if self.session.runs[cell].failures and cell not in slip.cells
        }
