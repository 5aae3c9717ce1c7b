"""Answers as staff mark them: without names, in a stable random order, and alike ones together."""

import hashlib
import hmac
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from ..course.code import parsed
from ..judge.results import State, Status
from ..store.facts import Attempt, Grader, ManualScore
from ..store.records import AssignmentRecords
from ..store.rules import fault_of
from ..store.scores import Score, Seen, seen
from ..store.student_grades import ReviewReason, StudentGrade
from .manual_scores import Changes, add_mark
from .own_names import names_read

TAKEN_BACK: Changes = {"score": None, "extra": 0, "comment": ""}


@dataclass(frozen=True, eq=False)
class Answer:
    """A student's, or a group's. A member who was marked alone has one apart."""

    token: str  # stands for it in addresses, and gives its place in the order
    student_grade: StudentGrade
    attempt: Attempt
    score: Score
    alone: bool
    grader: Grader | None = None

    @property
    def name(self) -> str:
        return (not self.alone and self.student_grade.group) or self.student_grade.name

    @cached_property
    def seen(self) -> Seen:
        return seen(self.attempt.digest, self.score.verdict)

    @cached_property
    def content(self) -> str:
        """Equal for identical answers that are worth the same points."""
        return _digest(self.seen.answer, self.seen.maximum)

    @property
    def is_for_a_person(self) -> bool:
        return self.waits or self.score.by_hand

    @property
    def mark(self) -> ManualScore | None:
        """The last one given."""
        return max(self.score.marks, key=lambda mark: mark.id, default=None)

    @property
    def comment(self) -> str:
        """Unless it was about an earlier answer."""
        outdated = self.score.reopened and self.mark and self.mark.answer != self.seen.answer
        return "" if outdated else self.score.comment

    @cached_property
    def version(self) -> str:
        """What a form sends back, by which we know whether its author saw the answer as it is."""
        return f"{self.token}.{self.content}.{self.mark.id if self.mark else 0}"

    @cached_property
    def is_open(self) -> bool:
        """Whether marking its question reaches it. The others are settled on the student's page."""
        found = self.student_grade
        ruled = found.excused or found.total is not None
        return (
            not ruled
            and found.review_reason is not ReviewReason.DRAFT
            and found.result.state != State.UNREADABLE
        )

    @cached_property
    def waits(self) -> bool:
        return self.is_open and self.score.points is None

    @property
    def text(self) -> str:
        return self.score.verdict.answer

    @cached_property
    def is_comparable(self) -> bool:
        """Whether its text is all that a person grades, so that a similar text says something."""
        verdict = self.score.verdict
        is_plain = verdict.is_prose and bool(self.text.strip()) and not verdict.pictures
        is_doubted = self.score.automatic is not None or self.student_grade.result.doubtful
        if verdict.variant is not None:  # the same conclusion may be wrong on other data
            return False
        return is_plain and self.is_open and not is_doubted and self.score.maximum > 0

    @property
    def is_touched(self) -> bool:
        """Whether staff have said something about it, or about an earlier version of it."""
        return any(not mark.is_empty for mark in self.score.marks)

    @cached_property
    def saved_with(self) -> Hashable:
        """Equal for answers that one save gave the same score and comment; None with no score."""
        if not self.mark or not self.score.by_hand:
            return None
        return self.mark.author, self.mark.recorded, self.score.points, self.score.comment

    @cached_property
    def likeness(self) -> Hashable:
        score = self.score
        return self.content, self.is_open, score.points, score.given, score.items, score.comment

    @cached_property
    def fault(self) -> str:
        """Equal for answers with one mistake, one unexplained result or one reason to wait."""
        verdict = self.score.verdict
        if verdict.status is Status.PASSED or (verdict.written and self.score.automatic is None):
            return ""
        if verdict.variant is None or not self.grader:
            return _digest(fault_of(verdict))
        _, own = names_read(self.grader, parsed(verdict.answer))
        return _digest(fault_of(verdict, is_code_telling=not own))


AnswerGroup = list[Answer]  # identical, and marked alike so far


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]


def answer_of(
    records: AssignmentRecords, student_grade: StudentGrade, exercise: str
) -> Answer | None:
    attempt = student_grade.work.attempt if student_grade.work else None
    score = next((each for each in student_grade.scores if each.verdict.id == exercise), None)
    if not attempt or not score:
        return None
    alone = any(mark.alone and not mark.is_empty for mark in score.marks)
    whose = records.name, exercise, alone, student_grade.student if alone else attempt.owner
    token = hmac.digest(records.store.token.encode(), ascii(whose).encode(), "sha256").hex()[:12]
    return Answer(token, student_grade, attempt, score, alone, records.grader)


def in_order(answers: Iterable[Answer]) -> dict[str, Answer]:
    """By token. A group's is there once, as that of a member for whom it counts."""
    return {a.token: a for a in sorted(answers, key=lambda a: (a.token, a.is_open))}


def grouped(answers: Iterable[Answer]) -> list[AnswerGroup]:
    answer_groups = defaultdict(list)
    for answer in answers:
        answer_groups[answer.likeness].append(answer)
    return list(answer_groups.values())


def has_already(answer: Answer, changes: Changes) -> bool:
    """As after a save that is sent twice."""
    score = answer.score
    now = {"score": score.given, "extra": score.extra, "comment": score.comment}
    items = {item.key for item in score.items}
    return (
        not (score.reopened and "score" in changes)
        and all(now[name] == value for name, value in changes.items() if name in now)
        and ("score" not in changes or items == set(changes.get("items") or ()))
    )


def give(
    records: AssignmentRecords, answers: Sequence[Answer], changes: Changes, author: str
) -> None:
    """Records the same changes for each, at one moment. A suggestion was for the first alone."""
    changes = changes | {"recorded": datetime.now(UTC)}
    for answer in answers:
        if has_already(answer, changes):
            continue
        own = changes.copy()
        if answer.comment != answer.score.comment:
            own.setdefault("comment", answer.comment)
        if answer.content != answers[0].content:
            own.pop("suggested", None)
        exercise = answer.score.verdict.id
        add_mark(records, answer.student_grade, exercise, answer.seen, author, answer.alone, **own)


def marks_of(records: AssignmentRecords, answer: Answer) -> list[ManualScore]:
    """Its history, with the last first."""
    work = answer.student_grade.work
    assert work
    owners = {answer.attempt.owner, *(id for person in work.members for id in person.ids)}
    own = work.person.ids if answer.alone else ()
    return [
        mark
        for mark in records.of(ManualScore, *owners)[::-1]
        if mark.exercise == answer.score.verdict.id and (not mark.alone or mark.owner in own)
    ]
