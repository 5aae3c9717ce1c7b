"""One mistake in a helper or a constant of the student's own can spoil several answers.

No solution can stand in for those, so the first answer is charged, and a person reviews the rest.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from ...authoring.exercises import Kind
from ...compare.explaining import joined
from ...compare.labels import quoted
from ...messages.phrases import say
from ...sandbox.dependencies import Place
from ...sandbox.session import Session
from ..diagnosis.editing import right_edit
from ..questions import for_review, is_ruled_out
from ..results import Status, Verdict
from .causes import Answer

FAILING = Status.WRONG, Status.PARTIAL, Status.ERROR, Status.TIMEOUT


class SharedMistakes:
    """A *helper* here is any statement of the student's that sets a name which answers nothing."""

    def __init__(self, session: Session, is_own: Callable[[Place], bool]) -> None:
        self.session, self.graph, self.is_own = session, session.graph, is_own
        self.answering = self.graph.changers_of(session.script.functions + session.script.variables)

    def for_review(self, answers: Sequence[Answer]) -> Iterator[Verdict]:
        """New verdicts for those that may only repeat the mistake of an earlier one."""
        failing = [answer for answer in answers if _has_wrong_values(answer)]
        if len(failing) < 2:
            return
        for answer in answers:  # its cells are replaced as a whole
            if answer.question.exercise.kind is Kind.RESULT:
                self.answering |= answer.roots
        users = Counter(helper for answer in failing for helper in self._helpers_of(answer))
        shared = {helper for helper, count in users.items() if count > 1}
        sharing = [answer for answer in failing if self._helpers_of(answer) & shared]
        yield from self._charge_each_helper_once(sharing, shared, self._used_by_right(answers))

    def _charge_each_helper_once(
        self, answers: Sequence[Answer], shared: set[Place], vouched_for: set[Place]
    ) -> Iterator[Verdict]:
        lines = {answer.id: self._line_at_fault(answer, shared) for answer in answers}
        blamed = {helper for line in lines.values() for helper in self._holding(line, shared)}
        suspects = blamed | (shared - vouched_for)
        charged: dict[Place, Answer] = {}  # the first answer to pay for each helper
        for answer in answers:
            causes = sorted(self._helpers_of(answer) & suspects)
            repeated = [helper for helper in causes if helper in charged]
            is_mended_elsewhere = self._is_apart(lines[answer.id], shared)
            has_own_mistake = is_mended_elsewhere and blamed.isdisjoint(repeated)
            if repeated and not has_own_mistake:
                yield self._held(answer, repeated, charged[repeated[0]])
            else:
                charged = dict.fromkeys(causes, answer) | charged

    def _helpers_of(self, answer: Answer) -> set[Place]:
        """Not those that it reaches only through another answer, which can be replaced."""
        roots = answer.roots - self.answering if answer.is_function else answer.roots
        behind = self.graph.upstream(roots, without=self.answering)
        return {place for place in behind - self.answering if self._names(place)}

    def _names(self, place: Place) -> set[str]:
        statement = self.graph.statements[place]
        if not self.is_own(place) or statement.is_import:
            return set()
        return set(filter(str.isidentifier, statement.changes))

    def _used_by_right(self, answers: Sequence[Answer]) -> set[Place]:
        right = [answer for answer in answers if answer.verdict.status is Status.PASSED]
        return {helper for answer in right for helper in self._helpers_of(answer)}

    def _line_at_fault(self, answer: Answer, shared: Collection[Place]) -> str:
        """The line at which one edit puts it right, or at which it raised inside a helper."""
        if answer.verdict.follows_from:  # its line was sought in a second run
            is_edit = any(phrase.code == "slip.line" for phrase in answer.verdict.message)
            return answer.verdict.line if is_edit and answer.verdict.line else ""
        error = answer.first.error
        if error and self._holding(error.line, shared):
            return error.line
        edit = right_edit(self.session, answer.question, answer.first)
        return edit.line if edit else ""

    def _holding(self, line: str, helpers: Collection[Place]) -> set[Place]:
        return {helper for helper in helpers if line and line in self._lines(helper)}

    def _lines(self, place: Place) -> list[str]:
        span = self.graph.statements[place].lines
        lines = self.session.script.cells[place.cell].split("\n")
        return [line.strip() for line in lines[span[0] - 1 : span[-1]]] if span else []

    def _is_apart(self, line: str, shared: Collection[Place]) -> bool:
        """An edit of a line that uses a helper may only make up for the helper's mistake."""
        names = {name for helper in shared for name in self._names(helper)}
        return bool(line) and names.isdisjoint(re.findall(r"\w+", line))

    def _held(self, answer: Answer, helpers: Sequence[Place], charged: Answer) -> Verdict:
        verdict = answer.verdict
        names = sorted({name for helper in helpers for name in self._names(helper)})
        why = say("may-share", names=quoted(names))
        public = verdict.public and replace(
            verdict.public, message=joined(verdict.public.message, why)
        )
        held = for_review(verdict, joined(verdict.message, why))
        return replace(held, follows_from=(*verdict.follows_from, charged.id), public=public)


def _has_wrong_values(answer: Answer) -> bool:
    verdict = answer.verdict
    is_badly_drawn = answer.question.exercise.kind is Kind.PLOT and bool(verdict.mistake)
    return (
        verdict.status in FAILING
        and not is_badly_drawn
        and not is_ruled_out(answer.question, verdict)
    )
