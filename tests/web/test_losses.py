"""The running site, when the store's files or the settings are lost."""

import shutil

from residuo.course.folder import CONFIG
from residuo.server.graders import Graders
from residuo.store.database import database_file
from tests.web.site import QUIZ
from tests.web.week import ATTEMPTS, OWN, at


def test_a_lost_file_is_named_and_the_same_upload_mends_it(week, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Graders, "_waiting", lambda _: ())
        id = week.ana.api(ATTEMPTS, week.right).json["id"]
        shutil.rmtree(database_file(week.course).with_name("files"))
    week.site.wait()
    assert "stored copy of quiz.ipynb" in week.site.teacher.get(QUIZ)()
    page = week.ana.get(f"{OWN}/attempts/{id}/file", file="quiz.ipynb")
    assert page.status == 422 and "stored copy of quiz.ipynb" in page()
    assert week.ana.hand_in(week.right)["score"] == 6
    assert week.ana.get(f"{OWN}/attempts/{id}/file", file="quiz.ipynb").reply.data == week.right


def test_the_site_keeps_its_settings_when_their_file_goes(week):
    week.rules(closes=at(days=-1))
    assert not week.ana.api("assignments/quiz").json["open"]
    (week.course.root / CONFIG).unlink()
    assert week.ana.api(ATTEMPTS, week.right).json["code"] == "closed"
    assert f"{CONFIG} is missing" in week.site.teacher.get("/")("body")
