"""The cells that run the self-check, which a release leaves out if students get no feedback.

The grader always knows them, so that setting moves no grade.
"""

from collections.abc import Mapping
from typing import Any

from .folder import Course

SELF_CHECK_FILE = "selfcheck.pyz"


def has_self_check(course: Course, name: str) -> bool:
    return course.settings.of(name).feedback != "none"


def without_self_check(notebook: Mapping[str, Any]) -> dict[str, Any]:
    return {**notebook, "cells": [cell for cell in notebook["cells"] if not _runs_it(cell)]}


def _runs_it(cell: Mapping[str, Any]) -> bool:
    return cell["id"] == "self-check" or cell["source"].startswith(f'self_check("{cell["id"]}")')
