"""Results on disk: `results/<assignment>/<student>.jsonl`.

The first line is the format version, the second the result, the third the notebook as it ran. That
last one holds the figures, so it is read only for a feedback page.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from ..atomic import write_atomically
from ..course.folder import Course
from ..errors import UsageError
from ..results import Cell, Result

FORMAT = 1
_RESULT, _CELLS = TypeAdapter(Result), TypeAdapter(tuple[Cell, ...])


def save_result(course: Course, result: Result) -> None:
    lines = [
        json.dumps({"format": FORMAT}).encode(),
        _RESULT.dump_json(result, exclude={"cells"}),
        _CELLS.dump_json(result.cells),
    ]
    write_atomically(_file(course, result.assignment, result.student), b"\n".join(lines) + b"\n")


def load_result(
    course: Course, assignment: str, student: str, cells: bool = False
) -> Result | None:
    """None if there is none that can be read; grading then makes it again."""
    path = _file(course, assignment, student)
    try:
        with path.open("rb") as file:
            if json.loads(file.readline())["format"] > FORMAT:
                raise UsageError(f"{path} was written by a newer Residuo. Upgrade to read it.")
            result = _RESULT.validate_json(file.readline())
            return replace(result, cells=_CELLS.validate_json(file.readline())) if cells else result
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None


def load_results(course: Course, assignment: str, students: Iterable[str]) -> dict[str, Result]:
    results = {student: load_result(course, assignment, student) for student in students}
    return {student: result for student, result in results.items() if result}


def _file(course: Course, assignment: str, student: str) -> Path:
    return course.root / "results" / assignment / f"{student}.jsonl"
