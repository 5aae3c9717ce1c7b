"""The term's policies on the site. Eva has 6 of the quiz's 10 points, and Flo has no work."""

import shutil

import pytest

from residuo.errors import UsageError
from tests.classic import homework
from tests.quiz import edit, final, quiz_course
from tests.web.site import QUIZ, Refused

DUE_A_DAY_EARLIER = 'c.Residuo.due = {"quiz": "2026-03-14 23:59"}'


def row(page, name):
    return page(f"tbody tr:-soup-contains('{name}')")


def test_an_exam_and_its_sections_dates_are_set_on_the_site(graded, open_site):
    graded.enrol("id,name,section\neva,Simulated Eva,B\nflo,Simulated Flo,C\n")
    graded.configure("c.Residuo.assignments = {'quiz': {'sections': {'b': {}}}}")
    page = open_site(graded).teacher.get(QUIZ)
    for typed, error in [
        ({"minutes": "0"}, "Time limit, in minutes: “0” is not"),
        ({"due:c": "soon"}, "Due date, section C: 'soon' is not a date"),
        ({"opens:c": "2026-03-16T09:00"}, "Due date: it cannot be earlier than “Opens, section C”"),
    ]:
        with pytest.raises(Refused, match=error):
            page.submit("/dates", **typed)
    typed = {"due:b": "2026-03-14T10:00", "due:c": "2099-01-01T10:00"}
    page = page.submit("/dates", minutes="90", feedback="none", **typed)
    assert page("#tasks li") == "quiz: the grade of Simulated Eva moves from 6/10 to 4.8/10."
    own = graded.course.settings.of("quiz")
    assert (own.minutes, own.feedback, list(own.sections)) == (90, "none", ["C", "b"])
    assert "not due" in row(page.visitor.get("/term"), "Flo")

    assert not page("[name=per_student]")
    offer = "<!-- if per-student -->\nYour own data.\n<!-- end if -->\n## Why"
    edit(graded.course, "assignments/quiz.md", "## Why", offer)
    page = page.visitor.get(QUIZ).submit("/dates", per_student="yes")
    assert page("[name=per_student] [selected]") == "Different for each student"
    assert graded.course.settings.of("quiz").per_student


def test_the_terms_grade_is_set_on_the_site_and_a_student_sees_what_is_published(graded, open_site):
    graded.configure(DUE_A_DAY_EARLIER)
    homework.add_assignment(graded.course, homework.doubling())
    homework.submit(graded.course, "eva", {"double": homework.RIGHT})
    shutil.copytree(graded.course.stage("source") / "ps", graded.course.stage("release") / "ps")
    graded("grade", "ps")
    site = open_site(graded)
    me, eva = site.teacher, site.invite("eva", "student")
    assert [h2.text for h2 in me.get("/").soup.select("main h2")] == ["Quiz", "ps"]
    assert row(me.get("/term"), "Eva").endswith("7.4 / 12 61.67")
    with pytest.raises(Refused, match="Weight of ps: “-1” is not a number"):
        me.get("/term").submit("/settings", **{"weight:ps": "-1"})

    page = me.get("/term").submit(
        "/settings", scale="10", slip_days="3", **{"weight:quiz": "0,375"}
    )
    assert "Eva moves from 5.4/10 to 6/10" in page("#tasks")
    assert "until you give a weight to ps" in page("#term-settings[open]")
    assert row(page, "Eva").endswith("1 2 8 / 12 –")
    page = page.submit("/settings", **{"weight:ps": "0.125"})
    assert row(page, "Eva").endswith("8 / 12 7") and row(page, "Ana").endswith("0 so far")

    own = eva.get("/").follow("My term so far")
    assert "– / 10" in own("#grade") and "6" not in own()
    assert "2 / 3" in own("#slip-days") and "Quiz1 slip day" in own("#slip-days")
    me.post(f"{QUIZ}/publish")
    me.get("/term").submit("/settings", drop_lowest="1")
    own = eva.get("/my-term")
    assert "6 / 10" in own("#grade") and "ps Not published yet · weight 0.125" in own()
    me.post("/assignments/ps/publish")
    own = eva.get("/my-term")
    assert "10 / 10" in own("#grade") and "Quiz Dropped" in own()


@pytest.mark.slow
def test_an_extension_is_listed_and_taken_back_with_its_extra_attempt(graded, open_site):
    graded.configure(DUE_A_DAY_EARLIER, "c.Residuo.assignments = {'quiz': {'attempts': 1}}")
    assert "from 5.4/10 to 6/10" in graded("extend", "quiz", "eva", "2026-03-20").out
    assert "from 6/10 to 5.4/10" in graded("extend", "quiz", "eva", "--undo").out
    assert graded.in_nbgrader()["eva"] == 5.4
    assert "has no extension" in graded.refused("extend", "quiz", "eva", "--undo")
    graded.configure("c.Residuo.slip_days = 1")
    assert "1 day late, 1 slip day" in " ".join(graded("history", "quiz", "eva").out.split())

    site = open_site(graded)
    flo = site.invite("flo", "student")
    flo.hand_in(final(graded.course))
    site.teacher.post(f"{QUIZ}/student/extend?student=flo", when="2099-01-01T10:00")
    page = site.teacher.get(f"{QUIZ}/students")
    assert "January 1, 2099" in row(page, "Flo") and "(1 slip day)" in row(page, "Eva")
    page = page.submit("/take-back", student="flo")
    assert "2099" not in page() and "Flo moves from 6/10 to 0/10" in page("#tasks")
    with pytest.raises(Refused, match="used the one attempt"):
        flo.hand_in(final(graded.course, mean="def mean(v): pass"))


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("slipdays = 3", "There is no setting called slipdays. Did you mean slip_days?"),
        ("assignments = {'quiz': {'minute': 3}}", "called minute. Did you mean minutes?"),
        ("assignments = {'quiz': {'due': ''}}", "Did you mean c.Residuo.due['quiz']?"),
        ("sections = {}", "Did you mean c.Residuo.assignments[NAME]['sections']?"),
        ("assignments = {'quiz': {'sections': {'B': {'x': 1}}}}", "are: opens, due, closes."),
    ],
)
def test_an_unknown_setting_is_named_with_the_one_that_may_be_meant(tmp_path, setting, said):
    with pytest.raises(UsageError) as refusal:
        quiz_course(tmp_path, f"c.Residuo.{setting}")
    assert said in str(refusal.value)
