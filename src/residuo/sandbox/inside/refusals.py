"""Noticing that a notebook asks for what confinement denies, even if it hides the error.

A classic assignment was written for an ordinary kernel, so points lost after this wait for review.
"""

import os
import socket
import sys
from importlib.util import find_spec
from pathlib import Path
from types import FrameType
from typing import Any

DENIED = {
    "os.exec",
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
    "os.spawn",
    "os.system",
    "socket.getaddrinfo",
    "socket.gethostbyname",
    "subprocess.Popen",
}
SYSTEM = ("/usr/", "/lib", "/etc/", "/dev/", "/proc/", "/sys/")  # libraries probe these


def note_refusals(notes: set[str]) -> None:
    """From now on, adds "refused" to the notes at each such request."""
    own = os.environ["HOME"], os.environ["MPLCONFIGDIR"], str(Path(__file__).parents[2])
    usual_folders = (*own, *SYSTEM, sys.prefix, sys.base_prefix, *filter(None, sys.path))

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            is_refused = _is_outside(details[0], usual_folders)
        elif event == "import":
            is_refused = _importer(sys._getframe(1)).startswith("<cell") and _is_missing(details[0])
        elif event == "socket.__new__":
            is_refused = details[1] != socket.AF_UNIX
        else:
            is_refused = event in DENIED
        if is_refused:
            notes.add("refused")

    sys.addaudithook(audit)


def _is_outside(file: Any, folders: tuple[str, ...]) -> bool:
    return isinstance(file, str | Path) and not os.path.abspath(file).startswith(folders)  # noqa: PTH100


def _is_missing(module: str) -> bool:
    package = module.partition(".")[0]
    return package not in sys.modules and not find_spec(package)


def _importer(frame: FrameType) -> str:
    """The file that asks for a module. From Python 3.15, importlib's own frames come first."""
    while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame.f_code.co_filename
