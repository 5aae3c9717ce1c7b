"""The one place where a test sleeps: between two looks at something that gives no signal."""

import time


def until(condition):
    """Returns the first true value that it gives."""
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
