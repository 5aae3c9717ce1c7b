"""The answer keys on one student's number, for a solved notebook or a suite.

Most answers equal the solution's own result, which is cheap to get. So an exercise first gets a
*plain* key with only that, and a *full* one, with other right results and mistakes, if need be.
"""

import copy
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Protocol

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.matching import AnswerKey
from ..errors import Faults
from ..sandbox.launcher import Launcher
from .assignment import Assignment
from .given import exercises_on
from .key_store import KeyStore
from .keys import has_additions
from .stored import StoredReplies

MOST_BYTES = 1_000_000  # on disk for one number. More than that is computed at each attempt


class VariantExercises(Protocol):
    """An assignment's exercises on one number. `SolvedVariant` describes the methods."""

    def own(self, exercise: Exercise, key: AnswerKey) -> Exercise: ...

    def may_widen(self, exercise: Exercise) -> bool: ...

    def widen(self, exercises: Sequence[Exercise]) -> None: ...


class SuiteVariant:
    """A suite lists all of an exercise's right answers itself, so there are none to add."""

    def __init__(self, assignment: Assignment) -> None:
        own = exercises_on(assignment.blocks, assignment.exercises, assignment.code)
        self.by_id = {exercise.id: exercise for exercise in own}

    def own(self, exercise: Exercise, key: AnswerKey) -> Exercise:
        return self.by_id[exercise.id]

    def may_widen(self, exercise: Exercise) -> bool:
        return False

    def widen(self, exercises: Sequence[Exercise]) -> None:
        pass


class VariantKeys:
    """For one thread. Its methods raise whatever the course's code raises on this number."""

    def __init__(
        self, exercises: VariantExercises, key_store: KeyStore, replies: StoredReplies
    ) -> None:
        self.exercises, self.key_store, self.replies = exercises, key_store, replies
        self.has_failed = False  # then nothing is stored, since a limit may not be reached again

    def has_more(self, own: Exercise) -> bool:
        """Whether its full key may hold more than its plain one."""
        return has_additions(own) or self.exercises.may_widen(own)

    def plain_key(self, own: Exercise) -> AnswerKey:
        """A function's hidden inputs are chosen by its mistakes, so it has only a full key."""
        assert own.kind is not Kind.FUNCTION
        plain = copy.copy(own)
        plain.solutions, plain.conventions, plain.mistakes = own.solutions[:1], [], {}
        return self.key_store.variant_key(plain, self.replies, "plain")

    def full_key(self, own: Exercise) -> AnswerKey:
        """Once `exercises.widen` has had it."""
        if own.manual:  # its draws vary too much on this number
            raise Faults([f"{own.origin}: {own.manual}"])
        return self.key_store.variant_key(own, self.replies, "full")


@contextmanager
def variant_keys(key_store: KeyStore, number: int, launcher: Launcher) -> Iterator[VariantKeys]:
    """What they take is kept on disk for the student's next attempt, and nothing in memory."""
    assignment, replies = key_store.assignment, key_store.variant_replies(number)
    opening: AbstractContextManager[VariantExercises]
    if assignment.teachers_run:
        opening = assignment.teachers_run.on_number(number, launcher, replies, assignment.code)
    else:
        opening = nullcontext(SuiteVariant(assignment.with_number(number)))
    with opening as exercises:
        keys = VariantKeys(exercises, key_store, replies)
        yield keys
    if not keys.has_failed:
        key_store.save(replies, MOST_BYTES)
