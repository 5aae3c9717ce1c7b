"""What the staff's scores so far suggest for the other answers to a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from residuo.marking.written.likeness import Likeness

FEWEST_GRADED = 3
MOST_COMPANIONS = 9


@dataclass(frozen=True)
class Suggestion:
    """A share of full marks for an answer. The first answer that it resembles has that share."""

    share: float
    confident: bool
    resembles: tuple[int, ...]


@dataclass(frozen=True)
class Companion:
    """An answer that is shown under another, ticked if it probably deserves the same score."""

    answer: int
    ticked: bool


class Suggester:
    """Suggests scores, and which answers to grade together, from the shares given so far."""

    def __init__(self, likeness: Likeness, shares: Mapping[int, float]) -> None:
        self._likeness = likeness
        self._shares = shares

    def suggest(self, answer: int) -> Suggestion | None:
        """The most probable share, or None while too few answers are graded."""
        if len(self._shares) < FEWEST_GRADED:
            return None
        resembles = self._likeness.nearest(answer, self._shares, 3)
        return Suggestion(
            share=self._shares[resembles[0]],
            confident=self._same(answer, resembles[0]),
            resembles=tuple(resembles),
        )

    def next_answer(self, waiting: Sequence[int]) -> int:
        """The waiting answer to show next."""
        return min(waiting, key=self._likeness.order.index)

    def companions(self, answer: int, waiting: Sequence[int]) -> list[Companion]:
        """The waiting answers to show under this one."""
        nearest = self._likeness.nearest(answer, waiting, MOST_COMPANIONS)
        return [Companion(answer=other, ticked=self._same(answer, other)) for other in nearest]

    def _same(self, one: int, other: int) -> bool:
        return self._likeness.wordings[one] == self._likeness.wordings[other]
