"""The site beside a command, and on a disk that fills."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import Engine, event

from residuo.grading import whole_class
from residuo.server.graders import Graders
from residuo.store.database import database_file
from residuo.submissions import downloads
from residuo.sync.opening import open_term
from tests.simulated import write, zipped
from tests.waiting import until
from tests.web.site import QUIZ
from tests.web.week import ATTEMPTS, OWN

pytestmark = pytest.mark.slow


@contextmanager
def full_disk(table):
    def refuse(cursor, statement, *_):
        if f"into {table}" in statement.lower():
            raise sqlite3.OperationalError("database or disk is full")

    event.listen(Engine, "do_execute", refuse)
    try:
        yield
    finally:
        event.remove(Engine, "do_execute", refuse)


@pytest.mark.parametrize("table", ["attempts", "runs"])
def test_a_hand_in_that_cannot_be_stored_is_not_acknowledged_and_uses_no_attempt(week, table):
    week.rules(attempts=1)
    with full_disk(table):
        assert week.ana.api(ATTEMPTS, week.wrong).status_code == 500
    assert week.ana.hand_in(week.right)["score"] == 6


def test_a_result_that_cannot_be_stored_is_tried_again(week):
    with full_disk("transcripts"):
        assert week.ana.hand_in(week.right) is None
    until(lambda: week.ana.api("attempts/1").json["result"])
    assert week.teacher.grades()["ana"] == 6


def test_any_failed_write_leaves_the_site_working(week):
    with full_disk("links"):
        assert (
            week.ana.client.post(f"{OWN}/key", data={"csrf_token": week.ana.csrf_token}).status_code
            == 500
        )
    assert week.ana.hand_in(week.right)["score"] == 6


def test_an_older_download_never_replaces_work_handed_in_while_it_is_read(week, monkeypatch):
    def read(*arguments, original=downloads._read):
        week.ana.hand_in(week.right)
        return original(*arguments)

    monkeypatch.setattr(downloads, "_read", read)
    old = zipped({"ana.ipynb": week.wrong}, date=(2023, 1, 1, 0, 0, 0))
    week.teacher("grade", "quiz", write(week.teacher.home / "old.zip", old))
    assert week.teacher.grades()["ana"] == 6


def test_a_run_that_both_do_has_one_result(week, monkeypatch):
    def read(*_):
        patch.undo()
        week.site.service.graders.wake()
        week.site.wait()
        return {"notebook": week.wrong}  # as if it came out otherwise this time

    patch = pytest.MonkeyPatch()
    patch.setattr(Graders, "_waiting", lambda _: ())
    monkeypatch.setattr(whole_class, "read_submission", read)
    week.ana.api(ATTEMPTS, week.right)
    week.teacher("grade", "quiz")
    assert (
        week.teacher.grades()["ana"] == 6
        and "6 / 10" in week.site.teacher.get(f"{QUIZ}/students")()
    )


def test_a_command_that_is_busy_keeps_no_write_open(week):
    write(week.course.root / "roster.csv", "student\nana\nzoe\n")
    with open_term(week.course), closing(sqlite3.connect(database_file(week.course), 0)) as other:
        other.execute("begin immediate")
        assert other.in_transaction
