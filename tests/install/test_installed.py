"""Residuo as an instructor installs it, far from this checkout."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from zipfile import ZipFile

import pytest

from residuo.course.folder import Course
from tests.courses import REPOSITORY, filled_notebook
from tests.install.first_day import prepare, start_course, visit
from tests.release.environments import linked_environment
from tests.simulated import write
from tests.web.served import served

pytestmark = pytest.mark.slow

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))
MISTAKE = {"correlation": "covariance"}
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]


def run(folder, *command):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(REPOSITORY, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder)
    [built] = folder.glob("*.whl")
    return built


def git_url(folder):
    """Of the files as they stand, committed or not."""
    listed = run(REPOSITORY, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listed.split("\0"):
        if (REPOSITORY / name).is_file():
            write(folder / name, (REPOSITORY / name).read_bytes())
    author = ["-c", "user.name=Simulated", "-c", "user.email=simulated@example.edu"]
    for command in ["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]:
        run(folder, "git", *command)
    return f"git+{folder.as_uri()}"


def test_the_wheel_holds_one_package_with_the_course_inside(tmp_path):
    with ZipFile(wheel(tmp_path)) as built:
        names = {name for name in built.namelist() if ".dist-info/" not in name}
    assert {name.partition("/")[0] for name in names} == {"residuo"}
    assert {"residuo/bundled/nbgrader_config.py", "residuo/bundled/assignments/cars.md"} <= names
    assert "residuo/lifecycle/upgrade/releases.tar.xz" in names
    assert "residuo/course/starters/grader.txt" in names
    sources = run(REPOSITORY / "src", "git", "ls-files", "residuo").splitlines()
    assert {name for name in sources if (REPOSITORY / "src" / name).exists()} <= names


@pytest.fixture(scope="module", params=[wheel, git_url])
def python(request, tmp_path_factory):
    """Its environment has the declared dependencies only, so one that is missing shows here."""
    source, tmp_path = request.param, tmp_path_factory.mktemp("installed")
    libraries = [*PROJECT["project"]["dependencies"], "pip", "hatchling"]
    python = linked_environment(tmp_path / "environment", libraries)
    run(tmp_path, python, "-m", "pip", "install", *OFFLINE, source(tmp_path / "source"))
    shutil.rmtree(tmp_path / "source")
    imported = run(tmp_path, python, "-c", "import residuo; print(residuo.__file__)")
    assert imported.startswith(str(tmp_path / "environment"))
    return python


def test_it_starts_a_course_from_its_site_and_grades_a_submission(python, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    residuo, root = python.with_name("residuo"), tmp_path / "course"
    root.mkdir()
    with served(root, python=python) as server:
        start_course(server.link)
        token = prepare(root, lambda *arguments: run(root, residuo, *arguments))
        visit(root, server.link, token)


def test_it_grades_the_real_cars(python, real_cars, tmp_path):
    residuo, root = python.with_name("residuo"), tmp_path / "course"
    run(tmp_path, residuo, "init", root)
    assert "the real, published data" in run(root, residuo, "data", "cars", real_cars.resolve())
    run(root, residuo, "release", "cars")
    assert (root / "release/cars/cars.csv").read_bytes() == real_cars.read_bytes()
    course = Course.open(root)
    write(tmp_path / "work/ana.ipynb", filled_notebook(course, "cars"))
    write(tmp_path / "work/eva.ipynb", filled_notebook(course, "cars", MISTAKE))
    shutil.copy(root / "release/cars/cars.ipynb", tmp_path / "work/leo.ipynb")
    ana, eva, leo = json.loads(run(root, residuo, "grade", "cars", "../work", "--json"))
    assert {each["status"] for each in ana["exercises"]} == {"passed", "manual"}
    assert {e["id"]: e["mistake"] for e in eva["exercises"] if e["mistake"]} == MISTAKE
    assert ana["score"] > eva["score"] > leo["score"] == 0
