"""The Python in which notebooks run: Residuo's own, or another one that a course names."""

import json
import logging
import os
import platform
import shlex
import site
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.machinery import PathFinder
from importlib.metadata import Distribution, distributions
from pathlib import Path

from ..errors import UsageError
from ..messages.staff import translate

OLDEST_PYTHON = (3, 11)
REQUIRED = "IPython", "matplotlib", "numpy", "pandas", "requests", "scipy"  # by a worker itself
INTERPRETERS = "bin/python", "Scripts/python.exe", "python.exe"  # within an environment's folder
DESCRIBE = """
import json, platform, site
user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
print(json.dumps([platform.python_version(), site.getsitepackages() + user]))
"""
# The libraries that are installed under another name than they are imported by.
LIBRARY_NAMES = {
    "IPython": "ipython",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dotenv": "python-dotenv",
    "imblearn": "imbalanced-learn",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}


@dataclass(frozen=True)
class Environment:
    """An interpreter and its libraries, which are looked up and never imported."""

    python: str
    python_version: str
    folders: tuple[str, ...]  # in which its libraries are installed

    def has(self, module: str) -> bool:
        """Whether some library provides that top-level module."""
        return PathFinder.find_spec(module, list(self.folders)) is not None

    def version(self, library: str) -> str:
        """Empty if it is not installed."""
        found = next(iter(distributions(name=library, path=list(self.folders))), None)
        return found.version if found else ""

    def libraries_of(self, module: str) -> list[str]:
        """Those that provide it. Listing them all is slow, so that is done only if one does."""
        return self._providers.get(module, []) if self.has(module) else []

    def listing(self) -> list[str]:
        """The name and version of everything that is installed now."""
        return sorted(each.name for folder in self.folders for each in Path(folder).glob("*-info"))

    def install_command(self, modules: Iterable[str]) -> str:
        """What a teacher types to have those modules here. uv makes environments without pip."""
        names = [LIBRARY_NAMES.get(module, module) for module in modules]
        if self.has("pip"):
            words = [self.python, "-m", "pip", "install", *names]
        else:
            words = ["uv", "pip", "install", "--python", self.python, *names]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def require_libraries(self) -> None:
        """Stops unless it has those without which no notebook can be run."""
        if missing := [module for module in REQUIRED if not self.has(module)]:
            command = self.install_command(missing)
            raise UsageError(translate("python.lacks", names=", ".join(missing), command=command))

    @cached_property
    def _providers(self) -> dict[str, list[str]]:
        providers: dict[str, list[str]] = {}
        for library in distributions(path=list(self.folders)):
            for module in _modules_of(library):
                providers.setdefault(module, []).append(library.name)
        return providers


OWN = Environment(
    python=sys.executable,
    python_version=platform.python_version(),
    folders=(*site.getsitepackages(), site.getusersitepackages()),
)


@cache
def environment_at(place: str) -> Environment:
    """The one with that folder or interpreter. Raises `UsageError` if notebooks cannot use it."""
    # A link is not followed, since a virtual environment's interpreter is a link out of it.
    candidates = [Path(place), *(Path(place, name) for name in INTERPRETERS)]
    python = next((str(path) for path in candidates if path.is_file()), place)
    try:
        with_no_variables = [python, "-E", "-c", DESCRIBE]
        done = subprocess.run(
            with_no_variables, cwd=Path(python).parent, capture_output=True, check=True, timeout=60
        )
        version, folders = json.loads(done.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError, TypeError) as error:
        logging.getLogger("residuo").info("%s does not run as Python: %s", python, error)
        raise UsageError(translate("python.not_found", path=place)) from error
    if tuple(map(int, version.split(".")[:2])) < OLDEST_PYTHON:
        oldest = ".".join(map(str, OLDEST_PYTHON))
        raise UsageError(translate("python.too_old", version=version, oldest=oldest))
    return Environment(python=python, python_version=version, folders=tuple(folders))


def _modules_of(library: Distribution) -> set[str]:
    declared = (library.read_text("top_level.txt") or "").split()
    return set(declared) or {file.parts[0].partition(".")[0] for file in library.files or ()}
