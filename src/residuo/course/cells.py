"""Notebooks and their cells as plain data, in nbgrader's format."""

import json
from collections.abc import Mapping
from typing import Any

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def wrapped(cells: list[dict[str, Any]]) -> dict[str, Any]:
    """The notebook that has these cells."""
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def cell(
    kind: str, source: str, id: str, points: float | None = None, solution: bool = False
) -> dict[str, Any]:
    """nbgrader tracks it if it has `points`, or if it is a `solution`: a cell to answer in."""
    made: dict[str, Any] = {"cell_type": kind, "id": id, "metadata": {}, "source": source}
    if kind == "code":
        made |= {"execution_count": None, "outputs": []}
    if solution or points is not None:
        made["metadata"]["nbgrader"] = {
            "grade": points is not None,
            "solution": solution,
            "locked": not solution,
            "task": False,
            "schema_version": 3,
            "grade_id": id,
        }
    if points is not None:
        made["metadata"]["nbgrader"]["points"] = points
    return made


def as_bytes(notebook: Mapping[str, Any]) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"


def is_tracked(made: Mapping[str, Any]) -> bool:
    """Whether it is an answer's cell or a grade's."""
    return "nbgrader" in made["metadata"]
