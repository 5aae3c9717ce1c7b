"""The term in memory, kept in step with the store and the course's files while commands run.

It never takes the course's lock: it reads, and it appends facts. One thread uses it at a time.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from sqlalchemy.exc import SQLAlchemyError

from ..course.folder import CONFIG, Course
from ..errors import UsageError
from ..store.database import PEOPLE, Store
from ..store.policy import Policy
from ..store.schedule import remember_first_zone
from ..term import ROSTER, Term
from .grade_cache import GradeCache


class CourseState:
    """The running site's term. Entering it takes the site's one lock, so keep that brief."""

    def __init__(self, folder: Path, course: Course, store: Store) -> None:
        self.folder, self.term = folder, Term(course, store)
        self.faults: dict[str, str] = {}  # why a file is not in force; its last good version is
        self.unsettled: dict[str, float] = {}  # by assignment: when the mirror last fell behind
        self.version = 0  # it grows with each change to the settings or the people
        self._lock, self._depth = threading.RLock(), 0
        self._grade_caches: dict[str, GradeCache] = {}
        self._read: dict[str, object] = {}
        remember_first_zone(store, course)

    def __enter__(self) -> Self:
        self._lock.acquire()
        self._depth += 1
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        """No write stays open, where it would keep commands waiting or fail the next request."""
        try:
            self._depth -= 1
            if not self._depth and (
                isinstance(error, SQLAlchemyError) or self.term.store.is_writing
            ):
                self._start_again()
        finally:
            self._lock.release()

    def _start_again(self) -> None:
        """From what was committed. Other threads may still read the facts that they hold."""
        self.term.store.session.expunge_all()
        self.term.store.session.rollback()
        self.term.forget_records()
        self._grade_caches.clear()
        self.version += 1

    def refresh(self) -> None:
        term = self.term
        with self._file(CONFIG, _content(self.folder / CONFIG)) as changed:
            if changed:
                course = Course.open(self.folder)
                Policy.read(course, "")
                course.remember_settings()
                term.course = course
        people = _content(term.course.root / ROSTER), term.store.recall(PEOPLE)
        with self._file(ROSTER, people) as changed:
            if changed:
                term.roster = term.gather_people()
                term.accommodations = term.store.accommodations()

    @contextmanager
    def _file(self, name: str, version: object) -> Iterator[bool]:
        try:
            yield name in self.faults or version != self._read.get(name, ())
            if version != self._read.get(name, version):
                self.version += 1
                self.unsettled |= dict.fromkeys(self._grade_caches, time.monotonic())
            self._read[name] = version
            self.faults.pop(name, None)
        except UsageError as error:
            self.faults[name] = str(error)

    def grade_cache(self, name: str) -> GradeCache:
        if name not in self._grade_caches:
            self._grade_caches[name] = GradeCache(self.term, name)
        self._grade_caches[name].records.refresh()
        if self.term.course.settings.slip_days:  # by which one assignment bears on another
            self.term.refresh_records()
        return self._grade_caches[name]

    def grade_caches(self) -> list[GradeCache]:
        return [self.grade_cache(name) for name in self.term.course.every_assignment]

    @contextmanager
    def writing(self, name: str) -> Iterator[GradeCache]:
        """What is checked inside still holds when the facts are committed, all or none."""
        store, records = self.term.store, self.grade_cache(name).records
        store.reserve()
        known = None
        try:
            self.term.remarks.clear()
            self.refresh()
            records.refresh()
            known = len(records.news)
            yield self._grade_caches[name]
            store.commit()
            self.unsettled[name] = time.monotonic()
        except BaseException as error:
            if known == len(records.news) and not isinstance(error, SQLAlchemyError):
                store.commit()  # of nothing, which spares us reading every fact again
            else:
                self._start_again()
            raise


def _content(file: Path) -> bytes | None:
    with suppress(OSError):
        return file.read_bytes()
    return None
