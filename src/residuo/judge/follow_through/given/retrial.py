"""What an answer gets when it is not right, and rests on given code that the student changed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ....authoring.exercises import Kind
from ....compare.explaining import joined
from ....compare.labels import quoted
from ....course.yes_or_no import is_yes_or_no
from ....messages.phrases import Message, as_code, say
from ....protocol.encoding import encode
from ....protocol.records import Returned, Script
from ....sandbox.session import Session, value_of
from ...answers import judge
from ...questions import Question, for_review
from ...results import Status, Verdict
from ..carrying import carried_question
from ..causes import Answer
from ..interventions import SecondRuns
from .changes import Change, GivenCode
from .scripts import with_solutions_code
from .statements import Step, names_behind

MOST_TOLD = 3  # changes
LONGEST_LINE = 200  # characters


class ChangedAnswer:
    """One answer, with the changes that may bear on it."""

    def __init__(self, code: GivenCode, answer: Answer) -> None:
        self.code, self.answer, self.question = code, answer, answer.question
        solution, graph = self.question.solution, code.graph
        last = max(answer.cells, default=len(code.notebook.code))
        above = [each for each in code.changes if each.cell <= last or answer.is_function]
        read = graph.reads(graph.upstream(answer.roots)).union(answer.first.uses or ())
        needed = names_behind(solution.code, solution.setup)
        is_typed = self.question.exercise.kind is Kind.CHOICE or solution.is_typed
        self.reads_a_change = any(change.names & read for change in above)
        self.changes = [change for change in above if change.names & (read | needed)]
        # A choice may be read off a result or a figure, and then no code shows on what it rests.
        self.may_be_read_off = is_typed and not any(change.names & needed for change in above)
        if self.may_be_read_off:
            self.changes = list(filter(code.may_alter_results, above))

    def has_moved(self, restored: Answer, others: Iterable[tuple[Answer, Answer]]) -> bool:
        """Whether the changes made a difference. `others` are answers as they were, and restored.

        To one that may be read off they did, unless all that is computed from them is the same.
        """
        if not self.may_be_read_off:
            return _outcome(self.answer) != _outcome(restored)
        computed = [pair for pair in others if ChangedAnswer(self.code, pair[0]).reads_a_change]
        return not computed or any(_outcome(one) != _outcome(other) for one, other in computed)

    def verdict(self, first: Verdict, restored: Verdict, moved: bool, runs: SecondRuns) -> Verdict:
        """`restored` is its verdict on the handout's code, and `moved` whether that mattered."""
        has_other_data = any(map(self.code.alters_own_data, self.changes))
        if has_other_data and restored.status is Status.PASSED:  # they may be a classmate's
            return self._held(first, say("given.right-on-handouts"))
        if restored.status is Status.PASSED:
            return self._passed(first, restored)
        if first.status is Status.PASSED:
            return first
        if self.may_be_read_off:
            return self._held(first, say("given.may-be-right")) if moved else first
        charged = restored if moved and not _is_worse(restored, first) else first
        if has_other_data and (charged.score or 0) > (first.score or 0):
            return self._held(first, say("given.may-be-right"))
        on_own = self._solution_on_own_version(runs)
        if on_own is None:
            if self.reads_a_change and not moved:
                return first
            if not charged.mistake:
                return self._held(first, say("given.may-be-right"))
        elif judge(runs.first, on_own, self.code.layout.words).passed:
            return self._held(first, say("given.right-on-own"))
        elif not moved and encode(on_own.key.rights[0]) == encode(self.question.key.rights[0]):
            return first
        is_charged = charged.score is not None
        return _telling(charged, self._described + (say("given.own-mistake") if is_charged else ()))

    def _passed(self, first: Verdict, restored: Verdict) -> Verdict:
        """Unless the two runs may be two guesses, or the change may be the answer's own mistake."""
        exercise = self.question.exercise
        is_guessable = exercise.kind is Kind.CHOICE or is_yes_or_no(exercise, self.question.key)
        added = {change.cell for change in self.changes if not change.given}
        is_in_answer = bool(added & self.answer.cells & self.code.working_cells)
        may_be_in_answer = is_in_answer or (bool(added) and self.question.near is None)
        if (is_guessable or may_be_in_answer) and first.status is not Status.PASSED:
            return self._held(first, say("given.right-on-handouts"))
        return _telling(restored, self._described + say("given.passes"))

    def _solution_on_own_version(self, runs: SecondRuns) -> Question | None:
        """The question with the key that the student's version gives. None if there is no such key.

        The student's code runs beside the solution, so that key can lead to a review at most.
        """
        exercise, first = self.question.exercise, runs.first
        if exercise.custom_check:
            return None
        cells = with_solutions_code(self.code, self.question)
        script = Script(
            cells=tuple(cells),
            functions=exercise.names if self.answer.is_function else (),
            variables=() if self.answer.is_function else exercise.names,
            given=first.script.given,
            data=first.script.data,
            may_guess_files=True,
            pictures=False,
            older_libraries=first.script.older_libraries,
            result_cells=(len(cells) - 1,),
        )
        with runs.apart(script, first.files) as session:
            if self.answer.is_function:
                return _with_results_of_function(session, self.question)
            return carried_question(session, self.question)

    def _held(self, first: Verdict, reason: Message) -> Verdict:
        held = for_review(first, self._described + reason)
        return replace(held, mistake=None, example=None, line=None, public=None, follows_from=())

    @property
    def _described(self) -> Message:
        numbers = self.code.notebook.numbers
        changes = sorted(self.changes, key=self.code.alters_own_data, reverse=True)
        return joined(*(_description(change, numbers) for change in changes[:MOST_TOLD]))


def may_have_lost_points(answer: Answer, verdict: Verdict) -> bool:
    """One that passed by follow-through may blame an earlier answer that was right after all."""
    is_judged = verdict.status not in (Status.NOT_ATTEMPTED, Status.GRADER_ERROR)
    is_settled = verdict.status is Status.PASSED and not verdict.follows_from
    return is_judged and not is_settled and not answer.question.exercise.manual


def _outcome(answer: Answer) -> Sequence[object]:
    verdict = answer.first.verdict
    return verdict.status, verdict.score, verdict.mistake, verdict.signature


def _with_results_of_function(session: Session, question: Question) -> Question | None:
    name, arguments = question.exercise.names[0], question.key.arguments
    versions = session.versions(name)
    replies = list(session.calls(name, len(versions) - 1, arguments, ())) if versions else []
    results = [value_of(reply.value) for reply in replies if isinstance(reply, Returned)]
    if len(results) < len(arguments):
        return None
    return replace(question, key=replace(question.key, rights=[results], mistakes=()))


def _is_worse(restored: Verdict, first: Verdict) -> bool:
    """With the same score, an error is: undoing the changes may have caused it."""
    if restored.score is None or first.score is None:
        return False
    return restored.score < first.score or (
        restored.score == first.score and restored.status is Status.ERROR
    )


def _telling(verdict: Verdict, message: Message) -> Verdict:
    public = verdict.public and replace(verdict.public, message=verdict.public.message + message)
    return replace(verdict, message=verdict.message + message, public=public)


def _description(change: Change, numbers: Sequence[int]) -> Message:
    given, own = change.given, change.own
    cell = numbers[own.place.cell if own else change.cell]
    if given is None:
        assert own
        names = sorted(filter(str.isidentifier, own.names))
        if not names:
            return say("given.draws", cell=cell, own=_line(own))
        return say("given.added", cell=cell, own=_line(own), names=quoted(names))
    if own is None:
        return say("given.missing", cell=cell, given=_line(given))
    if own.meaning == given.meaning:
        return say("given.moved", cell=cell, given=_line(given))
    return say("given.edited", cell=cell, own=_line(own, given), given=_line(given, own))


def _line(step: Step, other: Step | None = None) -> str:
    """Its first line or, of a statement with several, the first that the other does not have."""
    lines = step.text.split("\n")
    differing = [line for line in lines if other and line not in other.text.split("\n")]
    return as_code((differing or lines)[0].strip()[:LONGEST_LINE])
