"""Tagging a draft's given cell as different for each student, and taking that back."""

from collections.abc import Mapping
from typing import Any

from ...course.code import parsed
from ...course.per_student import TAG, fault_in_tag
from ...course.solved.written_cells import rewritten, source_of


def whole_numbers_in(source: str) -> list[str]:
    """The names to which a code cell gives a whole number that could differ for each student."""
    names = sorted(parsed(source).binds)
    return [name for name in names if not fault_in_tag(with_tag_for(name, source))]


def with_tag_for(name: str, source: str) -> str:
    """With no name, it is the source without its tag."""
    untagged = TAG.sub("", source)
    return f"# per-student: {name}\n{untagged}" if name else untagged


def with_per_student(document: Mapping[str, Any], number: int, name: str) -> dict[str, Any]:
    """The notebook in which the cell with that number, from 1, is tagged for this name."""
    cells = list(document["cells"])
    cell = cells[number - 1]
    cells[number - 1] = rewritten(cell, with_tag_for(name, source_of(cell)))
    return {**document, "cells": cells}
