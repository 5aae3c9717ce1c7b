"""What the course remembers of the LMS, as JSON files with a format version."""

from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from ..atomic import write_atomically
from ..course.folder import Course
from ..errors import UsageError

T = TypeVar("T")


class _File(BaseModel, Generic[T]):
    format: Literal[1]
    items: list[T]


def lms_folder(course: Course) -> Path:
    return course.root / "results" / "lms"


def load_items(path: Path, kind: type[T]) -> list[T]:
    if not path.exists():
        return []
    try:
        return _File[kind].model_validate_json(path.read_bytes()).items  # type: ignore[valid-type]
    except ValidationError as error:
        raise UsageError(
            f"{path} is damaged or comes from a newer Residuo. Restore it, or upgrade Residuo."
        ) from error


def save_items(path: Path, items: list[T]) -> None:
    write_atomically(path, _File(format=1, items=items).model_dump_json(indent=1))
