"""How long one page may spend on formatting text that anyone could have written.

A formula takes a few milliseconds, and some Markdown takes time that grows with the square of its
length, so a limit on size alone would not do. The clock is the thread's own processor time, which
does not depend on how busy the machine is.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

PAGE_SECONDS = 1.0


class OutOfTime(Exception):
    """The page has used up its time, so the rest of its text is shown as it was typed."""


class TimeBudget:
    """The time that a page has left for formatting."""

    def __init__(self) -> None:
        self._seconds_left = PAGE_SECONDS
        self._deadline = 0.0

    @contextmanager
    def spending(self) -> Iterator[None]:
        """Charges the work inside to the budget. Raises `OutOfTime` if nothing is left."""
        if self._seconds_left <= 0:
            raise OutOfTime
        self._deadline = time.thread_time() + self._seconds_left
        try:
            yield
        finally:
            self._seconds_left = self._deadline - time.thread_time()

    def check(self) -> None:
        """Ends long work inside `spending` once the time is up."""
        if time.thread_time() > self._deadline:
            raise OutOfTime


_page_budget: ContextVar[TimeBudget | None] = ContextVar("page_budget", default=None)


@contextmanager
def shared_budget() -> Iterator[None]:
    """Makes all the formatting inside draw on one budget."""
    token = _page_budget.set(TimeBudget())
    try:
        yield
    finally:
        _page_budget.reset(token)


def current_budget() -> TimeBudget:
    """The budget of the page that is being filled. A text outside any page has its own."""
    return _page_budget.get() or TimeBudget()
