"""The real server and a simulated LMS, in Chromium."""

import pytest

from tests.lti.platform import Platform
from tests.quiz import BY_N, quiz_course, released, work
from tests.simulated import write
from tests.web.served import served, tab_of
from tests.web.test_in_browser import click, follow, press, serious

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", ["moodle", "canvas"])
def test_from_linking_an_assignment_to_its_grade_in_the_lms(tmp_path, browser, kind):
    course = quiz_course(tmp_path / "course", 'c.Residuo.due = {"quiz": "2099-03-15 23:59"}\n')
    released(course, "quiz")
    with Platform(kind) as lms, served(course.root) as server, tab_of(browser, server.link) as tab:
        lms.enrol("t", "Simulated Teacher", role="Instructor")
        lms.enrol("s", "Simulated Student", "s@x.test")
        follow(tab, "LMS")
        click(tab, "Get the address")
        address = tab.get_by_label("The address to paste").input_value()
        click(tab, "Get a code")
        with tab_of(browser, lms.registration_url(address)) as other:
            other.get_by_text("Residuo is registered").wait_for()
            other.goto(lms.launch_url("t", frame=True))
            frame = other.frame_locator("iframe")
            frame.get_by_label("Code").fill(tab.get_by_label("Code").input_value())
            frame.get_by_role("button", name="Link the course").click()
            frame.get_by_role("button", name="Quiz").click()
            frame.get_by_text("Activity added").wait_for()
        [activity] = lms.activities
        launch = lms.launch_url("s", activity, frame=True)
        with tab_of(browser, launch, 375, timezone_id="Asia/Tokyo") as course_page:
            with course_page.expect_popup() as opened:
                course_page.frame_locator("iframe").get_by_role("link", name="Open Residuo").click()
            phone = opened.value
            phone.set_default_timeout(90_000)
            phone.get_by_text("March 16, 2099").wait_for()
            for mistakes, words in (BY_N, "You divided by n."), (None, "Everything graded so far"):
                notebook = write(tmp_path / "mine.ipynb", work(course, mistakes))
                phone.get_by_label("Save your notebook").set_input_files(notebook)
                click(phone, "Submit")
                phone.get_by_text(words).wait_for()
                assert serious(phone, "feedback") == []
                follow(phone, "← Quiz")
            follow(tab, "LMS")
            assert serious(tab, "confirming") == []
            click(tab, "Confirm these students")
            tab.get_by_text("Confirmed students").wait_for()
            lms.down = True
            follow(tab, "Assignments")
            follow(tab, "One answer to grade by hand")
            press(tab, "s", "3", "Enter")
            follow(tab, "Overview")
            click(tab, "Publish")
            follow(tab, "LMS")
            tab.get_by_text("Failed: 1").wait_for()
            lms.down = False
            tab.get_by_text("Sent: 1").wait_for()
            assert activity.grade("s") == 9 and serious(tab, "lms") == []
            phone.reload()
            follow(phone, "See your feedback")
            assert "Your teacher gave this 3 points" in phone.inner_text("main")


def test_a_frame_that_keeps_no_cookie_offers_a_window(tmp_path, browser):
    course = quiz_course(tmp_path / "course")
    with Platform() as lms, served(course.root) as server, tab_of(browser, server.link) as tab:
        lms.enrol("t", "Simulated Teacher", role="Instructor")
        follow(tab, "LMS")
        click(tab, "Get the address")
        tab.goto(lms.registration_url(tab.get_by_label("The address to paste").input_value()))
        # Under this name the LMS is another site, so its frame is a third party's.
        tab.goto(lms.launch_url("t", frame=True).replace("127.0.0.1", "localhost"))
        with tab.expect_popup() as opened:
            tab.frame_locator("iframe").get_by_role("link", name="Open Residuo").click()
        opened.value.get_by_role("heading", name="Link this course").wait_for()
