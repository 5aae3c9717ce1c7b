"""One assignment's facts, in memory, in the order in which they were recorded."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, TypeVar

from sqlalchemy import func, insert, select
from sqlalchemy.orm import undefer

from ..judge.results import Result
from .database import Store
from .facts import Attempt, Choice, Fact, Grader, Run, Timing, Transcript

F = TypeVar("F", bound=Fact)


class Ledger:
    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name, self._session = store, name, store.session
        self.attempts: dict[int, Attempt] = {}
        self.grader: Grader | None = None
        self._facts: dict[type[Fact], dict[object, list[Any]]] = defaultdict(dict)
        for kind in Fact.__subclasses__():
            query = select(kind).filter_by(assignment=name)
            query = (
                query.order_by(kind.id.desc()).limit(1)
                if kind is Grader
                else query.order_by(kind.id)
            )
            for fact in self._session.scalars(query):
                self._index(fact)
        # The results that standings need come in one query; earlier ones, if they are asked for.
        last = select(func.max(Run.id)).filter_by(assignment=name).group_by(Run.attempt)
        needed = Run.id.in_(last.where(Run.engine.is_not(None)))
        self._session.scalars(select(Run).where(needed).options(undefer(Run.result))).all()

    def _index(self, fact: Fact) -> None:
        self._facts[type(fact)].setdefault(fact.subject, []).append(fact)
        if isinstance(fact, Attempt):
            self.attempts[fact.id] = fact
        elif isinstance(fact, Grader):
            self.grader = fact

    def add(self, fact: F) -> F:
        fact.assignment = self.name
        self._session.add(fact)
        self._session.flush()
        self._index(fact)
        return fact

    def of(self, kind: type[F], *subjects: object) -> list[F]:
        found = (fact for subject in subjects for fact in self._facts[kind].get(subject, ()))
        return sorted(found, key=lambda fact: fact.id)

    def every(self, kind: type[F]) -> list[F]:
        return self.of(kind, *self._facts[kind])

    def counting(self, owner: str) -> Attempt | None:
        return next(iter(self.succession(owner)[-1:]), None)

    def succession(self, owner: str) -> list[Attempt]:
        """The attempts that have counted in turn since the owner's work was last withdrawn."""
        found: list[Attempt] = []
        for choice in self.of(Choice, owner):
            found = [*found, self.attempts[choice.attempt]] if choice.attempt else []
        return found

    @property
    def current(self) -> dict[str, Attempt]:
        """The attempt that counts, by owner."""
        found = {str(owner): self.counting(str(owner)) for owner in self._facts[Choice]}
        return {owner: attempt for owner, attempt in sorted(found.items()) if attempt}

    def note_timing(self, timing: Timing) -> None:
        """A source that repeats itself adds nothing, so what a person said since still stands."""
        said = [t for t in self.of(Timing, timing.attempt) if t.source is timing.source]
        if not said or (said[-1].at, said[-1].flag) != (timing.at, timing.flag):
            self.add(timing)

    def done(self, attempt: Attempt) -> Run | None:
        return next((run for run in self.of(Run, attempt.id)[::-1] if run.engine is not None), None)

    def queued(self, attempt: Attempt) -> Run | None:
        """One that was queued under another grader is void."""
        last = self.of(Run, attempt.id)[-1:]
        digest = self.grader and self.grader.digest
        return next((run for run in last if run.engine is None and run.grader == digest), None)

    def finish(self, run: Run, result: Result, engine: str) -> None:
        run.result, run.engine = replace(result, cells=()), engine
        keep = insert(Transcript).prefix_with("or replace")
        self._session.execute(keep.values(attempt=run.attempt, cells=result.cells))
        self._session.flush()
        self._session.expire(run, ["result"])  # so that it is shown as it will be read back

    def with_cells(self, attempt: Attempt, result: Result) -> Result:
        cells = self._session.scalar(select(Transcript.cells).filter_by(attempt=attempt.id))
        return replace(result, cells=cells or ())
