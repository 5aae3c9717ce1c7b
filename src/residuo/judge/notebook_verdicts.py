"""The automatic exercises of one notebook, in order: judged, followed through, and diagnosed."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..authoring.exercises import Kind
from ..compare.explaining import joined
from ..compare.labels import quoted
from ..messages.phrases import Message, say
from ..sandbox.dependencies import DependencyGraph
from ..sandbox.launcher import LaunchError
from ..sandbox.session import Session
from .answers import judge
from .diagnosis.locating import evidence
from .follow_through.borne_out import borne_out
from .follow_through.causes import Answer, Causes
from .follow_through.conclusions import review_if_misled
from .follow_through.following import FollowThrough
from .follow_through.given.changes import GivenCode
from .follow_through.given.retrial import ChangedAnswer, may_have_lost_points
from .follow_through.given.scripts import with_handouts_code
from .follow_through.interventions import SecondRuns
from .follow_through.shared_mistakes import SharedMistakes
from .functions import call_on_public_examples
from .near_misses import unless_near_miss
from .obstacles import may_be_of_a_version, obstacle_behind
from .questions import Judged, Question, for_review
from .results import Public, Status, Verdict
from .saved_results import is_given_in_words, saved_output_is_right
from .submitted_notebook import SubmittedNotebook
from .withholding import Withholding

log = logging.getLogger(__name__)


@dataclass
class NotebookVerdicts:
    """The verdicts on one notebook, by exercise, with what its result must know of them."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    # The exercises whose verdicts would give a choice away, each with what may be said of it.
    withheld: dict[str, Message] = field(default_factory=dict)
    # Reasons for a review that would tell a student something of the expected value.
    private_doubts: dict[str, Message] = field(default_factory=dict)
    blamed: dict[int, Message] = field(default_factory=dict)  # cells that an answer made fail
    starved: bool = False  # some points may have been lost for lack of time

    def take_from(self, imitation: "NotebookVerdicts", exercises: Iterable[str]) -> None:
        """Takes these exercises' verdicts from a run that imitates older libraries."""
        for id in exercises:
            verdict = imitation.verdicts[id]
            if verdict.score is not None:
                verdict = replace(verdict, message=verdict.message + say("older-pandas"))
            self.verdicts[id] = verdict
            if id in imitation.private_doubts:
                self.private_doubts[id] = imitation.private_doubts[id]
            if id in imitation.withheld:
                self.withheld.setdefault(id, ())
        self.starved |= imitation.starved


class NotebookJudge:
    """Judges one notebook that has been run. `describe` words a fault in the course's own code."""

    def __init__(
        self,
        session: Session,
        notebook: SubmittedNotebook,
        questions: Sequence[Question],
        describe: Callable[[BaseException], str],
    ) -> None:
        self.session, self.notebook, self.questions = session, notebook, questions
        self.describe = describe
        in_place = [name for each in questions if each.key.in_place for name in each.exercise.names]
        graph = DependencyGraph(session.runs, in_place) if in_place else session.graph
        self.causes = Causes(session, graph, notebook.own_cells)
        # A verdict that is shown may owe nothing to a withheld one, nor to the time that it took.
        self.open_causes = Causes(session, graph, notebook.own_cells)
        self.open_runs = SecondRuns(session, notebook, self.open_causes)
        self.secret_runs = SecondRuns(session, notebook, self.causes)
        self.withholding = Withholding(session, self.open_causes, notebook.layout.words)
        self.found = NotebookVerdicts(withheld=self.withholding.messages)

    def judge_all(self, follow: bool) -> NotebookVerdicts:
        """Without `follow`, the notebook is not run again."""
        self._judge_as_it_stands(follow)
        if follow:
            self._allow_for_changed_given_code()
        return self.found

    def _judge_as_it_stands(self, follow: bool) -> None:
        session = self.session
        session.fetch([*session.script.functions, *session.script.variables])
        self._call_on_public_examples()
        with self.open_runs, self.secret_runs:
            for question in self.questions:
                self.found.verdicts[question.blank.id] = self._verdict(question, follow)
            self.found.starved |= self.open_runs.exhausted or self.secret_runs.exhausted
        # This run tries edits only now, so that nothing which one does can earn a point.
        self._review_shared_mistakes()
        self.found.verdicts |= {verdict.id: verdict for verdict in borne_out(self.open_causes)}
        self._diagnose()
        self._blame_failed_cells()

    @cached_property
    def _given_code(self) -> GivenCode:
        """It is first needed once every exercise has been judged, and only if one is not right."""
        return GivenCode(self.session, self.notebook, self.questions, self.open_causes.earlier)

    def _allow_for_changed_given_code(self) -> None:
        """Judges the notebook again with the handout's code, if a change may have cost points."""
        verdicts = self.found.verdicts
        losing = [a for a in self.causes.earlier if may_have_lost_points(a, verdicts[a.id])]
        suspects = [each for a in losing if (each := ChangedAnswer(self._given_code, a)).changes]
        if not suspects:
            return
        restored = self._judged_with(with_handouts_code(self._given_code))
        with self.open_runs, self.secret_runs:
            # What a withheld answer does to the run must not show in another's verdict.
            for suspect in sorted(suspects, key=lambda each: each.answer.id in self.found.withheld):
                try:
                    self._settle(suspect, restored)
                except LaunchError:
                    raise
                except Exception as error:
                    blank = suspect.question.blank
                    verdicts[blank.id] = grader_error(blank, error, self.describe)

    def _judged_with(self, cells: Sequence[str]) -> "NotebookJudge":
        """The same notebook with this code in its cells, in a run that holds no solution."""
        notebook = self.notebook.repaired(range(len(cells)), cells, ())
        script = replace(self.session.script, cells=tuple(cells), pictures=False)
        with self.session.sequel(script, range(len(cells)), self.session.allowance) as session:
            restored = NotebookJudge(session, notebook, self.questions, self.describe)
            restored._judge_as_it_stands(follow=True)
        self.found.starved |= restored.found.starved
        return restored

    def _settle(self, suspect: ChangedAnswer, restored: "NotebookJudge") -> None:
        id, found = suspect.answer.id, self.found
        if id in restored.found.withheld:
            found.withheld.setdefault(id, ())
        again = {answer.id: answer for answer in restored.causes.earlier}
        secret = found.withheld.keys() | restored.found.withheld.keys()
        shown = [(each, again[each.id]) for each in self.causes.earlier if each.id not in secret]
        verdict = suspect.verdict(
            first=found.verdicts[id],
            restored=restored.found.verdicts[id],
            moved=suspect.has_moved(again[id], shown),
            runs=self.secret_runs if id in found.withheld else self.open_runs,
        )
        doubt = found.private_doubts.pop(id, ()) or restored.found.private_doubts.get(id)
        if doubt and verdict.score not in (None, verdict.max_score):
            found.private_doubts[id] = doubt
        found.verdicts[id] = verdict

    def _call_on_public_examples(self) -> None:
        for question in self.questions:
            if question.exercise.kind is Kind.FUNCTION and not question.solution.is_secret:
                # A disk that is full fails again in the exercise's turn, and then costs no other.
                with suppress(OSError):
                    call_on_public_examples(self.session, question)

    def _verdict(self, question: Question, follow: bool) -> Verdict:
        try:
            first = judge(self._session_for(question), question, self.notebook.layout.words)
        except LaunchError:
            raise
        except Exception as error:  # it may still be what spoils a later answer
            first = Judged(grader_error(question.blank, error, self.describe))
        answer = Answer.of(self.session, question, first)
        is_withheld = self.withholding.consider(answer)
        runs = self.secret_runs if is_withheld else self.open_runs
        try:
            if first.passed:
                verdict = unless_near_miss(self.session, question, first, self.notebook.own_lines)
                answer = replace(answer, verdict=verdict)
            elif first.verdict.score is not None:
                answer = replace(answer, verdict=self._reconsidered(answer, runs, follow))
        except LaunchError:
            raise
        except Exception as error:
            answer = replace(answer, verdict=grader_error(question.blank, error, self.describe))
        self.causes.earlier.append(answer)
        if not is_withheld:
            self.open_causes.earlier.append(answer)
        if self.session.exhausted and answer.verdict.status is not Status.PASSED:
            self.found.starved = True
        return answer.verdict

    def _session_for(self, question: Question) -> Session:
        """A function with a secret key is called in a run apart, since it could keep its inputs."""
        if question.exercise.kind is Kind.FUNCTION and question.solution.is_secret:
            return self.secret_runs.open(replace(self.session.script, pictures=False))
        return self.session

    def _reconsidered(self, answer: Answer, runs: SecondRuns, follow: bool) -> Verdict:
        """Before an answer loses points: is an earlier one to blame, or might we be?"""
        question, first = answer.question, answer.first
        obstacle = obstacle_behind(self.session, self.notebook, question, first)
        will_be_imitated = may_be_of_a_version(obstacle) and not self.session.script.older_libraries
        causes = runs.causes.of(answer) if follow and not will_be_imitated else []
        if causes:
            following = FollowThrough(runs, answer, causes)
            verdict, obstacle = following.verdict() or first.verdict, following.obstacle
            doubt = following.private_doubt
        else:
            verdict, doubt = first.verdict, first.private_doubt
        if verdict.status is Status.PASSED:
            return verdict
        if obstacle:
            return _held_by(obstacle, first.verdict)
        if held := review_if_misled(self.session, answer, runs.causes.earlier):
            return held
        if first.overwritten:
            self.found.private_doubts[answer.id] = say("overwritten", names=quoted(answer.names))
        elif doubt:
            self.found.private_doubts[answer.id] = doubt
        elif saved_output_is_right(self.session, self.notebook, question, first):
            self.found.private_doubts[answer.id] = say("saved-right")
        elif is_given_in_words(self.notebook, question, first):
            self.found.private_doubts[answer.id] = say("shown.typed")
        return verdict

    def _review_shared_mistakes(self) -> None:
        mistakes = SharedMistakes(self.session, lambda place: self._given_code.is_own(place))
        for verdict in mistakes.for_review(self.open_causes.earlier):
            self.found.verdicts[verdict.id] = verdict

    def _diagnose(self) -> None:
        """For first verdicts that stand, and for those that follow-through could not decide."""
        answers = [
            answer
            for answer in self.causes.earlier
            if self.found.verdicts[answer.id] == answer.first.verdict or answer.is_undecided
        ]
        # The time that a withheld answer takes must not show in another's hints.
        for answer in sorted(answers, key=lambda each: each.id in self.found.withheld):
            verdict = self.found.verdicts[answer.id]
            try:
                line, hints = evidence(
                    self.session, answer.question, answer.first, self.notebook.own_lines
                )
            except LaunchError:
                raise
            except Exception:  # the score is settled, and only a hint is lost
                log.exception("No hint could be made for exercise %s.", answer.id)
            else:
                message = verdict.message + hints
                self.found.verdicts[answer.id] = replace(verdict, line=line, message=message)

    def _blame_failed_cells(self) -> None:
        """A cell that failed and relies on a wrong answer is put down to the first such answer."""
        for answer in self.open_causes.earlier:
            if answer.verdict.status is Status.PASSED:
                continue
            products = [*answer.names, *answer.question.solution.by_products]
            for cell in {place.cell for place in self.causes.graph.downstream(products)}:
                if self.session.runs[cell].failures and cell not in answer.cells:
                    message = say("relies-on", names=quoted(answer.names or [answer.id]))
                    self.found.blamed.setdefault(cell, message)


def _held_by(obstacle: Message, first: Verdict) -> Verdict:
    """What the comparison said is dropped, since it may describe the obstacle's work."""
    message = joined(obstacle, say("obstacle.review"))
    held = for_review(first, message)
    return replace(held, mistake=None, public=Public(message))


def grader_error(
    blank: Verdict, error: Exception, describe: Callable[[BaseException], str]
) -> Verdict:
    """The verdict where the fault is ours or the course's. It is logged with its traceback."""
    log.error("The grader failed on exercise %s.", blank.id, exc_info=error)
    message = say("grader-error", cause=describe(error))
    return replace(blank, status=Status.GRADER_ERROR, score=None, message=message)
