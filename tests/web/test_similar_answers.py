"""Grading by groups, with suggestions, and moving between answers."""

import json
import shutil

import pytest

from residuo.course.folder import Course
from tests.pages.simulated import png
from tests.quiz import DUE, ON_TIME, edit, quiz_course, released, submit
from tests.teacher import Teacher
from tests.web.conftest import with_rubric
from tests.web.served import tab_of
from tests.web.site import MARK, Refused, listening
from tests.web.test_in_browser import press
from tests.web.test_marking import CRASH, essays, opened

GOOD = "One degree of freedom is spent on estimating the mean, so we divide by n minus one"
POOR = "The lecturer told us to do it like that in the second week of the course"
ESSAYS = {
    "ana": "Does area predict price?",
    "bea": "does area predict price",
    "cai": "Does area predict price",
    "dan": f"{GOOD}.",
    "eva": f"{GOOD} here.",
    "flo": f"Because {GOOD.lower()}.",
    "gus": f"{POOR}.",
    "hal": f"{POOR}, I think.",
    "ivy": f"{GOOD}. ![sketch](data:image/png;base64,{png()})",
}


@pytest.fixture(scope="module")
def graded_folder(tmp_path_factory, launcher):
    course = with_rubric(quiz_course(tmp_path_factory.mktemp("alike") / "course", DUE))
    for id, essay in ESSAYS.items():
        submit(course, id, at=ON_TIME, why=essay)
    released(course, "quiz")
    Teacher(course, launcher)("grade", "quiz")
    return course.root


@pytest.fixture
def graded(graded_folder, tmp_path, launcher):
    shutil.copytree(graded_folder, tmp_path / "course")
    return Teacher(Course.open(tmp_path / "course"), launcher)


def address_of(visitor, student):
    """That student's answer, as the grading screen would come to it."""
    address = opened(visitor, student).address
    return f"{MARK}&answer={address.partition('answer=')[2].partition('&')[0]}"


def ticked(page):
    return {
        tick.find_parent(class_="similar").select_one(".prose").get_text().strip(): tick["value"]
        for tick in page.soup.select("[name=similar][checked]")
    }


def test_one_save_scores_the_similar_answers_that_are_left_ticked(site, graded):
    page = site.teacher.get(address_of(site.teacher, "ana"))
    ticks = ticked(page)
    assert ticks.keys() == {ESSAYS["bea"], ESSAYS["cai"]}
    assert "Differs in: price? price" in page("#similar")
    following = page.mark(2, comment="That is a question.", similar=ticks[ESSAYS["bea"]])
    assert essays(graded) == {"ana": "1.5", "bea": "1.5"}
    assert "That is a question." in opened(site.teacher, "bea")("[name=comment]")
    assert following("#answer .prose") == ESSAYS["cai"]

    again = following.follow("Previous")
    assert "Saved with this one" in again() and not ticked(again)
    again.mark(undo="", similar=again.soup.select_one("[name=similar]")["value"])
    assert essays(graded) == {}


def test_a_ticked_answer_that_was_graded_meanwhile_is_left_as_it_is(site, graded):
    page = site.teacher.get(address_of(site.teacher, "ana"))
    graded("score", "quiz", "bea", "why", "4")
    assert "One ticked answer was left as it is" in page.mark(score="1")()
    assert essays(graded) == {"ana": "1", "bea": "4", "cai": "1"}

    differences = site.teacher.get(MARK).follow("near-identical answers")
    assert ESSAYS["bea"] in differences(".sides") and GOOD not in differences()


def test_an_answer_with_a_picture_or_a_comment_is_graded_alone(site, graded):
    graded("score", "quiz", "eva", "why", "auto", "--comment", "Ask her.")
    shown = site.teacher.get(address_of(site.teacher, "dan"))("#similar")
    assert ESSAYS["eva"] not in shown and "sketch" not in shown
    assert not site.teacher.get(address_of(site.teacher, "ivy")).soup.select("#similar")


def test_a_suggestion_counts_only_when_it_is_saved_and_its_record_is_shown(site, graded):
    assert {each["score"] for each in json.loads(graded("suggest", "quiz", "--json").out)} == {None}
    for student, items in {"dan": (1, 2), "eva": (1, 2), "gus": (2,), "ana": (2,)}.items():
        opened(site.teacher, student).mark(*items, suggested="")
    before = essays(graded)
    found = {
        each.pop("student"): each for each in json.loads(graded("suggest", "quiz", "--json").out)
    }
    assert found.keys() == {"bea", "cai", "flo", "hal", "ivy"}
    assert [found[id]["score"] for id in ("flo", "hal", "ivy")] == [3.5, 1.5, None]
    assert found["ivy"] == {"exercise": "why", "score": None, "confident": False}

    page = opened(site.teacher, "flo")
    assert "Suggested: 3.5" in page() and GOOD in page(".resembles") and essays(graded) == before
    page.mark(1, 2)
    assert "1 of 1 suggestions" in opened(site.teacher, "hal")()
    opened(site.teacher, "flo").mark(score="1")
    assert "0 of 1 suggestions" in opened(site.teacher, "hal")()


def test_items_are_not_stored_for_other_points_than_the_screen_showed(site, graded):
    page = opened(site.teacher, "ana")
    opened(site.invite("Tess", "assistant"), "dan").submit("/rubric", **{"points-1": "1"})
    with pytest.raises(Refused, match="now come to 1\\."):
        page.mark(1)
    page.mark(2)
    assert essays(graded) == {"ana": "1.5"}


def test_the_left_arrow_stays_among_ones_own_answers(site):
    tess = site.invite("Tess", "assistant")
    opened(site.teacher, "dan").mark(1)
    opened(tess, "gus").mark(2)
    mine = site.teacher.get(MARK).follow("Previous")
    assert mine("#answer .prose") == ESSAYS["dan"] and "Previous" not in mine()
    assert "Previous" not in site.invite("Uma", "assistant").get(MARK)()


def test_skipping_passes_every_answer_before_it_comes_back(site):
    page, seen = site.teacher.get(MARK), []
    for _ in range(len(ESSAYS) + 1):
        seen.append(page("#answer h2"))
        page = page.follow("Skip")
    assert len(set(seen[:-1])) == len(ESSAYS) and seen[-1] in seen[:-1]


def test_a_second_tab_does_not_give_away_the_first_tabs_answer(site):
    first = site.teacher.get(MARK)
    assert site.teacher.get(MARK).address != first.address
    assert "Teacher has this answer open" in site.invite("Tess", "assistant").get(first.address)()


def test_finishing_one_question_leads_to_the_next(tmp_path, launcher, open_site):
    course = quiz_course(tmp_path / "course", DUE)
    edit(course, "graders/quiz.py", "mean.inputs(samples)\n", CRASH)
    submit(course, "ana", at=ON_TIME, why="Because.")
    teacher = Teacher(course, launcher)
    teacher("grade", "quiz")
    page = open_site(teacher).teacher.get(MARK).mark(score="4")
    assert "exercise=mean" in page.address and "Here is the next question" in page()
    assert not page.mark(score="1").soup.select("#mark")


def untick_all(tab):
    for number, tick in enumerate(tab.locator("[name=similar]").all(), 1):
        if tick.is_checked():
            tab.keyboard.press(f"Shift+Digit{number}")


@pytest.mark.slow
def test_a_teacher_grades_a_question_by_groups_in_chromium(site, graded, browser):
    address = {id: address_of(site.teacher, id) for id in ESSAYS}
    opened(site.teacher, "ana").submit("/rubric", **{"points-1": "2.5"})
    with listening(site.service) as served:
        link = f"{served.address.url}/join/{served.teacher.token}"
        with tab_of(browser, link) as tab:
            tab.goto(address["ana"])
            assert tab.inner_text("#reach") == "for 3 answers"
            tab.set_viewport_size({"width": 1280, "height": 250})
            tab.reload()
            tab.keyboard.press("0")
            tab.keyboard.press("Enter")
            assert "Not saved yet" in tab.inner_text("#reach") and essays(graded) == {}
            tab.set_viewport_size({"width": 1280, "height": 800})
            press(tab, "Enter")
            tab.goto(address["dan"])
            untick_all(tab)
            press(tab, "f", "Enter")
            tab.goto(address["gus"])
            untick_all(tab)
            press(tab, "2", "Enter")
            tab.goto(address["hal"])
            untick_all(tab)
            press(tab, "a")
            tab.goto(address["ivy"])
            tab.locator("[data-zoom]").click()
            tab.keyboard.press("Escape")
            tab.locator("#zoom").wait_for(state="hidden")
            press(tab, "1", "Enter")
    opened(site.teacher, "ana").submit("/rubric", **{"points-1": "2"})
    assert essays(graded) == {
        **dict.fromkeys(["ana", "bea", "cai"], "0"),
        "dan": "4",
        "gus": "1.5",
        "hal": "1.5",
        "ivy": "2",
    }


@pytest.mark.slow
def test_answers_ticked_for_the_suggested_score_do_not_take_another(site, graded, browser):
    for student in "ana", "bea", "cai", "gus", "hal", "flo":
        opened(site.teacher, student).mark(score="4")
    address = address_of(site.teacher, "dan")
    with (
        listening(site.service) as served,
        tab_of(browser, f"{served.address.url}/join/{served.teacher.token}") as tab,
    ):
        tab.goto(address)
        assert tab.inner_text("#reach") == "for 2 answers"
        press(tab, "0", "Enter")
    assert essays(graded)["dan"] == "0" and "eva" not in essays(graded)
