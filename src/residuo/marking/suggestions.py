"""What the manual scores of a written question say about its other answers.

Nothing here records anything: a suggestion counts only when a person saves it as a score.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ..store.facts import Item, ManualScore
from ..store.records import AssignmentRecords
from ..store.student_grades import StudentGrade
from .answers import Answer, AnswerGroup, answer_of, grouped
from .written.edits import WordEdit, word_edits
from .written.likeness import Likeness
from .written.suggester import Suggester


@dataclass(frozen=True)
class SuggestedScore:
    points: float
    items: tuple[Item, ...]  # of the rubric, if they alone come to the points
    confident: bool
    resembles: tuple[Answer, ...]  # that staff have scored


class SimilarGroup(NamedTuple):
    """Identical answers that are offered the score of a similar one."""

    answers: AnswerGroup
    ticked: bool
    edits: Sequence[WordEdit] = ()  # where they are a near copy of that one
    is_predicted: bool = False  # they are ticked for the suggested score, and for no other


class Agreement(NamedTuple):
    agreed: int
    suggested: int


class TextIndex:
    """A question's distinct texts, numbered and compared. It knows no scores, so it can be kept."""

    def __init__(self, texts: Iterable[str], model_answer: str) -> None:
        self.model_answer = model_answer
        self.numbers = {text: number for number, text in enumerate(sorted(set(texts)))}

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(list(self.numbers), self.model_answer)

    @cached_property
    def near_identical_pairs(self) -> list[tuple[int, int]]:
        return self.likeness.near_identical_pairs() if self.numbers else []


def comparable_texts(answers: Iterable[Answer]) -> set[str]:
    return {answer.text for answer in answers if answer.is_comparable}


class WrittenAnswers:
    """One question's answers as they stand. Those that the index lacks are each graded alone.

    `unticked` are the texts that a grader has taken out of a group.
    """

    def __init__(
        self, answers: Iterable[Answer], index: TextIndex, unticked: Iterable[str] = ()
    ) -> None:
        self._index = index
        self._unticked = {index.numbers[text] for text in unticked if text in index.numbers}
        self._scored: dict[int, list[Answer]] = defaultdict(list)
        for answer in answers:
            number = self._number(answer)
            if number is not None and answer.score.by_hand:
                self._scored[number].append(answer)

    def suggestion(self, answer: Answer) -> SuggestedScore | None:
        number = self._number(answer)
        found = None if number is None else self._suggester.suggest(number)
        if not found:
            return None
        resembles = tuple(self._latest[each] for each in found.resembles)
        example = resembles[0].score
        is_by_rubric = not example.adjustment and not example.extra
        return SuggestedScore(
            points=min(example.points or 0, answer.score.maximum),
            items=example.items if is_by_rubric else (),
            confident=found.confident,
            resembles=resembles,
        )

    def next_answer(self, waiting: Sequence[Answer]) -> Answer:
        """The one of these that is best graded now."""
        by_number = self._by_number(waiting)
        if not by_number:
            return waiting[0]
        return by_number[self._suggester.next_answer(sorted(by_number))][0]

    def similar_to(self, answer: Answer, waiting: Sequence[Answer]) -> list[SimilarGroup]:
        """Those that may deserve its score. One that has a comment or a past is graded alone."""
        number = self._number(answer)
        untouched = self._by_number([each for each in waiting if not each.is_touched])
        others = sorted(untouched.keys() - {number})
        if number is None or not others:
            return []
        found = []
        for companion in self._suggester.companions(number, others):
            is_twin = self._index.likeness.are_near_identical(number, companion.answer)
            found += [
                SimilarGroup(
                    answers=group,
                    ticked=companion.ticked,
                    edits=word_edits(answer.text, group[0].text),
                    is_predicted=companion.ticked and not is_twin,
                )
                for group in grouped(untouched[companion.answer])
            ]
        return found

    def in_order(self, groups: Iterable[AnswerGroup]) -> list[AnswerGroup]:
        """With like beside like, and those that cannot be compared last."""
        order = self._index.likeness.order if self._index.numbers else []
        places: dict[int | None, int] = {number: place for place, number in enumerate(order)}
        return sorted(groups, key=lambda group: places.get(self._number(group[0]), len(places)))

    def inconsistent_pairs(self) -> list[tuple[Answer, Answer]]:
        """Identical or near-identical answers with different scores, the lower score first."""
        same_text = [(number, number) for number in self._scored]
        pairs = {}
        for numbers in (*same_text, *self._index.near_identical_pairs):
            sides = (self._one_for_each_score(number) for number in numbers)
            for pair in product(*sides):
                lower, higher = sorted(pair, key=_share)
                if _share(lower) < _share(higher):
                    pairs[lower.token, higher.token] = lower, higher
        return list(pairs.values())

    def _one_for_each_score(self, number: int) -> Iterable[Answer]:
        return {each.score.points: each for each in self._scored.get(number, ())}.values()

    @cached_property
    def _latest(self) -> dict[int, Answer]:
        """Of the answers with one text, the last to be scored speaks for all."""
        return {
            number: max(answers, key=lambda answer: answer.mark.id if answer.mark else 0)
            for number, answers in self._scored.items()
        }

    @cached_property
    def _suggester(self) -> Suggester:
        shares = {number: _share(answer) for number, answer in self._latest.items()}
        return Suggester(self._index.likeness, shares, self._unticked)

    def _number(self, answer: Answer) -> int | None:
        return self._index.numbers.get(answer.text) if answer.is_comparable else None

    def _by_number(self, answers: Iterable[Answer]) -> dict[int, list[Answer]]:
        found = defaultdict(list)
        for answer in answers:
            if (number := self._number(answer)) is not None:
                found[number].append(answer)
        return found


def _share(answer: Answer) -> float:
    return min((answer.score.points or 0) / answer.score.maximum, 1)


def agreement(records: AssignmentRecords, exercise: str) -> Agreement:
    """How many of the suggestions that staff saw are the score that the answer has now."""
    suggested, given = {}, {}
    for mark in records.every(ManualScore):
        if mark.exercise == exercise and not mark.alone:
            given[mark.answer] = mark.score
            if mark.suggested is not None:
                suggested[mark.answer] = mark.suggested
    outcomes = [given[key] == score for key, score in suggested.items() if given[key] is not None]
    return Agreement(agreed=sum(outcomes), suggested=len(outcomes))


class StudentSuggestion(NamedTuple):
    student: str
    exercise: str
    score: float | None
    confident: bool


def class_suggestions(
    records: AssignmentRecords, grades: Sequence[StudentGrade]
) -> list[StudentSuggestion]:
    """One for each student's written answer that waits, even if there is nothing to suggest."""
    exercises = records.grader.blank.exercises if records.grader else ()
    found = []
    for exercise in (verdict.id for verdict in exercises if verdict.written):
        answers = [answer for grade in grades if (answer := answer_of(records, grade, exercise))]
        index = TextIndex(comparable_texts(answers), records.guide(exercise).model)
        written = WrittenAnswers(answers, index)
        for answer in (each for each in answers if each.waits):
            suggestion = written.suggestion(answer)
            found.append(
                StudentSuggestion(
                    student=answer.student_grade.shown_id,
                    exercise=exercise,
                    score=suggestion.points if suggestion else None,
                    confident=bool(suggestion and suggestion.confident),
                )
            )
    return found
