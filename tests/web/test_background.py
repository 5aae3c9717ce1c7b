"""The site's background work as it really runs: its own loops, processes and fork server."""

import logging
from contextlib import ExitStack

import pytest

from residuo.server import service
from tests.quiz import quiz_course
from tests.teacher import Teacher
from tests.waiting import until
from tests.web.site import Site
from tests.web.week import Week


@pytest.fixture
def week(tmp_path, launcher, monkeypatch):
    """Nothing is replaced. The mirror only waits less long than usual for more changes."""
    monkeypatch.setattr(service, "QUIET", 0)
    with ExitStack() as stack:

        def open_site(teacher):
            return Site(stack.enter_context(service.open_service(teacher.root, jobs=1)))

        yield Week(Teacher(quiz_course(tmp_path / "course"), launcher), open_site)


def test_a_submission_is_graded_and_mirrored_with_no_command(week, caplog):
    assert week.ana.hand_in(week.wrong)["score"] == 3
    page = week.course.work("feedback", "ana", "quiz") / "quiz.html"
    until(page.exists)
    week.site.wait()
    assert "You divided by n." in week.teacher.page("ana")
    assert week.teacher.in_nbgrader()["ana"] == 3
    assert (week.course.work("submitted", "ana", "quiz") / "quiz.ipynb").read_bytes() == week.wrong
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
