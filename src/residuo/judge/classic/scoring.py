"""From what the test cells did to verdicts.

Points that may have been lost through our way of running a notebook go to review.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...compare.explaining import explain_error
from ...messages.phrases import Message, say
from ...protocol.records import CellRun
from ...sandbox.limits import Limit
from ..pictures import with_attachments_named
from ..reading import SubmittedCell
from ..results import Status, Verdict
from .running import RanCell

NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")
STUB_ERROR = "NotImplementedError"
STATUS_OF_ERROR = {"AssertionError": Status.WRONG, Limit.TIME: Status.TIMEOUT}
# What an ordinary kernel, with the instructor's files, packages and network, might have got past.
OBSTACLE = re.compile(
    r"limit-(?!time)|(Permission|FileNotFound|ModuleNotFound|Import|OS|URL|Connection|Operational)"
    r"Error|gaierror|.*(Operation not permitted|Permission denied)"
)
OBSTACLE_NOTES = ("refused", "skipped-shell")


@dataclass(frozen=True)
class Scorer:
    """Scores one run of a student's copy of one notebook."""

    ran: Sequence[RanCell]
    solution: Callable[[], Sequence[RanCell]]  # the source, run the same way if it is needed
    stderr_fails: bool  # the instructor's code reports failure by writing there

    def verdict(self, blank: Verdict, place: int) -> Verdict:
        """On the graded cell at that place. `blank` is the verdict on no answer."""
        if not self.ran[place].cell.is_test:
            return self._for_a_person(blank, place)
        verdict = self._tested(blank, place)
        if verdict.status is not Status.PASSED and (doubt := self._doubt(verdict, place)):
            verdict = _for_review(verdict, doubt)
        if verdict.score and self._has_note_of_its_own("equals-everything", place):
            verdict = _for_review(verdict, say("classic-equals-everything"))
        answer = self._answer_above(place)
        if answer is None:
            return replace(verdict, cell=place)
        return replace(verdict, answer=self.ran[answer].cell.source, cell=answer)

    def solution_fails(self, place: int) -> bool:
        """Whether the instructor's own answers fail the test at that place."""
        return bool(self._solution_up_to(place)[-1].run.failures)

    def _for_a_person(self, blank: Verdict, place: int) -> Verdict:
        cell = self.ran[place].cell
        parts = [cell] if cell.own else []
        # The stub may have been left alone, and the answer typed in new cells below it.
        for below, _ in self.ran[place + 1 :]:
            if below.original or below.rank is not None:
                break
            if below.own and below.source.strip():
                parts.append(below)
        if cell.is_answer and not parts:
            return replace(blank, cell=place)
        typed = [part.submitted or SubmittedCell(part.kind, part.source) for part in parts]
        texts = (with_attachments_named(each.source, each.attachments) for each in typed)
        return replace(
            blank,
            status=Status.MANUAL,
            score=None,
            message=say("manual"),
            answer="\n\n".join(texts),
            pictures=tuple(url for each in typed for url in each.pictures),
            cell=place,
        )

    def _tested(self, blank: Verdict, place: int) -> Verdict:
        cell, run = self.ran[place]
        if run.failures:
            return self._failed(blank, place)
        if self.stderr_fails and self._has_note_of_its_own("stderr", place):
            message = say("classic-hidden-stderr" if cell.is_secret else "classic-stderr")
            return replace(blank, status=Status.WRONG, message=message)
        most = blank.max_score
        score = _points(run.value, most)
        if score == most or self._ends_like_the_solution(place, most):
            return replace(blank, status=Status.PASSED, score=most, message=say("passed"))
        if not 0 <= score <= most:
            return _for_review(blank, say("classic-range", value=run.value[:40], most=f"{most:g}"))
        status = Status.PARTIAL if score else Status.WRONG
        return replace(blank, status=status, score=score, message=say("values"))

    def _failed(self, blank: Verdict, place: int) -> Verdict:
        failure = self.ran[place].run.failures[0]
        answer = self._answer_above(place)
        answer_is_stub = answer is not None and _stops_at_stub(self.ran[answer].run)
        if failure.kind == STUB_ERROR or (failure.kind == "NameError" and answer_is_stub):
            return blank
        status = STATUS_OF_ERROR.get(failure.kind, Status.ERROR)
        return replace(blank, status=status, message=explain_error(failure))

    def _ends_like_the_solution(self, place: int, most: float) -> bool:
        """Whether both end in a value such as `False` or `-1`, which nbgrader gives full marks."""
        if self.ran[place].run.value[:1].isdigit():
            return False
        return _points(self._solution_up_to(place)[-1].run.value, most) != most

    def _has_note_of_its_own(self, note: str, place: int) -> bool:
        """The test may cause a note by itself, as with `mock.ANY` among the expected values."""
        if note not in self.ran[place].run.notes:
            return False
        return note not in self._solution_up_to(place)[-1].run.notes

    def _answer_above(self, place: int) -> int | None:
        """The place of the student's last answer in code, which a test presumably tries."""
        for above in reversed(range(place)):
            cell = self.ran[above].cell
            if cell.is_answer and cell.kind == "code":
                return above
        return None

    def _doubt(self, verdict: Verdict, place: int) -> Message:
        """Why the points lost in this test may not be the student's fault."""
        if all(cell.restored for cell, _ in self.ran if cell.is_answer or cell.is_test):
            return say("classic-foreign")
        obstacles = _obstacles(self.ran[: place + 1])
        if not obstacles and verdict.status is Status.NOT_ATTEMPTED:
            return ()
        solution = self._solution_up_to(place)
        failures = solution[-1].run.failures
        if not failures:
            for harmless in _obstacles(solution):
                obstacles.pop(harmless, None)
        elif not obstacles and not any(_stops_at_stub(run) for _, run in solution):
            return say("classic-solution-fails", cause=failures[0].kind)
        if not obstacles:
            return ()
        return say("classic-held") + next(iter(obstacles.values()))

    def _solution_up_to(self, place: int) -> Sequence[RanCell]:
        """The solution's run, up to and including the same test."""
        solution = self.solution()
        originals = [cell.original for cell, _ in solution]
        return solution[: originals.index(self.ran[place].cell.original) + 1]


def _for_review(verdict: Verdict, cause: Message) -> Verdict:
    return replace(verdict, status=Status.GRADER_ERROR, score=None, message=cause)


def _obstacles(ran: Sequence[RanCell]) -> dict[tuple[str, str], Message]:
    """What confinement may have stopped, by cell and kind."""
    found = {}
    for cell, run in ran:
        where = cell.original.id if cell.original else cell.source.strip()
        for failure in run.failures:
            if OBSTACLE.match(f"{failure.kind}: {failure.text}"):
                found[where, failure.kind] = explain_error(failure)
        for note in OBSTACLE_NOTES:
            if note in run.notes:
                found[where, note] = say(f"classic-{note}")
    return found


def _stops_at_stub(run: CellRun) -> bool:
    return any(failure.kind == STUB_ERROR for failure in run.failures)


def _points(value: str, most: float) -> float:
    """As in nbgrader, a number at the end of a test is its points."""
    try:
        return float(NUMPY_SCALAR.sub(r"\1", value))
    except ValueError:
        return 0.0 if value in ("False", "np.False_") else most
