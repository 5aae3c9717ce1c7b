"""Digests of all that a result depends on. None of them loads a grader or a scientific library."""

import hashlib
import platform
import re
import site
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import packages_distributions, version
from pathlib import Path

from ..course.classic.settings import cell_timeout, student_files
from ..course.classic.source import read_notebooks, read_support
from ..course.folder import Course, Settings
from ..text.names import is_litter, module_of

ENGINE = Path(__file__).resolve().parents[1]
JUDGING = ("authoring", "compare", "course", "inspection", "judge", "protocol", "sandbox", "text")
# What every notebook runs on, by module, whether or not it imports them.
BASE = {name: name for name in ("matplotlib", "numpy", "pandas", "patsy", "scipy", "seaborn")}
BASE |= {"IPython": "ipython", "sklearn": "scikit-learn", "statsmodels": "statsmodels"}
IMPORT = re.compile(r"\bfrom +(\w+)[\w.]* +import\b|\bimport +([\w., ]+)")

_distributions = cache(packages_distributions)


def files_digest(files: Mapping[str, bytes]) -> str:
    listed = sorted((name, hashlib.sha256(content).digest()) for name, content in files.items())
    return hashlib.sha256(repr(listed).encode()).hexdigest()[:32]


def grader_digest(course: Course, name: str, inputs: Iterable[str]) -> str:
    """Of the course's own files and settings. `inputs` are those that a suite was last seen to use.

    A suite can come to use another file only by a change in one of those, or in its own folder.
    """
    # As the file has them: a --timeout lasts one run, and leaves its results current.
    course = Course(course.root, Settings(**course.config.Residuo), course.config)
    settings, facts = course.settings, list[object]()
    if name in course.assignments:
        suite = (course.root / "graders" / module_of(name)).rglob("*")
        own = [path for file in suite if not is_litter(path := file.relative_to(course.root))]
        paths = (course.root / path for path in [*inputs, *map(str, own), course.statement(name)])
        files = {
            file.relative_to(course.root).as_posix(): file.read_bytes()
            for file in paths
            if file.is_file()
        }
        facts += settings.language, settings.seed, settings.timeout
        facts += filter(
            None, (sorted(settings.of(name).points.items()), sorted(settings.of(name).drop))
        )
    else:
        files = read_support(course, name)
        facts += read_notebooks(course, name), student_files(course, name), cell_timeout(course)
    return files_digest(files | {"": repr((facts, settings.memory_mb)).encode()})


@cache
def judging_digest() -> str:
    """Of the code that judges and the libraries that compute. A cluster must agree on these."""
    code = [file for folder in JUDGING for file in (ENGINE / folder).rglob("*.py")]
    files = {file.relative_to(ENGINE).as_posix(): file.read_bytes() for file in code}
    return files_digest(files | {name: version(name).encode() for name in BASE.values()})


def engine_digest(imports: Iterable[str]) -> str:
    """Of those, of Python, and of the other libraries that a result asked for."""
    others = sorted(set(imports) - BASE.keys() - sys.stdlib_module_names - {"residuo"})
    installed = [(name, found) for name in others if (found := _installed(name))]
    return files_digest({judging_digest(): repr([platform.python_version(), installed]).encode()})


def imported_by(code: Iterable[str]) -> set[str]:
    """By the look of it, since the code need not parse. A name too many does no harm."""
    lists = (one or several for text in code for one, several in IMPORT.findall(text))
    return {name for listed in lists for name in re.findall(r"(?:^|,) *(\w{1,60})", listed)}


@cache
def _installed(module: str) -> str:
    if not PathFinder.find_spec(module, [*site.getsitepackages(), site.getusersitepackages()]):
        return ""
    return repr(sorted(map(version, _distributions().get(module, ()))))
