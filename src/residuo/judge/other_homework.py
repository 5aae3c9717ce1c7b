"""Noticing a notebook that may be some other homework, which a person should see first."""

from collections.abc import Sequence
from functools import cached_property

from ..course.assignment import Assignment, load_assignment
from ..course.folder import Course
from ..errors import UsageError
from ..messages.phrases import Message, say
from .layout import defines
from .results import Verdict
from .submitted_notebook import SubmittedNotebook

SHARE_OF_A_COPY = 0.4  # of the handout's words; two homeworks seldom have so much in common


class OtherHomework:
    """Compares the names that a notebook defines with those that each assignment asks for."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course, self.assignment = course, assignment

    def suspicion(self, notebook: SubmittedNotebook, verdicts: Sequence[Verdict]) -> Message:
        """Empty if it looks like this assignment."""
        if notebook.alignment and notebook.alignment.share >= SHARE_OF_A_COPY:
            return ()
        code = "\n".join(notebook.code)
        names = self._expected_names(code)
        defined = _count_defined(code, names)
        is_told_by_ids = notebook.layout.is_marked(notebook.submitted)
        if 2 * defined >= len(names) and (names or is_told_by_ids):
            return ()
        if likelier := self._likelier_assignment(code, defined):
            return say("note-other-assignment", name=likelier)
        if notebook.layout.is_copy(notebook.submitted):
            return ()
        has_some_names = 4 * defined >= len(names)
        if has_some_names and _earns_open_points(verdicts):
            return ()
        if not names:
            return say("note-not-the-handout")
        return say("note-few-names" if defined else "note-no-names")

    def _expected_names(self, code: str) -> list[str]:
        """Those of the answers, without any of a bonus that the code does not define."""
        required = {n for each in self.assignment.exercises if not each.bonus for n in each.names}
        return [name for name in self.assignment.names() if name in required or defines(code, name)]

    def _likelier_assignment(self, code: str, defined: int) -> str | None:
        """One of whose names the code defines over twice as many as the `defined` of this one."""
        counts = {other: _count_defined(code, asked) for other, asked in self._others.items()}
        likeliest = max(counts, key=counts.__getitem__, default=None)
        return likeliest if likeliest and counts[likeliest] > 2 * defined else None

    @cached_property
    def _others(self) -> dict[str, tuple[str, ...]]:
        """The names that the course's other assignments ask for."""
        others = {}
        for name in set(self.course.assignments) - {self.assignment.name}:
            try:
                others[name] = load_assignment(self.course, name).names()
            except UsageError:
                continue  # an assignment that is still being written
        return dict(sorted(others.items()))


def _earns_open_points(verdicts: Sequence[Verdict]) -> bool:
    shown = [verdict for verdict in verdicts if verdict.public and not verdict.public.withheld]
    return any(verdict.score for verdict in shown)


def _count_defined(code: str, names: Sequence[str]) -> int:
    return sum(defines(code, name) for name in names)
