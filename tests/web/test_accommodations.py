from zipfile import ZipFile

import pytest

from residuo.course.folder import Course
from tests.teacher import Teacher
from tests.web.site import Refused

DUE_A_DAY_EARLIER = 'c.Residuo.due = {"quiz": "2026-03-14 23:59"}'


def test_the_command_gives_changes_and_takes_back_an_accommodation(graded):
    graded.configure(DUE_A_DAY_EARLIER)
    said = graded("accommodate", "Simulated Eva", "--days", 2, status=0).out
    assert "quiz: the grade of Simulated Eva moves from 5.4/10 to 6/10." in said
    assert graded.in_nbgrader()["eva"] == 6 and "5.4" not in graded.page("eva").split("<body")[1]
    said = graded("accommodate", "eva", "--time", "1,5", status=0).out
    assert "No grade changes." in said and "1.5 times" in said and "2 more days" in said
    for wrong in ["--time", "0.5"], ["--time", "nan"], ["--days", "1.5"], ["--days", "1", "--undo"]:
        assert wrong[0] in graded.refused("accommodate", "eva", *wrong)

    graded("backup", graded.home / "copy.zip")
    ZipFile(graded.home / "copy.zip").extractall(graded.home / "restored")
    restored = Teacher(Course.open(graded.home / "restored"), graded.launcher)
    assert "2 more days" in restored("accommodate", "eva").out

    said = graded("accommodate", "eva", "--undo", status=0).out
    assert "from 6/10 to 5.4/10" in said and "has no accommodation" in said
    assert graded.in_nbgrader()["eva"] == 5.4 and "5.4" in graded.page("eva").split("<body")[1]


def test_a_teacher_gives_one_on_the_site_and_only_its_student_sees_a_change(graded, open_site):
    graded.configure(DUE_A_DAY_EARLIER)
    site, form = open_site(graded), "/people/accommodations"
    with pytest.raises(Refused, match="time factor is a number from 1 to 10"):
        site.teacher.post(form, person="eva", time="150", days="1")
    page = site.teacher.post(form, person="eva", time="1,25", days="2")
    assert "from 5.4/10 to 6/10" in page("#tasks") and "Eva × 1.25 2" in page("tbody")
    assert "March 16" in site.invite("eva", "student").get("/")()
    assert "March 14" in site.invite("ana", "student").get("/")()
    page = page.submit(form, undo="")
    assert "from 6/10 to 5.4/10" in page("#tasks") and "Nobody has one" in page()
