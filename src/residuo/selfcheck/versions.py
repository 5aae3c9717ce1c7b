"""Warning a student whose libraries differ from the grader's in a way that can change a result."""

from __future__ import annotations

import inspect
import platform
import re
import sys
from collections.abc import Mapping
from typing import Any

from ..messages.phrases import Wording

PYTHON = "Python"
LOOSER_F_STRINGS = (3, 12)  # from then on, students write f"{row["x"]}", which is an error before

_warned: set[str] = set()  # for as long as the kernel runs


def version_warning(
    graded_with: Mapping[str, tuple[str, str]], namespace: Mapping[str, Any], words: Wording
) -> str:
    """Of the mismatches not yet told. `graded_with` has each module's usual name and version."""
    own = _versions_in_use(namespace)
    mismatches = [
        module
        for module, (_, version) in graded_with.items()
        if module in own and module not in _warned and _matters(module, own[module], version)
    ]
    if not mismatches:
        return ""
    _warned.update(mismatches)
    return words.say(
        "selfcheck-other-versions",
        yours=", ".join(f"{graded_with[module][0]} {own[module]}" for module in mismatches),
        ours=", ".join(" ".join(graded_with[module]) for module in mismatches),
    )


def _versions_in_use(namespace: Mapping[str, Any]) -> dict[str, str]:
    """Of Python, and of each library from which the notebook has imported something."""
    versions = {PYTHON: platform.python_version()}
    for value in list(namespace.values()):
        if inspect.ismodule(value):
            origin = value.__name__
        elif inspect.isclass(value) or inspect.isfunction(value):
            origin = value.__module__
        else:
            continue
        library = str(origin).partition(".")[0]
        if version := getattr(sys.modules.get(library), "__version__", None):
            versions[library] = str(version)
    return versions


def _matters(module: str, own: str, graded: str) -> bool:
    if module == PYTHON:
        return _numbers(graded) < LOOSER_F_STRINGS <= _numbers(own)
    return _numbers(own)[:1] != _numbers(graded)[:1]


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))
