import pytest

from residuo.cli import run
from residuo.course.assignment import load_assignment
from residuo.course.bundled import assignments_in, read_files, shipped, with_needs
from residuo.course.folder import Course
from residuo.course.scaffold import make_course
from tests.lifecycle.bundle import files
from tests.teacher import Teacher


def test_an_assignment_brings_what_it_uses_and_no_more(ours, tmp_path):
    assert run(["init", str(tmp_path / "new"), "-a", "spread"]) == 0
    taken = read_files(tmp_path / "new")
    assert list(taken) == [
        "assignments/spread.md",
        "datasets/samples.py",
        "graders/spread/ranges.py",
        "reference/spread.py",
    ]
    assert read_files(tmp_path / "new/.bundled") == taken


def test_imports_are_followed_however_they_are_written():
    code = b"from . import (\n  b as c,\n)\nimport os, reference.d\ndef f(:\n  from ..e import g"
    used = {"graders/a/b.py": b"open('t.json')", "datasets/t.json": b"", "graders/e.py": b""}
    used |= {"graders/a/a.py": code, "reference/d.py": b"", "reference/__init__.py": b""}
    assert with_needs(used | {"reference/z.py": b""}, ["graders/a/a.py"]) == used.keys()


def test_the_whole_course_has_every_bundled_file(shared_course):
    assert files(shared_course) == shipped()


@pytest.mark.slow
@pytest.mark.parametrize("name", assignments_in(shipped()))
def test_each_bundled_assignment_stands_alone(name, tmp_path):
    course = make_course(tmp_path, "en", names=[name])
    assert course.assignments == [name]
    assert load_assignment(course, name).exercises


@pytest.mark.parametrize(
    ("options", "said"), [(["-a", "quizz"], "quiz, spread"), (["-a", "quiz", "--empty"], "both")]
)
def test_a_wrong_choice_makes_nothing(ours, tmp_path, capsys, options, said):
    assert run(["init", str(tmp_path / "new"), *options]) == 2
    assert said in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_an_empty_course_takes_every_command_and_has_a_site(tmp_path, launcher, capsys, open_site):
    assert run(["init", str(tmp_path / "Física 1"), "--empty", "--lang", "en"]) == 0
    assert "residuo new NAME" in capsys.readouterr().out
    her = Teacher(Course.open(tmp_path / "Física 1"), launcher)
    assert (files(her), her.course.course_id) == ({}, "física-1")
    her.enrol("id,name\ns1,Simulated One\n")
    for command in "verify", "release", "roster", "upgrade", "backup ../b.zip", "next-term ../n":
        assert "newer files" not in her(*command.split()).err
    assert "no assignment 'cars'" in her.refused("grade", "cars")
    assert files(her) == {}
    site = open_site(her)
    assert "drop a notebook that you have solved" in site.teacher.get("/")()
    assert site.invite("s1", "student").get("/").status == 200
    for link in site.teacher.get("/").soup.select("nav a"):
        assert site.teacher.get(link["href"]).status == 200
