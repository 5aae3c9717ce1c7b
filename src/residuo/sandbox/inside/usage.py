"""A worker's own look at what it is using."""

import sys
import threading
from collections.abc import Callable
from pathlib import Path

from ..limits import Ended, Usage, measure


def usage_check(scratch: Path, memory_mb: int) -> Callable[[], None]:
    """A function that raises `Ended` if a limit has been passed since now."""

    def usage() -> Usage:
        return measure(_peak_memory(), threading.active_count(), scratch)

    def check() -> None:
        if limit := usage().beyond(start, memory_mb):
            raise Ended(limit)

    start = usage()
    return check


def _peak_memory() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
