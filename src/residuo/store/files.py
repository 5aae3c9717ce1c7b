"""The submitted files, each kept under its SHA-256 and checked whenever it is kept or read."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..atomic import write_atomically
from ..contents import Content, digest_of, read_content
from ..course.folder import Course
from ..errors import UsageError
from ..messages.staff import translate
from .facts import Attempt


class DamagedFile(UsageError):
    """A file of an attempt is damaged or missing in the store, and there is no good copy."""

    def __init__(self, attempt: Attempt, file: str) -> None:
        who, name = attempt.owner, attempt.assignment
        super().__init__(translate("stored.damaged", file=file, who=who, name=name))
        self.file = file


class StoredFiles:
    """The store's folder of files. It hands out none that does not match its digest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def keep(self, content: Content) -> str:
        """Stores the content, or mends the stored copy of it, and returns its digest."""
        digest = digest_of(content).hex()
        if not self.find(digest):
            write_atomically(self._path(digest), content, durable=True)
        return digest

    def find(self, digest: str) -> Path | None:
        """The file with that digest; None if it is damaged or missing."""
        path = self._path(digest)
        return path if _digest_of(path) == digest else None

    def size(self, digest: str) -> int:
        """The room that it takes, which is none if it is missing."""
        with suppress(OSError):
            return self._path(digest).stat().st_size
        return 0

    def of_attempt(self, course: Course, attempt: Attempt, name: str) -> Path:
        """One file of an attempt, mended from a good copy if need be. Raises `DamagedFile`."""
        digest = attempt.files[name]
        if not (path := self.find(digest)):
            logging.getLogger("residuo").warning(
                translate("store.lost_file", file=self._path(digest))
            )
            for copy in _possible_copies(course, attempt, name):
                if _digest_of(copy) == digest and self.keep(copy.read_bytes()) == digest:
                    return self._path(digest)
            raise DamagedFile(attempt, name)
        return path

    def all_of_attempt(self, course: Course, attempt: Attempt) -> dict[str, Path]:
        return {name: self.of_attempt(course, attempt, name) for name in attempt.files}

    def _path(self, digest: str) -> Path:
        return self.folder.joinpath(digest[:2], digest)


def _possible_copies(course: Course, attempt: Attempt, name: str) -> Iterator[Path]:
    """Where a file of that name is: in its owner's folder, or in one that was set aside."""
    yield course.work("submitted", attempt.owner, attempt.assignment) / name
    for folder in (course.root / "results" / "replaced" / attempt.assignment).glob("*"):
        yield folder / name


def _digest_of(path: Path) -> str | None:
    """None if there is no such file, or it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            return digest_of(read_content(path)).hex()
    return None
