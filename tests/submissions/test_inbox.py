"""What is new in submitted/ is taken in. What goes missing, or comes back, moves no grade."""

import shutil

import pytest

from tests.courses import hand_in
from tests.quiz import BLANK, BY_N, ON_TIME, released, submit

BEST = 'c.Residuo.assignments = {"quiz": {"counts": "best"}}'
LATER = "2026-03-15 21:00 -06:00"


@pytest.fixture
def folder(teacher):
    """Ana has 6 of 10."""
    submit(teacher.course, "ana", at=ON_TIME, why=BLANK)
    teacher("grade", "quiz", status=0)
    return teacher.course.work("submitted", "ana", "quiz")


def submit_worse(teacher):
    submit(teacher.course, "ana", BY_N, at=LATER, why=BLANK)
    teacher("grade", "quiz", status=0)


def test_the_best_attempt_is_still_the_best_after_the_inbox_was_away(teacher, folder):
    teacher.configure(BEST)
    submit_worse(teacher)
    inbox = teacher.course.stage("submitted")
    inbox.rename(teacher.home / "away")
    teacher("grade", "quiz", status=0)
    assert teacher.grades() == {"ana": 6}
    (teacher.home / "away").rename(inbox)
    assert teacher.grades() == {"ana": 6}


def test_a_folder_that_loses_its_files_keeps_its_grade(teacher, folder):
    for name in "quiz.ipynb", "timestamp.txt":
        (folder / name).unlink()
        assert teacher.grades() == {"ana": 6}


def test_an_old_folder_that_is_put_back_counts_only_when_it_is_chosen(teacher, folder):
    shutil.copytree(folder, teacher.home / "old")
    submit_worse(teacher)
    shutil.copytree(teacher.home / "old", folder, dirs_exist_ok=True)
    assert "holds an earlier attempt" in teacher("grade", "quiz").err
    assert teacher.grades() == {"ana": 3}
    assert "no attempt 3" in teacher.refused("count", "quiz", "ana", 3)
    teacher("count", "quiz", "ana", 1)
    assert teacher.grades() == {"ana": 6}


def test_the_same_files_with_a_new_time_are_a_new_submission(teacher, folder):
    first = (folder / "quiz.ipynb").read_bytes()
    submit_worse(teacher)
    hand_in(teacher.course, "ana", "quiz", first)
    hand_in(teacher.course, "ana", "quiz", b"2026-03-16 12:00 -06:00", "timestamp.txt")
    assert teacher.grades() == {"ana": 5.4}


def test_a_withdrawal_lasts_until_it_is_undone_and_gives_back_the_same_grade(teacher, folder):
    teacher.enrol("id,name\nana,Simulated Ana\neva,Simulated Eva\n")
    teacher.configure(BEST)
    submit(teacher.course, "eva", at=ON_TIME, why=BLANK)
    submit_worse(teacher)
    shutil.copytree(folder, teacher.home / "copy")
    teacher("withdraw", "quiz", "Simulated Ana", status=0)
    assert not folder.exists() and "ana" not in teacher.in_nbgrader()
    shutil.copytree(teacher.home / "copy", folder)
    assert teacher.grades() == {"ana": "not_submitted", "eva": 6}
    teacher("withdraw", "quiz", "Simulated Ana", "--undo", status=0)
    assert teacher.grades() == {"ana": 6, "eva": 6}
    assert "Nothing of ana is withdrawn" in teacher.refused("withdraw", "quiz", "ana", "--undo")


@pytest.mark.parametrize("who", ["pair", "noa", "stray"])
def test_withdrawing_a_groups_or_a_stray_submission_can_be_undone(teacher, who):
    teacher.enrol("id,name,group\nleo,leo,pair\nnoa,noa,pair\n")
    for owner in "pair", "stray":
        submit(teacher.course, owner, at=ON_TIME, why=BLANK)
    teacher("grade", "quiz")
    before = teacher.grades()
    assert before["leo"] == before["noa"] == 6
    teacher("withdraw", "quiz", who)
    after = teacher.grades()
    gone = {"stray"} if who == "stray" else {"leo", "noa"}
    assert {student for student in before if after.get(student) != before[student]} == gone
    teacher("withdraw", "quiz", who, "--undo")
    assert teacher.grades() == before


def test_the_copy_in_source_is_not_graded_when_its_assignment_has_gone(teacher):
    released(teacher.course, "quiz")
    submit(teacher.course, "ana", BY_N, at=ON_TIME, why=BLANK)
    teacher("grade", "quiz")
    handout = teacher.root / "assignments" / "quiz.md"
    handout.rename(teacher.home / "away.md")
    for call in ["grade", "quiz"], ["export", "quiz", "-o", "../a.csv"]:
        assert "quiz is missing from assignments/" in teacher.refused(*call)
    (teacher.home / "away.md").rename(handout)
    assert teacher.grades() == {"ana": 3}


def test_an_assignment_whose_files_have_gone_leaves_the_term_only_on_request(teacher, folder):
    for file in "assignments/{}.md", "graders/{}.py":
        shutil.copy(teacher.root / file.format("quiz"), teacher.root / file.format("extra"))
    shutil.copytree(folder, folder.with_name("extra"))
    teacher("grade", "extra")
    (teacher.root / "assignments" / "extra.md").unlink()
    assert "extra has recorded work" in teacher.refused("export", "-o", "../term.csv")
    teacher("withdraw", "extra", "--all", status=0)
    assert "extra" not in teacher.table()["ana"]
