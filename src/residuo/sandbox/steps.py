"""The statement that a worker has reached, in a file that outlives it.

A message for each statement would wake the grader every time, which only needs it after an ending.
"""

import mmap
from collections.abc import Callable
from pathlib import Path

SIZE = 4


def step_file(scratch: Path) -> Path:
    return scratch.with_suffix(".step")


def step_writer(scratch: Path) -> Callable[[int], None]:
    """Made before confinement, since the file is outside the worker's folder."""
    with step_file(scratch).open("r+b") as file:
        shared = mmap.mmap(file.fileno(), SIZE)

    def write(step: int) -> None:
        shared[:] = step.to_bytes(SIZE, signed=True)

    return write


def last_step(scratch: Path) -> int:
    with step_file(scratch).open("rb") as file:
        return int.from_bytes(file.read(SIZE), signed=True)
