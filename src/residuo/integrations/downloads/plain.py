"""Whose each file is in a plain folder or zip, where a file or a folder is named after each."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from ...messages.staff import translate
from ...store.people import Identity, Person
from ...text.names import is_notebook
from ..submitted import TIMESTAMP
from .claims import HANDED_IN, Claim, Expected, nobodys
from .files import File, Skipped


def plain_claims(
    files: Sequence[File], wrapper: tuple[str, ...], expected: Expected
) -> Iterator[Claim | Skipped]:
    level = _students_level(files, wrapper, expected)
    inside = [file for file in files if file.path.parts[:level] == wrapper[:level]]
    paths = {file: PurePosixPath(*file.path.parts[level:]) for file in inside}
    owners = {_owner(path) for path in paths.values() if HANDED_IN.fullmatch(path.name)}
    # In a copy of nbgrader's `submitted`, the other folders of a student are other assignments.
    by_assignment = any(path.parent.parts[1:2] == (expected.assignment,) for path in paths.values())
    for file in files:
        path = paths.get(file)
        if path is None:
            yield nobodys(file, translate("skipped.stray"))
            continue
        owner, within = _owner(path), path.parts[1:] or path.parts
        folder = within[0] if len(within) > 1 else None
        if len(path.parts) == 1 and owner not in owners and not expected.knows(owner):
            yield Skipped(file.label, translate("skipped.nobodys"))
        elif folder in expected.other_assignments and (by_assignment or not file.nested):
            yield Skipped(
                file.label, translate("skipped.belongs_to", name=folder), not by_assignment
            )
        else:
            own = PurePosixPath(*within[folder == expected.assignment :])
            # A time inside a student's own zip would be the student's word.
            dated = str(own) == TIMESTAMP and not file.nested
            yield Claim(Person(owner, (Identity("id", "", owner),)), file, own, is_timestamp=dated)


def _owner(path: PurePosixPath) -> str:
    if len(path.parts) > 1:
        return path.parts[0]
    return re.sub(r"(?i)\.ipynb$", "", path.stem)


def _students_level(files: Sequence[File], wrapper: tuple[str, ...], expected: Expected) -> int:
    """With only one student in the source, the innermost of the wrapping folders are theirs."""
    depth = len(wrapper)
    for level, folder in enumerate(wrapper):
        if expected.knows(folder):
            return level
    inside = [PurePosixPath(*file.path.parts[depth:]) for file in files]
    work = [path for path in inside if is_notebook(path)] or inside
    names = {name.casefold() for name in (f"{expected.assignment}.ipynb", *expected.notebooks)}
    loose = [path for path in work if len(path.parts) == 1]
    owners = {_owner(path) for path in inside if HANDED_IN.fullmatch(path.name)}
    if not wrapper or not loose or any(expected.knows(_owner(path)) for path in loose):
        return depth
    level = depth - 1 - (depth > 1 and wrapper[-1] == expected.assignment)
    generic = wrapper[level] in (expected.assignment, expected.source_name)
    alone = len(owners) <= 1 and not generic
    return level if alone or any(path.name.casefold() in names for path in loose) else depth
