"""The setting `per_student`, and suites on a student's number."""

from dataclasses import replace

import pytest
from traitlets.config import Config

from residuo.course.assignment import load_assignment
from residuo.course.editions import edition, offers_per_student
from residuo.course.folder import Settings
from residuo.errors import UsageError
from residuo.judge.fingerprint import grader_digest

TEXT = "a\n<!-- if per-student -->\nown\n<!-- else -->\ncommon\n<!-- end if -->\nz"


def with_setting(course, name, per_student=True):
    written = {**course.config.Residuo, "assignments": {name: {"per_student": per_student}}}
    return replace(course, settings=Settings(**written), config=Config({"Residuo": written}))


def test_each_edition_has_its_own_lines_and_no_marker():
    assert edition(TEXT, "hw.md", per_student=True) == "a\nown\nz"
    assert edition(TEXT, "hw.md", per_student=False) == "a\ncommon\nz"


@pytest.mark.parametrize(("lost", "line"), [("<!-- if per-student -->", 4), ("<!-- end if -->", 4)])
def test_a_missing_marker_is_refused(lost, line):
    with pytest.raises(UsageError, match=f"hw.md:{line}: these lines must come in this order"):
        edition(TEXT.replace(lost, ""), "hw.md", per_student=False)


def test_only_cars_refuses_the_setting(shared_course):
    names = shared_course.assignments
    assert [name for name in names if not offers_per_student(shared_course, name)] == ["cars"]
    with pytest.raises(UsageError, match="sets `per_student` for cars"):
        load_assignment(with_setting(shared_course, "cars"), "cars")


def test_the_setting_changes_the_digest_and_the_handout_only_when_it_is_on(shared_course):
    name = "least-squares"
    off, on = (with_setting(shared_course, name, each) for each in (False, True))
    digests = [grader_digest(course, name, []) for course in (shared_course, off, on)]
    assert digests[0] == digests[1] != digests[2]
    for course, is_common in (off, True), (on, False):
        assignment = load_assignment(course, name)
        assert (assignment.per_student is None) is is_common
        assert any("40.6264" in block.source for block in assignment.blocks) is is_common
        assert ("0.11" in assignment.exercises[-1].model_answer["en"]) is is_common
