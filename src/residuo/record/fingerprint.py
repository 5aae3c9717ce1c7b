"""Digests of everything that a result depends on."""

import hashlib
import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

ENGINE = Path(__file__).resolve().parents[1]
JUDGING = ("authoring", "classic", "course", "judge", "messages", "run", "wire", "worker")


def files_digest(files: Mapping[str, bytes]) -> str:
    listed = sorted((name, hashlib.sha256(content).digest()) for name, content in files.items())
    return hashlib.sha256(repr(listed).encode()).hexdigest()[:32]


@cache
def engine_digest() -> str:
    """Of the code that judges, of Python, and of every library, since a notebook may use any."""
    code = [file for folder in JUDGING for file in (ENGINE / folder).glob("*.*") if file.is_file()]
    files = {file.relative_to(ENGINE).as_posix(): file.read_bytes() for file in code}
    # The folder's name holds the version; reading each package's metadata takes ten times longer.
    libraries = sorted({getattr(found, "_path", Path()).name for found in distributions()})
    return files_digest(files | {"libraries": repr([platform.python_version(), libraries]).encode()})
