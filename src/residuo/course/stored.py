"""Keeping what the teacher's code gave, so that it need not run again.

The files are a cache. One that is missing, damaged or out of date is simply made again.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable
from functools import cache
from math import inf
from pathlib import Path

from ..atomic import write_atomically
from ..contents import Content, digest_of
from ..sandbox.environment import OWN, Environment

ENGINE = Path(__file__).resolve().parents[1]
# The code that a reply depends on.
RUNNING = "authoring", "compare", "course", "inspection", "protocol", "sandbox", "text"

logger = logging.getLogger("residuo")


class StoredReplies:
    """One file of encoded replies, by question. With no path, they last only in memory.

    `version` is the digest of all else that they depend on. The file's first line is a checksum of
    that and of the rest, so one test finds both a stale file and a damaged one.
    """

    def __init__(self, path: Path | None, version: str) -> None:
        self.path = path
        self.version = version
        self.known = self._read()
        self.used: dict[str, list[str]] = {}

    def get(self, question: object, ask: Callable[[], list[str]]) -> list[str]:
        """`question` is told from others by its `repr`. `ask` is called if it is a new one."""
        key = digest([repr(question).encode()])
        if key not in self.used:
            self.used[key] = self.known[key] if key in self.known else ask()
        return self.used[key]

    @property
    def has_news(self) -> bool:
        return not self.used.keys() <= self.known.keys()

    def save(self, most_bytes: float = inf) -> None:
        """If anything was new. Replies that were not asked for are dropped."""
        if not self.path or not self.has_news:
            return
        places: dict[str, int] = {}  # a table comes again with each cell that names it
        replies = {
            key: [places.setdefault(text, len(places)) for text in texts]
            for key, texts in self.used.items()
        }
        body = json.dumps([list(places), replies]).encode()
        if len(body) > most_bytes:
            return
        try:
            write_atomically(self.path, self._checksum(body) + b"\n" + body)
        except OSError as error:  # a course that cannot be written to is only slower
            logger.info("Could not store %s: %s", self.path, error)

    def _read(self) -> dict[str, list[str]]:
        try:
            content = self.path.read_bytes() if self.path else b""
        except OSError:
            return {}
        checksum, _, body = content.partition(b"\n")
        if checksum != self._checksum(body):
            return {}
        texts, replies = json.loads(body)
        return {key: [texts[place] for place in places] for key, places in replies.items()}

    def _checksum(self, body: bytes) -> bytes:
        return digest([self.version.encode(), body]).encode()


def stored_in(root: Path, assignment: str) -> Path:
    """The folder of one assignment's files, in the course at `root`."""
    return root / ".residuo" / "keys" / assignment


def digest(parts: Iterable[Content]) -> str:
    return hashlib.sha256(b"".join(map(digest_of, parts))).hexdigest()


def environment_digest(environment: Environment) -> str:
    """Of the engine, of Python and of every installed library, since course code may import any.

    Notebooks run in that environment, and graders in Residuo's own.
    """
    installed = [(each.python_version, each.listing()) for each in (OWN, environment)]
    return digest([_engine_digest().encode(), repr(installed).encode()])


@cache
def _engine_digest() -> str:
    files = sorted(file for folder in RUNNING for file in (ENGINE / folder).rglob("*.py"))
    return digest(file.read_bytes() for file in files)
