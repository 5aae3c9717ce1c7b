"""Which of the files handed in is the student's copy of each notebook."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from ...course.classic.source import Part
from ...text.names import is_notebook
from ..reading import Unreadable, read_cells
from .merge import Merged, merge

Copy = list[Merged] | Unreadable | None  # None if it was not handed in


def find_copies(
    notebooks: Mapping[str, Sequence[Part]], files: Mapping[str, bytes]
) -> dict[str, Copy]:
    """The file of that name or, if that is missing or untouched, the one that holds its cells."""
    handed = [file for file in files if is_notebook(PurePosixPath(file))]
    if not handed:
        raise Unreadable("none", files=_listed(list(files)) or "—")
    spare = [file for file in handed if file.removesuffix(".ipynb") not in notebooks]
    unclaimed = set(spare)
    copies: dict[str, Copy] = {}
    for name, parts in notebooks.items():
        named = files.get(f"{name}.ipynb")
        copy = copies[name] = None if named is None else _read(parts, named)
        others = {file: _read(parts, files[file]) for file in spare}
        likely = [file for file in spare if _holds_most(others[file])]
        likely = likely or (spare if len(handed) == len(notebooks) == 1 else [])
        unclaimed -= set(likely)
        worked = [file for file in likely if _worked_on(others[file])]
        if _worked_on(copy) or not likely:
            continue
        if len({files[file] for file in worked}) > 1:
            copies[name] = Unreadable("several", files=_listed(worked))
        elif worked or copy is None:
            copies[name] = others[(worked or likely)[0]]
    # Any file that is left may be the missing one, which only a person can tell.
    doubt = Unreadable("none", files=_listed(sorted(unclaimed))) if unclaimed else None
    return {name: copy or doubt for name, copy in copies.items()}


def _read(parts: Sequence[Part], content: bytes) -> Copy:
    try:
        return merge(parts, read_cells(content))
    except Unreadable as cause:
        return cause


def _holds_most(copy: Copy) -> bool:
    restored = [cell.restored for cell in copy if cell.part] if isinstance(copy, list) else []
    return 2 * sum(restored) < len(restored)


def _worked_on(copy: Copy) -> bool:
    return any(cell.own for cell in copy) if isinstance(copy, list) else copy is not None


def _listed(files: Sequence[str]) -> str:
    return ", ".join(files[:10])
