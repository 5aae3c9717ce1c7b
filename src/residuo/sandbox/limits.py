"""The limits that both sides know.

A worker checks them after each statement, which puts the blame on the right one. The trusted side
enforces them, a little higher, on a worker that does not.
"""

import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

MAX_THREADS = 64
MAX_DISK_BYTES = 300_000_000
MAX_FILES = 2_000


class Limit(StrEnum):
    """Why a worker ended. The values stand in `Raised.kind`, where no class name can be these."""

    TIME = "limit-time"
    BUDGET = "limit-budget"
    MEMORY = "limit-memory"
    DISK = "limit-disk"
    THREADS = "limit-threads"
    CRASH = "limit-crash"


class Ended(Exception):
    """A worker passed a limit or broke down, and has to be replaced."""

    def __init__(self, limit: Limit) -> None:
        self.limit = limit


@dataclass(frozen=True)
class Usage:
    """What a worker is using at one moment."""

    memory: int
    threads: int
    stored: int  # bytes in the scratch folder
    files: int

    def beyond(self, start: "Usage", memory_mb: int, slack: float = 1) -> Limit | None:
        if self.memory - start.memory > slack * memory_mb * 2**20:
            return Limit.MEMORY
        if self.threads - start.threads > slack * MAX_THREADS:
            return Limit.THREADS
        too_many = self.files - start.files > slack * MAX_FILES
        too_large = self.stored - start.stored > slack * MAX_DISK_BYTES
        return Limit.DISK if too_many or too_large else None


def measure(memory: int, threads: int, scratch: Path) -> Usage:
    stored = files = 0
    folders = [str(scratch)]
    try:
        for folder in folders:
            with os.scandir(folder) as entries:
                for entry in entries:
                    files += 1
                    stored += entry.stat().st_size  # so a shared file may be written anew
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    if files > 10 * MAX_FILES:
                        return Usage(memory, threads, stored, files)
    except FileNotFoundError:
        pass
    except OSError:  # a folder made unreadable, or nested too deep to name, could hide anything
        files = 10 * MAX_FILES
    return Usage(memory, threads, stored, files)


def links_in(scratch: Path) -> list[Path]:
    """The links to shared files that a worker was given. A confined one cannot make any."""
    links = []
    for folder, folders, files in os.walk(scratch):
        paths = (Path(folder, name) for name in (*folders, *files))
        links += [path for path in paths if path.is_symlink()]
    return links
