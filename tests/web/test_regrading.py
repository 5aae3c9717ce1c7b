"""The site grades the assignment as it was last released or regraded, not as it is on disk."""

import shutil

from tests.quiz import edit
from tests.web.site import QUIZ, upload

GRADER = "graders/quiz.py"


def grades(week):
    with week.site.service.course_state as state:
        return [each.grade for each in state.grade_cache("quiz").student_grades]


def test_an_edit_on_disk_moves_no_grade_until_it_is_previewed_and_asked_for(week):
    teacher = week.site.teacher
    week.ana.hand_in(week.wrong)
    teacher.post(f"{QUIZ}/publish")
    edit(week.course, GRADER, "credit=0.25", "credit=0.5")
    week.bea.hand_in(week.wrong)
    teacher.post(f"{QUIZ}/handins", files=upload("cai.ipynb", week.wrong))
    before = grades(week)
    assert before[0] == before[2] == 3

    assert "regrade it first" in teacher.post(f"{QUIZ}/release")() and grades(week) == before
    page = teacher.get(QUIZ)
    assert "The assignment has changed" in page("#regrade")
    preview = page.submit("/regrade")
    assert "Ana S (ana) 3/10 4/10 variance: 1/4 → 2/4" in " ".join(
        cell.get_text() for cell in preview.soup.select("#regrade tbody tr > *")
    )
    assert "The grades are published" in preview("#regrade") and grades(week) == before

    version = preview.soup.select_one("[name=version]")["value"]
    edit(week.course, GRADER, "credit=0.5", "credit=0.75")
    assert "changed again since the preview" in preview.submit("/regrade", version=version)()
    assert grades(week) == before
    edit(week.course, GRADER, "credit=0.75", "credit=0.5")
    assert not preview.submit("/regrade", version=version)("#regrade")
    assert grades(week)[0] == grades(week)[2] == 4


def test_students_are_graded_while_the_files_on_disk_are_broken_or_gone(week):
    edit(week.course, GRADER, "credit=0.25", "credit=(")
    week.ana.hand_in(week.wrong)
    assert "graders/quiz.py:" in week.site.teacher.get(QUIZ).submit("/regrade")("#tasks")
    for folder in "graders", "reference", "datasets", ".residuo/snapshots":
        shutil.rmtree(week.course.root / folder)
    week.bea.hand_in(week.right)
    assert grades(week) == [3, 6, None]


def test_a_version_that_does_not_verify_is_refused(week):
    edit(week.course, GRADER, "return v.var()", "return v.var(ddof=1)")
    page = week.site.teacher.get(QUIZ).submit("/regrade")
    assert "does not pass its checks" in page("#tasks")
    assert not page.soup.select("[name=version]")


def test_a_withdrawal_is_undone_from_the_list_of_students(week):
    week.ana.hand_in(week.wrong)
    week.site.teacher.post(f"{QUIZ}/student/withdraw", owner="ana")
    assert grades(week) == [None, None, None]
    assert "has withdrawn your submission" in week.ana.get("/work/quiz")()
    week.site.teacher.get(f"{QUIZ}/students").submit("/withdraw", undo="")
    assert grades(week) == [3, None, None]


def test_a_regrade_with_other_data_releases_that_data(week):
    week.ana.hand_in(week.right)
    edit(week.course, "datasets/sample.csv", "2", "3")
    preview = week.site.teacher.get(QUIZ).submit("/regrade")
    preview.submit("/regrade", version=preview.soup.select_one("[name=version]")["value"])
    assert "3" in (week.course.stage("release") / "quiz" / "sample.csv").read_text()
    assert grades(week) == [6, None, None]
