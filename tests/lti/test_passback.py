from zipfile import ZipFile

import pytest

from residuo.integrations.lti import platform
from residuo.server.lti.outbox import send_now
from tests.lti.services import AGS
from tests.quiz import ON_TIME, submit
from tests.waiting import until

pytestmark = pytest.mark.slow
once = pytest.mark.parametrize("just_linked", ["moodle"], indirect=True)


def summary(linked):
    return linked.site.teacher.get("/lms")("#grades")


def details(linked):
    return linked.site.teacher.get("/lms").follow("quiz")("tbody")


def test_published_grades_arrive_and_follow_and_one_that_waits_erases_nothing(linked):
    teacher = linked.teacher
    linked.flush()
    assert linked.lms.posts == []
    teacher("publish", "quiz")
    linked.flush(lambda: linked.grade("ue") == 6)
    assert (
        "Needs review: 1 Sent: 1 Nothing to send: 1" in summary(linked)
        and linked.grade("ua") is None
    )
    for points in "1", "0", "3":
        teacher("score", "quiz", "ana", "why", points)
        linked.flush()
    linked.flush(lambda: linked.grade("ua") == 9)
    submit(teacher.course, "ana", at=ON_TIME, why="Rewritten.")
    teacher("grade", "quiz")
    teacher("total", "quiz", "flo", "0", "--reason", "Nothing came.")
    linked.flush(lambda: linked.grade("uf") == 0)
    assert linked.grade("ua") == 9 and "needs review again" in details(linked)
    assert {post.status for post in linked.lms.posts} <= {200, 204}
    assert linked.lms.kind == "moodle" or linked.lms.attempts(linked.activity, "ua") <= 1


def test_a_grade_that_is_excused_or_withdrawn_is_erased_and_comes_back(linked):
    teacher = linked.teacher
    teacher("score", "quiz", "ana", "why", "1")
    teacher("publish", "quiz")
    linked.flush(lambda: (linked.grade("ua"), linked.grade("ue")) == (7, 6))
    teacher("excuse", "quiz", "ana", "--reason", "Ill.")
    teacher("withdraw", "quiz", "eva")
    linked.flush(lambda: (linked.grade("ua"), linked.grade("ue")) == (None, None))
    assert "Nothing to send: 3" in summary(linked)
    teacher("excuse", "quiz", "ana", "--undo")
    linked.flush(lambda: linked.grade("ua") == 7)


def test_it_outlasts_an_outage_an_expired_token_and_a_restart(linked, open_site):
    linked.launch("t")
    linked.teacher("publish", "quiz")
    linked.lms.down = True
    linked.flush()
    assert "Failed: 1" in summary(linked)
    assert "503" in details(linked)
    linked.lms.down = False
    linked.flush(lambda: linked.grade("ue") == 6)
    linked.lms.expire_tokens()
    linked.teacher("score", "quiz", "eva", "why", "2")
    linked.flush(lambda: linked.grade("ue") == 8)
    linked.teacher("score", "quiz", "eva", "why", "3")
    open_site.stop()
    until(lambda: send_now(linked.teacher.root, "quiz") == ["The LMS holds 1 of these grades."])
    assert linked.grade("ue") == 9


@once
def test_a_post_that_lands_after_we_gave_up_is_put_right(linked, monkeypatch):
    linked.teacher("publish", "quiz")
    linked.flush(lambda: linked.grade("ue") == 6)
    with monkeypatch.context() as patch:
        patch.setattr(platform, "TIMEOUT", (5, 1))
        linked.lms.taking_scores.clear()
        linked.teacher("score", "quiz", "eva", "why", "4")
        linked.flush(lambda: "ReadTimeout" in details(linked))
    linked.lms.taking_scores.set()
    until(lambda: linked.grade("ue") == 10)
    linked.teacher("score", "quiz", "eva", "why", "auto")
    linked.flush(lambda: linked.grade("ue") == 6)
    assert "Sent: 1" in summary(linked)


@once
def test_a_restored_course_brings_the_lms_back_into_line(linked, open_site, tmp_path):
    linked.teacher("publish", "quiz")
    linked.flush(lambda: linked.grade("ue") == 6)
    linked.teacher("backup", tmp_path / "copy.zip", status=0)
    assert "Sent: 1" in summary(linked)
    linked.teacher("score", "quiz", "eva", "why", "2")
    linked.flush(lambda: linked.grade("ue") == 8)
    open_site.stop()
    ZipFile(tmp_path / "copy.zip").extractall(restored := tmp_path / "other" / "course")
    until(lambda: send_now(restored, "quiz") == ["The LMS holds 1 of these grades."])
    assert linked.grade("ue") == 6


@pytest.mark.parametrize("just_linked", ["canvas"], indirect=True)
def test_an_unpublished_canvas_assignment_gets_its_grades_later(linked):
    linked.activity.published = False
    linked.teacher("publish", "quiz")
    linked.flush(lambda: len(linked.lms.posts) > 1)
    assert "about the LMS" in linked.site.teacher.get("/")()
    linked.activity.published = True
    linked.flush(lambda: linked.grade("ue") == 6)
    assert "about the LMS" not in linked.site.teacher.get("/")()


@once
def test_a_locked_grade_is_explained_and_holds_up_no_other(linked):
    linked.teacher("score", "quiz", "ana", "why", "1")
    linked.teacher("total", "quiz", "flo", "0", "--reason", "Nothing came.")
    linked.activity.locked.update(["ua", "ue"])
    linked.teacher("publish", "quiz")
    linked.flush()
    assert linked.grade("uf") == 0 and details(linked).count("probably locked") == 2
    linked.activity.locked.clear()
    linked.flush(lambda: "Sent: 3" in summary(linked))


@once
def test_each_difference_in_the_lms_is_listed_with_its_cause(linked):
    linked.teacher("score", "quiz", "ana", "why", "1")
    linked.activity.overrides.update(ua=8, ue=9.5, uf=3)
    linked.teacher("publish", "quiz")
    linked.flush()
    linked.teacher("excuse", "quiz", "ana", "--reason", "Ill.")
    ana, eva, flo = details(linked).split("Simulated ")[1:]
    assert "8 / 10" in ana and "is excused here" in ana
    assert "6 / 10 9.5 / 10" in eva and "overridden" in eva
    assert "did not send" in flo
    assert "3 things about the LMS" in linked.site.teacher.get("/")()
    del linked.activity.overrides["ue"]
    linked.flush()
    assert "Differs in the LMS: 2 Sent: 1" in summary(linked)

    linked.lms.tool.scopes.remove(f"{AGS}result.readonly")
    linked.teacher("score", "quiz", "eva", "why", "1")
    linked.flush(lambda: linked.grade("ue") == 7)
    assert "Sent, not checked: 1" in summary(linked)


@once
def test_an_activity_with_other_content_neither_gets_nor_keeps_the_first_grades(linked):
    lms, teacher = linked.lms, linked.teacher
    teacher("new", "other")
    unopened, opened = lms.duplicate(linked.activity), lms.duplicate(linked.activity)
    linked.launch("t", activity=opened)
    teacher("publish", "quiz")
    linked.flush()
    assert [each.grade("ue") for each in lms.activities] == [6, None, 6]
    lms.point(unopened, "other")
    lms.point(opened, "other")
    teacher("score", "quiz", "ana", "why", "1")
    linked.flush(lambda: opened.grade("ue") is None)
    assert [each.grade("ua") for each in lms.activities] == [7, None, None]
