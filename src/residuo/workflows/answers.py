"""Answers as staff mark them: without names, in a stable random order, and alike ones together."""

import hashlib
import hmac
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..judge.results import State, Status
from ..store.facts import Attempt, Mark
from ..store.ledger import Ledger
from ..store.marks import Score, Seen, seen
from ..store.standings import Hold, Standing
from .marks import Changes, add_mark

TAKEN_BACK: Changes = {"score": None, "extra": 0, "comment": ""}


@dataclass(frozen=True, eq=False)
class Answer:
    """A student's, or a group's. A member who was marked alone has one apart."""

    token: str  # stands for it in addresses, and gives its place in the order
    standing: Standing
    attempt: Attempt
    score: Score
    alone: bool

    @property
    def name(self) -> str:
        return (not self.alone and self.standing.group) or self.standing.name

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
    def mark(self) -> Mark | None:
        """The last one given."""
        return max(self.score.marks, key=lambda mark: mark.id, default=None)

    @property
    def comment(self) -> str:
        """Unless it was about an earlier answer."""
        outdated = self.score.reopened and self.mark and self.mark.answer != self.seen.answer
        return "" if outdated else self.score.comment

    @cached_property
    def basis(self) -> str:
        """What a form sends back, by which we know whether its author saw the answer as it is."""
        return f"{self.token}.{self.content}.{self.mark.id if self.mark else 0}"

    @cached_property
    def is_open(self) -> bool:
        """Whether marking its question reaches it. The others are settled on the student's page."""
        found = self.standing
        ruled = found.excused or found.total is not None
        return not ruled and found.hold is not Hold.DRAFT and found.result.state != State.UNREADABLE

    @cached_property
    def waits(self) -> bool:
        return self.is_open and self.score.points is None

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
        return _digest(verdict.mistake or verdict.signature or (verdict.status, verdict.message))


Pile = list[Answer]  # identical, and marked alike so far


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]


def answer_of(ledger: Ledger, standing: Standing, exercise: str) -> Answer | None:
    attempt = standing.work.attempt if standing.work else None
    score = next((each for each in standing.scores if each.verdict.id == exercise), None)
    if not attempt or not score:
        return None
    alone = any(mark.alone and not mark.is_empty for mark in score.marks)
    whose = ledger.name, exercise, alone, standing.student if alone else attempt.owner
    token = hmac.digest(ledger.store.token.encode(), ascii(whose).encode(), "sha256").hex()[:12]
    return Answer(token, standing, attempt, score, alone)


def in_order(answers: Iterable[Answer]) -> dict[str, Answer]:
    """By token. A group's is there once, as that of a member for whom it counts."""
    return {a.token: a for a in sorted(answers, key=lambda a: (a.token, a.is_open))}


def piled(answers: Iterable[Answer]) -> list[Pile]:
    piles = defaultdict(list)
    for answer in answers:
        piles[answer.likeness].append(answer)
    return list(piles.values())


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


def give(ledger: Ledger, answers: Sequence[Answer], changes: Changes, author: str) -> None:
    for answer in (answer for answer in answers if not has_already(answer, changes)):
        exercise, own = answer.score.verdict.id, Changes(comment=answer.comment)
        whole = changes if answer.comment == answer.score.comment else own | changes
        add_mark(ledger, answer.standing, exercise, answer.seen, author, answer.alone, **whole)


def marks_of(ledger: Ledger, answer: Answer) -> list[Mark]:
    """Its history, with the last first."""
    work = answer.standing.work
    assert work
    owners = {answer.attempt.owner, *(id for person in work.members for id in person.ids)}
    own = work.person.ids if answer.alone else ()
    return [
        mark
        for mark in ledger.of(Mark, *owners)[::-1]
        if mark.exercise == answer.score.verdict.id and (not mark.alone or mark.owner in own)
    ]
