"""Digests of all that a result depends on. None of them loads a grader or a scientific library."""

import hashlib
import re
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..contents import Content, digest_of, read_contents
from ..course.classic.settings import cell_timeout, student_files
from ..course.classic.source import read_notebooks, read_support
from ..course.folder import Course, Settings
from ..sandbox.environment import OWN, Environment
from ..text.names import is_litter, module_of

ENGINE = Path(__file__).resolve().parents[1]
JUDGING = ("authoring", "compare", "course", "inspection", "judge", "protocol", "sandbox", "text")
# What every notebook runs on, by module, whether or not it imports them.
BASE = {name: name for name in ("matplotlib", "numpy", "pandas", "patsy", "scipy", "seaborn")}
BASE |= {"IPython": "ipython", "sklearn": "scikit-learn", "statsmodels": "statsmodels"}
IMPORT = re.compile(r"\bfrom +(\w+)[\w.]* +import\b|\bimport +([\w., ]+)")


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
        if settings.of(name).per_student:
            facts.append("per_student")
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


def engine_digest(course: Course, imports: Iterable[str]) -> str:
    """Of those, of Python, and of the other libraries that a result asked for.

    Notebooks run in the course's environment, and graders in Residuo's own.
    """
    modules = sorted({*BASE, *imports} - sys.stdlib_module_names - {"residuo"})
    facts = []
    for environment in OWN, course.environment:
        versions = [(name, found) for name in modules if (found := _installed(environment, name))]
        facts.append((environment.python_version, versions))
    return files_digest({judging_digest(): repr(facts).encode()})


def imported_by(code: Iterable[str]) -> set[str]:
    """The top-level modules that the code seems to import. It need not parse."""
    modules = set()
    for text in code:
        for origin, listed in IMPORT.findall(text):
            modules.update(re.findall(r"(?:^|,) *(\w{1,60})", origin or listed))
    return modules


def library_versions(
    environment: Environment, modules: Iterable[str]
) -> dict[str, tuple[str, str]]:
    """For each of these modules that a library there provides, that library's name and version."""
    found = {}
    for module in modules:
        if libraries := _libraries(environment, module):
            found[module] = min(libraries), environment.version(min(libraries))
    return found


@cache
def _installed(environment: Environment, module: str) -> str:
    return " ".join(sorted(map(environment.version, _libraries(environment, module))))


def _libraries(environment: Environment, module: str) -> list[str]:
    if module in BASE:
        return [BASE[module]] if environment.has(module) else []
    return environment.libraries_of(module)
