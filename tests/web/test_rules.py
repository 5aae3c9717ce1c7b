"""Deciding once, in Review. Bea and Dan divided by n, for one point of four."""

import json

import pytest

from residuo.course.folder import Course
from tests.pages.simulated import png
from tests.quiz import BY_N, ON_TIME, final, submit, work
from tests.teacher import Teacher
from tests.web.served import tab_of
from tests.web.site import QUIZ, Refused, listening

REVIEW = f"{QUIZ}/review"
TWICE = "def mean(v):\n    return 2 * v.mean()"
HINT = "Use n - 1 next time."


def points(site, exercise=0):
    with site.service.course_state as course_state:
        grades = course_state.grade_cache("quiz").student_grades
        return {each.student: each.scores[exercise].points for each in grades if each.scores}


def group_of(visitor):
    return visitor.get(REVIEW).follow("2 answers")


@pytest.mark.slow
def test_a_rule_shows_wherever_a_grade_does_until_it_is_removed(site, graded):
    graded("score", "quiz", "bea", "variance", "auto", "--comment", "Tidy code.")
    page = group_of(site.teacher).submit("/answers", score="3", comment=HINT)
    assert "as a rule" in page()
    page.submit("/answers", score="2")
    [rule] = json.loads(graded("rules", "quiz", "--json").out)
    assert (rule["number"], rule["share"], rule["hint"], rule["answers"]) == (2, 0.5, HINT, 2)
    assert graded.table("quiz")["bea"]["variance"] == "2" and graded.in_nbgrader()["bea"] == 4
    assert all(text in graded.page("bea") for text in ("Tidy code.", HINT, "gave this 2 points"))
    graded("score", "quiz", "dan", "variance", "0")
    assert points(site)["dan"] == 0 and HINT not in graded.page("dan")
    assert "rule 2, 50% of the points" in graded("history", "quiz", "bea").out
    preview = site.teacher.get(REVIEW).follow("See or remove")
    assert preview("tbody tr").endswith("variance: 2/4 → 1/4") and points(site)["bea"] == 2
    assert "no active rule 1" in graded.refused("rules", "quiz", "--remove", "1")
    assert "2/4 → 1/4" in graded("rules", "quiz", "--remove", "2").err
    assert points(site)["bea"] == 1


def test_part_of_a_group_is_scored_by_hand_and_an_identical_answer_is_pointed_out(site, graded):
    graded("score", "quiz", "bea", "variance", "3", "--comment", "Tidy code.")
    assert "an identical one was not" in site.teacher.get(REVIEW)("#offers")
    page = group_of(site.teacher)
    beas = page.soup.select_one("[name=answer]:not([checked])")["value"]
    assert "only part of" in page.submit("/answers", answer=beas, score="4", comment=HINT)()
    assert "Tidy code. Use n" in group_of(site.teacher)()
    assert "never lowers" in group_of(site.teacher).submit("/answers", score="0")()
    page = group_of(site.teacher)
    dans = next(row for row in page.soup.select(".rows li") if "Tidy" not in row.get_text())
    page.submit("/answers", answer=dans.input["value"], undo="")
    review = site.teacher.get(REVIEW).submit("/rules")
    assert "same code" in review("#rules") and not review("#offers")
    assert points(site)["dan"] == 4


def test_all_answers_shows_pasted_pictures(site, graded):
    notebook = json.loads(work(graded.course, why="See ![](attachment:a.png) here."))
    [cell] = (each for each in notebook["cells"] if "attachment:" in "".join(each["source"]))
    cell["attachments"] = {"a.png": {"image/png": png()}}
    site.invite("flo", "student").hand_in(json.dumps(notebook), query="?late=yes")
    assert site.teacher.get(f"{QUIZ}/answers", exercise="why").soup.select(".prose img")


def test_an_assistant_changes_only_their_own_rules(site):
    tess = site.invite("Tess", "assistant")
    group_of(tess).submit("/answers", score="2").submit("/answers", undo="")
    assert points(site)["bea"] == 1
    stale = group_of(tess)
    group_of(site.teacher).submit("/answers", accept="")
    with pytest.raises(Refused, match="since the page was loaded"):
        stale.submit("/answers", score="2")
    with pytest.raises(Refused, match="Only the teacher"):
        group_of(tess).submit("/answers", undo="")
    with pytest.raises(Refused, match="Only the teacher"):
        tess.post(f"{QUIZ}/rules/2")
    assert points(site)["bea"] == 4


@pytest.mark.slow
def test_a_rule_decides_the_best_attempt_and_goes_to_the_next_term(week):
    week.rules(counts="best")
    week.ana.hand_in(final(week.course, mean=TWICE))
    week.bea.hand_in(week.wrong)
    week.bea.hand_in(final(week.course, BY_N, mean=TWICE))
    week.cai.hand_in(week.wrong)
    week.cai.hand_in(final(week.course, mean=TWICE + " + 1"))
    staff = week.site.teacher
    staff.get(REVIEW).follow("One answer").submit("/answers", accept="", comment=HINT)
    assert (points(week.site)["cai"], points(week.site, 1)["cai"]) == (4, 2)
    links = staff.get(REVIEW).soup.select(".faults a[href*='exercise=mean']")
    staff.get(links[0]["href"]).submit("/answers", score="1", comment="As Ana showed.")
    said = week.teacher("next-term", "../next").out
    assert "may name a student or a date: 2 (mean in quiz)" in said
    teacher = Teacher(Course.open(week.teacher.home / "next"), week.teacher.launcher)
    stored = (teacher.root / "results/store/term.db").read_bytes()
    assert b"Ana" not in stored and b"v.mean" not in stored and b'"file"' not in stored
    assert "no longer apply" not in teacher("rules", "quiz").out
    submit(teacher.course, "new", BY_N, at=ON_TIME, mean=f"# Doubled.\n{TWICE}")
    teacher("grade", "quiz")
    row = teacher.table("quiz")["new"]
    assert (row["variance"], row["mean"]) == ("4", "1") and HINT in teacher.page("new")


@pytest.mark.slow
def test_in_chromium_a_rule_credits_a_later_submission(site, graded, browser):
    graded.configure("c.Residuo.due = {}")
    with listening(site.service) as served:
        link = f"{served.address.url}/join/{served.teacher.token}"
        with tab_of(browser, link) as tab:
            tab.goto(REVIEW)
            tab.get_by_role("link", name="2 answers").click()
            tab.get_by_label("Comment").fill(HINT)
            tab.get_by_role("button", name="Accept as right").click()
            tab.get_by_text("as a rule for later submissions").wait_for()
            other_code = "def variance(v):\n    return ((v - v.mean()) ** 2).mean()"
            flo = served.invite("flo", "student")
            shown = flo.hand_in(final(graded.course, variance=other_code))["exercises"][0]
            assert (shown["status"], shown["score"], shown["message"]) == ("passed", 4, HINT)
            assert points(site)["flo"] == 4
            tab.get_by_label("Comment").fill("Fair.")
            with tab.expect_navigation():
                tab.keyboard.press("Control+Enter")
            tab.goto(REVIEW)
            tab.get_by_text("It applies to 3 answers.").wait_for()
            tab.get_by_role("link", name="See or remove").click()
            tab.get_by_role("button", name="Remove the rule").click()
            tab.get_by_text("The rule is removed.").wait_for()
            assert points(site)["flo"] == 1
