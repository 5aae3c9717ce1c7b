"""Capturing what a student's code prints."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

MAX_OUTPUT = 10_000  # characters of one cell


class Output(io.StringIO):
    """Keeps the start of what is written."""

    cut = False
    complained = False  # on stderr

    def write(self, text: str) -> int:
        room = max(MAX_OUTPUT - self.tell(), 0)
        self.cut |= len(text) > room
        super().write(text[:room])
        return len(text)

    def close(self) -> None:
        """A student who closes `sys.stdout` closes nothing."""


class Complaints(Output):
    """Stderr, which goes to the same text."""

    def __init__(self, output: Output) -> None:
        super().__init__()
        self.output = output

    def write(self, text: str) -> int:
        self.output.complained |= bool(text)
        return self.output.write(text)


@contextmanager
def captured() -> Iterator[Output]:
    with redirect_stdout(Output()) as output, redirect_stderr(Complaints(output)):
        yield output
