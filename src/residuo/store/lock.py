"""One command at a time in a course. The site only appends facts, which needs no lock."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ..course.folder import Course
from ..messages.staff import translate


def lock_of(course: Course, name: str) -> FileLock:
    """The system frees a lock when its holder ends, however it ends."""
    return FileLock(course.root / ".residuo" / name)


@contextmanager
def locked(course: Course) -> Iterator[None]:
    lock = lock_of(course, "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(translate("store.busy"), file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def queue_lock(course: Course, assignment: str) -> FileLock:
    """A command holds it while it grades, so that the site does not grade the same work."""
    return lock_of(course, f"{assignment}.queue")


def is_held(lock: FileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True
