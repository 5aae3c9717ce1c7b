"""One writer at a time in a course."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ..course.folder import Course


@contextmanager
def locked(course: Course) -> Iterator[None]:
    """The system frees the lock when its holder ends, however it ends."""
    lock = FileLock(course.root / ".residuo" / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another run is using this course; waiting for it to finish.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
