"""The demo's course, as its teacher, a student and an assistant find it."""

import csv
import re
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest

from residuo.cli import run
from residuo.course.bundled import assignments_in, shipped
from residuo.course.folder import Course
from residuo.lifecycle.demo.homework import HOMEWORK, write_homework
from residuo.lifecycle.demo.people import class_list
from residuo.lifecycle.demo.weeks import weeks
from residuo.messages import LANGUAGES
from tests.teacher import Teacher
from tests.web.site import Visitor


def test_the_term_has_every_assignment_and_two_are_still_open():
    term = weeks("Pacific/Auckland", ())
    assert sorted(week.name for week in term) == sorted([*assignments_in(shipped()), HOMEWORK])
    assert [week.name for week in term if week.due > datetime.now(UTC)] == ["glm", "classification"]


def test_assignments_that_are_named_are_over_and_have_the_whole_class():
    [week] = weeks("UTC", ["glm", "glm"])
    assert week.due < datetime.now(UTC) and week.share_submitted == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_student_has_a_name_of_their_own_that_says_simulated(language):
    names = {row["name"] for row in csv.DictReader(class_list(70, language).decode().splitlines())}
    assert len(names) == 70 and all("Simula" in name for name in names)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_teachers_notebook_has_no_tag(tmp_path, language):
    assert "exercise:" not in write_homework(tmp_path, language).read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "title"),
    [([], "Sueño y tiempo"), (["--lang", "en", "-a", "glm"], "Sleep and reaction")],
    ids=["the system's language", "English, after a bundled one"],
)
def test_its_links_show_published_grades(
    tmp_path, monkeypatch, capsys, launcher, open_site, options, title
):
    root = tmp_path / "demo"
    with monkeypatch.context() as system:
        system.setenv("LC_ALL", "es_MX.UTF-8")
        assert run(["demo", str(root), *options, "-a", HOMEWORK, "--students", "2"]) == 0
    site = open_site(Teacher(Course.open(root), launcher))
    tokens = re.findall(r"/join/(\w+)", capsys.readouterr().out)
    student, assistant = (Visitor(site, token) for token in tokens)
    home = student.get("/")
    assert title in home() and len(home.soup.select(".points")) == 1
    assert "Ana Simula" in assistant.get(f"/assignments/{HOMEWORK}/students")()
    assert assistant.get("/people").status == 403
    with ZipFile(root / "example/submissions.zip") as example:
        assert len(example.namelist()) == 2
