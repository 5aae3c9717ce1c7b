"""Which of the submitted files is the student's copy of each notebook."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from ...course.classic.source import SourceCell
from ...text.names import is_notebook
from ..reading import Unreadable, read_cells
from .merge import MergedCell, merge

Copy = list[MergedCell] | Unreadable | None  # None if it was not submitted
MAX_LISTED = 10  # names of files in a message


def find_copies(
    notebooks: Mapping[str, Sequence[SourceCell]], files: Mapping[str, bytes]
) -> dict[str, Copy]:
    """The file of that name or, if that is missing or untouched, the one that holds its cells."""
    submitted = [file for file in files if is_notebook(PurePosixPath(file))]
    if not submitted:
        raise Unreadable("none", files=_listed(list(files)) or "—")
    renamed = [file for file in submitted if file.removesuffix(".ipynb") not in notebooks]
    unclaimed = set(renamed)
    copies: dict[str, Copy] = {}
    for name, originals in notebooks.items():
        content = files.get(f"{name}.ipynb")
        named = None if content is None else _read(originals, content)
        candidates = {file: _read(originals, files[file]) for file in renamed}
        is_only_notebook = len(submitted) == len(notebooks) == 1
        if not is_only_notebook:
            candidates = {file: copy for file, copy in candidates.items() if _has_most_cells(copy)}
        unclaimed -= candidates.keys()
        copies[name] = _choose(named, candidates, files)
    # Any file that is left may be the missing one, which only a person can tell.
    doubt = Unreadable("none", files=_listed(sorted(unclaimed))) if unclaimed else None
    return {name: copy or doubt for name, copy in copies.items()}


def _choose(named: Copy, candidates: Mapping[str, Copy], files: Mapping[str, bytes]) -> Copy:
    """Between the file that has the notebook's name and others that have its cells."""
    if _is_worked_on(named) or not candidates:
        return named
    worked_on = [file for file, copy in candidates.items() if _is_worked_on(copy)]
    if len({files[file] for file in worked_on}) > 1:
        return Unreadable("several", files=_listed(worked_on))
    if worked_on:
        return candidates[worked_on[0]]
    return next(iter(candidates.values())) if named is None else named


def _read(originals: Sequence[SourceCell], content: bytes) -> Copy:
    try:
        return merge(originals, read_cells(content))
    except Unreadable as cause:
        return cause


def _has_most_cells(copy: Copy) -> bool:
    if not isinstance(copy, list):
        return False
    tracked = [cell for cell in copy if cell.original]
    missing = [cell for cell in tracked if cell.restored]
    return len(missing) < len(tracked) / 2


def _is_worked_on(copy: Copy) -> bool:
    """A file that cannot be read may well have been."""
    if isinstance(copy, list):
        return any(cell.own for cell in copy)
    return copy is not None


def _listed(files: Sequence[str]) -> str:
    return ", ".join(files[:MAX_LISTED])
