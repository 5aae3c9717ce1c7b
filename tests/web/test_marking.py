import pytest

from tests.quiz import ON_TIME, edit, submit
from tests.web.site import MARK, QUIZ, Refused

pytestmark = pytest.mark.slow

CRASH = "mean.inputs(samples)\n@mean.check\ndef broken(got):\n    1 / 0\n"


def opened(visitor, student, exercise=2):
    """That student's answer alone, from their page."""
    page = visitor.get(f"{QUIZ}/student", student=student)
    return visitor.get(page.soup.select("article p > a")[exercise]["href"])


def essays(graded):
    return {id: row["why"] for id, row in graded.table("quiz").items() if row["why"]}


def test_one_screen_has_all_that_marking_needs_and_no_name(site):
    page = site.teacher.get(opened(site.teacher, "ana").address.partition("&from")[0])
    assert page.soup.select("#answer math") and page("#answer em") == "left"
    assert "One degree of freedom" in page(".model")
    assert page(".items .comment") == "Counts degrees of freedom Names the mean"
    assert "Simulated" not in page()
    assert "Simulated Ana" in page.submit("/view", names="yes")()


def test_saving_opens_each_waiting_answer_once_and_identical_ones_together(site, graded):
    page, seen = site.teacher.get(MARK), []
    while page.soup.select("#mark"):
        seen.append(page("#answer .prose"))
        page = page.mark(1) if "2 identical" in page("#answer") else page.mark(1, 2)
    assert len(seen) == len(set(seen)) == 3
    assert "is left to grade." in page()
    assert essays(graded) == {"ana": "3.5", "bea": "2", "cai": "2", "dan": "3.5", "eva": "0"}


def test_the_order_outlasts_a_restart(site, graded, open_site):
    before = site.teacher.get(MARK).address
    assert open_site(graded).teacher.get(MARK).address == before


@pytest.mark.parametrize(
    ("typed", "kept"), [("0,5", "0.5"), (" 4 ", "4"), (".25", "0.25"), ("-0", "0")]
)
def test_a_score_is_read_as_people_type_it(site, graded, typed, kept):
    opened(site.teacher, "ana").mark(score=typed)
    assert essays(graded)["ana"] == kept


@pytest.mark.parametrize(
    "typed", ["4.01", "-1", "nan", "inf", "1e999", "2/4", "dos", "1,000.5", ""]
)
def test_any_other_score_is_refused(site, graded, typed):
    with pytest.raises(Refused, match="from 0 to 4" if typed else "Choose an item"):
        opened(site.teacher, "ana").mark(score=typed, comment="Lost?")
    assert "ana" not in essays(graded)


def test_a_change_to_the_rubric_reaches_every_answer_that_has_the_item(site, graded):
    opened(site.teacher, "ana").mark(1, 2, comment="Say $s^2$ **why**.")
    opened(site.teacher, "bea").mark(1, score="2,5")
    opened(site.teacher, "cai").mark(2)
    opened(site.teacher, "dan").mark(score="2")
    page = site.invite("Tess", "assistant").get(opened(site.teacher, "ana").address)
    page = page.submit("/rubric", **{"points-1": "1", "text-1": "Counts well"})
    assert "2 scores have changed" in page()
    assert essays(graded) == {"ana": "2.5", "bea": "1.5", "cai": "1.5", "dan": "2", "eva": "0"}
    assert "Counts well" in graded.page("ana") and "<strong>why</strong>" in graded.page("ana")
    assert "Counts well" not in graded.page("cai") and "Adjusted by hand" in graded.page("bea")
    assert graded.in_nbgrader()["ana"] == 8.5


def test_an_answer_that_loses_its_last_item_waits_again(site, graded):
    opened(site.teacher, "ana").mark(1, 2)
    opened(site.teacher, "dan").mark(2)
    stale = opened(site.teacher, "bea")
    opened(site.teacher, "ana").submit("/rubric", **{"remove-2": "on"})
    opened(site.teacher, "ana").submit("/rubric", **{"points-new0": "1", "text-new0": "Other"})
    assert essays(graded) == {"ana": "2", "eva": "0"}
    with pytest.raises(Refused, match="removed an item"):
        stale.mark(2)


def test_items_can_come_off_full_marks_and_never_leave_the_range(site, graded):
    page = opened(site.teacher, "ana")
    with pytest.raises(Refused, match="negative points"):
        page.submit("/rubric", start="full")
    page.submit("/rubric", start="full", **{"points-1": "-3", "points-2": "−1,5"})
    opened(site.teacher, "ana").mark(2)
    opened(site.teacher, "dan").mark(1, 2)
    assert essays(graded) == {"ana": "2.5", "dan": "0", "eva": "0"}


def test_two_people_edit_one_rubric_and_neither_edit_is_lost(site):
    mine, theirs = opened(site.teacher, "ana"), opened(site.invite("Tess", "assistant"), "dan")
    theirs.submit("/rubric", **{"text-1": "Theirs", "points-new0": "0", "text-new0": "New"})
    page = mine.submit("/rubric", **{"text-2": "Mine", "place-2": "1"})
    assert page(".items .comment") == "Mine Theirs New"
    with pytest.raises(Refused, match="Theirs"):
        mine.submit("/rubric", **{"text-1": "Mine too"})


def test_a_graders_new_rubric_replaces_only_one_that_is_not_in_use(site, graded):
    edit(graded.course, "graders/quiz.py", "Names the mean", "Second")
    graded("grade", "quiz")
    opened(site.teacher, "ana").mark(2)
    edit(graded.course, "graders/quiz.py", 'item(1.5, en="Second', 'item(1, en="Third')
    assert "keeps the rubric" in graded("grade", "quiz").err
    assert "Second" in opened(site.teacher, "ana")(".items") and essays(graded)["ana"] == "1.5"


def test_a_command_or_the_gradebook_replaces_items_only_with_a_score(site, graded):
    for student in "ana", "dan":
        opened(site.teacher, student).mark(1)
    graded("score", "quiz", "ana", "why", "3")
    graded.type_in_formgrader("dan", "why", 2, extra=0.5)
    graded("roster")
    opened(site.teacher, "ana").submit("/rubric", **{"points-1": "1"})
    assert essays(graded) == {"ana": "3", "dan": "1.5", "eva": "0"}


def test_two_people_are_not_handed_the_same_answer(site):
    people = [site.teacher, *(site.invite(name, "assistant") for name in ("Tess", "Uma", "Vic"))]
    *handed, last = (person.get(MARK) for person in people)
    assert len({page("#answer .prose") for page in handed}) == 3
    assert "being graded by Teacher, Tess, Uma" in last()
    assert "Tess has this answer open" in people[3].get(handed[1].address)()


def test_a_conflicting_save_is_shown_and_can_then_replace_the_other(site, graded):
    mine, theirs = opened(site.teacher, "ana"), opened(site.invite("Tess", "assistant"), "ana")
    theirs.mark(2, comment="Half of it.")
    with pytest.raises(Refused, match=r"(?s)Tess .* 1\.5 of 4.*Names the mean; Half") as refusal:
        mine.mark(score="4")
    assert essays(graded)["ana"] == "1.5"
    mine.mark(score="4", version=refusal.value.details["version"])
    history = opened(site.teacher, "ana")(".giving ol")
    assert (
        history.startswith("4 · Teacher") and "1.5 · Tess" in history and "Half of it." in history
    )


def test_a_save_that_is_sent_twice_makes_one_mark(site):
    page = opened(site.teacher, "ana")
    for _ in range(2):
        page.mark(1, comment="Once.")
    assert len(opened(site.teacher, "ana").soup.select(".giving ol > li")) == 1


def test_a_mark_for_an_answer_that_has_since_changed_is_refused(site, graded):
    page = opened(site.teacher, "ana")
    submit(graded.course, "ana", at=ON_TIME, why="Something else.")
    graded("grade", "quiz")
    with pytest.raises(Refused, match="have changed since"):
        page.mark(1)
    assert "Something else." in site.teacher.get(page.address)("#answer")


def test_a_mark_taken_back_waits_again_if_it_waited_before(site, graded):
    for exercise in 0, 2:
        opened(site.teacher, "dan", exercise).mark(score="3", comment="Hm.")
        opened(site.teacher, "dan", exercise).mark(undo="")
    row = graded.table("quiz")["dan"]
    assert (row["variance"], row["waiting"]) == ("1", "why") and "Hm." not in graded.page("dan")


def test_comments_are_offered_again(site):
    opened(site.teacher, "ana").mark(1, comment="Give the units.")
    assert "Give the units." in opened(site.teacher, "dan")("#reuse")


def test_all_who_made_one_mistake_get_credit_in_one_action(site, graded):
    group = site.teacher.get(f"{QUIZ}/review").follow("2 answers")
    assert "You divided by n." in group()
    group = group.submit("/answers", score="2,5", comment="Fair enough.")
    rows = graded.table("quiz")
    assert [rows[id]["variance"] for id in ("ana", "bea", "dan")] == ["4", "2.5", "2.5"]
    group.submit("/answers", comment="Only this changes.").submit("/answers", undo="")
    assert graded.table("quiz")["bea"]["variance"] == "1"


def test_a_group_action_never_overwrites_a_mark_unseen(site, graded):
    group = site.teacher.get(f"{QUIZ}/review").follow("2 answers")
    graded("score", "quiz", "dan", "variance", "4")
    with pytest.raises(Refused, match="Teacher graded 1"):
        group.submit("/answers", score="2")
    site.teacher.get(group.address).submit("/answers", score="2")
    rows = graded.table("quiz")
    assert (rows["bea"]["variance"], rows["dan"]["variance"]) == ("2", "4")


def test_a_teams_answer_is_marked_once_or_for_one_member(teacher, open_site):
    teacher.configure('c.Residuo.assignments = {"quiz": {"groups": True}}')
    teacher.enrol("id,name,group\nana,Ana S,One\nbea,Bea S,One\ncai,Cai S,One\n")
    submit(teacher.course, "ana", at=ON_TIME)
    teacher("grade", "quiz")
    teacher("excuse", "quiz", "ana", "--reason", "Away.")
    site = open_site(teacher)
    page = site.teacher.get(MARK)
    assert "0 of 1 graded" in page()
    page.mark(score="3")
    opened(site.teacher, "bea").mark(score="1", member="bea")
    assert essays(teacher) == {"bea": "1", "cai": "3"}
    opened(site.teacher, "bea").mark(undo="")
    assert essays(teacher) == {"bea": "3", "cai": "3"}


def test_a_comment_on_an_earlier_answer_does_not_ride_along(site, graded):
    for student in "ana", "dan":
        opened(site.teacher, student).mark(1, comment="Excellent.")
        submit(graded.course, student, at=ON_TIME, why=f"Rewritten by {student}.")
    graded("grade", "quiz")
    version = opened(site.teacher, "dan").soup.select_one("[name=version]")["value"]
    opened(site.teacher, "ana").mark(score="0")
    site.teacher.post(f"{QUIZ}/answers?exercise=why", answer=version, score="0")
    assert essays(graded)["dan"] == "0" and "Excellent" not in graded.page("ana") + graded.page(
        "dan"
    )


def test_no_slip_of_an_assistants_undoes_everybodys_marks(site, graded):
    opened(site.teacher, "ana").mark(1)
    page = site.invite("Tess", "assistant").get(opened(site.teacher, "ana").address)
    with pytest.raises(Refused, match="would all change"):
        page.submit("/rubric", start="full", **{"points-2": "-1"})
    answer_group = opened(site.teacher, "bea").address.replace("one=1", "")
    site.teacher.get(answer_group).mark(1)
    page = page.visitor.get(answer_group)
    version = page.soup.select_one("[name=version]")["value"]
    with pytest.raises(Refused, match="someone else"):
        page.visitor.post(f"{QUIZ}/answers?exercise=why", answer=version, undo="")
    with pytest.raises(Refused, match="someone else"):
        page.mark(undo="")
    assert essays(graded) == {"ana": "2", "bea": "2", "cai": "2", "eva": "0"}


def test_a_graders_crash_shows_its_place_to_staff_only(graded, open_site):
    edit(graded.course, "graders/quiz.py", "mean.inputs(samples)\n", CRASH)
    graded("grade", "quiz")
    graded("publish", "quiz")
    site = open_site(graded)
    for page in site.teacher.get(f"{QUIZ}/student", student="ana"), opened(site.teacher, "ana", 1):
        assert "graders/quiz.py:23: ZeroDivisionError" in page()
    own = site.invite("ana", "student").get("/work/quiz/feedback")()
    assert "We could not check it" in own and "quiz.py" not in own
