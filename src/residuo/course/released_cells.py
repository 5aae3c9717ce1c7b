"""How the notebook that students get differs from the grader's.

The grader's has the teacher's number, and always has the self-check, so that leaving that out of a
release moves no grade.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from .folder import Course
from .per_student import asking_for_id, tagged_name, with_number
from .variant_numbers import salt_of

SELF_CHECK_FILE = "selfcheck.pyz"


def has_self_check(course: Course, name: str) -> bool:
    return course.settings.of(name).feedback != "none"


def released_notebook(course: Course, name: str, notebook: Mapping[str, Any]) -> dict[str, Any]:
    """With a place for an id instead of the teacher's number, and the self-check if it has one."""
    salt, language = salt_of(course.settings.seed, name), course.settings.language
    cells = []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and tagged_name(cell["source"]):
            cells.append(cell | {"source": asking_for_id(cell["source"], salt, language)})
        elif has_self_check(course, name) or not _runs_self_check(cell):
            cells.append(cell)
    return {**notebook, "cells": cells}


def without_own_number(source: str) -> str:
    """A cell's source, made the same for every student's number or id."""
    if tagged_name(source):
        with suppress(ValueError):  # the student has rewritten the line that gives the number
            return with_number(source, 0)
    return source


def _runs_self_check(cell: Mapping[str, Any]) -> bool:
    return cell["id"] == "self-check" or cell["source"].startswith(f'self_check("{cell["id"]}")')
