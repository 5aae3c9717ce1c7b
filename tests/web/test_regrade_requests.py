"""Regrade requests, as staff and as the members of a group see them."""

import pytest

from residuo.store.facts import RegradeRequest
from tests.pages.simulated import png
from tests.quiz import ON_TIME, submit
from tests.web.site import QUIZ, Refused
from tests.web.week import OWN

REQUESTS = f"{QUIZ}/requests"


def ask(student, text, exercise="why"):
    student.post(f"{OWN}/review?exercise={exercise}", comment=text)


def reply(site, **typed):
    return site.teacher.get(REQUESTS).submit("/requests", **typed)


def why(site):
    with site.service.course_state as course_state:
        return course_state.grade_cache("quiz").own("ana").scores[-1]


def test_a_reply_changes_only_what_its_form_changed(graded, site):
    links = site.teacher.get(f"{QUIZ}/student", student="ana").soup.select("a[href*='=why']")
    site.teacher.get(links[0]["href"]).mark(1, score="2.5")
    graded("publish", "quiz")
    ana = site.invite("ana", "student")
    ask(ana, "Is x*y + a*b <b>not</b> $5 or $6?")
    page, first = site.teacher.get(REQUESTS), why(site).marks
    assert "Is x*y + a*b <b>not</b> $5 or $6?" in page()
    assert "One degree of freedom" in page() and "Names the mean" in page()
    assert "Counts degrees" in page("label:has([checked])")

    page.submit("/requests", comment="See the rubric.")
    reply(site, comment="It stays.", score="2,5")
    assert why(site).marks == first

    page = site.teacher.get(REQUESTS)
    for _ in range(2):
        page.submit("/requests", comment="It stays.", score="3")
    score = why(site)
    assert (score.points, len(score.items), score.adjustment) == (3, 1, 1)
    assert ana.get(OWN)("#requests").count("It stays.") == 2
    with pytest.raises(Refused, match="has replied"):
        page.submit("/requests", comment="It stays.", score="4")
    with pytest.raises(Refused, match="Tick an item"):
        reply(site, comment="None applies.", item=[])

    reply(site, comment="Both apply.", item=[1, 2])
    for path in "/", OWN:
        assert "from 3 to 3.5" in ana.get(path)(".replies")


@pytest.mark.slow
def test_a_group_shares_one_thread_but_not_what_is_one_members_own(graded, open_site):
    roster = "id,name,group\nana,Simulated Ana,One\nflo,Simulated Flo,{}\ngil,Simulated Gil,{}\n"
    graded.enrol(roster.format("One", "One") + "bea,Simulated Bea,Two\n")
    graded.configure('c.Residuo.assignments = {"quiz": {"groups": True}}')
    submit(graded.course, "ana", at=ON_TIME, why=f"See ![](data:image/png;base64,{png()})")
    graded("grade", "quiz")
    graded("publish", "quiz")
    site = open_site(graded)
    ana, bea, flo, gil = (site.invite(id, "student") for id in ("ana", "bea", "flo", "gil"))
    for student in ana, flo, flo:
        ask(student, "For us all.", "mean")
        with pytest.raises(Refused, match="still waiting"):
            ask(gil, "Me too.", "mean")
        reply(site, comment="Less, then.", score="1")
    assert len(site.teacher.get(REQUESTS).soup.select("details.card")) == 1
    seen = gil.get(OWN)("#requests")
    assert "Simulated Ana" in seen and "Simulated Flo" in seen and "from 2 to 1" in seen
    with pytest.raises(Refused, match="3 times"):
        ask(gil, "Once more.", "mean")
    ask(gil, "Look at our picture.")
    assert site.teacher.get(REQUESTS).soup.select(".prose img")
    reply(site, comment="I will.")

    with site.service.course_state as state, state.writing("quiz") as grade_cache:
        older = RegradeRequest(person="gil", exercise="variance", author="", text="Between us.")
        grade_cache.records.add(older)  # as format 4 stored it, when no group saw a request
    assert "Between us." in gil.get(OWN)() and "Between us." not in ana.get(OWN)()
    reply(site, comment="Of course.")

    graded("score", "quiz", "gil", "mean", "0.25")
    ask(gil, "I was ill.", "mean")
    reply(site, comment="Get well.", score="0.75")
    assert "from 0.25 to 0.75" in gil.get(OWN)("#requests")
    for path in "/", OWN, f"{OWN}/review?exercise=mean":
        assert not any(text in ana.get(path)() for text in ("was ill", "Get well", "0.75"))

    graded.enrol(roster.format("Two", "One") + "bea,Simulated Bea,Two\n")
    graded("grade", "quiz", "--regroup")
    assert "For us all." in flo.get(OWN)() and "For us all." not in bea.get(OWN)()
    ask(flo, "For my new group.", "mean")
    assert "For my new group." in bea.get(OWN)() and "new group" not in ana.get(OWN)()
