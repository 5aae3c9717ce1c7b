"""Ana and Bea are in section A, the others in B. Bea's essay is Cai's, and her mistake Dan's."""

import re
from urllib.parse import urlencode

import pytest

from residuo.server.links import STAFF
from residuo.store.facts import RegradeRequest
from residuo.text.tables import read_table
from residuo.web.guards.access import allow
from tests.simulated import write
from tests.web.site import MARK, QUIZ, Refused, Visitor

ROSTER = "id,section\nana,A\nbea,A\ncai,B\ndan,B\neva,B\nflo,B\n"
OF_SECTION_B = re.compile(r"Simulated (Cai|Dan|Eva|Flo)|No idea|Dan asks")


@pytest.fixture
def site(graded, open_site):
    site = open_site(graded)
    assert "Section" not in site.teacher.get("/people")()
    write(graded.root / "roster.csv", ROSTER)
    return site


def assistant(site, section):
    page = site.teacher.get("/people")
    page = page.submit("/people/invite", person="Tess", role="assistant", section=section)
    return Visitor(site, page.soup.select_one("input[readonly]")["value"])


def scores(site, exercise):
    with site.service.course_state as course_state:
        answers = course_state.grade_cache("quiz").answers(exercise).values()
        return {each.student_grade.student: each.score.points for each in answers}


def answer_of(site, student, exercise):
    with site.service.course_state as course_state:
        answers = course_state.grade_cache("quiz").answers(exercise).values()
        return next(each for each in answers if each.student_grade.student == student)


def test_the_filter_narrows_lists_and_no_action_on_the_class(site, tmp_path):
    teacher = site.teacher
    page = teacher.get(MARK).submit("/view", back=MARK, section="A")
    assert "only section A. Elsewhere, 2 submissions need" in page("#section-filter")
    people = teacher.get("/people")("#students")
    assert "Simulated Ana" in people and not OF_SECTION_B.search(people)
    lists = "students", "answers?exercise=why", "report", "review", "requests"
    for address in "/term", *(f"{QUIZ}/{each}" for each in lists):
        shown = teacher.get(address)()
        assert "only section A" in shown and not OF_SECTION_B.search(shown), address
    sheet = write(tmp_path / "answers.xlsx", teacher.get(f"{QUIZ}/sheet").reply.data)
    cells = str(read_table(sheet, len).rows)
    assert "The same." in cells and not OF_SECTION_B.search(cells)
    page = page.mark(score="1").mark(score="1")
    assert scores(site, "why") == {"ana": 1, "bea": 1, "cai": None, "dan": None, "eva": 0}
    assert "No idea" in teacher.get(f"{MARK}&answer={answer_of(site, 'dan', 'why').token}")()

    assert "2 of 2" in teacher.get(QUIZ)("#heading")
    fault = answer_of(site, "bea", "variance").fault
    group = teacher.get(f"{QUIZ}/answers", exercise="variance", fault=fault)
    teacher.post("/view", all_sections="")  # in another tab
    assert "No rule was made" in group.submit("/answers", accept="")()
    assert [scores(site, "variance")[id] for id in ("bea", "dan")] == [4, 1]


@pytest.mark.slow
def test_an_assistant_scores_only_her_sections(site):
    tess = assistant(site, "a")
    site.teacher.get(f"{MARK}&from=dan&answer={answer_of(site, 'dan', 'why').token}").mark(1)
    page = tess.get(MARK)
    assert "You grade section A." in page()
    key = page.soup.select_one("[name=item]")["value"]
    with pytest.raises(Refused, match="outside your sections"):
        page.submit("/rubric", **{f"points-{key}": "1"})
    page.submit("/rubric", **{"text-new1": "Is clear", "points-new1": "0.5"})
    tess.get(MARK).mark(score="3").mark(score="3")
    assert scores(site, "why") == {"ana": 3, "bea": 3, "cai": None, "dan": 2, "eva": 0}

    site.teacher.get("/people").submit("/people/sections", staff="Tess", section=[])
    assert "The same." in tess.get(MARK)("#answer")


@pytest.mark.slow
def test_no_route_shows_or_changes_another_sections_work(site, graded):
    link = graded("invite", "Tess", "--role", "assistant", "--section", "A").out.split()[-1]
    assert "for section A" in graded("invite", "Tess", "--role", "assistant").out
    assert "No student is in" in graded.refused("invite", "T", "--role=assistant", "--section=C")
    tess, whole = Visitor(site, link), site.invite("Walt", "assistant")
    fault = answer_of(site, "dan", "variance").fault
    site.teacher.get(f"{QUIZ}/answers", exercise="variance", fault=fault).submit(
        "/answers", score="2"
    )
    with site.service.course_state as state, state.writing("quiz") as grade_cache:
        asked = RegradeRequest(person="dan", exercise="why", author="", text="Dan asks")
        grade_cache.records.add(asked)
    dan, facts = answer_of(site, "dan", "why"), len(grade_cache.records.news)
    about_dan = {"student": "dan", "other": "cai", "exercise": "why", "answer": dan.token}
    about_dan |= {"attempt": dan.attempt.id, "file": "quiz.ipynb", "cell": 0}
    form = {"csrf_token": tess.csrf_token, "version": dan.version, "answer": dan.version}
    form |= {"score": "4", "comment": "Seen.", "run": dan.student_grade.run}
    tess.post("/view", names="yes")
    values = {"name": "quiz", "id": str(dan.attempt.id), "decision": "excuse"}
    showing = set()  # to an assistant who has no sections
    for rule in site.app.url_map.iter_rules():
        if rule.endpoint.startswith(("entry.", "lti.")):
            continue
        path = re.sub(r"<(?:[^<]*:)?(\w+)>", lambda found: values.get(found[1], "1"), rule.rule)
        address = f"{path}?{urlencode(about_dan)}"
        if "POST" in rule.methods:
            assert tess.client.post(address, data=form).status_code < 500, rule.endpoint
        if "GET" in rule.methods:
            hers, his = tess.get(address), whole.get(address)
            assert hers.status < 500 and (hers.status == 403) == (his.status == 403), rule.endpoint
            assert not OF_SECTION_B.search(hers.reply.data.decode(errors="ignore")), rule.endpoint
            if OF_SECTION_B.search(his.reply.data.decode(errors="ignore")):
                showing.add(rule.endpoint)
        site.wait()
    assert len(grade_cache.records.news) == facts
    assert {"students.work", "students.file", "marking.answer", "appeals.queue"} <= showing
    assert tess.api(f"attempts/{dan.attempt.id}").status_code == 404


@pytest.mark.slow
def test_a_route_that_does_not_keep_to_sections_is_closed_to_her(site):
    site.app._got_first_request = False
    site.app.add_url_rule("/new", "new", allow(*STAFF)(lambda: "everyone's work"))
    assert assistant(site, "A").get("/new").status == 403
    assert site.invite("Walt", "assistant").get("/new").status == 200
