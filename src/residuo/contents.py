"""What a file holds: its bytes or, if it is too large to keep in memory, its place on disk."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import BinaryIO

MAX_IN_MEMORY = 10_000_000  # bytes, of all the files that are read together


@dataclass(frozen=True)
class FileOnDisk:
    """A file that is read only in pieces. Its digest stays as it was when first asked for."""

    path: Path

    @cached_property
    def digest(self) -> bytes:
        found = self.path.stat()
        stamp = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        return _digest_on_disk(self.path, stamp)


Content = bytes | FileOnDisk


def read_contents(paths: Mapping[str, Path]) -> dict[str, Content]:
    """Reads the smallest files into memory, and leaves the rest on disk."""
    contents: dict[str, Content] = {name: FileOnDisk(path) for name, path in paths.items()}
    room = MAX_IN_MEMORY
    for name in sorted(contents, key=lambda name: size_of(contents[name])):
        room -= size_of(contents[name])
        if room >= 0:
            contents[name] = paths[name].read_bytes()
    return contents


def read_content(path: Path) -> Content:
    return path.read_bytes() if path.stat().st_size <= MAX_IN_MEMORY else FileOnDisk(path)


def open_content(content: Content) -> BinaryIO:
    return io.BytesIO(content) if isinstance(content, bytes) else content.path.open("rb")


def size_of(content: Content) -> int:
    return len(content) if isinstance(content, bytes) else content.path.stat().st_size


def start_of(content: Content, size: int = MAX_IN_MEMORY) -> bytes:
    """Its first bytes, up to that many."""
    with open_content(content) as file:
        return file.read(size)


def digest_of(content: Content) -> bytes:
    """Its SHA-256."""
    return hashlib.sha256(content).digest() if isinstance(content, bytes) else content.digest


def holds(path: Path, content: Content) -> bool:
    """Whether there is a file at that path with just this content."""
    is_as_large = path.is_file() and path.stat().st_size == size_of(content)
    return is_as_large and digest_of(read_content(path)) == digest_of(content)


@lru_cache(maxsize=100_000)
def _digest_on_disk(path: Path, _stamp: tuple[int, ...]) -> bytes:
    """The stamp changes whenever the file does, so a process hashes each version only once."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
