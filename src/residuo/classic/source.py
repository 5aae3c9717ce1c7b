"""Reading a classic assignment from source/ and release/."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import UsageError
from .merge import Part

STUBS = {"code": "# YOUR CODE HERE\nraise NotImplementedError()", "markdown": "YOUR ANSWER HERE"}


def read_parts(source: Path, release: Path) -> list[Part]:
    document = _read(source)
    metadata = document.get("metadata", {})
    language = metadata.get("kernelspec", {}).get("language") or metadata.get(
        "language_info", {}
    ).get("name")
    if language and language.lower() != "python":
        raise UsageError(f"{source} is for a kernel of {language}, and Residuo runs only Python.")
    stubs = {part.id: part.source for part in _parts(_read(release))} if release.is_file() else {}
    parts: list[Part] = []
    for part in _parts(document):
        if any(other.id == part.id for other in parts):
            raise UsageError(f"{source} has two cells with the id {part.id!r}.")
        if part.is_test and "AUTOTEST" in part.source:
            raise UsageError(
                f"{source} uses AUTOTEST, which Residuo does not expand. Use nbgrader."
            )
        stub = stubs.get(part.id, STUBS.get(part.kind, ""))
        parts.append(
            Part(part.id, part.cell_id, part.kind, stub, part.marks) if part.is_answer else part
        )
    return parts


def read_texts(source: Path) -> set[str]:
    return {"".join(cell["source"]).strip() for cell in _read(source).get("cells", [])}


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise UsageError(f"{path} is not a notebook that can be read: {error}") from error


def _parts(document: dict[str, Any]) -> Iterator[Part]:
    for cell in document.get("cells", []):
        marks = cell.get("metadata", {}).get("nbgrader", {})
        if marks.get("grade_id") and any(map(marks.get, ("grade", "solution", "locked", "task"))):
            yield Part(
                marks["grade_id"], cell.get("id"), cell["cell_type"], "".join(cell["source"]), marks
            )
