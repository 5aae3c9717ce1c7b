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

DENIED = """
    subprocess.Popen os.system os.fork os.forkpty os.exec os.posix_spawn os.spawn
    socket.getaddrinfo socket.gethostbyname
"""
SYSTEM = ("/usr/", "/lib", "/etc/", "/dev/", "/proc/", "/sys/")  # libraries probe these


def note_refusals(notes: set[str]) -> None:
    own = os.environ["HOME"], os.environ["MPLCONFIGDIR"], str(Path(__file__).parents[2])
    usual = (*own, *SYSTEM, sys.prefix, sys.base_prefix, *filter(None, sys.path))
    tests = dict.fromkeys(DENIED.split(), lambda *_: True) | {
        "socket.__new__": lambda _, family, *__: family != socket.AF_UNIX,
        "open": lambda path, *_: (
            isinstance(path, str | Path) and not os.path.abspath(path).startswith(usual)  # noqa: PTH100
        ),
        "import": lambda name, *_: (
            _importer(sys._getframe(2)).startswith("<cell")
            and (top := name.partition(".")[0]) not in sys.modules
            and not find_spec(top)
        ),
    }

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event in tests and tests[event](*details):
            notes.add("refused")

    sys.addaudithook(hook)


def _importer(frame: FrameType) -> str:
    """From Python 3.15, the event comes from inside the import machinery."""
    while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame.f_code.co_filename
