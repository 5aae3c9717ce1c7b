"""A timed assignment with no feedback, as its students and its staff meet it."""

from datetime import UTC, datetime, timedelta

import pytest

from residuo.server.service import _is_open
from residuo.store.facts import ExamStart
from residuo.web.submitting import ARRIVED
from tests.web.site import QUIZ, Refused, upload
from tests.web.week import ATTEMPTS, OWN, at

STATE, RELEASE, LIVE = "assignments/quiz", "assignments/quiz/release", f"{QUIZ}/exam"


def minutes_left(student):
    left = student.api(STATE).json["seconds_left"]
    return left and round(left / 60)


def started_earlier(week, student, minutes):
    with week.site.service.course_state as state, state.writing("quiz") as quiz:
        then = datetime.now(UTC) - timedelta(minutes=minutes)
        quiz.records.add(ExamStart(person=student, recorded=then))


def test_only_a_deliberate_download_within_the_dates_starts_the_clock(week):
    ana, bea = week.ana, week.bea
    week.rules(minutes=90, opens=at(hours=1))
    assert ana.api(RELEASE).status_code == 404
    with pytest.raises(Refused, match="not open"):
        ana.post(f"{OWN}/start")
    week.rules(minutes=90, closes=at(minutes=30, seconds=40))
    bearer = {"Authorization": f"Bearer {ana.token}"}
    for path in f"/api/{RELEASE}", f"{OWN}/release":
        followed = ana.client.get(path)
        head = ana.client.head(path, headers=bearer)
        prefetch = ana.client.get(path, headers=bearer | {"Sec-Purpose": "prefetch"})
        assert {followed.status_code, head.status_code, prefetch.status_code} <= {302, 403}
    page = ana.get(OWN)
    assert "90 minutes" in page("#start") and "only 30 minutes" in page("#start")
    assert minutes_left(ana) is None and "Variance" not in page() + ana.get("/")()

    assert "Time left: 0:30:" in page.submit("/start")("#clock")
    assert bea.api(RELEASE).data[:2] == b"PK"
    started = bea.api(STATE).json["started"]
    site = week.open_site(week.teacher)  # a restart
    week.site = ana.site = bea.site = week.cai.site = site
    assert bea.api(RELEASE).data[:2] == b"PK" and bea.api(STATE).json["started"] == started

    week.rules(minutes=90, closes=at(minutes=-2))
    assert week.cai.api(RELEASE).json["code"] == "closed" and minutes_left(week.cai) is None


def test_extra_time_is_of_use_to_each_student_and_can_be_taken_back(week):
    week.rules(minutes=60, closes=at(minutes=50))
    started_earlier(week, "ana", 80)
    started_earlier(week, "bea", 20)
    refusal = week.ana.api(ATTEMPTS, week.right).json
    assert refusal["code"] == "closed" and "Your time ended at" in refusal["error"]
    teacher, assistant = week.site.teacher, week.site.invite("Tess", "assistant")
    page = teacher.get(LIVE)
    assert page("#counts") == "Not started1 Working1 Time is over1 Have submitted0 / 3"
    for minutes in "", "0", "-5", "nan", "99999":
        with pytest.raises(Refused, match="must be a number"):
            page.submit("/give", who="all", minutes=minutes)

    page.submit("/give", who="unfinished", minutes="5")
    assert (minutes_left(week.ana), minutes_left(week.bea)) == (0, 45)
    assert "counts from now" in page.submit("/give", who="all", minutes="10")()
    assert (minutes_left(week.ana), minutes_left(week.bea)) == (10, 55)
    assistant.get(LIVE).submit("/give", who="student:ana", minutes="7")
    assert week.ana.get(f"{OWN}/clock").reply.json["seconds_left"] > 16 * 60
    with pytest.raises(Refused, match="Only a teacher"):
        assistant.post(f"{LIVE}/undo", grant=2)
    assert "Everyone" not in teacher.post(f"{LIVE}/undo", grant=2)("#grants")
    with pytest.raises(Refused, match="taken back already"):
        teacher.post(f"{LIVE}/undo", grant=2)
    assert (minutes_left(week.ana), minutes_left(week.bea)) == (0, 45)

    week.rules(minutes=60, closes=at(days=-1))
    assert not is_open(week)
    teacher.post(f"{LIVE}/give", who="student:cai", minutes="15")
    assert is_open(week) and week.cai.api(RELEASE).status_code == 200
    assert minutes_left(week.cai) == 15


@pytest.mark.slow
def test_a_group_has_one_clock_and_a_section_its_own_extra_time(week):
    week.teacher.enrol("id,name,group,section\nana,Ana S,T,A\nbea,Bea S,T,A\ncai,Cai S,U,B\n")
    week.rules(minutes=60, groups=True)
    for student in week.ana, week.cai:
        student.api(RELEASE)
    assert minutes_left(week.bea) == 60
    week.teacher("extra-time", "quiz", "Bea S", "--minutes", "5")
    week.teacher("extra-time", "quiz", "--all", "--section", "b", "--minutes", "20")
    assert (minutes_left(week.ana), minutes_left(week.cai)) == (65, 80)
    assert "--unfinished" in week.teacher.refused("extra-time", "quiz", "--minutes", "5")
    week.teacher("extra-time", "quiz", "--undo", "1")
    assert "2 students" not in week.teacher("extra-time", "quiz").out

    page = week.site.teacher.get(QUIZ).follow("give more time")
    page = week.site.teacher.post(
        page.soup.select_one("#section-filter")["action"], section="B", back=LIVE
    )
    assert "Ana" not in page("#sittings")
    page.submit("/give", who="all", minutes="10")
    assert (minutes_left(week.ana), minutes_left(week.cai)) == (60, 90)


def is_open(week):
    with week.site.service.course_state as state:
        state.refresh()
        return _is_open(state.grade_cache("quiz"))


@pytest.mark.slow
def test_the_last_work_to_arrive_in_time_counts_and_shows_nothing_until_publication(week):
    week.rules(minutes=60, feedback="none")
    ana, bea = week.ana, week.bea
    with pytest.raises(Refused, match="PDF"):
        bea.hand_in(b"%PDF-1")
    assert minutes_left(bea) is None
    wrong, right = bea.hand_in(week.wrong), bea.hand_in(week.right)
    assert wrong == right and (right["score"], right["exercises"]) == (None, [])
    assert minutes_left(bea) == 60

    started_earlier(week, "ana", 61)
    reply = ana.client.post(
        f"/api/{ATTEMPTS}",
        data={"notebook": upload("quiz.ipynb", week.wrong)},
        headers={"Authorization": f"Bearer {ana.token}"},
        environ_overrides={ARRIVED: datetime.now(UTC) - timedelta(minutes=2)},
    )
    assert reply.json["counts"] and not reply.json["feedback"]
    assert ana.api(ATTEMPTS, week.right).status_code == 403
    week.site.wait()
    attempt = f"{OWN}/attempts/{reply.json['id']}"
    shown = ana.get("/")() + ana.get(OWN)() + ana.get(attempt)()
    assert reply.json["receipt"] in shown
    assert [text for text in ("divided", "Variance", " / ", "Grading") if text in shown] == []

    asked = week.site.teacher.get(QUIZ).soup.select_one("form[action$=publish]")["data-confirm"]
    assert asked.startswith("Bea S still has time")
    told = week.site.teacher.post(f"{QUIZ}/publish")(".flash")
    assert "Bea S still has time" in told and "One student has not started" in told
    assert "You divided by n." in ana.get(attempt)()
    assert "Only for practice" not in ana.get(OWN)()
    assert "you still have time" in bea.get(OWN)() and bea.hand_in(week.right) == right
    assert week.teacher.grades() == {"ana": 3, "bea": 6, "cai": "not_submitted"}


@pytest.mark.slow
def test_a_student_is_told_what_lateness_takes_from_her_slip_days(week):
    week.rules(due=at(hours=-30))
    week.teacher.configure("c.Residuo.slip_days = 3")
    week.ana.hand_in(week.wrong)
    state = week.ana.api(STATE).json
    assert state["late"].endswith("2 of your slip days, and leaves you 1. It costs no points.")
    assert (state["warning"], state["slip_days_left"]) == ("", 1)
    assert "It costs no points." in week.ana.api(ATTEMPTS, week.right).json["said"]
    week.teacher.configure("c.Residuo.slip_days = 1")
    page = week.bea.get(OWN)()
    assert "Slip days left1" in page and "leaves you 0. The rest of the delay costs 10%" in page
