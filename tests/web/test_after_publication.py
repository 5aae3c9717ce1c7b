"""Attempts by students who could have seen the expected values."""

import pytest

from tests.web.site import QUIZ, Refused
from tests.web.week import ATTEMPTS, OWN, at


def page_of(week, student):
    return week.site.teacher.get(f"{QUIZ}/student", student=student)


def test_an_attempt_after_early_publication_counts_once_it_is_accepted(week):
    week.rules(due=at(days=1))
    week.ana.hand_in(week.wrong)
    assert "only if you accept it" in week.teacher("publish", "quiz").err
    assert "only if your teacher accepts it" in week.ana.get(OWN)()
    assert "only if your teacher accepts it" in week.ana.api("assignments/quiz").json["notice"]
    replies = [week.ana.api(ATTEMPTS, week.right).json for _ in range(2)]
    week.site.wait()
    assert replies[0]["id"] == replies[1]["id"]
    assert all(not each["counts"] and "teacher accepts" in each["said"] for each in replies)
    assert "unless your teacher accepts it" in week.ana.get(OWN).follow("Attempt 2")()
    assert week.teacher.table("quiz", status=1)["ana"]["score"] == "3"
    assert "Ana S" in week.site.teacher.get(QUIZ)()
    page = page_of(week, "ana")
    assert "6 / 10" in page("#to-accept")
    assert not page.submit("after-publication")("#to-accept")
    assert week.teacher.table("quiz", status=0)["ana"]["score"] == "6"


def test_a_first_attempt_needs_review_even_when_publication_was_taken_back(week):
    week.ana.hand_in(week.wrong)
    week.teacher("publish", "quiz")
    week.teacher("publish", "quiz", "--undo")
    week.bea.hand_in(week.wrong)
    outdated = page_of(week, "bea")
    week.bea.hand_in(week.right)
    with pytest.raises(Refused, match="submitted again"):
        outdated.submit("after-publication")
    week.ana.hand_in(week.right)
    assert week.teacher.grades() == {"ana": 3, "bea": "after_publication", "cai": "not_submitted"}
    week.rules(due=at(hours=-1))
    assert "5.4 / 10" in page_of(week, "bea")("#to-accept")
    week.rules()
    week.teacher("accept", "quiz", "bea")
    page_of(week, "ana").submit("after-publication", decline="")
    assert week.teacher.grades() == {"ana": 3, "bea": 6, "cai": "not_submitted"}
    assert "Attempt 2 Does not count" in week.ana.get(OWN)("#attempts")


def test_only_an_extension_that_has_run_since_publication_spares_the_review(week):
    week.rules(closes=at(days=1))
    week.cai.hand_in(week.wrong)
    week.teacher("extend", "quiz", "ana", at(days=2))
    week.teacher("publish", "quiz")
    week.teacher("extend", "quiz", "ana", at(days=3))
    week.teacher("extend", "quiz", "cai", at(days=3))
    assert week.ana.api(ATTEMPTS, week.right).json["counts"]
    assert "teacher accepts" in week.cai.api(ATTEMPTS, week.right).json["said"]


def test_after_publication_only_one_more_attempt_can_count(week):
    week.rules(attempts=3)
    week.ana.hand_in(week.wrong)
    week.teacher("publish", "quiz")
    assert "Attempts left Only for practice" in week.ana.get(OWN)(".window div *")
    assert week.bea.api("assignments/quiz").json["attempts_left"] == 1
    assert "Attempts left 1" in week.bea.get(OWN)(".window div *")


def test_moving_to_a_later_section_after_publication_does_not_let_the_answers_count(week):
    week.teacher("people", "edit", "bea", "--section", "B")
    week.rules(due=at(hours=-1), sections={"B": {"due": at(days=2)}})
    week.ana.hand_in(week.wrong)
    assert "Bea S" in week.teacher("publish", "quiz").err
    week.teacher("people", "edit", "ana", "--section", "B")
    assert not week.ana.api(ATTEMPTS, week.right).json["counts"]
    assert week.bea.api(ATTEMPTS, week.right).json["counts"]
