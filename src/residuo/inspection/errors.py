"""An exception as plain data, with the student's line and the library that raised it."""

from __future__ import annotations

import linecache
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

from ..protocol.encoding import as_text
from ..protocol.records import Raised


def described(error: BaseException, is_own: Callable[[FrameType], bool]) -> Raised:
    """`is_own` tells the frames of the student's code from those of libraries."""
    line = inside = library = text = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if is_own(frame):
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            inside, library = frame.f_code.co_name, ""
        elif inside and not library:
            library = str(frame.f_globals.get("__name__")).partition(".")[0]
    with suppress(BaseException):
        text = str(error)
    if isinstance(error, SyntaxError):
        text, line = error.msg, (error.text or "").strip()
    return Raised(
        kind=type(error).__name__[:60],
        text=as_text(text, 500),
        line=as_text(line, 200),
        inside=inside[:80],
        library=library[:40],
    )
