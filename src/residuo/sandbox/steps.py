"""The request and the statement that a worker has reached, in a file that outlives it.

A message for each statement would wake the grader every time, which only needs it after an ending.
"""

import mmap
import os
import struct
from collections.abc import Callable
from functools import partial
from pathlib import Path

PLACE = struct.Struct("Bi")
SIZE = PLACE.size


def step_file(scratch: Path) -> Path:
    return scratch.with_suffix(".step")


def step_writer(scratch: Path) -> Callable[[int, int], None]:
    """Made before confinement, since the file is outside the worker's folder."""
    with step_file(scratch).open("r+b") as file:
        os.close(spare := os.dup(file.fileno()))
        shared = mmap.mmap(file.fileno(), SIZE)
    if os.name == "posix":  # mmap has kept that handle, which would reach outside the folder
        with Path(os.devnull).open("rb") as nowhere:
            os.dup2(nowhere.fileno(), spare)

    return partial(PLACE.pack_into, shared, 0)


def last_step(scratch: Path) -> tuple[int, int]:
    with step_file(scratch).open("rb") as file:
        return PLACE.unpack(file.read(SIZE))
