"""What the staff's scores so far suggest for the other answers to a question."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .chances import chances
from .likeness import Likeness

FEWEST_GRADED = 3
MOST_RESEMBLED = 3
MOST_EXAMPLES = 5  # graded answers that are tried as the ground for confidence
MOST_COMPANIONS = 9
MOST_UNTICKED = 3
MOST_CANDIDATES = 30  # waiting answers that are tried as companions, which bounds the time
LIKENESS_WEIGHT = 0.3  # in choosing them, beside the probability of the same share

# Probabilities.
SETTLED = 0.6  # an answer whose best share is less probable is graded early, for what it teaches
TICKED = 0.7  # that two answers deserve the same share
CONFIDENT = 0.87

# Likenesses of two answers.
RELATED = 0.2  # below this, one says nothing about the other
VARIANT = 0.75  # one is the other with a few changes
VERY_ALIKE = 0.9  # they are shown together even before anything is learned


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
    """Suggests scores, and which answers to grade together, from the shares given so far.

    `unticked` are answers that a grader took out of a group. They are not ticked a second time.
    """

    def __init__(
        self, likeness: Likeness, shares: Mapping[int, float], unticked: Collection[int] = ()
    ) -> None:
        self._likeness = likeness
        self._given = dict(shares)
        self._unticked = set(unticked)
        self._has_learned = len(shares) >= FEWEST_GRADED
        self._shares, self._chances = np.zeros(1), np.zeros((len(likeness.order), 1))
        if self._has_learned:
            self._shares, self._chances = chances(likeness, shares)
        self._sureness = self._chances.max(axis=1)

    def suggest(self, answer: int) -> Suggestion | None:
        """The most probable share, or None while too few answers are graded."""
        if not self._has_learned:
            return None
        graded = self._likeness.nearest(answer, self._given, len(self._given))
        if answer in self._given:  # for another student who wrote the same
            graded.insert(0, answer)
        twins = [other for other in graded if self._likeness.are_near_identical(answer, other)]
        if twins:
            example = twins[0]
            confident = len({self._given[twin] for twin in twins}) == 1
        else:
            example, confident = self._predicted(answer, graded)
        graded.remove(example)
        return Suggestion(
            share=self._given[example],
            confident=confident and answer not in self._unticked,
            resembles=(example, *graded[: MOST_RESEMBLED - 1]),
        )

    def next_answer(self, waiting: Sequence[int]) -> int:
        """The waiting answer to show next: those that teach most, and then the surest."""
        if unticked := self._unticked.intersection(waiting):
            return min(unticked)
        if not self._has_learned:
            return self._most_novel(waiting)
        least_sure = min(waiting, key=self._sureness.__getitem__)
        if self._sureness[least_sure] < SETTLED:
            return least_sure
        return max(waiting, key=self._sureness.__getitem__)

    def companions(self, answer: int, waiting: Sequence[int]) -> list[Companion]:
        """The waiting answers to show under this one: the ticked first, and the closest first."""
        alike = self._likeness.to(answer)
        same_share = self._chances @ self._chances[answer]
        others = self._likeness.nearest(answer, waiting, len(waiting))
        promise = np.where(alike >= VERY_ALIKE, np.inf, same_share + LIKENESS_WEIGHT * alike)
        ticked: list[int] = []
        unticked: list[int] = []
        for other in sorted(others, key=lambda other: -promise[other])[:MOST_CANDIDATES]:
            if len(ticked) < MOST_COMPANIONS and self._is_ticked(answer, other, same_share[other]):
                ticked.append(other)
            elif self._sureness[other] < SETTLED and alike[other] >= RELATED:
                unticked.append(other)
        room = min(MOST_UNTICKED, MOST_COMPANIONS - len(ticked))
        shown = sorted(ticked, key=others.index) + sorted(unticked[:room], key=others.index)
        return [Companion(answer=other, ticked=other in ticked) for other in shown]

    def _predicted(self, answer: int, graded: Sequence[int]) -> tuple[int, bool]:
        """A graded answer with the most probable share, and whether to be confident of it."""
        share = self._shares[self._chances[answer].argmax()]
        examples = [other for other in graded if self._given[other] == share]
        if self._sureness[answer] >= CONFIDENT:
            for example in examples[:MOST_EXAMPLES]:
                if self._speaks_for(example, answer):
                    return example, True
                if self._likeness.to(answer)[example] >= VARIANT:
                    break  # the prediction rests on a text that may say the opposite
        return examples[0], False

    def _is_ticked(self, answer: int, other: int, same_share: float) -> bool:
        if other in self._unticked:
            return False
        if self._likeness.are_near_identical(answer, other):
            return True
        is_likely = same_share >= TICKED and answer not in self._unticked
        return is_likely and self._speaks_for(answer, other)

    def _speaks_for(self, one: int, other: int) -> bool:
        """Whether one answer's score may be passed on to the other."""
        is_related = self._likeness.to(one)[other] >= RELATED
        return is_related and not self._likeness.may_mislead(one, other)

    def _most_novel(self, waiting: Sequence[int]) -> int:
        """The answer least like those that are graded, or at first the fullest."""
        if not self._given:
            return max(waiting, key=self._likeness.fullness.__getitem__)
        covered = np.max([self._likeness.to(answer) for answer in self._given], axis=0)
        return min(waiting, key=covered.__getitem__)
