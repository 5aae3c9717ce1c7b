from datetime import UTC, datetime

import pytest

from residuo.errors import UsageError
from residuo.store.policy import Policy
from tests.simulated import make_course

DUE = datetime(2027, 3, 16, 5, 59, 59, tzinfo=UTC)  # the stated minute counts whole


def due(tmp_path, text, **settings):
    return Policy.read(make_course(tmp_path, due={"hw1": text}, **settings), "hw1").due


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-15 23:59",
        "15/03/2027 23:59",
        "3/15/2027 11:59 PM",
        "Monday, 15 March 2027, 11:59 PM",
        "lunes, 15 de marzo de 2027, 23:59",
        "15 de marzo de 2027 a las 11:59 p. m.",
        "15-mar-2027 23:59",
        "2027-03-16T05:59Z",
        "2027-03-15 23:59 UTC-6",
        "2027-03-16 06:59 Europe/Madrid",
    ],
)
def test_a_due_date_is_read_as_people_write_it(tmp_path, text):
    assert due(tmp_path, text) == DUE


def test_a_bare_date_means_its_end(tmp_path):
    assert due(tmp_path, "2027-02-01") == datetime(2027, 2, 2, 5, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "zone", "cause"),
    [
        ("01/02/2027", "UTC", "2027-02-01 or 2027-01-02"),
        ("2027-10-31 02:30", "Europe/Madrid", "happens twice"),
        ("2027-03-28 02:30", "Europe/Madrid", "does not exist"),
        ("2027-03-15 23:59", None, "no time zone"),
        ("2027-03-15 23:59 CST", "UTC", "several zones"),
        ("March 15", "UTC", "four-digit year"),
        ("15/03/27", "UTC", "four-digit year"),
        ("2027-02-30", "UTC", "not a date"),
        ("2027-13-02", "UTC", "not a date"),
        ("2027-03-15", "Mexico City", "not a time zone"),
    ],
)
def test_an_unclear_date_is_refused_with_the_cause(tmp_path, text, zone, cause):
    with pytest.raises(UsageError, match=cause):
        due(tmp_path, text, timezone=zone)


@pytest.mark.parametrize(
    "setting", [{"due": {"hw11": "2027-03-15"}}, {"assignments": {"hw11": {}}}]
)
def test_a_setting_for_a_misspelt_assignment_is_refused(tmp_path, setting):
    with pytest.raises(UsageError, match=r"no assignment 'hw11'. Did you mean hw1"):
        Policy.read(make_course(tmp_path, **setting), "hw1")
