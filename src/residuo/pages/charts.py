"""The numbers behind the report's two plots."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from ..judge.results import Status
from ..store.scores import Score
from ..store.student_grades import StudentGrade

MOST_BINS = 10

# The segment of an exercise's bar in which each outcome is drawn, from left to right.
SEGMENTS = {
    Status.PASSED: Status.PASSED,
    Status.PARTIAL: Status.PARTIAL,
    Status.WRONG: Status.WRONG,
    Status.ERROR: Status.WRONG,
    Status.TIMEOUT: Status.WRONG,
    Status.NOT_ATTEMPTED: Status.NOT_ATTEMPTED,
    Status.MANUAL: Status.MANUAL,
    Status.GRADER_ERROR: Status.MANUAL,
}


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    total: int
    provisional: int


@dataclass(frozen=True)
class Bar:
    """How one exercise's answers are spread over the statuses."""

    title: str
    counts: dict[Status, int]
    bonus: bool

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def judged(self) -> int:
        """An answer that waits has neither passed nor failed, and blanks alone make no rate.

        The rate of a bonus is of those who tried it.
        """
        waiting, blank = self.counts[Status.MANUAL], self.counts[Status.NOT_ATTEMPTED]
        if self.bonus:
            return self.total - waiting - blank
        return 0 if waiting and waiting + blank == self.total else self.total - waiting


def histogram(student_grades: Sequence[StudentGrade]) -> list[Bin]:
    """Bins of a round width. The last one is closed, so that it holds full marks."""
    if not student_grades:
        return []
    top = max(max(each.maximum, each.earned) for each in student_grades) or 1
    widths = (step * 10.0**power for power in count(-1) for step in (1, 2, 2.5, 5))
    width = next(width for width in widths if top <= width * MOST_BINS)
    # Dividing floats can put a score that lies on an edge just below it.
    last = int(top / width - 1e-9)
    bins: list[list[bool]] = [[] for _ in range(last + 1)]
    for each in student_grades:
        bins[min(max(int(each.earned / width + 1e-9), 0), last)].append(bool(each.waiting))
    return [Bin(i * width, (i + 1) * width, len(flags), sum(flags)) for i, flags in enumerate(bins)]


def pass_rates(student_grades: Sequence[StudentGrade]) -> list[Bar]:
    exercises: dict[str, list[Score]] = {}
    for student_grade in student_grades:
        for score in student_grade.scores:
            exercises.setdefault(score.verdict.id, []).append(score)
    bars = []
    for scores in exercises.values():
        counts = Counter(SEGMENTS[score.status] for score in scores)
        verdict = scores[0].verdict
        bars.append(Bar(verdict.title, {s: counts[s] for s in SEGMENTS.values()}, verdict.bonus))
    return bars
