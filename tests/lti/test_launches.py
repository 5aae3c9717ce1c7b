import time

import pytest

from residuo.integrations.lti.platform import SPEC
from tests.lti.conftest import Browser
from tests.quiz import final

pytestmark = pytest.mark.slow
once = pytest.mark.parametrize("linked", ["moodle"], indirect=True)
DEPLOYMENT = f"{SPEC}/lti/claim/deployment_id"


def test_each_comes_in_as_who_they_are(linked):
    linked.lms.enrol("new", "Simulated Gil", "gil@x.test")
    linked.lms.enrol("parent", "Simulated Parent", role="Mentor")
    assert linked.launch("t").url.endswith("/assignments/quiz")
    assert "came through your teacher" in linked.launch("ua").text
    assert linked.launch("new").url.endswith("/work/quiz")
    assert "neither a student nor staff" in linked.launch("parent").text
    assert set(linked.teacher.grades()) == {
        "ana",
        "bea",
        "cai",
        "dan",
        "eva",
        "flo",
        "simulated-gil",
    }


@pytest.mark.parametrize("linked", ["canvas"], indirect=True)
def test_an_assistant_there_is_an_assistant_here(linked):
    linked.lms.enrol("ta", "Simulated Tess", role="TeachingAssistant")
    page = linked.launch("ta").text
    assert "Answers for a person" in page and "Save the dates" not in page


def test_a_launch_that_is_wrong_in_any_way_is_refused(linked):
    faults = {
        "signature": "signature",
        "audience": lambda claims: claims | {"aud": "other", "azp": "other"},
        "party": lambda claims: claims | {"aud": [linked.lms.client_id, "other"], "azp": "other"},
        "issuer": lambda claims: claims | {"iss": "https://other.test"},
        "deployment": lambda claims: claims | {DEPLOYMENT: "other"},
        "expiry": lambda claims: claims | {"exp": int(time.time()) - 5},
        "no expiry": lambda claims: {name: claims[name] for name in claims if name != "exp"},
        "nonce": lambda claims: claims | {"nonce": "other"},
    }
    assert linked.launch("ua", tamper=lambda claims: claims).ok
    for name, tamper in faults.items():
        reply = linked.launch("ua", tamper=tamper)
        assert reply.status_code == 400 and "could not be let in" in reply.text, name


@once
def test_a_launch_is_good_once_and_only_in_the_browser_that_began_it(linked):
    browser, target = Browser(), linked.lms.tool.launch
    assert browser.open(linked.lms.launch_url("ua", linked.activity)).ok
    assert browser.post(target, linked.lms.last_launch).status_code == 400
    post = browser.post
    browser.post = lambda url, fields: post(url.replace("/lti/launch", "/elsewhere"), fields)
    browser.open(linked.lms.launch_url("ua", linked.activity))
    held = linked.lms.last_launch
    assert Browser().post(target, held).status_code == 400
    assert post(target, held | {"state": "other"}).status_code == 400
    assert post(target, held).ok


@once
def test_another_course_of_that_lms_lets_nobody_in(linked):
    for subject, role in ("t2", "Instructor"), ("ua", "Learner"):
        linked.lms.enrol(subject, "Simulated Other", role=role, course="c2")
    other = linked.lms.add_activity("Theirs", {"assignment": "quiz"}, 10, course="c2")
    assert "has not linked" in linked.launch("ua", activity=other).text
    browser = Browser()
    asked = browser.open(linked.lms.launch_url("t2", other))
    for code in "", "guess":
        assert browser.answer(asked, code=code).status_code == 400
    site = linked.address.partition("/lti/")[0]
    ticket = asked.text.partition('name="ticket" value="')[2].partition('"')[0]
    assert (
        browser.post(f"{site}/lti/pick", {"ticket": ticket, "assignment": "quiz"}).status_code
        == 400
    )
    assert browser.get(f"{site}/term").status_code == 401
    assert Browser().get(linked.lms.registration_url(linked.address)).status_code == 404
    linked.site.teacher.post("/lms/courses/1", unlink="")
    assert "has not linked" in linked.launch("ua").text


@once
def test_a_platform_is_registered_by_hand_too(linked):
    lms, me = linked.lms, linked.site.teacher
    lms.client_id = "by-hand"
    assert not linked.launch("t").ok
    fields = {name: getattr(lms, name) for name in ("login_url", "token_url", "keys_url")}
    me.post("/lms/platform", issuer=lms.url, client="by-hand", deployments=lms.deployment, **fields)
    browser = Browser()
    asked = browser.open(lms.launch_url("t", linked.activity))
    assert browser.answer(asked, code=linked.secret()).url.endswith("/assignments/quiz")


@once
def test_a_doubtful_student_works_apart_until_the_teacher_says_who_they_are(linked):
    linked.lms.enrol("ud", "Dan P. Simulated")
    linked.teacher("score", "quiz", "dan", "why", "1")
    linked.teacher("publish", "quiz")
    assert "came through your teacher" not in linked.launch("ud").text
    linked.flush(lambda: linked.grade("ue") == 6)
    assert linked.grade("ud") is None
    page = linked.site.teacher.get("/").follow("about the LMS")
    assert "Is Simulated Dan" in page("#state")
    assert "Dan P." not in page.submit("/accounts")("#state h2 ~ ul")
    linked.flush(lambda: linked.grade("ud") == 4)
    assert "See your feedback" in linked.launch("ud").text and len(linked.teacher.grades()) == 6


@once
def test_work_under_a_shorter_name_can_be_given_to_its_student(linked):
    linked.teacher.download({"Flo Simul.ipynb": final(linked.teacher.course)}, "--on-time")
    linked.teacher("publish", "quiz")
    page = linked.site.teacher.get("/").follow("about the LMS")
    form = next(
        form
        for form in page.soup.select("#state form")
        if "Flo Simul" in form.label.contents[0].text
    )
    fields = {
        "person": form.select_one("[name=person]")["value"],
        "account": form.select("option")[1]["value"],
    }
    linked.site.teacher.post("/lms/accounts", **fields)
    linked.flush(lambda: linked.grade("uf") == 6)
