"""Telling a teacher how to install a library that her notebook lacks."""

import re

from ...messages.staff import translate
from ...sandbox.environment import Environment

# How Python says so, and how pandas does for the libraries that read its other formats.
MISSING = re.compile(
    r"(?:No module named|optional dependency|tried using:) '(\w+)[\w.]*'|Import (\w+)` failed"
)


def with_advice(error: str, environment: Environment) -> str:
    """The error of a cell, followed by the command that mends it if it is for want of a library."""
    found = MISSING.search(error)
    module = found and (found[1] or found[2])
    if not module or environment.has(module):
        return error
    advice = translate("python.install", command=environment.install_command([module]))
    return f"{error.rstrip('. ')}. {advice}"
