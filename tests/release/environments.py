"""Fresh Python environments that borrow this one's libraries, so that nothing is downloaded."""

import os
import shutil
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def linked_environment(folder, libraries):
    """The interpreter of an environment with only these libraries and what they require."""
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/*/site-packages")
    waiting, seen = [Requirement(library) for library in libraries], set()
    while waiting:
        wanted = waiting.pop()
        if (key := (canonicalize_name(wanted.name), frozenset(wanted.extras))) in seen:
            continue
        seen.add(key)
        found = distribution(wanted.name)
        for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                _borrow(found.locate_file(top), site / top)
        for needed in map(Requirement, found.requires or ()):
            extras = [{"extra": extra} for extra in ("", *wanted.extras)]
            if not needed.marker or any(map(needed.marker.evaluate, extras)):
                waiting.append(needed)
    return folder / "bin" / "python"


def _borrow(source, target):
    """By hard links, since a confined notebook cannot follow a symbolic one out of its Python."""
    if Path(source).is_dir():
        shutil.copytree(source, target, copy_function=_borrow)
        return
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)
