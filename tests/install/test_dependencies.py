"""pyproject.toml declares what is imported, and no version that CI does not try."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.courses import REPOSITORY

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PRODUCT = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["cluster"]]
DEVELOPMENT = PROJECT["optional-dependencies"]["dev"]
OURS = {"residuo", "graders", "reference", "datasets", "tests", "benchmarks"}
ONLY_IN_COLAB = {"google"}
READ_BY_ZONEINFO = {"tzdata"}
RUN_AS_COMMANDS = {"hatchling", "import-linter", "mypy", "pytest-xdist", "ruff"}
BY_NAME = {"playwright", "plotly", "polars", "sympy"}  # through `importorskip`

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="two libraries are for Linux only")


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def imported(*folders):
    modules = set()
    for file in (file for folder in folders for file in (REPOSITORY / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Import(aliases):
                    modules |= {alias.name.partition(".")[0] for alias in aliases}
                case ast.ImportFrom(module, _, 0):
                    modules.add(module.partition(".")[0])
    providers = packages_distributions()
    foreign = modules - sys.stdlib_module_names - OURS - ONLY_IN_COLAB
    return names(name for module in foreign for name in providers.get(module, [module]))


def test_the_product_declares_what_it_imports():
    assert names(PRODUCT) == imported("src", "graders", "reference", "datasets") | READ_BY_ZONEINFO


def test_the_tests_declare_what_else_they_import():
    needed = imported("tests", "benchmarks") - names(PRODUCT)
    assert names(DEVELOPMENT) == needed | RUN_AS_COMMANDS | BY_NAME


def test_each_lower_bound_is_the_version_that_ci_tries():
    """If it fails, run `make pins`, and raise any bound that cannot be installed."""
    lowest = map(Requirement, (REPOSITORY / ".ci/lowest.txt").read_text().splitlines())
    tried = {
        (pin.name, Version(each.version))
        for pin in lowest
        for each in pin.specifier
        if not pin.marker or pin.marker.evaluate({"python_full_version": "3.11.9"})
    }
    declared = {
        (wanted.name, Version(each.version))
        for wanted in map(Requirement, PRODUCT)
        for each in wanted.specifier
        if each.operator == ">="
    }
    assert {name for name, _ in declared} == names(PRODUCT)
    assert declared - tried == set()


def test_ci_tries_the_oldest_python_and_a_later_one():
    allowed = [*SpecifierSet(PROJECT["requires-python"]).filter(f"3.{n}" for n in range(100))]
    tried = re.findall(r"python=(3\.\d+)", (REPOSITORY / ".ci/versions").read_text())
    assert allowed[0] in tried and len(set(tried) & set(allowed)) > 1
