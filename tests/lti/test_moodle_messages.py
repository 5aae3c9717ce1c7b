"""Messages that a real Moodle sent, and whether the simulated one answers as it did."""

import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from residuo.integrations.lti.launching import read_launch
from residuo.integrations.lti.members import Member
from tests.lti.services import Member as Simulated

FOLDER = os.environ.get("RESIDUO_MOODLE_FILES")
pytestmark = pytest.mark.skipif(not FOLDER, reason="RESIDUO_MOODLE_FILES is not set")


def recorded(name):
    return json.loads(Path(FOLDER, "lti", f"{name}.json").read_text(encoding="utf-8"))


def test_the_first_launch_leads_to_the_members_without_naming_their_address():
    first = read_launch(None, recorded("launch-deep-linking-request"))
    assert first.members_url == recorded("members")["response"]["id"]


def test_a_launch_and_the_list_describe_a_student_alike():
    listed = map(Member.read, recorded("members")["response"]["members"])
    student = read_launch(None, recorded("launch-student")).member
    assert student in listed and (student.username, student.id_number) == ("ana", "A001")


def test_the_simulated_non_editing_teacher_has_the_two_roles_of_the_real_one():
    real = recorded("launch-non-editing-teacher")
    simulated = Simulated("4", real["name"], real["email"], "NonEditingTeacher", None, "nora")
    assert simulated.roles("moodle") == real["https://purl.imsglobal.org/spec/lti/claim/roles"]
    assert (
        simulated.listed("moodle").items() <= recorded("members")["response"]["members"][0].items()
    )


@pytest.mark.parametrize(("points", "maximum"), [(10, 10), (7.5, 100), (120, 100), (0, 100)])
def test_a_column_has_a_maximum_that_moodle_can_save(points, maximum):
    launch = read_launch(None, recorded("launch-deep-linking-request"))
    assert launch.column_maximum(points) == maximum
    assert replace(launch, is_moodle=False).column_maximum(points) == (points or 100)
