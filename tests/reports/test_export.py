import re
from zipfile import ZipFile

import pytest

from residuo.course.folder import Course
from tests.classic import homework
from tests.pages.reading import text
from tests.quiz import BLANK, BY_N, ON_TIME, edit, final, quiz_course, submit
from tests.simulated import moodle, worksheet, write
from tests.teacher import Teacher

pytestmark = pytest.mark.slow

ROSTER = "id,name\nana,Ana Simulada\neva,Eva Ficticia\nleo,Leo Inventado\n"


@pytest.fixture
def term(teacher):
    """Of the quiz's 10 points and the set's 2: Ana 6 and 2, Eva 3 and 0, Leo 6 and nothing."""
    course = teacher.course
    teacher.enrol(ROSTER)
    homework.add_assignment(course, homework.doubling())
    for student, slip in ("ana", None), ("eva", BY_N), ("leo", None):
        submit(course, student, slip, at=ON_TIME, why=BLANK)
    for student, answer in ("ana", homework.RIGHT), ("eva", homework.WRONG):
        homework.submit(course, student, {"double": answer})
    for name in "quiz", "ps":
        teacher("grade", name, status=0)
    return lambda column: [row[column] for row in teacher.table().values()]


def test_the_page_the_export_and_the_worksheet_show_one_true_sum(teacher):
    edit(teacher.course, "graders/quiz.py", '"why", points=4', '"why", points=6')
    sheet = worksheet(teacher.course, (1, "Ana", "", "2026-03-18 10:00"), maximum="12,00")
    teacher.download({moodle("Ana", 1): final(teacher.course)}, "--times", sheet)
    assert "8.23 / 12" in teacher("score", "quiz", "ana", "why", "5.75").out
    assert "11.75 − 3.52 = 8.23" in re.sub(r"\s", " ", text(teacher.page("ana")))
    row = teacher.table("quiz")["ana"]
    assert (row["points"], row["late_penalty"], row["score"]) == ("11.75", "3.52", "8.23")
    assert teacher.fill(sheet)[0] == ["8,23"] and teacher.in_nbgrader() == {"ana": 8.23}


def test_the_exercises_shown_add_up_to_the_points_shown(teacher):
    edit(teacher.course, "graders/quiz.py", "credit=0.25", "credit=1/3")
    submit(teacher.course, "ana", BY_N, at=ON_TIME)
    teacher("grade", "quiz")
    teacher("score", "quiz", "ana", "why", "1.334")
    row = teacher.table("quiz")["ana"]
    assert [row[key] for key in ("variance", "mean", "why", "score")] == [
        "1.33",
        "2",
        "1.33",
        "4.66",
    ]


def test_the_screen_and_the_export_give_one_status(teacher):
    teacher.enrol(ROSTER)
    submit(teacher.course, "ana", at=ON_TIME)
    submit(teacher.course, "eva")
    shown = {id: item["status"] for id, item in teacher("grade", "quiz", "--json").items.items()}
    exported = {id: row["status"] for id, row in teacher.table("quiz").items()}
    assert shown == {"ana": "graded", "eva": "needs_review"}
    assert exported == shown | {"leo": "not_submitted"}


@pytest.mark.parametrize("name", ["mine.csv", "mine.xlsx", "mine.zip"])
def test_only_a_file_that_we_exported_is_replaced(teacher, term, name):
    file = write(teacher.home / name, "the teacher's own")
    assert "--force" in teacher.refused("export", "quiz", "-o", file)
    assert file.read_text() == "the teacher's own"
    teacher("export", "quiz", "-o", file, "--force")
    teacher("score", "quiz", "ana", "why", "1")
    teacher("export", "quiz", "-o", file)
    write(file, file.read_bytes() + b"a note of hers")
    teacher.refused("export", "quiz", "-o", file)


def test_by_default_the_term_is_a_sum_of_points(term):
    assert (term("total"), term("not_submitted")) == (["8", "3", "6"], ["", "", "ps"])


@pytest.mark.parametrize(
    ("settings", "grades"),
    [
        (["scale = 10"], ["6.67", "2.5", "5"]),
        (["assignments = {'quiz': {'weight': 1}, 'ps': {'weight': 3}}"], ["90", "7.5", "15"]),
        (["assignments = {'quiz': {'weight': 1}, 'ps': {'weight': 0}}"], ["60", "30", "60"]),
        (["drop_lowest = 1", "scale = 10"], ["10", "3", "6"]),
        (["drop_lowest = 5"], ["100", "30", "60"]),
    ],
)
def test_the_term_grade_has_weights_drops_and_a_scale(teacher, term, settings, grades):
    teacher.configure(*(f"c.Residuo.{setting}" for setting in settings))
    assert term("grade") == grades


def test_weights_for_only_some_assignments_are_refused(teacher, term):
    teacher.configure("c.Residuo.assignments = {'quiz': {'weight': 1}}")
    assert "no weight to ps" in teacher.refused("export", "-o", "../term.csv")


def test_a_term_grade_waits_for_what_waits_and_for_what_is_not_due(teacher, term):
    teacher.configure("c.Residuo.scale = 10", "c.Residuo.due['ps'] = '2026-04-01'")
    teacher("extend", "ps", "leo", "2099-01-01")
    submit(teacher.course, "eva", BY_N, at=ON_TIME)
    teacher("grade", "quiz")
    teacher("grade", "ps", "--on-time")
    assert (term("grade"), term("waiting")) == (["6.67", "", ""], ["", "quiz", "ps"])


def test_excused_work_is_left_out_of_the_term(teacher, term):
    teacher.configure("c.Residuo.scale = 10")
    teacher("excuse", "ps", "leo", "--reason", "In hospital.")
    teacher("excuse", "quiz", "ana", "--reason", "Joined <late>.")
    assert (term("grade"), term("max_total")) == (["10", "2.5", "6"], ["2", "12", "10"])
    row = teacher.table("ps", status=0)["leo"]
    assert (row["status"], row["score"], row["reason"]) == ("excused", "", "In hospital.")
    assert "Joined <late>." in text(teacher.page("ana"))
    teacher("excuse", "quiz", "ana", "--undo")
    assert term("grade")[0] == "6.67"


def test_a_total_by_hand_stands_until_the_work_or_its_points_change(teacher, term):
    teacher("total", "ps", "leo", "1,5", "--reason", "Oral exam.")
    teacher("total", "quiz", "eva", "9", "--reason", "Shown in class.")
    teacher("total", "quiz", "ana", "2", "--reason", "Copied.")
    teacher("grade", "quiz", "--force", status=0)
    assert term("total") == ["4", "9", "7.5"] and teacher.in_nbgrader()["eva"] == 9
    assert "9 of 10" in text(teacher.page("eva")) and "Shown in class." in teacher.page("eva")
    submit(teacher.course, "eva", why=BLANK)
    teacher("grade", "quiz", status=1)
    assert teacher.grades() == {"ana": 2, "eva": "total_outdated", "leo": 6}
    edit(teacher.course, "graders/quiz.py", "mean, points=2", "mean, points=3")
    teacher("grade", "quiz")
    teacher("total", "quiz", "eva", "auto")
    assert teacher.grades() == {"ana": "total_outdated", "eva": 7, "leo": 7}


def test_the_term_has_one_row_for_a_person_with_two_ids(teacher):
    homework.add_assignment(teacher.course, homework.doubling())
    homework.submit(teacher.course, "s1", {"double": homework.RIGHT})
    teacher("grade", "ps")
    teacher.download({moodle("Ana Simulada", 1): final(teacher.course)}, "--on-time")
    teacher("roster", write(teacher.home / "list.csv", "id,name\ns1,Ana Simulada\n"), "--same")
    assert [row["total"] for row in teacher.table().values()] == ["8"]


def test_feedback_is_laid_out_by_this_assignments_participant_numbers(teacher):
    teacher.download({moodle("Ana_2_Simulada", 1): final(teacher.course, BY_N)}, "--on-time")
    teacher.download({"leo.ipynb": final(teacher.course)}, "--on-time")
    assert "leo/quiz.html" in teacher("export", "quiz", "-o", "../f.zip", status=1).err
    with ZipFile(teacher.home / "f.zip") as pages:
        assert pages.namelist() == [
            "Ana 2 Simulada_1_assignsubmission_file_/quiz.html",
            "leo/quiz.html",
        ]
        assert b"You divided by n." in pages.read(pages.namelist()[0])


def test_the_history_has_every_attempt_and_mark(teacher):
    first, second = final(teacher.course, BY_N), final(teacher.course)
    for content in first, second:
        teacher.download({"ana.ipynb": content})
    for points in "1", "2":
        teacher("score", "quiz", "ana", "why", points)
    shown = " ".join(teacher("history", "quiz", "ana", "--files", "../all").out.split())
    assert re.search(r"Attempt 1, .*Attempt 2, which counts.*why: 1 \(teacher\).*why: 2", shown)
    assert [(teacher.home / f"all/{n}/quiz.ipynb").read_bytes() for n in (1, 2)] == [first, second]


@pytest.mark.parametrize("name", ["why? 2026", "p%20x", "a#b [1]"])
def test_a_course_folder_may_have_any_name(tmp_path, launcher, name):
    teacher = Teacher(quiz_course(tmp_path / "home" / name), launcher)
    submit(teacher.course, "ana")
    teacher("grade", "quiz")
    teacher.type_in_formgrader("ana", "why", 3)
    assert [path.name for path in teacher.home.iterdir()] == [name]
    moved = Teacher(Course.open(teacher.root.rename(tmp_path / "moved")), launcher)
    assert moved.grades() == {"ana": 9}
