"""The teacher says on the site who is who, and who may come in."""

import pytest

from tests.quiz import ON_TIME, final, submit
from tests.simulated import write
from tests.web.site import QUIZ, Refused, upload

OTHERS = "".join(f"{id},Simulated {id.title()}\n" for id in ("cai", "dan", "eva", "flo"))


def answered(page, **answers):
    task = page.soup.select_one("[name=task]")["value"]
    return page.visitor.get("/people/list", task=task, **answers)


@pytest.mark.slow
def test_a_roster_is_questioned_previewed_applied_and_undone(site, graded):
    before = graded.table("quiz")
    swapped = upload("list.csv", "id,name\nbea,Simulated Ana\nana,Simulated Bea\n" + OTHERS)
    page = site.teacher.get("/people").submit("/roster", roster=swapped)
    assert "Row 2 is Simulated Ana (bea)." in page() and "Who is it?" in page()
    preview = answered(page, **{"row-2": "ana", "row-3": "bea"})
    assert "Simulated Ana (ana) now has the id bea." in preview()
    assert graded.table("quiz") == before
    page = preview.submit("/people/list")
    assert graded.table("quiz")["bea"] == before["ana"] | {"student": "bea"}
    page.submit("/undo", change=page.soup.select_one("[name=change]")["value"])
    assert graded.table("quiz") == before


@pytest.mark.slow
def test_a_preview_that_is_out_of_date_applies_nothing(site, graded):
    preview = site.teacher.get("/people/change", person="ana", into="flo")
    graded("people", "edit", "flo", "--name", "Simulated Florence")
    assert "nothing was done" in preview.submit("/people/change")()
    assert len(graded.grades()) == 6


def test_a_doubtful_edit_on_disk_waits_for_an_answer(site, graded):
    write(graded.root / "roster.csv", "student,name\nana,Renamed Ana\n")
    assert "Renamed Ana" not in site.teacher.get(f"{QUIZ}/students")()
    assert "has not been applied" in (page := site.teacher.get("/people"))()
    assert "has another name" in page.submit("/roster", on_disk="")()


@pytest.mark.slow
def test_a_stray_keeps_the_assignment_open_until_it_is_given(week):
    submit(week.course, "tarea", at=ON_TIME)
    week.teacher("grade", "quiz")
    week.teacher("score", "quiz", "tarea", "why", "4")
    page = week.site.teacher.get(QUIZ)
    assert "Whose are these" in page() and "Ready to return" not in page()
    assert "Ready to return" in page.submit("/give", student="bea")()
    assert week.teacher.grades() == {"ana": "not_submitted", "bea": 10, "cai": "not_submitted"}
    page = week.site.teacher.get("/people").follow("Bea S").follow("Take it back")
    page.submit("/people/change")
    assert week.teacher.grades()["tarea"] == 10


@pytest.mark.slow
def test_group_work_is_asked_about_once(week):
    week.teacher.enrol("id,name,group\nana,Ana S,One\nbea,Bea S,One\n")
    week.ana.hand_in(final(week.course))
    page = week.site.teacher.get(QUIZ)
    assert "Is this group work?" in page()
    assert "Is this group work?" not in page.submit("/groups", groups="yes")()
    assert week.teacher.grades() == {"ana": 6, "bea": 6}


def test_a_dropped_student_is_let_in_no_more(site, graded):
    ana = site.invite("ana", "student")
    site.teacher.get("/people/change", person="ana").submit("/people/change")
    assert ana.get("/").status == ana.get(f"/join/{ana.token}").status == 401
    assert ana.api("assignments/quiz/attempts", b"{}").status_code == 401
    with pytest.raises(Refused, match="has left the course"):
        site.teacher.post("/people/invite", role="student", person="ana")
    graded("people", "undo")
    assert ana.get("/").status == 200
    graded("people", "edit", "ana", "--drop")
    assert site.teacher.get("/people").soup.select_one("[form=revoke][value=ana]")
    site.teacher.post("/people/revoke", person="ana")
    graded("people", "undo")
    assert ana.get("/").status == 401


def test_staff_and_a_student_of_one_name_are_revoked_apart(site):
    student, colleague = site.invite("ana", "student"), site.invite("ana", "teacher")
    colleague.post("/people/revoke", staff="teacher")
    assert site.teacher.get("/").status == 401
    again = site.invite("ana", "teacher")
    colleague.post("/people/revoke", staff="ana")
    assert [each.get("/").status for each in (student, colleague, again)] == [200, 200, 401]


def test_new_links_are_shown_once(site):
    page = site.teacher.post("/people/invite", role="student", person="ana")
    assert "/join/" in page.reply.text
    for address in page.address, "/people":
        assert "/join/" not in site.teacher.get(address).reply.text
    page = site.teacher.post("/people/invite", role="student")
    assert "/join/" in page.follow("links.csv").reply.text
    assert page.follow("links.csv").status == 404
