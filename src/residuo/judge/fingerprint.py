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

from ..contents import Content, digest_of, read_contents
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


def files_digest(files: Mapping[str, Content]) -> str:
    listed = sorted((name, digest_of(content)) for name, content in files.items())
    return hashlib.sha256(repr(listed).encode()).hexdigest()[:32]


def grader_digest(course: Course, name: str, inputs: Iterable[str]) -> str:
    """Of the course's own files and settings. `inputs` are those that a suite was last seen to use.

    A suite can come to use another file only by a change in one of those, or in its own folder.
    """
    # As the file has them: a --timeout lasts one run, and leaves its results current.
    settings = Settings(**course.config.Residuo)
    course = Course(course.root, settings, course.config)
    facts: list[object]
    files: Mapping[str, Content]
    if name in course.assignments:
        files = _suite_files(course, name, inputs)
        facts = [settings.language, settings.seed, settings.timeout]
        if points := settings.of(name).points:
            facts.append(sorted(points.items()))
        if dropped := settings.of(name).drop:
            facts.append(sorted(dropped))
    else:
        files = read_support(course, name)
        facts = [read_notebooks(course, name), student_files(course, name), cell_timeout(course)]
    return files_digest({**files, "": repr((facts, settings.memory_mb)).encode()})


def _suite_files(course: Course, name: str, inputs: Iterable[str]) -> dict[str, Content]:
    root = course.root
    files = [root / path for path in (*inputs, course.statement(name))]
    for file in (root / "graders" / module_of(name)).rglob("*"):
        if not is_litter(file.relative_to(root)):
            files.append(file)
    paths = {file.relative_to(root).as_posix(): file for file in files if file.is_file()}
    return read_contents(paths)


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
    """The top-level modules that the code seems to import. It need not parse."""
    modules = set()
    for text in code:
        for origin, listed in IMPORT.findall(text):
            modules.update(re.findall(r"(?:^|,) *(\w{1,60})", origin or listed))
    return modules


def library_versions(modules: Iterable[str]) -> dict[str, tuple[str, str]]:
    """For each of these modules that a library provides, that library's name and version."""
    found = {}
    for module in modules:
        libraries = [BASE[module]] if module in BASE else _libraries(module)
        if libraries:
            found[module] = min(libraries), version(min(libraries))
    return found


@cache
def _installed(module: str) -> str:
    if not _is_in_site_packages(module):
        return ""
    return repr(sorted(map(version, _libraries(module))))


def _libraries(module: str) -> list[str]:
    """Listing them all is slow, so it is not done for a module that no library can provide."""
    return _distributions().get(module, []) if _is_in_site_packages(module) else []


def _is_in_site_packages(module: str) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return PathFinder.find_spec(module, folders) is not None
