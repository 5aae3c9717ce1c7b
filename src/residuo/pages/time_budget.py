"""How long one page may spend on formatting text that anyone could have written, and where.

A formula takes a few milliseconds, and some Markdown takes time that grows with the square of its
length, so a limit on size alone would not do. The clock is the thread's own processor time, which
does not depend on how busy the machine is.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

PAGE_SECONDS = 1.0
LOCAL_SECONDS = 0.03  # of those, in this process, if another can do the rest


class OutOfTime(Exception):
    """Ends a formatter that has passed its deadline."""


class Deadline:
    """The moment by which a formatter must be done. It calls `check` as it goes."""

    def __init__(self, seconds: float) -> None:
        self._end = time.thread_time() + seconds

    def check(self) -> None:
        if time.thread_time() > self._end:
            raise OutOfTime


class Formatted(NamedTuple):
    html: str | None  # none if the time ran out
    seconds: float


Formatter = Callable[[str, Deadline], str]
FormatWithin = Callable[[Formatter, str, float], Formatted]


def format_within(formatter: Formatter, text: str, seconds: float) -> Formatted:
    """Runs a formatter in this thread, for about that many seconds at most."""
    start = time.thread_time()
    try:
        html = formatter(text, Deadline(seconds))
    except OutOfTime:
        html = None
    return Formatted(html=html, seconds=time.thread_time() - start)


class TimeBudget:
    """The time that a page has left for formatting.

    Python runs one thread at a time, so long work here would slow every other request. The site
    therefore gives `elsewhere`, which runs `format_within` in another process.
    """

    def __init__(self, elsewhere: FormatWithin | None = None) -> None:
        self._elsewhere = elsewhere
        self._local_seconds = LOCAL_SECONDS if elsewhere else PAGE_SECONDS
        self._spent = 0.0

    def format(self, formatter: Formatter, text: str) -> str | None:
        """The text as HTML, or None if the page has no time left for it."""
        html = self._run(format_within, formatter, text, self._local_seconds)
        if html is None and self._elsewhere:
            html = self._run(self._elsewhere, formatter, text, PAGE_SECONDS)
        return html

    def _run(self, run: FormatWithin, formatter: Formatter, text: str, limit: float) -> str | None:
        if self._spent >= limit:
            return None
        formatted = run(formatter, text, limit - self._spent)
        self._spent += formatted.seconds
        return formatted.html


_page_budget: ContextVar[TimeBudget | None] = ContextVar("page_budget", default=None)


@contextmanager
def shared_budget(elsewhere: FormatWithin | None = None) -> Iterator[None]:
    """Makes all the formatting inside draw on one budget."""
    token = _page_budget.set(TimeBudget(elsewhere))
    try:
        yield
    finally:
        _page_budget.reset(token)


def current_budget() -> TimeBudget:
    """The budget of the page that is being filled. A text outside any page has its own."""
    return _page_budget.get() or TimeBudget()
