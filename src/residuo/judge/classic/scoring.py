"""From what the test cells did to verdicts. Points lost through our way of running are held."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ...compare.explaining import explain_error
from ...messages.phrases import Message, say
from ...protocol.records import CellRun
from ...sandbox.limits import Limit
from ..results import Status, Verdict
from .merge import Merged

Ran = Sequence[tuple[Merged, CellRun]]

NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")
STUB = "NotImplementedError"
STATUSES = {"AssertionError": Status.WRONG, Limit.TIME: Status.TIMEOUT}
# What an ordinary kernel, with the instructor's files, packages and network, might have got past.
OBSTACLE = re.compile(
    r"limit-(?!time)|(Permission|FileNotFound|ModuleNotFound|Import|OS|URL|Connection|Operational)"
    r"Error|gaierror|.*(Operation not permitted|Permission denied)"
)
OBSTACLE_NOTES = ("refused", "skipped-shell")


@dataclass(frozen=True)
class Scorer:
    """For one student's copy of one notebook."""

    ran: Ran
    solution: Callable[[], Ran]  # the source, run the same way; needed only if points are lost
    stderr_fails: bool  # the instructor's code reports failure by writing there

    def verdict(self, blank: Verdict, place: int) -> Verdict:
        cell = self.ran[place][0]
        assert cell.part
        if not cell.part.is_test:
            return self._for_a_person(blank, place)
        verdict = self._tested(blank, place)
        if verdict.status is not Status.PASSED and (doubt := self._doubt(verdict, place)):
            verdict = replace(verdict, status=Status.GRADER_ERROR, score=None, message=doubt)
        if verdict.score and self._is_fooled(place):
            message = say("classic-equals-everything")
            verdict = replace(verdict, status=Status.GRADER_ERROR, score=None, message=message)
        if (answer := self._answer_above(place)) is None:
            return replace(verdict, cell=place)
        return replace(verdict, answer=self.ran[answer][0].source, cell=answer)

    def _is_fooled(self, place: int) -> bool:
        """Unless the test has such a value of its own, as `mock.ANY` among the expected ones."""
        note = "equals-everything"
        return note in self.ran[place][1].notes and note not in self._model(place)[-1][1].notes

    def _for_a_person(self, blank: Verdict, place: int) -> Verdict:
        cell = self.ran[place][0]
        assert cell.part
        # The stub may have been left alone, and the answer typed in new cells below it.
        added = []
        for below, _ in self.ran[place + 1 :]:
            if below.part or below.rank is not None:
                break
            added += [below.source] if below.own and below.source.strip() else []
        if cell.part.is_answer and not cell.own and not added:
            return replace(blank, cell=place)
        answer = "\n\n".join([cell.source] * cell.own + added)
        message = say("manual")
        return replace(
            blank, status=Status.MANUAL, score=None, message=message, answer=answer, cell=place
        )

    def _answer_above(self, place: int) -> int | None:
        """The student's last answer in code, which a test presumably tries."""
        parts = enumerate(cell.part for cell, _ in self.ran[:place])
        return max((i for i, p in parts if p and p.is_answer and p.kind == "code"), default=None)

    def _tested(self, blank: Verdict, place: int) -> Verdict:
        run, most = self.ran[place][1], blank.max_score
        if run.failures:
            kind, answer = run.failures[0].kind, self._answer_above(place)
            stopped = answer is not None and _stops_at_stub(self.ran[answer][1])
            if kind == STUB or (kind == "NameError" and stopped):
                return blank
            message = explain_error(run.failures[0])
            return replace(blank, status=STATUSES.get(kind, Status.ERROR), message=message)
        if (
            self.stderr_fails
            and "stderr" in run.notes
            and "stderr" not in self._model(place)[-1][1].notes
        ):
            return replace(blank, status=Status.WRONG, message=say("classic-stderr"))
        score = _points(run.value, most)
        # nbgrader gives full marks for such values. So do we, if the solution ends in one too.
        unread = score != most and not run.value[:1].isdigit()
        if score == most or (unread and _points(self._model(place)[-1][1].value, most) != most):
            return replace(blank, status=Status.PASSED, score=most, message=say("passed"))
        if not 0 <= score <= most:
            message = say("classic-range", value=run.value[:40], most=f"{most:g}")
            return replace(blank, status=Status.GRADER_ERROR, score=None, message=message)
        status = Status.PARTIAL if score else Status.WRONG
        return replace(blank, status=status, score=score, message=say("values"))

    def _doubt(self, verdict: Verdict, place: int) -> Message:
        """Why the points lost in this test may not be the student's fault."""
        if all(c.restored for c, _ in self.ran if c.part and (c.part.is_answer or c.part.is_test)):
            return say("classic-foreign")
        met = dict(self._obstacles(self.ran[: place + 1]))
        if not met and verdict.status is Status.NOT_ATTEMPTED:
            return ()
        model = self._model(place)
        if not (failures := model[-1][1].failures):
            for harmless, _ in self._obstacles(model):
                met.pop(harmless, None)
        elif not met and not any(_stops_at_stub(run) for _, run in model):
            return say("classic-solution-fails", cause=failures[0].kind)
        return next((say("classic-held") + cause for cause in met.values()), ())

    def _model(self, place: int) -> Ran:
        """The solution's run, up to and including the same test."""
        model, test = self.solution(), self.ran[place][0].part
        return model[: 1 + [cell.part for cell, _ in model].index(test)]

    def _obstacles(self, ran: Ran) -> Iterator[tuple[tuple[str, str], Message]]:
        for cell, run in ran:
            where = cell.part.id if cell.part else cell.source.strip()
            for failure in run.failures:
                if OBSTACLE.match(f"{failure.kind}: {failure.text}"):
                    yield (where, failure.kind), explain_error(failure)
            for note in OBSTACLE_NOTES:
                if note in run.notes:
                    yield (where, note), say(f"classic-{note}")


def _stops_at_stub(run: CellRun) -> bool:
    return any(failure.kind == STUB for failure in run.failures)


def _points(value: str, most: float) -> float:
    """As in nbgrader, a number at the end of a test is its points."""
    with suppress(ValueError):
        return float(NUMPY_SCALAR.sub(r"\1", value))
    return 0.0 if value in ("False", "np.False_") else most
